package template

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A field is something that a text can give once.
type field uint8

const (
	year field = iota
	century
	beforeChrist
	month
	day
	dayOfYear
	weekday
	week
	weekOfMonth
	julian
	hour
	afternoon
	minute
	second
	secondOfDay
	millisecond
	microsecond
	zoneHour
	zoneMinute
	quarter
	fieldCount
)

// A numberKeyword says where a keyword's digits go, and how many it takes at most
// when more digits follow it directly.
type numberKeyword struct {
	field field
	width int
}

var numberKeywords = map[string]numberKeyword{
	"YYYY": {year, 4}, "YYY": {year, 3}, "YY": {year, 2}, "Y": {year, 1}, "Y,YYY": {year, 5},
	"IYYY": {year, 4}, "IYY": {year, 3}, "IY": {year, 2}, "I": {year, 1}, "CC": {century, 2}, "Q": {quarter, 1},
	"MM": {month, 2}, "DD": {day, 2}, "DDD": {dayOfYear, 3}, "IDDD": {dayOfYear, 3}, "D": {weekday, 1}, "ID": {weekday, 1},
	"WW": {week, 2}, "IW": {week, 2}, "W": {weekOfMonth, 1}, "J": {julian, 1},
	"HH": {hour, 2}, "HH12": {hour, 2}, "HH24": {hour, 2}, "MI": {minute, 2}, "SS": {second, 2},
	"SSSS": {secondOfDay, 4}, "SSSSS": {secondOfDay, 5}, "MS": {millisecond, 3}, "US": {microsecond, 6}, "TZM": {zoneMinute, 2},
	"FF1": {microsecond, 1}, "FF2": {microsecond, 2}, "FF3": {microsecond, 3}, "FF4": {microsecond, 4}, "FF5": {microsecond, 5}, "FF6": {microsecond, 6},
}

var gregorianKeywords = strings.Fields("YYYY YYY YY Y Y,YYY MM MONTH MON RM DD DDD D WW W")

// A timeReader gathers the fields of a text. A field that is zero counts as absent.
type timeReader struct {
	text, rest string
	fields     [fieldCount]int64
	// fixed is FX. Without it, skipped counts the spaces that were passed over and
	// that no character of the template has accounted for yet.
	fixed                    bool
	skipped                  int
	iso, gregorian, halfDays bool
	yearWidth, precision     int
	zoneSign                 int64
	zone, session            *time.Location
}

func badText(format string, args ...any) *sql.Error {
	return sql.Errorf(sql.InvalidDatetimeFormat, format, args...)
}

func (t Time) read(text string, session *time.Location) (*timeReader, error) {
	r := &timeReader{text: text, rest: text, session: session}
	for i := 0; i < len(t) && r.rest != ""; i++ {
		n := t[i]
		if n.keyword != "FX" && (n.keyword != "" || i == 0) {
			r.skipSpace()
		}
		if n.keyword == "" {
			r.skipLiteral(n)
			continue
		}
		r.iso, r.gregorian = r.iso || n.keyword[0] == 'I', r.gregorian || slices.Contains(gregorianKeywords, n.keyword)
		if r.iso && r.gregorian {
			return nil, badText("invalid combination of date conventions").
				WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
		}
		if err := r.readKeyword(n, !n.fill && n.ordinal == "" && i+1 < len(t) && t[i+1].isNumeric()); err != nil {
			return nil, err
		}
		for range len(n.ordinal) {
			_, r.rest = cutCharacter(r.rest)
		}
		r.skipped = 0
		r.skipSpace()
	}
	return r, nil
}

func (n node) isNumeric() bool {
	if n.keyword == "" {
		return isDigit(n.text[0])
	}
	return numberKeywords[n.keyword].width > 0
}

func (r *timeReader) skipSpace() {
	if !r.fixed {
		rest := strings.TrimLeft(r.rest, spaces)
		r.skipped, r.rest = r.skipped+len(r.rest)-len(rest), rest
	}
}

const separators = spaces + "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

func (r *timeReader) skipLiteral(n node) {
	isSeparator := !n.quoted && startsWith(n.text, separators)
	if !r.fixed && (isSeparator && !startsWith(r.rest, separators) || !isSeparator && r.skipped > 0) {
		r.skipped--
	} else {
		_, r.rest = cutCharacter(r.rest)
	}
}

func (r *timeReader) set(n node, f field, value int64) error {
	if r.fields[f] != 0 && r.fields[f] != value {
		return badText("conflicting values for \"%s\" field in formatting string", n.text).
			WithDetail("This value contradicts a previous setting for the same field type.")
	}
	r.fields[f] = value
	return nil
}

// readKeyword reads one field. If abutted, digits follow that belong to the next.
func (r *timeReader) readKeyword(n node, abutted bool) error {
	switch n.keyword {
	case "FX":
		r.fixed = true
		return nil
	case "AM", "PM", "A.M.", "P.M.":
		r.halfDays = true
		return r.readName(n, afternoon, 0, 2, func(i int) string { return n.either("AM", "PM", i == 1) })
	case "AD", "BC", "A.D.", "B.C.":
		return r.readName(n, beforeChrist, 0, 2, func(i int) string { return n.either("AD", "BC", i == 1) })
	case "MONTH", "MON":
		return r.readName(n, month, 1, 12, func(i int) string { return abbreviated(time.Month(i).String(), n.keyword == "MON") })
	case "DAY", "DY":
		return r.readName(n, weekday, 1, 7, func(i int) string { return abbreviated(time.Weekday(i-1).String(), n.keyword == "DY") })
	case "RM":
		return r.readName(n, month, 1, 12, func(i int) string { return roman(int64(i)) })
	case "TZ", "OF", "TZH":
		return r.readZone(n, abutted)
	case "Y,YYY":
		if comma := strings.IndexByte(r.rest, ','); comma > 0 {
			r.rest = r.rest[:comma] + r.rest[comma+1:]
		}
	}
	return r.readNumber(n, abutted)
}

func abbreviated(name string, short bool) string {
	if short {
		return name[:3]
	}
	return name
}

// readName finds the longest of the count names, numbered from first, that the text starts with.
func (r *timeReader) readName(n node, f field, first, count int, name func(int) string) error {
	found, length := 0, 0
	for i := first; i < first+count; i++ {
		if candidate := name(i); len(candidate) > length && strings.EqualFold(candidate, r.rest[:min(len(candidate), len(r.rest))]) {
			found, length = i, len(candidate)
		}
	}
	if length == 0 {
		word, _, _ := strings.Cut(r.rest, " ")
		return badText("invalid value \"%s\" for \"%s\"", word, n.text).
			WithDetail("The given value did not match any of the allowed values for this field.")
	}
	r.rest = r.rest[length:]
	return r.set(n, f, int64(found))
}

// integer reads a signed number, of exactly width characters if abutted.
func (r *timeReader) integer(n node, width int, abutted bool) (value int64, length int, err error) {
	r.rest = strings.TrimLeft(r.rest, spaces)
	source, shown := r.rest, types.Clip(r.rest, width)
	if abutted {
		if source = shown; len(r.rest) < width {
			return 0, 0, badText("source string too short for \"%s\" formatting field", n.text)
		}
	}
	if startsWith(source, "+-") {
		length++
	}
	for length < len(source) && isDigit(source[length]) {
		length++
	}
	value, err = strconv.ParseInt(source[:length], 10, 32)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, 0, sql.Errorf(sql.DatetimeFieldOverflow, "value for \"%s\" in source string is out of range", n.text)
	case err != nil || abutted && length < width:
		return 0, 0, badText("invalid value \"%s\" for \"%s\"", shown, n.text).WithDetail("Value must be an integer.")
	}
	r.rest = r.rest[length:]
	return value, length, nil
}

func (r *timeReader) readNumber(n node, abutted bool) error {
	keyword := numberKeywords[n.keyword]
	value, length, err := r.integer(n, keyword.width, abutted)
	switch {
	case err != nil:
		return err
	case keyword.field == year:
		if r.yearWidth = keyword.width; keyword.width < 4 && length < 4 {
			value = yearNear2020(value)
		}
	case keyword.field == millisecond:
		value *= powersOfTen[max(3-length, 0)]
	case keyword.field == microsecond:
		if value *= powersOfTen[max(6-length, 0)]; n.keyword != "US" {
			r.precision = keyword.width
		}
	case keyword.field == zoneMinute:
		r.zoneSign = cmp.Or(r.zoneSign, 1)
	case n.keyword == "ID":
		value = min(value, 7)%7 + 1
	case n.keyword == "HH" || n.keyword == "HH12":
		r.halfDays = true
	}
	return r.set(n, keyword.field, value)
}

func yearNear2020(year int64) int64 {
	switch {
	case year < 70:
		return year + 2000
	case year < 100:
		return year + 1900
	case year < 520:
		return year + 2000
	}
	return year + 1000
}

func (r *timeReader) readZone(n node, abutted bool) (err error) {
	if name := r.rest[:len(r.rest)-len(strings.TrimLeftFunc(r.rest, unicode.IsLetter))]; n.keyword == "TZ" && name != "" {
		if r.zone, err = types.LoadZoneOrAbbreviation(name, r.session); err != nil {
			return badText("invalid value \"%s\" for \"%s\"", r.rest, n.text).WithDetail("Time zone abbreviation is not recognized.")
		}
		r.rest = r.rest[len(name):]
		return nil
	}
	// The sign may have been taken for a separator.
	sign := r.rest
	if startsWith(sign, "+- ") {
		r.rest = r.rest[1:]
	} else if read := len(r.text) - len(r.rest); r.skipped > 0 {
		sign = r.text[read-1:]
	}
	r.zoneSign = 1 - 2*types.BoolInt(startsWith(sign, "-"))
	err = r.readZoneField(n, zoneHour, abutted)
	if err == nil && n.keyword != "TZH" && startsWith(r.rest, ":") {
		r.rest = r.rest[1:]
		err = r.readZoneField(n, zoneMinute, abutted)
	}
	return err
}

func (r *timeReader) readZoneField(n node, f field, abutted bool) error {
	value, _, err := r.integer(n, 2, abutted)
	if err != nil {
		return err
	}
	return r.set(n, f, value)
}
