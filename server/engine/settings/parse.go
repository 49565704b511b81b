package settings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Kind is the values that a setting takes. Its fields are those of pg_settings.
type Kind struct {
	Type     string // bool, enum, integer or string
	Unit     string
	Min, Max string
	Choices  []string

	// parse checks a value, stores its meaning in v, and returns it as SHOW prints it.
	parse func(v *Values, name, value string) (string, error)
	// join makes one value of the several that SET was given.
	join func(values []string) string
}

// A field finds where Values keeps a setting's meaning. It is nil if nothing reads it.
type field[T any] func(*Values) *T

func (f field[T]) store(v *Values, value T) {
	if f != nil {
		*f(v) = value
	}
}

func invalid(name, value string) *sql.Error {
	return sql.Errorf(sql.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, value)
}

func unsupported(name, value, supported string) error {
	return sql.Unsupported(`%s "%s"`, name, value).WithHint(`The only supported value is "%s".`, supported)
}

// only refuses every value but one.
func (k Kind) only(supported string) Kind {
	parse := k.parse
	k.parse = func(v *Values, name, value string) (string, error) {
		shown, err := parse(v, name, value)
		if err == nil && shown != supported {
			return "", unsupported(name, value, supported)
		}
		return shown, err
	}
	return k
}

var (
	text   = Kind{Type: "string", parse: func(_ *Values, _, value string) (string, error) { return value, nil }}
	number = integer(nil, 0, math.MaxInt32)
)

func boolean(f field[bool]) Kind {
	return Kind{Type: "bool", parse: func(v *Values, name, value string) (string, error) {
		on, ok := parseBool(value)
		if !ok {
			return "", sql.Errorf(sql.InvalidParameterValue, "parameter %q requires a Boolean value", name)
		}
		f.store(v, on)
		return OnOff(on), nil
	}}
}

func parseBool(value string) (on, ok bool) {
	parsed := types.NewVector(types.Bool.Type())
	if parsed.AppendText(value, &types.Format{}) != nil {
		return false, false
	}
	return parsed.Ints[0] != 0, true
}

// OnOff returns a boolean as a setting's value.
func OnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func enum(f field[string], choices ...string) Kind {
	return Kind{Type: "enum", Choices: choices, parse: func(v *Values, name, value string) (string, error) {
		choice := strings.ToLower(value)
		if on, ok := parseBool(value); ok {
			choice = OnOff(on)
		}
		if !slices.Contains(choices, choice) {
			return "", invalid(name, value).WithHint("Available values: %s.", strings.Join(choices, ", "))
		}
		f.store(v, choice)
		return choice, nil
	}}
}

func integer(f field[int], low, high int) Kind {
	parse := func(v *Values, name, value string) (string, error) {
		n, err := parseInteger(name, value, value, 1)
		if err != nil {
			return "", err
		}
		if n < low || n > high {
			return "", sql.Errorf(sql.InvalidParameterValue, "%d is outside the valid range for parameter %q (%d .. %d)", n, name, low, high)
		}
		f.store(v, n)
		return strconv.Itoa(n), nil
	}
	return Kind{Type: "integer", Min: strconv.Itoa(low), Max: strconv.Itoa(high), parse: parse}
}

// parseInteger reads digits, the numeric part of value, and rounds them after scaling.
func parseInteger(name, value, digits string, scale float64) (int, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil || math.IsNaN(x) {
		return 0, invalid(name, value)
	}
	if x = math.RoundToEven(x * scale); x < math.MinInt32 || x > math.MaxInt32 {
		return 0, invalid(name, value).WithHint("Value exceeds integer range.")
	}
	return int(x), nil
}

var timeUnits = map[string]float64{"": 1, "us": 0.001, "ms": 1, "s": 1e3, "min": 60e3, "h": 3600e3, "d": 86400e3}

func duration(f field[time.Duration]) Kind {
	parse := func(v *Values, name, value string) (string, error) {
		trimmed := strings.TrimSpace(value)
		digits := strings.TrimRightFunc(trimmed, unicode.IsLetter)
		scale, known := timeUnits[trimmed[len(digits):]]
		n, err := parseInteger(name, value, digits, scale)
		switch {
		case err != nil:
			return "", err
		case !known:
			return "", invalid(name, value).WithHint(`Valid units for this parameter are "us", "ms", "s", "min", "h", and "d".`)
		case n < 0:
			return "", sql.Errorf(sql.InvalidParameterValue,
				"%d ms is outside the valid range for parameter %q (0 ms .. %d ms)", n, name, math.MaxInt32)
		}
		f.store(v, time.Duration(n)*time.Millisecond)
		return showMilliseconds(n), nil
	}
	return Kind{Type: "integer", Unit: "ms", Min: "0", Max: strconv.Itoa(math.MaxInt32), parse: parse}
}

// showMilliseconds uses the largest unit that leaves a whole number.
func showMilliseconds(n int) string {
	for _, unit := range []string{"d", "h", "min", "s", "ms"} {
		if size := int(timeUnits[unit]); n > 0 && n%size == 0 {
			return strconv.Itoa(n/size) + unit
		}
	}
	return "0"
}

// printableName keeps a name short and in ASCII, since it goes into listings.
var printableName = Kind{Type: "string", parse: func(_ *Values, _, value string) (string, error) {
	var shown []byte
	for _, c := range []byte(value[:min(len(value), sql.MaxNameBytes)]) {
		if c < ' ' || c > '~' {
			shown = fmt.Appendf(shown, `\x%02x`, c)
		} else {
			shown = append(shown, c)
		}
	}
	return string(shown), nil
}}

var encoding = Kind{Type: "string", parse: func(_ *Values, name, value string) (string, error) {
	// Punctuation does not count: asyncpg sends 'utf-8', quotes included.
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch strings.Join(words, "") {
	case "utf8", "unicode":
		return "UTF8", nil
	case "sqlascii": // asks for no conversion; psql sends it in the C locale
		return "SQL_ASCII", nil
	default:
		return "", unsupported(name, value, "UTF8")
	}
}}

var dateStyle = Kind{
	Type: "string",
	join: func(values []string) string { return strings.Join(values, ", ") },
	parse: func(_ *Values, name, value string) (string, error) {
		const supported = "ISO, MDY"
		for word := range strings.SplitSeq(strings.ToLower(value), ",") {
			switch word = strings.TrimSpace(word); word {
			case "iso", "mdy", "us", "noneuro", "noneuropean", "default":
			case "sql", "postgres", "german", "dmy", "ymd", "euro", "european":
				return "", unsupported(name, value, supported)
			default:
				return "", invalid(name, value).WithDetail("Unrecognized key word: %q.", word)
			}
		}
		return supported, nil
	},
}

var timeZone = Kind{Type: "string", parse: func(v *Values, name, value string) (string, error) {
	zone, err := types.LoadZone(offsetZone(value))
	if err != nil {
		return "", invalid(name, value)
	}
	v.Zone = zone
	return zone.String(), nil
}}

// offsetZone turns a number of hours, or an interval, east of Greenwich into the
// POSIX name of that zone, whose sign is the other way round. It leaves other
// values as they are.
func offsetZone(value string) string {
	const week = 7 * 24 * 3600
	hours, err := strconv.ParseFloat(value, 64)
	seconds := hours * 3600
	if rest, ok := strings.CutPrefix(strings.ToLower(value), "interval"); ok {
		span := types.NewVector(types.Interval.Type())
		if span.AppendText(strings.Trim(rest, " '"), &types.Format{}) != nil || span.Spans[0].Months != 0 || span.Spans[0].Days != 0 {
			return value
		}
		seconds, err = float64(span.Spans[0].Micros/1e6), nil
	}
	if err != nil || !(math.Abs(seconds) < week) {
		return value
	}
	n := int(math.Abs(seconds))
	clock := fmt.Sprintf("%02d:%02d:%02d", n/3600, n/60%60, n%60)
	clock = strings.TrimSuffix(strings.TrimSuffix(clock, ":00"), ":00")
	if seconds < 0 {
		return "<-" + clock + ">+" + clock
	}
	return "<+" + clock + ">-" + clock
}
