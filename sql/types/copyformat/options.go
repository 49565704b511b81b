package copyformat

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Format is one of COPY's formats.
type Format uint8

// The formats.
const (
	Text Format = iota
	CSV
	Binary
)

// Options are the validated options of one COPY. Start from Defaults or Parse.
type Options struct {
	Format                   Format
	Delimiter, Quote, Escape byte
	Null                     string
	// Default, if HasDefault, is the text that stands for a column's default.
	Default    string
	HasDefault bool
	// Header means a first line of names, and MatchHeader that they must be the columns'.
	Header, MatchHeader bool

	// ignoresErrors leaves out rows with a bad value: up to rejectLimit of them, unless that is 0.
	ignoresErrors bool
	rejectLimit   int64
	verbosity     string
	// plain fails the COPY with errNotPlain at whatever a person may have meant otherwise.
	plain bool

	// These are empty, or have one flag for each column.
	forceQuote, forceNotNull, forceNull []bool
	// charset is nil for UTF-8.
	charset     *charmap.Charmap
	charsetName string
}

// The values of LOG_VERBOSITY, besides "default".
const (
	verbose = "verbose"
	silent  = "silent"
)

// Defaults returns a format's options when none is given.
func Defaults(format Format) Options {
	if format == CSV {
		return Options{Format: CSV, Delimiter: ',', Quote: '"', Escape: '"'}
	}
	return Options{Format: format, Delimiter: '\t', Null: `\N`, Quote: '\\', Escape: '\\'}
}

func flagged(flags []bool, column int) bool { return len(flags) > 0 && flags[column] }

// An optionRule says where an option may be used, and applies it.
type optionRule struct {
	csvOnly, notBinary, fromOnly, toOnly bool
	apply                                func(p *optionParser, option *ast.Option) error
}

type optionParser struct {
	Options
	columns []types.Column
	from    bool
}

var optionRules = map[string]optionRule{
	"format":         {apply: func(*optionParser, *ast.Option) error { return nil }},
	"delimiter":      {notBinary: true, apply: func(p *optionParser, o *ast.Option) error { return oneByte(&p.Delimiter, o) }},
	"quote":          {csvOnly: true, apply: func(p *optionParser, o *ast.Option) error { return oneByte(&p.Quote, o) }},
	"escape":         {csvOnly: true, apply: func(p *optionParser, o *ast.Option) error { return oneByte(&p.Escape, o) }},
	"null":           {notBinary: true, apply: func(p *optionParser, o *ast.Option) error { return marker(&p.Null, o) }},
	"default":        {notBinary: true, fromOnly: true, apply: (*optionParser).setDefault},
	"header":         {apply: (*optionParser).setHeader},
	"force_quote":    {csvOnly: true, toOnly: true, apply: func(p *optionParser, o *ast.Option) error { return p.flag(&p.forceQuote, o) }},
	"force_not_null": {csvOnly: true, fromOnly: true, apply: func(p *optionParser, o *ast.Option) error { return p.flag(&p.forceNotNull, o) }},
	"force_null":     {csvOnly: true, fromOnly: true, apply: func(p *optionParser, o *ast.Option) error { return p.flag(&p.forceNull, o) }},
	"encoding":       {apply: (*optionParser).setEncoding},
	// FREEZE spares PostgreSQL a later vacuum, which weir never needs. pgbench sends it.
	"freeze":        {fromOnly: true, apply: func(_ *optionParser, o *ast.Option) error { _, err := truth(o); return err }},
	"weir_plain":    {notBinary: true, fromOnly: true, apply: func(p *optionParser, o *ast.Option) (err error) { p.plain, err = truth(o); return err }},
	"on_error":      {fromOnly: true, apply: onError},
	"log_verbosity": {apply: (*optionParser).setVerbosity},
	"reject_limit":  {apply: (*optionParser).setRejectLimit},
}

func invalid(format string, args ...any) *sql.Error {
	return sql.Errorf(sql.InvalidParameterValue, format, args...)
}

// Parse validates the options of a COPY FROM, or if from is false of a COPY TO.
func Parse(list []ast.Option, columns []types.Column, from bool) (Options, error) {
	format, err := formatOf(list)
	if err != nil {
		return Options{}, err
	}
	p, seen := optionParser{Defaults(format), columns, from}, map[string]bool{}
	for i := range list {
		option := &list[i]
		if seen[option.Name] {
			return Options{}, sql.Errorf(sql.SyntaxError, "conflicting or redundant options").At(int(option.Pos))
		}
		seen[option.Name] = true
		if err := p.apply(option); err != nil {
			return Options{}, err
		}
	}
	if format == CSV && !seen["escape"] {
		p.Escape = p.Quote
	}
	return p.Options, p.check()
}

func formatOf(list []ast.Option) (Format, error) {
	i := slices.IndexFunc(list, func(option ast.Option) bool { return option.Name == "format" })
	if i < 0 {
		return Text, nil
	}
	format := slices.Index([]string{Text: "text", CSV: "csv", Binary: "binary"}, list[i].Value)
	if format < 0 {
		return 0, cmp.Or(needValue(&list[i]), error(invalid(`COPY format "%s" not recognized`, list[i].Value).At(int(list[i].Pos))))
	}
	return Format(format), nil
}

func (p *optionParser) apply(option *ast.Option) error {
	rule, known := optionRules[option.Name]
	name := strings.ToUpper(option.Name)
	switch {
	case !known:
		return sql.Errorf(sql.SyntaxError, `option "%s" not recognized`, option.Name).At(int(option.Pos))
	case rule.notBinary && p.Format == Binary:
		return sql.Errorf(sql.SyntaxError, "cannot specify %s in BINARY mode", name)
	case rule.csvOnly && p.Format != CSV:
		return sql.Errorf(sql.FeatureNotSupported, "COPY %s requires CSV mode", name)
	}
	if err := rule.apply(p, option); err != nil {
		return err
	}
	on, _ := truth(option)
	switch {
	case name == "FREEZE" && !on:
	case rule.toOnly && p.from:
		return sql.Errorf(sql.FeatureNotSupported, "COPY %s cannot be used with COPY FROM", name)
	case rule.fromOnly && !p.from && name == "DEFAULT":
		return sql.Errorf(sql.FeatureNotSupported, "COPY %s cannot be used with COPY TO", name)
	case rule.fromOnly && !p.from:
		return invalid("COPY %s cannot be used with COPY TO", name)
	}
	return nil
}

func needValue(option *ast.Option) error {
	if !option.HasValue {
		return sql.Errorf(sql.SyntaxError, "%s requires a parameter", option.Name)
	}
	return nil
}

func oneByte(into *byte, option *ast.Option) error {
	if len(option.Value) != 1 {
		return cmp.Or(needValue(option), error(sql.Errorf(sql.FeatureNotSupported, "COPY %s must be a single one-byte character", option.Name)))
	}
	*into = option.Value[0]
	return nil
}

func marker(into *string, option *ast.Option) error {
	if *into = option.Value; strings.ContainsAny(*into, "\r\n") {
		return invalid("COPY %s representation cannot use newline or carriage return", option.Name)
	}
	return needValue(option)
}

func truth(option *ast.Option) (bool, error) {
	switch value := strings.ToLower(option.Value); {
	case !option.HasValue, value == "true", value == "on", value == "1":
		return true, nil
	case value == "false", value == "off", value == "0":
		return false, nil
	}
	return false, sql.Errorf(sql.SyntaxError, "%s requires a Boolean value", option.Name)
}

func oneOf(option *ast.Option, values ...string) error {
	if slices.Contains(values, strings.ToLower(option.Value)) {
		return nil
	}
	return cmp.Or(needValue(option), error(invalid(`COPY %s "%s" not recognized`, strings.ToUpper(option.Name), option.Value).At(int(option.Pos))))
}

func onError(p *optionParser, option *ast.Option) error {
	switch {
	case !p.from:
		return nil // It is refused whatever its value.
	case !strings.EqualFold(option.Value, "ignore"):
		return oneOf(option, "stop")
	case p.Format == Binary:
		return sql.Errorf(sql.SyntaxError, "only ON_ERROR STOP is allowed in BINARY mode")
	}
	p.ignoresErrors = true
	return nil
}

func (p *optionParser) setVerbosity(option *ast.Option) error {
	p.verbosity = strings.ToLower(option.Value)
	return oneOf(option, "default", verbose, silent)
}

func (p *optionParser) setRejectLimit(option *ast.Option) error {
	if !option.HasValue {
		return sql.Errorf(sql.SyntaxError, "reject_limit requires a numeric value")
	}
	limit := types.NewVector(types.Int8.Type())
	if err := limit.AppendText(option.Value, nil); err != nil {
		return err
	}
	if p.rejectLimit = limit.Ints[0]; p.rejectLimit <= 0 {
		return invalid("REJECT_LIMIT (%d) must be greater than zero", p.rejectLimit)
	}
	return nil
}

func (p *optionParser) setDefault(option *ast.Option) error {
	p.HasDefault = true
	return marker(&p.Default, option)
}

func (p *optionParser) setHeader(option *ast.Option) (err error) {
	p.MatchHeader = strings.EqualFold(option.Value, "match")
	p.Header, err = truth(option)
	switch {
	case err != nil && !p.MatchHeader:
		return sql.Errorf(sql.SyntaxError, `header requires a Boolean value or "match"`)
	case p.MatchHeader && !p.from:
		return sql.Errorf(sql.FeatureNotSupported, `cannot use "%s" with HEADER in COPY TO`, option.Value)
	}
	if p.Header = p.Header || p.MatchHeader; p.Header && p.Format == Binary {
		return sql.Errorf(sql.FeatureNotSupported, "cannot specify HEADER in BINARY mode")
	}
	return nil
}

func (p *optionParser) flag(into *[]bool, option *ast.Option) error {
	if !option.Star && option.List == nil {
		return invalid(`argument to option "%s" must be a list of column names`, option.Name).At(int(option.Pos))
	}
	*into = slices.Repeat([]bool{option.Star}, len(p.columns))
	for _, name := range option.List {
		i := slices.IndexFunc(p.columns, func(column types.Column) bool { return column.Name == name })
		if i < 0 {
			return sql.Errorf(sql.InvalidColumnReference, `%s column "%s" not referenced by COPY`, strings.ToUpper(option.Name), name)
		}
		if (*into)[i] {
			return sql.Errorf(sql.DuplicateColumn, `column "%s" specified more than once`, name)
		}
		(*into)[i] = true
	}
	return nil
}

// check refuses options that would make the data ambiguous.
func (o *Options) check() error {
	has := func(text string, c byte) bool { return strings.IndexByte(text, c) >= 0 }
	switch {
	case has("\r\n", o.Delimiter):
		return invalid("COPY delimiter cannot be newline or carriage return")
	case o.Format == Text && has(`\.abcdefghijklmnopqrstuvwxyz0123456789`, o.Delimiter):
		return invalid(`COPY delimiter cannot be "%c"`, o.Delimiter)
	case o.Format == CSV && o.Delimiter == o.Quote:
		return invalid("COPY delimiter and quote must be different")
	case has("\r\n", o.Quote) || has("\r\n", o.Escape):
		return invalid("COPY quote and escape cannot be newline or carriage return")
	case has(o.Null, o.Delimiter):
		return invalid("COPY delimiter character must not appear in the NULL specification")
	case o.Format == CSV && has(o.Null, o.Quote):
		return invalid("CSV quote character must not appear in the NULL specification")
	case has(o.Default, o.Delimiter):
		return sql.Errorf(sql.FeatureNotSupported, "COPY delimiter character must not appear in the DEFAULT specification")
	case o.Format == CSV && has(o.Default, o.Quote):
		return sql.Errorf(sql.FeatureNotSupported, "CSV quote character must not appear in the DEFAULT specification")
	case o.rejectLimit > 0 && !o.ignoresErrors:
		return invalid("COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE")
	case o.HasDefault && o.Default == o.Null:
		return sql.Errorf(sql.FeatureNotSupported, "NULL specification and DEFAULT specification cannot be the same")
	}
	return nil
}
