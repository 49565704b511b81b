package load

import (
	"fmt"
	"slices"
	"strings"
)

// Options settle what a file leaves open. Each is the flag of the same name, and may be left at zero.
type Options struct {
	Format    string
	Separator string
	Encoding  string
	NoHeader  bool
	// Map has entries of the form "name in the file=column", with no column to leave one out.
	Map []string
	// SkipLast is the number of rows to leave out at the end. If it is nil, a row of totals there is an error.
	SkipLast *int
	Null     []string
	Decimal  string
	Dates    string
	TimeZone string
	// Exact keeps text as it is written: its outer spaces, its accents' form, and "" where all is quoted.
	Exact bool
}

// The values of Options.Format.
const (
	formatCSV     = "csv"
	formatTSV     = "tsv"
	formatText    = "text"
	formatJSON    = "jsonl"
	formatParquet = "parquet"
)

// Check refuses a value that an option cannot have.
func (o *Options) Check() error {
	if o.Separator == "tab" || o.Separator == `\t` {
		o.Separator = "\t"
	}
	switch {
	case len(o.Separator) > 1 || strings.ContainsAny(o.Separator, "\"\r\n"):
		return fmt.Errorf("--separator must be one character, such as ';' or tab, not %q", o.Separator)
	case o.SkipLast != nil && (*o.SkipLast < 0 || *o.SkipLast > maxTitleRows):
		return fmt.Errorf("--skip-last must be from 0 to %d", maxTitleRows)
	}
	for _, entry := range o.Map {
		if !strings.Contains(entry, "=") {
			return fmt.Errorf("--map takes NAME=COLUMN, or NAME= to leave one out, not %q", entry)
		}
	}
	for _, choice := range []struct {
		flag    string
		value   *string
		allowed []string
	}{
		{"format", &o.Format, []string{formatCSV, formatTSV, formatText, formatJSON, formatParquet}},
		{"decimal", &o.Decimal, decimalMarks[:]},
		{"dates", &o.Dates, append(dateOrders[:], yearFirst, serialDays, unixSeconds, unixMillis)},
	} {
		if *choice.value = strings.ToLower(*choice.value); *choice.value != "" && !slices.Contains(choice.allowed, *choice.value) {
			return fmt.Errorf("--%s must be one of %s, not %q", choice.flag, strings.Join(choice.allowed, ", "), *choice.value)
		}
	}
	return nil
}
