package load

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"time"

	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// The ways of the convention for dates.
const (
	dayFirst = iota
	monthFirst
)

var dateOrders = [2]string{dayFirst: "dmy", monthFirst: "mdy"}

// The other values of Options.Dates.
const (
	yearFirst   = "ymd"
	serialDays  = "serial"
	unixSeconds = "unix"
	unixMillis  = "unix-ms"
)

// A count is a way to give a time as a number: the microseconds in its unit, and its start in those since 1970.
type count struct{ unit, start, precision int64 }

var counts = map[string]count{
	// Spreadsheets keep days as floats, which are exact to about a millisecond.
	serialDays:  {types.MicrosPerDay, -25569 * types.MicrosPerDay, 1000},
	unixSeconds: {1e6, 0, 1},
	unixMillis:  {1e3, 0, 1},
}

var (
	numericDate = regexp.MustCompile(`^(\D*|\d+:[\d:.]+\D+)(\d{1,2})[^\d\pL:]+(\d{1,2})[^\d\pL:]+(\d{4}|\d\d?)(|[^\d:].*)$`)
	namedDate   = regexp.MustCompile(`^(\d\d)([-/. ]*\pL{3,}[-/. ]*)(\d\d?)(|[^\d:].*)$`)
	// otherDate captures the first number that is no part of a time of day.
	otherDate   = regexp.MustCompile(`^\D*(?:\d+:[\d:.]+\D+)?(\d+)(?:[^\d:]|$)`)
	bareNumber  = regexp.MustCompile(`^-?\d{1,18}(\.\d{1,18})?$`)
	compactDate = regexp.MustCompile(`^(19|2\d)\d\d(0[1-9]|1[0-2])[0-3]\d$`)
	monthName   = regexp.MustCompile(`(?i)(^|[^\pL/_]|\d[/_])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
)

// date returns a date, with or without a time, in a spelling that the server cannot misread.
func (s *speller) date(v value) (_ string, err error) {
	if v.text, err = s.clearZone(v); err != nil {
		return "", err
	}
	if copyformat.StartsWithYear(v.text) {
		return v.text, nil
	}
	if bareNumber.MatchString(v.text) {
		return s.countedDate(v)
	}
	parts := numericDate.FindStringSubmatch(v.text)
	if parts == nil || monthName.MatchString(parts[1]) {
		return s.dateInOtherForm(v)
	}
	var numbers [3]int
	for i := range numbers {
		numbers[i], _ = strconv.Atoi(parts[2+i]) // They are a few digits.
	}
	shortYear := len(parts[4]) < 4
	if s.options.Dates == yearFirst && shortYear {
		numbers[0], numbers[2] = numbers[2], numbers[0]
	} else if shortYear && s.dates.chosen == "" {
		return "", faultAt(v.line, "in %q any number could be the year; add --dates dmy, --dates mdy or --dates ymd", v.text)
	} else if way, err := s.dateOrder(v, numbers[0], numbers[1]); err != nil {
		return "", err
	} else if way == monthFirst {
		numbers[0], numbers[1] = numbers[1], numbers[0]
	}
	if shortYear {
		numbers[2] = 1970 + (numbers[2]+30)%100 // As in PostgreSQL.
	}
	return fmt.Sprintf("%04d-%02d-%02d%s %s", numbers[2], numbers[1], numbers[0], parts[5], parts[1]), nil
}

// dateInOtherForm leaves a date to the server, unless that would have to guess its order.
func (s *speller) dateInOtherForm(v value) (string, error) {
	const shortDate = len("270403")
	if monthName.MatchString(v.text) {
		if s.options.Dates == yearFirst {
			return namedDate.ReplaceAllString(v.text, "${3}${2}${1}${4}"), nil
		}
		return v.text, nil
	}
	if first := otherDate.FindStringSubmatch(v.text); first != nil && (len(first[1]) <= 2 || len(first[1]) == shortDate && s.options.Dates != yearFirst) {
		return "", fmt.Errorf("%q is not a date whose day, month and year can be told apart", v.text)
	}
	return v.text, nil
}

func (s *speller) dateOrder(v value, first, second int) (int, error) {
	const months = 12
	switch {
	case s.dates.chosen != "":
	case first == second, first > months && second > months:
		return dayFirst, nil
	case first > months:
		return dayFirst, s.dates.show(dayFirst, v)
	case second > months:
		return monthFirst, s.dates.show(monthFirst, v)
	}
	return s.dates.settle(v, -1)
}

func (s *speller) countedDate(v value) (string, error) {
	c, counted := counts[s.options.Dates]
	if !counted && compactDate.MatchString(v.text) {
		return v.text, nil
	} else if !counted {
		return "", faultAt(v.line, "the date %s is a number; add --dates serial for a spreadsheet's days, "+
			"or --dates unix or --dates unix-ms for seconds or milliseconds since 1970", v.text)
	}
	number, _ := new(big.Rat).SetString(v.text) // bareNumber has matched.
	steps, err := strconv.ParseInt(number.Mul(number, big.NewRat(c.unit, c.precision)).FloatString(0), 10, 64)
	if limit := (1 << 62) / c.precision; err != nil || steps > limit || steps < -limit {
		return "", faultAt(v.line, "%s is too large for --dates %s", v.text, s.options.Dates)
	}
	moment := time.UnixMicro(steps*c.precision + c.start).UTC().Format("2006-01-02 15:04:05.999999")
	if c.start == 0 {
		moment += "+00"
	}
	return moment, nil
}
