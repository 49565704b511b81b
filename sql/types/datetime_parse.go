package types

import (
	"cmp"
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
)

// A dateTimeParser collects what the tokens of a date, time or timestamp say,
// by the rules of PostgreSQL's DateStyle MDY.
type dateTimeParser struct {
	format   *Format
	timeOnly bool
	seen     part

	year, month, day, dayOfYear int64
	clock                       clockReading
	offset                      int64          // in seconds east of UTC
	zone                        *time.Location // outranks offset
	abbreviation                string
	unknownZone                 string
	special                     string // epoch or an infinity

	announced                                                 byte // 't' or 'j', until the token that it is about
	namedMonth, shortYear, exactYear, beforeChrist, afternoon bool
}

func parseDateTime(text string, k Kind, f *Format) (int64, error) {
	w, clock := windowOf(text), WallClock{Zone: f.Zone}
	if x, ok := w.commonDateTime(uint(len(text)), k, &clock); ok {
		return x, nil
	}
	p := dateTimeParser{format: f, timeOnly: k == Time}
	if problem := p.parse(text); p.unknownZone != "" {
		_, err := LoadZone(p.unknownZone)
		return 0, err
	} else if problem != noFault {
		return 0, problem.describe(k, text)
	}
	x, ok := p.value(k)
	if !ok {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, `%s out of range: "%s"`, strings.TrimSuffix(k.Type().InternalName(), "tz"), text)
	}
	return x, nil
}

func (p *dateTimeParser) has(parts part) bool { return p.seen&parts == parts }

// claim records parts, and refuses any that the text has given before.
func (p *dateTimeParser) claim(parts part) fault {
	if p.seen&parts != 0 {
		return badSyntax
	}
	p.seen |= parts
	return noFault
}

func (p *dateTimeParser) setDate(date int64) {
	year, month, day := DateToCivil(date)
	p.year, p.month, p.day, p.exactYear = int64(year), int64(month), int64(day), true
}

func (p *dateTimeParser) setClock(micros int64) {
	p.clock = clockReading{hour: micros / MicrosPerHour, micros: micros % MicrosPerHour}
}

func (p *dateTimeParser) parse(text string) fault {
	tokens, problem := tokenize(make([]token, 0, 8), text)
	for i := 0; i < len(tokens) && problem == noFault; i++ {
		switch t := tokens[i]; {
		case t.shape == clockShape:
			problem = p.clockToken(t.text)
		case t.shape == signedShape:
			problem = p.offsetToken(t.text)
		case t.shape == wordShape && !p.timeOnly && t.text[1:] == "infinity" && !isLetter(t.text[0]):
			problem = p.constant(t.text)
		case t.shape == wordShape:
			problem = p.word(t.text)
		case p.announced == 'j':
			problem = p.julianDay(t)
		case p.timeOnly && (i > 0 || !leadsWithDate(tokens)):
			problem = p.timeToken(t)
		case t.shape == compoundShape:
			problem = p.compound(t.text)
		default:
			problem = p.number(t.text)
		}
	}
	if problem != noFault {
		return problem
	}
	return p.finish()
}

// leadsWithDate reports whether the first token of a time is a date to be skipped.
func leadsWithDate(tokens []token) bool {
	first := tokens[0]
	return len(tokens) > 1 && (first.shape == compoundShape || strings.Contains(first.text, ".")) &&
		(tokens[len(tokens)-1].shape == compoundShape || first.shape == compoundShape && tokens[1].shape == clockShape)
}

func (p *dateTimeParser) clockToken(text string) (problem fault) {
	if p.announced == 'j' {
		return badSyntax
	}
	p.announced = 0
	if p.clock, problem = parseClock(text, false); problem != noFault {
		return problem
	}
	if micros, fits := p.clock.total(); !fits || micros > MicrosPerDay && !p.timeOnly {
		return badField
	}
	return p.claim(clockPart)
}

func (p *dateTimeParser) offsetToken(text string) (problem fault) {
	if p.offset, problem = parseOffset(text); problem != noFault {
		return problem
	}
	return p.claim(zonePart)
}

// julianDay reads the number after J, with a fraction of a day or an offset.
func (p *dateTimeParser) julianDay(t token) fault {
	day, rest, fits := cutInteger(t.text, 32)
	if !fits {
		return badField
	}
	p.announced = 0
	p.setDate(day + MinDate)
	if rest == "" {
		return p.claim(dateParts)
	}
	if t.shape == compoundShape {
		return cmp.Or(p.offsetToken(rest), p.claim(dateParts|clockPart))
	}
	fraction, problem := parseFraction(rest)
	p.setClock(int64(fraction * MicrosPerDay))
	return cmp.Or(problem, p.claim(dateParts|clockPart))
}

// timeToken reads a number or compound where no date can stand: 040506,
// 040506-08 or the name of a zone.
func (p *dateTimeParser) timeToken(t token) fault {
	announced := p.announced
	p.announced = 0
	if t.shape == numberShape {
		return p.joinedClock(t.text)
	}
	if !isDigit(t.text[0]) && announced == 0 {
		var err error
		if p.zone, err = LoadZone(t.text); err != nil {
			p.unknownZone = t.text
			return badSyntax
		}
		return p.claim(zonePart)
	}
	minus := strings.IndexByte(t.text, '-')
	if minus < 0 || p.has(clockPart) {
		return badSyntax
	}
	return cmp.Or(p.offsetToken(t.text[minus:]), p.joinedClock(t.text[:minus]))
}

// compound reads a date whose parts are joined by punctuation, unless the date is known.
func (p *dateTimeParser) compound(text string) fault {
	if p.announced != 0 || p.has(monthPart|dayPart) {
		return p.timeToken(token{compoundShape, text})
	}
	numbers, named := make([]string, 0, 4), false
	for text != "" {
		_, text = cutWhile(text, func(c byte) bool { return !isAlphanumeric(c) })
		piece, rest := cutWhile(text, isDigit)
		if piece != "" {
			numbers = append(numbers, piece)
		} else if piece, rest = cutWhile(text, isLetter); monthNumbers[piece] == 0 || p.claim(monthPart) != noFault {
			return badSyntax
		} else {
			p.month, named = monthNumbers[piece], true
		}
		text = rest[min(1, len(rest)):]
	}
	for _, number := range numbers {
		if problem := p.loneNumber(number, named); problem != noFault {
			return problem
		}
	}
	if p.seen&^(dayOfYearPart|zonePart) != dateParts {
		return badSyntax
	}
	return noFault
}

func (p *dateTimeParser) number(text string) fault {
	point, noDate := strings.IndexByte(text, '.'), p.seen&dateParts == 0
	switch {
	case p.announced != 0:
		return p.timeToken(token{numberShape, text})
	case point >= 0 && noDate:
		return p.compound(text)
	case point > 2 || len(text) >= 6 && (noDate || !p.has(clockPart)):
		return p.joinedNumber(text)
	default:
		return p.loneNumber(text, p.namedMonth)
	}
}

// joinedNumber reads digits with no separators: YYYYMMDD or YYMMDD, or else a time.
func (p *dateTimeParser) joinedNumber(text string) fault {
	if p.has(dateParts) || len(text) < 6 || strings.Contains(text, ".") {
		return p.joinedClock(text)
	}
	year, monthAndDay := text[:len(text)-4], digitsValue(text[len(text)-4:])
	p.year, _, _ = cutInteger(year, 32) // What does not fit stays out of range.
	p.month, p.day, p.shortYear = monthAndDay/100, monthAndDay%100, len(year) == 2
	return p.claim(dateParts)
}

// joinedClock reads HHMM or HHMMSS, and any fraction.
func (p *dateTimeParser) joinedClock(text string) fault {
	digits, fraction := cutWhile(text, isDigit)
	micros, problem := fractionMicros(fraction)
	if problem != noFault || len(digits) != 4 && len(digits) != 6 {
		return badSyntax
	}
	p.clock = clockReading{digitsValue(digits[:2]), digitsValue(digits[2:4]), digitsValue(digits[4:]), micros}
	return p.claim(clockPart)
}

// loneNumber takes a number for the part of the date that is due next.
func (p *dateTimeParser) loneNumber(text string, namedMonth bool) (problem fault) {
	x, fraction, fits := cutInteger(text, 32)
	switch {
	case !fits:
		return badField
	case fraction == text:
		return badSyntax
	case fraction != "":
		p.clock.micros, problem = fractionMicros(fraction)
	}
	long := len(text) > 2
	switch known := p.seen & dateParts; {
	case known == dateParts:
		return p.joinedClock(text)
	case known == yearPart && len(text) == 3 && x >= 1 && x <= 366:
		p.dayOfYear, p.seen = x, p.seen|dayOfYearPart|dateParts
	case known == monthPart|dayPart || long && (known == 0 || known == monthPart && namedMonth):
		p.year, p.shortYear, p.seen = x, !long, p.seen|yearPart
	case known&monthPart == 0:
		p.month, p.seen = x, p.seen|monthPart
	default:
		p.day, p.seen = x, p.seen|dayPart
	}
	return problem
}

// finish checks the parts against each other.
func (p *dateTimeParser) finish() fault {
	if p.announced != 0 {
		return badSyntax
	}
	if p.special != "" {
		return noFault
	}
	if problem := p.finishDate(); problem != noFault {
		return problem
	}
	if p.has(meridiemPart) {
		if p.clock.hour > 12 {
			return badField
		}
		p.clock.hour = p.clock.hour%12 + 12*BoolInt(p.afternoon)
	}
	if p.has(daylightPart) && (p.zone != nil || !p.has(zonePart)) {
		return badSyntax
	}
	if p.timeOnly {
		return p.finishTime()
	}
	if !p.has(dateParts) {
		return badSyntax
	}
	return noFault
}

func (p *dateTimeParser) finishDate() fault {
	switch {
	case !p.has(yearPart) || p.exactYear:
	case p.shortYear && !p.beforeChrist:
		p.year += 1900 + 100*BoolInt(p.year < 70)
	case p.year <= 0:
		return badField
	case p.beforeChrist:
		p.year = 1 - p.year
	}
	if p.has(dayOfYearPart) {
		p.setDate(CivilToDate(int(p.year), 1, int(p.dayOfYear)))
	}
	switch {
	case p.has(monthPart) && (p.month < 1 || p.month > 12), p.has(dayPart) && (p.day < 1 || p.day > 31):
		return badMonthOrDay
	case p.has(dateParts) && int(p.day) > DaysInMonth(int(p.year), int(p.month)):
		return badField
	}
	return noFault
}

func (p *dateTimeParser) finishTime() fault {
	if micros, _ := p.clock.total(); micros > MicrosPerDay || p.clock.minute > 59 || p.clock.second > 60 {
		return badField
	}
	changing := false
	if p.zone != nil {
		since, _ := ToTime(0).In(p.zone).ZoneBounds()
		changing = !since.IsZero()
	}
	// A date is optional, unless it takes one to know the zone's offset.
	if !p.has(clockPart) || !p.has(dateParts) && (changing || p.seen&dateParts != 0 && !p.has(zonePart)) {
		return badSyntax
	}
	return noFault
}

// value returns what was parsed as a value of kind k, if it is in range.
func (p *dateTimeParser) value(k Kind) (int64, bool) {
	if p.special != "" {
		return specialValue(p.special, k), true
	}
	micros, _ := p.clock.total()
	if k == Time {
		return micros, true
	}
	date := CivilToDate(int(p.year), int(p.month), int(p.day))
	if k == Date {
		return date, date >= MinDate && date <= MaxDate
	}
	var clock WallClock
	switch {
	case k == Timestamp:
	case p.zone != nil:
		clock.Zone = p.zone
	case p.has(zonePart):
		if offset, ok := p.localOffset(date); ok {
			p.offset = offset
		}
		micros -= p.offset*MicrosPerSecond + BoolInt(p.has(daylightPart))*MicrosPerHour
	default:
		clock.Zone = p.format.Zone
	}
	timestamp, err := clock.Join(date, micros)
	return timestamp, err == nil
}

func specialValue(word string, k Kind) int64 {
	date, timestamp := int64(DateInfinity), int64(TimestampInfinity)
	switch word {
	case "epoch":
		date, timestamp = UnixEpochDate, UnixEpoch
	case "-infinity":
		date, timestamp = DateMinusInfinity, TimestampMinusInfinity
	}
	if k == Date {
		return date
	}
	return timestamp
}
