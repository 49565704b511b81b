package types

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A unit is what a number in an interval counts. Exactly one of its lengths is set.
type unit struct {
	spellings            string
	micros, days, months int64
}

// The positions in units.
const (
	microsecondUnit = iota
	millisecondUnit
	secondUnit
	minuteUnit
	hourUnit
	dayUnit
	weekUnit
	monthUnit
	yearUnit

	noUnit = -1 // after "ago", where a number has to name its own

	subsecondUnits = 1<<microsecondUnit | 1<<millisecondUnit
	clockUnits     = subsecondUnits | 1<<secondUnit | 1<<minuteUnit | 1<<hourUnit
)

// PostgreSQL compares only the first unitLetters of a unit's name.
const unitLetters = 10

var units = [...]unit{
	{spellings: "us usec usecs usecond useconds microsecon", micros: 1},
	{spellings: "ms msec msecs msecond mseconds millisecon", micros: 1000},
	{spellings: "s sec secs second seconds", micros: MicrosPerSecond},
	{spellings: "m min mins minute minutes", micros: MicrosPerMinute},
	{spellings: "h hr hrs hour hours", micros: MicrosPerHour},
	{spellings: "d day days", days: 1},
	{spellings: "w week weeks", days: 7},
	{spellings: "mon mons month months", months: 1},
	{spellings: "y yr yrs year years", months: 12},
	{spellings: "dec decs decade decades", months: 120},
	{spellings: "c cent century centuries", months: 1200},
	{spellings: "mil mils millennia millennium", months: 12000},
}

var unitsByName = func() map[string]int {
	names := map[string]int{}
	for i, u := range units {
		for name := range strings.FieldsSeq(u.spellings) {
			names[name] = i
		}
	}
	return names
}()

// A spanSum adds up the amounts in the text of an interval.
type spanSum struct {
	years, months, days, micros int64
	overflowed                  bool
}

func (s *spanSum) addTo(total *int64, amount, factor int64) {
	product, fits := MulInt64(amount, factor)
	sum, alsoFits := AddInt64(*total, product)
	*total = sum
	s.overflowed = s.overflowed || !fits || !alsoFits || total != &s.micros && (!fitsInt32(sum) || !fitsInt32(product))
}

// add spills a fraction into the smaller parts; that of a year only as far as months.
func (s *spanSum) add(whole int64, fraction float64, unitIndex int) {
	switch u := units[unitIndex]; {
	case u.months > 1:
		s.addTo(&s.years, whole, u.months/12)
		s.addTo(&s.months, int64(math.RoundToEven(fraction*float64(u.months/12)*12)), 1)
	case u.months == 1:
		s.addTo(&s.months, whole, 1)
		s.addDays(fraction * DaysPerMonth)
	case u.days > 0:
		s.addTo(&s.days, whole, u.days)
		s.addDays(fraction * float64(u.days))
	default:
		s.addTo(&s.micros, whole, u.micros)
		s.addMicros(fraction * float64(u.micros))
	}
}

func (s *spanSum) addDays(days float64) {
	whole, fraction := math.Modf(days)
	s.addTo(&s.days, int64(whole), 1)
	s.addMicros(fraction * MicrosPerDay)
}

func (s *spanSum) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	s.addTo(&s.micros, int64(whole+math.RoundToEven(fraction)), 1)
}

func (s *spanSum) negate() {
	positive := *s
	*s = spanSum{overflowed: s.overflowed}
	s.addTo(&s.years, positive.years, -1)
	s.addTo(&s.months, positive.months, -1)
	s.addTo(&s.days, positive.days, -1)
	s.addTo(&s.micros, positive.micros, -1)
}

// parseSpan reads an interval. The fields of its type say what a bare number counts.
func parseSpan(text string, fields int32) (Span, error) {
	tokens, problem := tokenize(make([]token, 0, 8), text)
	if len(tokens) == 1 && tokens[0].shape == wordShape {
		if word, negative := cutSign(tokens[0].text); word == "infinity" {
			return SpanInf(signOf(negative)), nil
		}
	}
	p := spanParser{fields: fields, unit: smallestUnit(fields)}
	if problem == noFault {
		problem = p.parse(tokens)
	}
	if problem == badSyntax {
		p.spanSum = spanSum{}
		problem = p.parseISO(text)
	}
	if problem == badField || p.overflowed {
		problem = badIntervalField
	}
	if problem != noFault {
		return Span{}, problem.describe(Interval, text)
	}
	months := 12*p.years + p.months
	if !fitsInt32(months) {
		return Span{}, ErrIntervalRange
	}
	return Span{Micros: p.micros, Days: int32(p.days), Months: int32(months)}, nil
}

func smallestUnit(fields int32) int {
	for _, pair := range [...][2]int32{
		{FieldSecond, secondUnit}, {FieldMinute, minuteUnit}, {FieldHour, hourUnit}, {FieldDay, dayUnit}, {FieldMonth, monthUnit},
	} {
		if fields&pair[0] != 0 {
			return int(pair[1])
		}
	}
	return yearUnit
}

// A spanParser reads tokens from the last to the first, so that it meets each unit before its number.
type spanParser struct {
	spanSum
	fields int32
	unit   int  // of the next number
	named  bool // whether the text named that unit
	seen   int  // a bit for each unit used
}

func (p *spanParser) parse(tokens []token) (problem fault) {
	ago := len(tokens) > 0 && tokens[len(tokens)-1].text == "ago"
	if ago {
		tokens, p.unit = tokens[:len(tokens)-1], noUnit
	}
	for _, t := range slices.Backward(tokens) {
		switch {
		case t.shape == wordShape:
			problem = p.unitName(t.text)
		case strings.Contains(t.text, ":") && t.shape != compoundShape:
			problem = p.clock(t)
		default:
			problem = p.amount(t.text)
		}
		if p.overflowed {
			return badField
		}
		if problem != noFault {
			return problem
		}
	}
	if p.seen == 0 || p.named {
		return badSyntax
	}
	if ago {
		p.negate()
	}
	return noFault
}

func (p *spanParser) claim(unitBits int) fault {
	if p.seen&unitBits != 0 {
		return badSyntax
	}
	p.seen, p.named = p.seen|unitBits, false
	return noFault
}

func (p *spanParser) unitName(word string) fault {
	index, ok := unitsByName[word[:min(len(word), unitLetters)]]
	if !ok || p.named {
		return badSyntax
	}
	p.unit, p.named = index, true
	return noFault
}

func (p *spanParser) clock(t token) fault {
	text, negative := cutSign(t.text)
	reading, problem := parseClock(text, p.fields == FieldMinute|FieldSecond)
	micros, fits := reading.total()
	switch {
	case t.shape == signedShape && (problem != noFault || !fits):
		return badSyntax
	case problem != noFault:
		return problem
	}
	p.overflowed = !fits
	p.micros, p.unit = micros*int64(signOf(negative)), dayUnit
	return p.claim(clockUnits)
}

// amount reads a number, or years and months as in 1-6.
func (p *spanParser) amount(text string) fault {
	whole, rest, fits := cutInteger(text, 64)
	sign := signOf(text[0] == '-')
	if !fits {
		return badField
	}
	if months, isYears := strings.CutPrefix(rest, "-"); isYears {
		var extra int64
		if extra, rest, _ = cutInteger(months, 32); extra < 0 || extra >= 12 {
			return badField
		}
		if rest != "" {
			return badSyntax
		}
		p.addTo(&whole, whole, 11)
		whole, p.unit = whole+int64(sign)*extra, monthUnit
	}
	fraction, problem := parseFraction(rest)
	if problem != noFault || p.unit == noUnit {
		return badSyntax
	}
	p.add(whole, float64(sign)*fraction, p.unit)
	used := 1 << p.unit
	if p.unit == secondUnit && fraction != 0 {
		used |= subsecondUnits
	} else if p.unit == hourUnit {
		p.unit = dayUnit
	}
	return p.claim(used)
}

var isoNumber = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// An isoHalf describes one side of the T in an ISO 8601 duration.
type isoHalf struct {
	letters   string // the designators of units
	units     []int
	separator string // of the alternative form, which has the first three units in order
	width     int    // of that form without separators
}

var (
	isoDate = isoHalf{"YMDW", []int{yearUnit, monthUnit, dayUnit, weekUnit}, "-", len("YYYYMMDD")}
	isoTime = isoHalf{"HMS", []int{hourUnit, minuteUnit, secondUnit}, ":", len("HHMMSS")}
)

// parseISO reads P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
func (s *spanSum) parseISO(text string) fault {
	text, ok := strings.CutPrefix(text, "P")
	if !ok || text == "" {
		return badSyntax
	}
	half := isoDate
	for piece := range strings.SplitSeq(text, "T") {
		if problem := s.parseISOHalf(piece, half); problem != noFault {
			return problem
		}
		half = isoTime
	}
	return noFault
}

func (s *spanSum) parseISOHalf(text string, half isoHalf) fault {
	designated := false
	for position := 0; text != ""; {
		number := isoNumber.FindString(text)
		x, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return badSyntax
		}
		if math.Abs(x) > 1e15 {
			return badField
		}
		whole, fraction := math.Modf(x)
		text = text[len(number):]
		digits, _ := cutWhile(strings.TrimPrefix(number, "-"), isDigit)
		next := text[:min(1, len(text))]
		switch {
		case next != "" && position == 0 && strings.Contains(half.letters, next):
			s.add(int64(whole), fraction, half.units[strings.Index(half.letters, next)])
			designated = true
		case designated || next != "" && (next != half.separator || position == 2 || text == next):
			return badSyntax
		case next == "" && position == 0 && len(digits) == half.width:
			s.addJoined(int64(whole), fraction, half)
		default:
			s.add(int64(whole), fraction, half.units[position])
			position++
		}
		text = text[len(next):]
	}
	return noFault
}

func (s *spanSum) addJoined(joined int64, fraction float64, half isoHalf) {
	s.add(joined/10000, 0, half.units[0])
	s.add(joined/100%100, 0, half.units[1])
	s.add(joined%100, 0, half.units[2])
	if half.units[2] == dayUnit {
		fraction *= MicrosPerDay
	}
	s.addMicros(fraction)
}
