package views

import (
	"cmp"
	"strings"
)

// A function is one way to use an aggregate. In its texts $x and $y are
// arguments, $c is a condition, $d may become DISTINCT, and $F a FILTER clause.
type function struct {
	weir string
	// judge says the same in PostgreSQL's terms, if weir does not. $f is the condition of the filter.
	judge string
	takes []kind
	// gives is the kind of the result, or same.
	gives    kind
	fidelity fidelity
	needs    need
}

const same kind = -1

// A need is what a function asks of the view's input.
type need int

const (
	// keptRows rules out streams, and arrival everything else.
	keptRows need = iota + 1
	arrival
)

var (
	anyKind  = []kind{integer, decimal, float, text, boolean, instant}
	ordered  = []kind{integer, decimal, float, text, instant}
	numbers  = []kind{integer, decimal, float}
	exactly  = []kind{integer, decimal}
	integers = []kind{integer}
	floats   = []kind{float}
	texts    = []kind{text}
	booleans = []kind{boolean}
)

var functions = append([]function{
	{weir: "count(*)$F", takes: anyKind, gives: integer},
	{weir: "count($d$x)$F", takes: anyKind, gives: integer},
	{weir: "count(DISTINCT $x)$F", takes: anyKind, gives: integer},
	{weir: "sum($d$x)$F", takes: exactly, gives: decimal},
	{weir: "sum($d$x)$F", takes: floats, gives: float, fidelity: spelled},
	{weir: "sum($x * interval '1 day 1 hour')$F", takes: integers, gives: opaque},
	{weir: "avg($d$x)$F", takes: integers, gives: opaque},
	{weir: "avg($d$x)$F", takes: numbers, gives: opaque, fidelity: rounded},
	{weir: "min($d$x)$F", takes: ordered, gives: same, fidelity: spelled},
	{weir: "max($x)$F", takes: ordered, gives: same, fidelity: spelled},
	{weir: "bool_and($x)$F", takes: booleans, gives: boolean},
	{weir: "bool_or($c)$F", takes: anyKind, gives: boolean},
	{weir: "every($c)$F", takes: anyKind, gives: boolean},
	{weir: "bit_and($x)$F", takes: integers, gives: integer},
	{weir: "bit_or($d$x)$F", takes: integers, gives: integer},
	{weir: "any_value(CASE WHEN $c THEN 7 END)$F", takes: anyKind, gives: integer},

	{weir: "string_agg($d$x, ',' ORDER BY $x)$F", takes: texts, gives: opaque, needs: keptRows},
	{weir: "array_agg($d$x ORDER BY $x DESC)$F", takes: []kind{integer, text}, gives: opaque, needs: keptRows},
	{weir: "json_agg($x ORDER BY $x)$F", takes: integers, gives: opaque, needs: keptRows},
	{weir: "jsonb_agg($x ORDER BY $x)$F", takes: texts, gives: opaque, needs: keptRows},
	{weir: "cardinality(array_agg($x)$F)", takes: anyKind, gives: integer, needs: keptRows},
	{weir: "percentile_cont(0.3) WITHIN GROUP (ORDER BY $x)$F", takes: integers, gives: opaque, fidelity: rounded, needs: keptRows},
	{weir: "percentile_disc(0.5) WITHIN GROUP (ORDER BY $x)$F", takes: ordered, gives: same, fidelity: spelled, needs: keptRows},
	{weir: "mode() WITHIN GROUP (ORDER BY $x)$F", takes: ordered, gives: same, fidelity: spelled, needs: keptRows},

	{weir: "firstval($x)$F", judge: "(array_agg($x ORDER BY arrival) FILTER (WHERE $f AND $x IS NOT NULL))[1]", takes: anyKind, gives: same, needs: arrival},
	{weir: "lastval($x)$F", judge: "(array_agg($x ORDER BY arrival DESC) FILTER (WHERE $f AND $x IS NOT NULL))[1]", takes: anyKind, gives: same, needs: arrival},
	{weir: "arg_min($x, $y)$F", judge: "(array_agg($x ORDER BY $y, arrival) FILTER (WHERE $f AND $y IS NOT NULL))[1]", takes: ordered, gives: same, needs: arrival},
	{weir: "arg_max($x, $y)$F", judge: "(array_agg($x ORDER BY $y DESC, arrival DESC) FILTER (WHERE $f AND $y IS NOT NULL))[1]", takes: ordered, gives: same, needs: arrival},
	{weir: "arg_max($x, -$x::bigint)$F", judge: "min($x)$F", takes: integers, gives: integer},
	{weir: "countif($c)$F", judge: "count(*) FILTER (WHERE $f AND $c)", takes: anyKind, gives: integer},
	{weir: "sumif($x, $c)$F", judge: "sum($x) FILTER (WHERE $f AND $c)", takes: exactly, gives: decimal},
	{weir: "avgif($x, $c)$F", judge: "avg($x) FILTER (WHERE $f AND $c)", takes: numbers, gives: opaque, fidelity: rounded},
	{
		weir: "vwap($x, $y)$F", judge: "sum($x::numeric * $y)$F / nullif(sum($y) FILTER (WHERE $f AND $x IS NOT NULL), 0)",
		takes: exactly, gives: opaque, fidelity: rounded,
	},
	{weir: "approx_count_distinct($x)$F", judge: "count(DISTINCT $x)$F", takes: anyKind, gives: opaque, fidelity: sketched},
	{
		weir: "approx_percentile($x, 0.5)$F", judge: "percentile_disc(0.5) WITHIN GROUP (ORDER BY $x)$F",
		takes: integers, gives: opaque, fidelity: sketched,
	},
	{
		weir: "coalesce(cardinality(approx_top_k($x, 3)$F), 0)", judge: "least(3, count(DISTINCT $x)$F)",
		takes: []kind{integer, text}, gives: opaque,
	},
}, statistics()...)

func statistics() (list []function) {
	for name := range strings.FieldsSeq("stddev stddev_pop stddev_samp variance var_pop var_samp") {
		list = append(list, function{weir: name + "($d$x)$F", takes: numbers, gives: opaque, fidelity: rounded})
	}
	for name := range strings.FieldsSeq("corr covar_pop covar_samp regr_count regr_avgx regr_avgy regr_sxx regr_syy regr_sxy regr_slope regr_intercept regr_r2") {
		list = append(list, function{weir: name + "($x, $y)$F", takes: integers, gives: opaque, fidelity: rounded})
	}
	return list
}

// An output is a column of a view.
type output struct {
	value
	// judged is what the judge computes.
	judged string
	// combines is set if it is one call, whose states combine can merge.
	combines bool
}

// aggregate makes a call over an input. The judge gives it only the rows that meet since.
func (d dice) aggregate(in input, since string) output {
	f, columns := pick(d, functions...), in.columns
	if f.needs == arrival {
		// The matches of one row arrive in no order.
		columns = in.streamed
	}
	if len(columns.of(f.takes...)) == 0 || f.needs == keptRows && len(in.streams) > 0 {
		return d.aggregate(in, since)
	}
	x, y := d.expression(columns.of(f.takes...)), d.expression(columns.of(f.takes...))
	distinct, filter, clause := "", "true", ""
	if strings.Contains(f.weir, "$d") && d.oneIn(4) {
		distinct, x = "DISTINCT ", x.asKey()
	}
	if d.oneIn(4) {
		filter = d.condition(in.columns)
		clause = " FILTER (WHERE " + filter + ")"
	}
	arguments := []string{"$x", x.sql, "$y", y.sql, "$c", d.condition(in.columns), "$d", distinct}
	filter += " AND " + since
	call := output{
		value:    value{strings.NewReplacer(append(arguments, "$F", clause)...).Replace(f.weir), f.gives, max(f.fidelity, x.fidelity), true},
		judged:   strings.NewReplacer(append(arguments, "$F", " FILTER (WHERE "+filter+")", "$f", filter)...).Replace(cmp.Or(f.judge, f.weir)),
		combines: strings.HasSuffix(f.weir, "$F") && f.needs != arrival,
	}
	if f.gives == same {
		call.kind = x.kind
	}
	return call
}

// computed sometimes puts a call into an expression, with a second call.
func (d dice) computed(in input) output {
	call := d.aggregate(in, "true")
	if call.kind == opaque || !d.oneIn(4) {
		return call
	}
	form := pick(d, pick(d, operations[call.kind]...), "CASE WHEN count(*) % 3 > 0 THEN $x END")
	call.sql, call.judged = strings.ReplaceAll(form, "$x", "("+call.sql+")"), strings.ReplaceAll(form, "$x", "("+call.judged+")")
	call.combines = false
	return call
}
