package types

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A spanUnit is a unit of an interval's text. Exactly one of its sizes is set.
type spanUnit struct{ months, days, micros int64 }

var (
	unitSecond = spanUnit{micros: MicrosPerSecond}
	unitMinute = spanUnit{micros: MicrosPerMinute}
	unitHour   = spanUnit{micros: MicrosPerHour}
	unitDay    = spanUnit{days: 1}
	unitWeek   = spanUnit{days: 7}
	unitMonth  = spanUnit{months: 1}
	unitYear   = spanUnit{months: 12}
	// secondUnits are those that a number of seconds with a fraction takes up.
	secondUnits = []spanUnit{unitSecond, {micros: 1000}, {micros: 1}}
)

// unitLetters is how much of a unit's name counts.
const unitLetters = 10

var spanUnits = func() map[string]spanUnit {
	units := map[string]spanUnit{}
	for names, unit := range map[string]spanUnit{
		"us usec usecs usecond useconds microsecon": {micros: 1},
		"ms msec msecs msecond mseconds millisecon": {micros: 1000},
		"s sec secs second seconds":                 unitSecond,
		"m min mins minute minutes":                 unitMinute,
		"h hr hrs hour hours":                       unitHour,
		"d day days":                                unitDay,
		"w week weeks":                              unitWeek,
		"mon mons month months":                     unitMonth,
		"y yr yrs year years":                       unitYear,
		"dec decs decade decades":                   {months: 120},
		"c cent century centuries":                  {months: 1200},
		"mil mils millennium millennia":             {months: 12000},
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = unit
		}
	}
	return units
}()

type spanParser struct {
	// months includes years.
	months, days, micros int64
	overflowed           bool
	used                 []spanUnit
}

// parseSpan reads an interval. fields are those that its type names; the last is the unit of a bare number.
func parseSpan(text string, fields int32) (Span, error) {
	var p spanParser
	tokens, err := timeTokens(text, nil)
	if len(tokens) == 1 && strings.TrimLeft(tokens[0].text, "+-") == "infinity" {
		return SpanInf(signOf(tokens[0].text[0] == '-')), nil
	}
	if err == nil {
		err = p.readTokens(tokens, fields)
	}
	if errors.Is(err, errTimeSyntax) {
		p = spanParser{}
		err = p.readISO(text)
	}
	if err == nil && (p.overflowed || !fitsInt32(p.days) || !fitsInt32(p.months/12)) {
		err = errTimeField
	}
	if err != nil {
		return Span{}, timeError(Interval, text, err)
	}
	return NewSpan(p.months, p.days, p.micros)
}

func (p *spanParser) accumulate(total *int64, count, size int64) {
	product, fits := MulInt64(count, size)
	sum, alsoFits := AddInt64(*total, product)
	*total, p.overflowed = sum, p.overflowed || !fits || !alsoFits
}

// add adds so many of a unit. A fraction of years stops at months, and others go down to microseconds.
func (p *spanParser) add(unit spanUnit, whole int64, fraction float64) {
	p.accumulate(&p.months, whole, unit.months)
	p.accumulate(&p.days, whole, unit.days)
	p.accumulate(&p.micros, whole, unit.micros)
	p.overflowed = p.overflowed || unit.micros == 0 && !fitsInt32(whole)
	if unit.months > 1 {
		p.accumulate(&p.months, int64(math.RoundToEven(fraction*float64(unit.months))), 1)
		return
	}
	if unit.micros == 0 {
		var days float64
		days, fraction = math.Modf(fraction * float64(unit.months*DaysPerMonth+unit.days))
		p.accumulate(&p.days, int64(days), 1)
		unit.micros = MicrosPerDay
	}
	micros, rest := math.Modf(fraction * float64(unit.micros))
	p.accumulate(&p.micros, int64(micros)+BoolInt(rest > 0.5)-BoolInt(rest < -0.5), 1)
}

// use fails if one of the units has been given already.
func (p *spanParser) use(units ...spanUnit) error {
	for _, unit := range units {
		if slices.Contains(p.used, unit) {
			return errTimeSyntax
		}
		p.used = append(p.used, unit)
	}
	return nil
}

func bareUnit(fields int32) spanUnit {
	for i, field := range [...]int32{FieldSecond, FieldMinute, FieldHour, FieldDay, FieldMonth} {
		if fields&field != 0 {
			return [...]spanUnit{unitSecond, unitMinute, unitHour, unitDay, unitMonth}[i]
		}
	}
	return unitYear
}

// readTokens goes from right to left, since a unit follows its number.
func (p *spanParser) readTokens(tokens []timeToken, fields int32) (err error) {
	unit, awaited := bareUnit(fields), false
	ago := len(tokens) > 0 && tokens[len(tokens)-1].text == "ago"
	if ago {
		tokens, unit = tokens[:len(tokens)-1], spanUnit{}
	}
	for _, token := range slices.Backward(tokens) {
		switch {
		case token.kind == wordToken:
			var known bool
			if unit, known = spanUnits[token.text[:min(len(token.text), unitLetters)]]; !known || awaited {
				return errTimeSyntax
			}
		case strings.Contains(token.text, ":"):
			unit, err = unitDay, p.readClock(token.text, fields == FieldMinute|FieldSecond)
		default:
			unit, err = p.readNumber(token.text, unit)
		}
		if awaited = token.kind == wordToken; err != nil {
			return err
		}
	}
	if awaited || len(p.used) == 0 {
		return errTimeSyntax
	}
	if ago {
		p.months, p.days, p.micros, p.overflowed = -p.months, -p.days, -p.micros, p.overflowed || p.micros == math.MinInt64
	}
	return nil
}

func (p *spanParser) readClock(text string, minutesFirst bool) error {
	unsigned, negative := cutSign(text)
	clock, err := parseClock(unsigned, minutesFirst)
	if err != nil {
		if unsigned != text {
			return errTimeSyntax
		}
		return err
	}
	sign := int64(signOf(negative))
	p.micros = 0
	p.accumulate(&p.micros, sign*clock.hour, MicrosPerHour)
	p.accumulate(&p.micros, sign, (clock.minute*60+clock.second)*MicrosPerSecond+clock.micros)
	return p.use(append([]spanUnit{unitHour, unitMinute}, secondUnits...)...)
}

// readNumber reads 3, -1.5 or years-months, and returns the unit of a bare number before it.
func (p *spanParser) readNumber(text string, unit spanUnit) (spanUnit, error) {
	whole, rest, err := cutNumber(text, 64)
	sign, fraction := int64(signOf(text[0] == '-')), 0.0
	switch {
	case err != nil || rest == "":
	case rest[0] == '-':
		var months int64
		if months, rest, err = cutNumber(rest[1:], 32); err == nil && (months < 0 || months > 11) {
			err = errTimeField
		} else if rest != "" {
			err = errTimeSyntax
		}
		total := sign * months
		p.accumulate(&total, whole, 12)
		whole, unit = total, unitMonth
	default:
		fraction, err = parseFraction(rest)
	}
	switch {
	case err != nil:
		return unit, err
	case unit == spanUnit{}:
		return unit, errTimeSyntax
	}
	p.add(unit, whole, float64(sign)*fraction)
	switch {
	case unit == unitHour:
		return unitDay, p.use(unit)
	case unit == unitSecond && fraction != 0:
		return unit, p.use(secondUnits...)
	}
	return unit, p.use(unit)
}

var (
	isoNumber = regexp.MustCompile(`^-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	isoPacked = [...]*regexp.Regexp{regexp.MustCompile(`^(\d{4})(\d\d)(\d\d(?:\.\d*)?)$`), regexp.MustCompile(`^(\d\d)(\d\d)(\d\d(?:\.\d*)?)$`)}
)

// readISO reads the forms of ISO 8601: P1Y2M3DT4H, P0001-02-03T04:00:00 and P00010203T040000.
func (p *spanParser) readISO(text string) error {
	text, marked := strings.CutPrefix(text, "P")
	if !marked || text == "" {
		return errTimeSyntax
	}
	date, clock, _ := strings.Cut(text, "T")
	if err := p.readISOHalf(isoPacked[0].ReplaceAllString(date, "$1-$2-$3"), "YMDW", '-', unitYear, unitMonth, unitDay, unitWeek); err != nil {
		return err
	}
	return p.readISOHalf(isoPacked[1].ReplaceAllString(clock, "$1:$2:$3"), "HMS", ':', unitHour, unitMinute, unitSecond)
}

func (p *spanParser) readISOHalf(text, letters string, separator byte, units ...spanUnit) error {
	lettered := strings.ContainsAny(text, letters)
	for position := 0; text != ""; position++ {
		number := isoNumber.FindString(text)
		value, err := strconv.ParseFloat(number, 64)
		text = text[len(number):]
		unit := position
		if lettered && text != "" {
			unit = strings.IndexByte(letters, text[0])
		} else if lettered || position > 2 || text != "" && (text[0] != separator || len(text) == 1) {
			unit = -1
		}
		switch {
		case err != nil || unit < 0:
			return errTimeSyntax
		case math.Abs(value) > 1e15:
			return errTimeField
		}
		whole, fraction := math.Modf(value)
		p.add(units[unit], int64(whole), fraction)
		text = text[min(1, len(text)):]
	}
	return nil
}
