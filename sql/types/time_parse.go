package types

import (
	"strings"
	"time"
)

// timeParts is a set of the parts of a date and time. Each may be given once.
type timeParts uint16

const (
	yearPart timeParts = 1 << iota
	monthPart
	dayPart
	clockPart
	zonePart
	meridiemPart
	eraPart
	weekdayPart

	dateParts = yearPart | monthPart | dayPart
)

// A timeParser reads dates and times in the many forms that PostgreSQL takes under DateStyle ISO, MDY.
type timeParser struct {
	format    *Format
	clockOnly bool

	given                       timeParts
	year, month, day, dayOfYear int64
	clock                       clockFields
	// The zone is a named one or, if that is nil, so many seconds east of UTC.
	zone   *time.Location
	offset int64

	shortYear, namedMonth, beforeChrist, exactYear bool
	meridiem, special                              string
	// label is 't' or 'j' while a time or a Julian day must follow.
	label byte
}

func parseDateTime(k Kind, text string, f *Format) (int64, error) {
	if value, ok := commonTime(k, text, f); ok {
		return value, nil
	}
	p := timeParser{format: f, clockOnly: k == Time}
	value, err := p.parse(k, text)
	if err != nil {
		return 0, timeError(k, text, err)
	}
	return value, nil
}

func (p *timeParser) has(parts timeParts) bool { return p.given&parts == parts }

func (p *timeParser) parse(k Kind, text string) (int64, error) {
	tokens, err := timeTokens(text, make([]timeToken, 0, 8))
	for i := 0; i < len(tokens) && err == nil; i++ {
		var parts timeParts
		if parts, err = p.token(tokens[i], tokens[i+1:]); err == nil {
			err = p.add(parts)
		}
	}
	if err == nil {
		err = p.settle()
	}
	if err != nil {
		return 0, err
	}
	return p.value(k)
}

func (p *timeParser) add(parts timeParts) error {
	if p.given&parts != 0 {
		return errTimeSyntax
	}
	p.given |= parts
	return nil
}

func (p *timeParser) token(token timeToken, next []timeToken) (_ timeParts, err error) {
	if token.kind == wordToken {
		return p.word(token.text, next)
	}
	label := p.label
	p.label = 0
	switch text := token.text; {
	case label == 'j' && token.kind != clockToken && token.kind != signedToken:
		return p.julianDay(text)
	case label == 'j':
		return 0, errTimeSyntax
	case token.kind == signedToken:
		p.offset, err = parseOffset(text)
		return zonePart, err
	case token.kind == clockToken:
		p.clock, err = parseClock(text, false)
		return clockPart, err
	case token.kind == numberToken:
		return p.numberToken(text, label == 't' || p.clockOnly)
	case label == 't' || p.has(monthPart|dayPart) || p.clockOnly && (p.given != 0 || len(next) == 0 || next[0].kind == signedToken):
		return p.zoneOrPackedClock(text)
	default:
		return 0, p.separatedDate(text)
	}
}

func (p *timeParser) setDate(date int64) {
	year, month, day := DateToCivil(date)
	p.year, p.month, p.day, p.exactYear = int64(year), int64(month), int64(day), true
}

func (p *timeParser) setClock(micros int64) {
	p.clock = clockFields{micros / MicrosPerHour, micros / MicrosPerMinute % 60, micros / MicrosPerSecond % 60, micros % MicrosPerSecond}
}

func (p *timeParser) julianDay(text string) (timeParts, error) {
	day, rest, err := cutNumber(text, 32)
	p.setDate(day + MinDate)
	switch {
	case rest == "" || err != nil:
		return dateParts, err
	case rest[0] == '.':
		fraction, err := parseFraction(rest)
		p.setClock(int64(fraction * MicrosPerDay))
		return dateParts | clockPart, err
	}
	p.offset, err = parseOffset(rest)
	return dateParts | clockPart | zonePart, err
}

// zoneOrPackedClock reads Europe/Paris, or 090000-05.
func (p *timeParser) zoneOrPackedClock(text string) (_ timeParts, err error) {
	if !isDigit(text[0]) {
		p.zone, err = LoadZone(text)
		return zonePart, err
	}
	minus := strings.IndexByte(text, '-')
	if minus < 0 || p.has(clockPart) {
		return 0, errTimeSyntax
	}
	if p.offset, err = parseOffset(text[minus:]); err != nil {
		return 0, err
	}
	parts, err := p.packed(text[:minus], p.clockOnly)
	return parts | zonePart, err
}

// separatedDate reads a whole date, such as 2027-01-04 or 4-Jan-27. A month's name counts first.
func (p *timeParser) separatedDate(text string) error {
	var numbers []string
	for text != "" {
		if text = skipping(text, func(c byte) bool { return !isAlphanumeric(c) }, ""); text == "" {
			return errTimeSyntax
		}
		var piece string
		if isDigit(text[0]) {
			piece, text = cutWhile(text, isDigit)
			numbers = append(numbers, piece)
		} else if piece, text = cutWhile(text, isLetter); calendarWords[piece] == 0 || p.add(monthPart) != nil {
			return errTimeSyntax
		} else {
			p.month, p.namedMonth = calendarWords[piece], true
		}
		text = text[min(1, len(text)):]
	}
	for _, number := range numbers {
		parts, err := p.datePart(number)
		if err == nil {
			err = p.add(parts)
		}
		if err != nil {
			return err
		}
	}
	if p.given&(dateParts|clockPart) != dateParts {
		return errTimeSyntax
	}
	return nil
}

func (p *timeParser) numberToken(text string, isClock bool) (timeParts, error) {
	switch point := strings.IndexByte(text, '.'); {
	case isClock:
		return p.packed(text, true)
	case point >= 0 && p.given&dateParts == 0:
		return 0, p.separatedDate(text)
	case point > 2, len(text) >= 6 && (p.given&dateParts == 0 || !p.has(clockPart)):
		return p.packed(text, false)
	}
	return p.datePart(text)
}

// packed reads digits that run together: a date as 20270104, or a time as 090003.5.
func (p *timeParser) packed(text string, isClock bool) (_ timeParts, err error) {
	digits, fraction := cutWhile(text, isDigit)
	if fraction != "" {
		if p.clock.micros, err = fractionMicros(fraction); err != nil {
			return 0, err
		}
	} else if n := len(digits); n >= 6 && !isClock && !p.has(dateParts) {
		p.year, _, err = cutNumber(digits[:n-4], 32)
		p.month, p.day, p.shortYear = digitsValue(digits[n-4:n-2]), digitsValue(digits[n-2:]), n == 6
		return dateParts, err
	}
	if len(digits) != 4 && len(digits) != 6 {
		return 0, errTimeSyntax
	}
	p.clock.hour, p.clock.minute, p.clock.second = digitsValue(digits[:2]), digitsValue(digits[2:4]), digitsValue(digits[4:])
	return clockPart, nil
}

// datePart gives a number the meaning that the parts so far leave for it.
func (p *timeParser) datePart(text string) (timeParts, error) {
	value, rest, err := cutNumber(text, 32)
	if err == nil && rest != "" {
		if p.clock.micros, err = fractionMicros(rest); rest == text {
			err = errTimeSyntax
		}
	}
	long := len(text) >= 3
	switch known := p.given & dateParts; {
	case err != nil:
		return 0, err
	case known == dateParts:
		return p.packed(text, true)
	case known == yearPart && len(text) == 3 && value >= 1 && value <= 366:
		p.dayOfYear = value
		return monthPart | dayPart, nil
	case known == 0 && long, known == monthPart && p.namedMonth && long, known == monthPart|dayPart:
		p.year, p.shortYear = value, !long
		return yearPart, nil
	case known&monthPart == 0:
		p.month = value
		return monthPart, nil
	case known&yearPart != 0 && p.namedMonth && long && p.shortYear:
		p.day, p.year, p.shortYear = p.year, value, false
	default:
		p.day = value
	}
	return dayPart, nil
}

// settle completes and checks the fields.
func (p *timeParser) settle() error {
	if p.label != 0 {
		return errTimeSyntax
	}
	if p.special != "" {
		return nil
	}
	if err := p.settleDate(); err != nil {
		return err
	}
	c := &p.clock
	if p.meridiem != "" {
		if c.hour > 12 {
			return errTimeField
		}
		c.hour = c.hour%12 + 12*BoolInt(p.meridiem == "pm")
	}
	switch {
	case c.hour > 24 || c.minute > 59 || c.second > 60 || p.micros() > MicrosPerDay:
		return errTimeField
	case p.clockOnly && !p.has(clockPart), !p.clockOnly && !p.has(dateParts):
		return errTimeSyntax
	case p.clockOnly && p.zone != nil && !p.has(dateParts) && !isFixed(p.zone):
		return errTimeSyntax
	}
	return nil
}

func isFixed(zone *time.Location) bool {
	start, end := time.Unix(0, 0).In(zone).ZoneBounds()
	return start.IsZero() && end.IsZero()
}

func (p *timeParser) settleDate() error {
	switch {
	case !p.has(yearPart) || p.exactYear:
	case p.shortYear && !p.beforeChrist:
		p.year += 1900 + 100*BoolInt(p.year < 70)
	case p.year <= 0:
		return errTimeField
	case p.beforeChrist:
		p.year = 1 - p.year
	}
	if p.dayOfYear != 0 {
		p.setDate(CivilToDate(int(p.year), 1, 1) + p.dayOfYear - 1)
	}
	switch {
	case p.has(monthPart) && (p.month < 1 || p.month > 12), p.has(dayPart) && (p.day < 1 || p.day > 31):
		return errDayOrMonth
	case p.has(dateParts) && int(p.day) > DaysInMonth(int(p.year), int(p.month)):
		return errTimeField
	}
	return nil
}

func (p *timeParser) micros() int64 {
	return ((p.clock.hour*60+p.clock.minute)*60+p.clock.second)*MicrosPerSecond + p.clock.micros
}

func (p *timeParser) value(k Kind) (int64, error) {
	switch {
	case k == Time:
		return p.micros(), nil
	case p.special != "":
		values := [...]int64{UnixEpoch, TimestampMinusInfinity, TimestampInfinity, TimestampInfinity}
		if k == Date {
			values = [...]int64{UnixEpochDate, DateMinusInfinity, DateInfinity, DateInfinity}
		}
		return values[strings.IndexByte("e-+i", p.special[0])], nil
	}
	date := CivilToDate(int(p.year), int(p.month), int(p.day))
	value, err := date, error(nil)
	switch {
	case k == Date && (date < MinDate || date > MaxDate):
		err = errTimeRange
	case k == Date:
	case k == Timestamp:
		value, err = JoinTimestamp(date, p.micros())
	case p.zone != nil:
		value, err = (&WallClock{Zone: p.zone}).Join(date, p.micros())
	case p.has(zonePart):
		value, err = JoinTimestamp(date, p.micros()-p.offset*MicrosPerSecond)
	default:
		value, err = (&WallClock{Zone: p.format.Zone}).Join(date, p.micros())
	}
	if err != nil {
		return 0, errTimeRange
	}
	return value, nil
}
