package template

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

var timeKeywords = newVocabulary(`A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF1 FF2 FF3 FF4 FF5 FF6 FX
	HH24 HH12 HH IDDD ID IW IYYY IYY IY I J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US
	WW W Y,YYY YYYY YYY YY Y`, "Day Dy Month Mon")

// calendarKeywords are those that make no sense for an interval.
var calendarKeywords = strings.Fields("A.D. AD B.C. BC DAY DY D ID MONTH MON OF TZH TZM TZ")

// A Time is a template for dates, times and intervals.
type Time []node

// ParseTime reads a template.
func ParseTime(source string) Time {
	var nodes []node
	for source != "" {
		prefix := source[:min(2, len(source))]
		fill := slices.Contains([]string{"FM", "fm", "TM", "tm"}, prefix)
		if fill {
			if source = source[2:]; source == "" {
				break
			}
		}
		before := len(nodes)
		if nodes, source = timeKeywords.cut(nodes, source); len(nodes) == before || nodes[before].keyword == "" {
			continue
		}
		// TM asks for translated names, which are never padded, and leaves numbers alone.
		n := &nodes[before]
		n.fill = fill && (strings.EqualFold(prefix, "FM") || n.keyword == "DAY" || n.keyword == "MONTH")
		switch suffix := source[:min(2, len(source))]; suffix {
		case "TH", "th":
			n.ordinal, source = suffix, source[2:]
		case "SP":
			source = source[2:]
		}
	}
	return nodes
}

// A moment is the fields of a timestamp, or those of an interval.
type moment struct {
	isSpan                      bool
	date, micros, offset        int64
	year, month, day, dayOfYear int64
	zone                        string
}

// AppendTimestamp appends a finite timestamp. Its zone is nil if it has none.
func (t Time) AppendTimestamp(dst []byte, timestamp int64, zone *time.Location) ([]byte, error) {
	var m moment
	if zone != nil {
		name, seconds := types.ToTime(timestamp).In(zone).Zone()
		m.zone, m.offset = name, int64(seconds)*types.MicrosPerSecond
	}
	m.date, m.micros = types.SplitTimestamp(timestamp + m.offset)
	year, month, day := types.DateToCivil(m.date)
	m.year, m.month, m.day, m.dayOfYear = int64(year), int64(month), int64(day), m.date-types.CivilToDate(year, 1, 1)+1
	return t.append(dst, &m)
}

// AppendSpan appends a finite interval.
func (t Time) AppendSpan(dst []byte, s types.Span) ([]byte, error) {
	months, days := int64(s.Months), int64(s.Days)
	m := moment{isSpan: true, micros: s.Micros, year: months / 12, month: months % 12, day: days, dayOfYear: months*types.DaysPerMonth + days}
	m.date = types.AddMonths(types.CivilToDate(0, 1, 1), months-1) + days - 1
	return t.append(dst, &m)
}

func (t Time) append(dst []byte, m *moment) ([]byte, error) {
	for _, n := range t {
		if m.isSpan && slices.Contains(calendarKeywords, n.keyword) {
			return nil, sql.Errorf(sql.InvalidDatetimeFormat, "invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		}
		if n.keyword == "" {
			dst = append(dst, n.text...)
		} else if value, width := m.number(n); width == 0 {
			dst = append(dst, m.word(n)...)
		} else {
			dst = appendNumber(dst, n, value, width)
		}
	}
	return dst, nil
}

func appendNumber(dst []byte, n node, value int64, width int) []byte {
	isFraction := n.keyword == "MS" || n.keyword == "US" || n.keyword[0] == 'F'
	if value < 0 {
		dst, value = append(dst, '-'), -value
		// In these the sign counts towards the width.
		if isFraction || n.keyword[0] == 'D' {
			width--
		}
	}
	digits := strconv.FormatInt(value, 10)
	for i := len(digits); i < width && (!n.fill || isFraction); i++ {
		dst = append(dst, '0')
	}
	if dst = append(dst, digits...); n.ordinal != "" {
		dst = append(dst, ordinalSuffix(digits, n.ordinal)...)
	}
	return dst
}

var powersOfTen = [...]int64{1, 10, 100, 1000, 10_000, 100_000, 1_000_000}

// fractionDigits returns how many digits of a second a keyword stands for, or 0.
func fractionDigits(keyword string) int {
	switch {
	case keyword == "MS":
		return 3
	case keyword == "US":
		return 6
	case strings.HasPrefix(keyword, "FF"):
		return int(keyword[2] - '0')
	}
	return 0
}

// shownYear returns a year as it is written, with 1 BC as 1.
func (m *moment) shownYear(year int64) int64 {
	if year <= 0 && !m.isSpan {
		return 1 - year
	}
	return year
}

// number returns a keyword's value and padded width, which is 0 if it is a word.
func (m *moment) number(n node) (value int64, width int) {
	if digits := fractionDigits(n.keyword); digits > 0 {
		return m.micros % types.MicrosPerSecond / powersOfTen[6-digits], digits
	}
	switch hour := m.micros / types.MicrosPerHour; n.keyword {
	case "HH24":
		return hour, 2
	case "HH", "HH12":
		return cmp.Or(hour%12, 12), 2
	case "MI":
		return m.micros / types.MicrosPerMinute % 60, 2
	case "SS":
		return m.micros / types.MicrosPerSecond % 60, 2
	case "SSSS", "SSSSS":
		return m.micros / types.MicrosPerSecond, 1
	}
	return m.dateNumber(n.keyword)
}

func (m *moment) dateNumber(keyword string) (value int64, width int) {
	year := m.year
	if keyword[0] == 'I' {
		isoYear, _ := calendar.ISOWeek(m.date)
		year = int64(isoYear)
	}
	switch keyword {
	case "YYYY", "IYYY":
		return m.shownYear(year), 4
	case "YYY", "YY", "Y", "IYY", "IY", "I":
		return m.shownYear(year) % powersOfTen[len(keyword)], len(keyword)
	case "CC":
		if m.isSpan {
			return year / 100, 2
		}
		return int64(calendar.Ordinal(int(year), 100)), 2
	case "Q":
		return (m.month-1)/3 + 1, int(types.BoolInt(m.month != 0))
	case "MM":
		return m.month, 2
	case "WW":
		return (m.dayOfYear-1)/7 + 1, 2
	case "W":
		return (m.day-1)/7 + 1, 1
	case "IW":
		_, week := calendar.ISOWeek(m.date)
		return int64(week), 2
	case "DDD":
		return m.dayOfYear, 3
	case "IDDD":
		return m.date - calendar.ISOYearStart(int(year)) + 1, 3
	case "DD":
		return m.day, 2
	case "D":
		return int64(types.Weekday(m.date)) + 1, 1
	case "ID":
		return int64(calendar.ISOWeekday(m.date)), 1
	case "J":
		return m.date - types.MinDate, 1
	}
	return 0, 0
}

func (n node) padded(word string, width int) string {
	if n.fill {
		width = 0
	}
	return n.inCaseOf(word) + strings.Repeat(" ", max(width-len(word), 0))
}

// either returns one of two words of two letters, dotted if the keyword is.
func (n node) either(first, second string, isSecond bool) string {
	if isSecond {
		first = second
	}
	if len(n.keyword) > 2 {
		first = first[:1] + "." + first[1:] + "."
	}
	return n.inCaseOf(first)
}

func (m *moment) word(n node) string {
	switch n.keyword {
	case "AM", "PM", "A.M.", "P.M.":
		return n.either("AM", "PM", m.micros%types.MicrosPerDay >= 12*types.MicrosPerHour)
	case "AD", "BC", "A.D.", "B.C.":
		return n.either("AD", "BC", m.year <= 0)
	case "MONTH":
		return n.padded(time.Month(m.month).String(), len("September"))
	case "MON":
		return n.inCaseOf(time.Month(m.month).String()[:3])
	case "DAY":
		return n.padded(time.Weekday(types.Weekday(m.date)).String(), len("Wednesday"))
	case "DY":
		return n.inCaseOf(time.Weekday(types.Weekday(m.date)).String()[:3])
	case "RM":
		return m.romanMonth(n)
	case "Y,YYY":
		year := m.shownYear(m.year)
		return string(appendNumber(fmt.Appendf(nil, "%d,", year/1000), node{keyword: "DDD", ordinal: n.ordinal}, year%1000, 3))
	case "TZ":
		return n.inCaseOf(m.zone)
	case "TZH", "TZM", "OF":
		return m.zoneOffset(n)
	}
	return ""
}

func (m *moment) romanMonth(n node) string {
	month := m.month
	switch {
	case month == 0 && m.year == 0:
		return ""
	case month == 0 && m.year > 0:
		month = 12
	case month == 0:
		month = 1
	case month < 0:
		month += 13
	}
	return n.padded(roman(month), len("VIII"))
}

func (m *moment) zoneOffset(n node) string {
	sign, minutes := '+', m.offset/types.MicrosPerMinute
	if m.offset < 0 {
		sign, minutes = '-', -minutes
	}
	hours := fmt.Sprintf("%c%02d", sign, minutes/60)
	if n.fill && n.keyword == "OF" {
		hours = fmt.Sprintf("%c%d", sign, minutes/60)
	}
	switch {
	case n.keyword == "TZM":
		return fmt.Sprintf("%02d", minutes%60)
	case n.keyword == "TZH" || m.offset%types.MicrosPerHour == 0:
		return hours
	}
	return fmt.Sprintf("%s:%02d", hours, minutes%60)
}
