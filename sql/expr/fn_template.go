package expr

import (
	"cmp"
	"time"

	"github.com/weirdb/weir/sql/expr/template"
	"github.com/weirdb/weir/sql/types"
)

const formatting Family = "Formatting"

func init() {
	f := formatting
	f.defineEach("timestamp interval", "to_char($, text) text", Builds(timeToChar))
	f.Define("to_char(timestamptz, text) text", Builds(timeToChar)).Zoned()
	f.defineEach("int4 int8 float4 float8 numeric", "to_char($, text) text", Builds(numberToChar))
	f.Define("to_date(text, text) date", PerRow(func(r *Row) (int64, error) { return timeTemplate(r).ReadDate(r.Text(0)) }))
	f.Define("to_timestamp(text, text) timestamptz", PerRow(func(r *Row) (int64, error) {
		return timeTemplate(r).ReadTimestamp(r.Text(0), r.clock(r.Env.Format.Zone))
	})).Zoned()
	f.Define("to_number(text, text) numeric", PerRow(toNumber))
}

func timeTemplate(r *Row) template.Time {
	parsed, _ := recall(r, r.Text(1), func(source string) (template.Time, error) { return template.ParseTime(source), nil })
	return parsed
}

func timeToChar(dst []byte, r *Row) ([]byte, error) {
	switch kind := r.Args[0].Type.Kind; {
	case r.Text(1) == "" || kind == types.Interval && r.Span(0).IsInf() || kind != types.Interval && types.IsInfinite(r.Int(0)):
		return nil, ErrNull
	case kind == types.Interval:
		return timeTemplate(r).AppendSpan(dst, r.Span(0))
	case kind == types.Timestamp:
		return timeTemplate(r).AppendTimestamp(dst, r.Int(0), nil)
	}
	return timeTemplate(r).AppendTimestamp(dst, r.Int(0), cmp.Or(r.Env.Format.Zone, time.UTC))
}

func numberToChar(dst []byte, r *Row) ([]byte, error) {
	switch parsed, err := recall(r, r.Text(1), template.ParseNumber); {
	case err != nil:
		return nil, err
	case r.Args[0].Type.Class() == types.Ints:
		return parsed.AppendDecimal(dst, types.DecimalFromInt(r.Int(0))), nil
	case r.Args[0].Type.Class() == types.Floats:
		if !isFinite(r.Float(0)) {
			err = parsed.CheckOrdinal(types.DecimalFromFloat(r.Float(0), 64))
		}
		return parsed.AppendFloat(dst, r.Float(0), 8*int(r.Args[0].Type.Size())), err
	default:
		return parsed.AppendDecimal(dst, r.Decimal(0)), parsed.CheckOrdinal(r.Decimal(0))
	}
}

func toNumber(r *Row) (decimal, error) {
	parsed, err := recall(r, r.Text(1), template.ParseNumber)
	if err != nil || r.Text(1) == "" {
		return decimal{}, cmp.Or(err, ErrNull)
	}
	return parsed.Read(r.Text(0))
}
