package types

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
)

// arithmeticPath holds PostgreSQL's results for some operations. TestArithmeticAgainstPostgres writes it.
const (
	arithmeticPath = "testdata/arithmetic.txt"
	arithmeticLine = "%s %q %q %q\n"
	arithmeticZone = "America/New_York"
)

// An operation is SQL with two operands, and the same in Go.
type operation struct {
	sql         string
	left, right Kind
	apply       func(a, b *Vector) (any, error)
}

func onDecimals(expression string, apply func(a, b Decimal) (Decimal, error)) operation {
	return operation{expression, Numeric, Numeric, func(a, b *Vector) (any, error) { return apply(a.Decimals[0], b.Decimals[0]) }}
}

func toScale(expression string, apply func(Decimal, int) Decimal) operation {
	return operation{expression, Numeric, Int4, func(a, b *Vector) (any, error) { return apply(a.Decimals[0], int(b.Ints[0])), nil }}
}

func onSpans(expression string, apply func(a, b Span) (Span, error)) operation {
	return operation{expression, Interval, Interval, func(a, b *Vector) (any, error) { return apply(a.Spans[0], b.Spans[0]) }}
}

func scaling(expression string, apply func(Span, float64) (Span, error)) operation {
	return operation{expression, Interval, Float8, func(a, b *Vector) (any, error) { return apply(a.Spans[0], b.Floats[0]) }}
}

func operations(f *Format) map[string]operation {
	return map[string]operation{
		"add":     onDecimals("a + b", func(a, b Decimal) (Decimal, error) { return a.Add(b).Checked() }),
		"sub":     onDecimals("a - b", func(a, b Decimal) (Decimal, error) { return a.Sub(b).Checked() }),
		"mul":     onDecimals("a * b", func(a, b Decimal) (Decimal, error) { return a.Mul(b).Checked() }),
		"div":     onDecimals("a / b", Decimal.Div),
		"whole":   onDecimals("div(a, b)", Decimal.DivTrunc),
		"mod":     onDecimals("a % b", Decimal.Mod),
		"ceil":    onDecimals("ceil(a) + trim_scale(b)", func(a, b Decimal) (Decimal, error) { return a.Ceil().Add(b.Trim()), nil }),
		"round":   toScale("round(a, b)", Decimal.Round),
		"trunc":   toScale("trunc(a, b)", Decimal.Trunc),
		"longer":  onSpans("a + b", Span.Add),
		"shorter": onSpans("a - b", Span.Sub),
		"justify": onSpans("justify_interval(a)", func(a, _ Span) (Span, error) { return a.Justify() }),
		"days":    onSpans("justify_days(a)", func(a, _ Span) (Span, error) { return a.JustifyDays() }),
		"hours":   onSpans("justify_hours(a)", func(a, _ Span) (Span, error) { return a.JustifyHours() }),
		"times":   scaling("a * b", Span.Mul),
		"over":    scaling("a / b", Span.Div),
		"between": {"a - b", Timestamptz, Timestamptz, func(a, b *Vector) (any, error) { return SubtractTimestamps(a.Ints[0], b.Ints[0]) }},
		"later": {"a + b", Timestamptz, Interval, func(a, b *Vector) (any, error) {
			sum, err := AddSpan(a.Ints[0], b.Spans[0], f.Zone)
			return string(appendTimestamp(nil, sum, Timestamptz, f.Zone)), err
		}},
	}
}

func (o operation) outcome(left, right string, f *Format) string {
	a, b := NewVector(o.left.Type()), NewVector(o.right.Type())
	if a.AppendText(left, f) != nil || b.AppendText(right, f) != nil {
		return "bad operand"
	}
	result, err := o.apply(a, b)
	if err != nil {
		return errorOutcome(string(sql.AsError(err).Code), err.Error())
	}
	return fmt.Sprint(result)
}

func TestRecordedArithmetic(t *testing.T) {
	recorded, err := os.ReadFile(arithmeticPath)
	if err != nil {
		t.Fatal(err)
	}
	f := formatIn(t, arithmeticZone)
	all := operations(f)
	for line := range strings.Lines(string(recorded)) {
		var name, left, right, want string
		if _, err := fmt.Sscanf(line, arithmeticLine, &name, &left, &right, &want); err != nil {
			t.Fatal(err)
		}
		if got := all[name].outcome(left, right, f); got != want {
			t.Errorf("%s %q %q: got %s, want %s", name, left, right, got, want)
		}
	}
}
