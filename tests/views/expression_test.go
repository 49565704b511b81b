package views

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A kind is a family of types that the same expressions take.
type kind int

const (
	integer kind = iota
	decimal
	float
	text
	boolean
	instant
	// opaque values are compared, but no further view reads them.
	opaque
)

// A fidelity says how closely two right answers agree. With zero, their texts are the same.
type fidelity int

const (
	// spelled values are equal, but may be written differently, as 1.5 and 1.50 are.
	spelled fidelity = iota + 1
	// rounded values depend on the order of addition.
	rounded
	// sketched values are within a few percent.
	sketched
)

// A value is an expression or a column.
type value struct {
	sql      string
	kind     kind
	fidelity fidelity
	// wide is set if it has thousands of different values, and not a handful.
	wide bool
}

// asKey returns v as a group shows it, which is in the spelling of any of its rows.
func (v value) asKey() value {
	if v.kind == decimal || v.kind == float {
		v.fidelity = max(v.fidelity, spelled)
	}
	return v
}

// dice makes every choice of a run.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func those[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func each[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}

func commas(list []string) string { return strings.Join(list, ", ") }

// samples has few values of each kind, so that groups and joins meet. The floats add up exactly.
var samples = [...][]string{
	integer: {"0", "1", "2", "3", "4", "5", "-1"},
	decimal: {"1.5", "1.50", "2", "2.000", "-0.25", "0", "3", "12345678901234567890.1"},
	float:   {"0", "-0", "0.25", "1.5", "2", "-3", "1024", "2", "1.5", "NaN"},
	text:    {"a", "b", "B", "", "ab", "a text that is longer than fifteen bytes"},
	boolean: {"true", "false"},
	instant: {"2027-01-04 09:00+00", "2027-01-04 09:30+00", "2027-01-04 23:59+00", "2027-01-05 00:00+00", "1999-12-31 12:00+00"},
}

var typeNames = [...]string{integer: "int", decimal: "numeric", float: "float8", text: "text", boolean: "boolean", instant: "timestamptz"}

func (d dice) literal(k kind) string {
	return fmt.Sprintf("'%s'::%s", pick(d, samples[k]...), typeNames[k])
}

// operations keep the kind of $x. None can fail.
var operations = [...][]string{
	integer: {"($x + 1)", "($x % 3)", "(-$x)", "coalesce($x, 0)", "nullif($x, 2)", "$x::bigint"},
	decimal: {"($x * 2)", "round($x, 1)", "abs($x)"},
	float:   {"($x * 2)", "(-$x)", "coalesce($x, 0.5)"},
	text:    {"upper($x)", "left($x, 1)", "coalesce($x, '?')", "($x || '.')"},
	boolean: {"(NOT $x)", "($x IS TRUE)"},
	instant: {"date_trunc('day', $x)", "date_bin('1 hour', $x, '2000-01-01')"},
}

// A scope is the columns that an expression may read.
type scope []value

func (s scope) of(kinds ...kind) scope {
	return those(s, func(v value) bool { return slices.Contains(kinds, v.kind) })
}

func (d dice) expression(s scope) value {
	v := pick(d, s...)
	switch d.IntN(8) {
	case 0, 1:
		v.sql = strings.ReplaceAll(pick(d, operations[v.kind]...), "$x", v.sql)
	case 2:
		v.sql = fmt.Sprintf("CASE WHEN %s THEN %s END", d.condition(s), v.sql)
	}
	return v
}

func (d dice) condition(s scope) string {
	v := pick(d, s...)
	switch d.IntN(8) {
	case 0:
		return v.sql + pick(d, " IS NULL", " IS NOT NULL", " IS NOT NULL")
	case 1:
		return fmt.Sprintf("(%s OR %s)", d.condition(s), d.condition(s))
	case 2:
		return fmt.Sprintf("%s IN (%s, %s)", v.sql, d.literal(v.kind), d.literal(v.kind))
	case 3:
		return v.sql + pick(d, " <= ", " IS DISTINCT FROM ") + pick(d, s.of(v.kind)...).sql
	}
	return v.sql + pick(d, " <> ", " <> ", " >= ", " <= ") + d.literal(v.kind)
}
