package deploy

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// A DateFormat is a pattern of Java's SimpleDateFormat, such as yyyyMMddHHmmss.
type DateFormat string

// dateNumbers are the pattern letters that print a number, padded to the letter's count.
var dateNumbers = map[byte]func(time.Time) int{
	'y': time.Time.Year,
	'M': func(t time.Time) int { return int(t.Month()) },
	'd': time.Time.Day,
	'D': time.Time.YearDay,
	'H': time.Time.Hour,
	'k': func(t time.Time) int { return (t.Hour()+23)%24 + 1 },
	'K': func(t time.Time) int { return t.Hour() % 12 },
	'h': func(t time.Time) int { return (t.Hour()+11)%12 + 1 },
	'm': time.Time.Minute,
	's': time.Time.Second,
	'S': func(t time.Time) int { return t.Nanosecond() / 1e6 },
	'u': func(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 },
}

// dateLayouts are the runs of letters that print something else, as Go's layouts.
var dateLayouts = map[string]string{
	"yy": "06", "MMM": "Jan", "MMMM": "January", "E": "Mon", "EE": "Mon", "EEE": "Mon", "EEEE": "Monday",
	"a": "PM", "z": "MST", "Z": "-0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00",
}

// Format prints a time.
func (f DateFormat) Format(t time.Time) string {
	text, _ := f.format(t) // parseDateFormat has checked the pattern.
	return text
}

func (f DateFormat) format(t time.Time) (string, error) {
	var text []byte
	quoted := false
	for rest := string(f); rest != ""; {
		c, n := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			text, n = append(text, c), 2
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
			text = append(text, c)
		default:
			n = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			if layout, found := dateLayouts[rest[:n]]; found {
				text = t.AppendFormat(text, layout)
			} else if number := dateNumbers[c]; number != nil {
				text = fmt.Appendf(text, "%0*d", n, number(t))
			} else {
				return "", fmt.Errorf("the pattern letters %s are not supported", rest[:n])
			}
		}
		rest = rest[n:]
	}
	if quoted {
		return "", fmt.Errorf("%q has no closing quote", f)
	}
	return string(text), nil
}

var dateParts = regexp.MustCompile(`\d+|January|Jan|Monday|Mon|AM`)

// Regexp returns an expression that matches what Format prints for a time in UTC.
func (f DateFormat) Regexp() string {
	shortest := regexp.QuoteMeta(f.Format(time.Date(2001, 1, 1, 1, 1, 1, 1e6, time.UTC)))
	return dateParts.ReplaceAllStringFunc(shortest, func(part string) string {
		if part[0] > '9' {
			return "[A-Za-z]+"
		}
		return fmt.Sprintf(`\d{%d,}`, len(part))
	})
}
