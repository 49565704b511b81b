package views

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A view is a random materialized view. Its columns are c0, c1 and so on, keys first.
type view struct {
	name    string
	input   input
	outputs []output
	keys    int
	// grouped is set if it aggregates, and distinct if it is a SELECT DISTINCT.
	grouped, distinct bool
	having            string
	// judgedRows is the FROM and WHERE that give the judge the view's raw rows.
	judgedRows string
	// flat is set if those come from a table that keeps what streams brought, where a.x is called a_x.
	flat bool
}

func (d dice) view(name string, first relation, all []relation) view {
	v := view{name: name, input: d.input(first, all), flat: first.isStream}
	if v.judgedRows = v.input.String(); v.flat {
		v.judgedRows = " FROM " + name + "_rows"
	}
	form := d.IntN(8)
	v.grouped, v.distinct = form > 1, form == 0 || form == 1 && first.isStream
	if v.keys = d.IntN(3); !v.grouped {
		v.keys += 1 + d.IntN(2)
	}
	for range v.keys {
		key := d.expression(v.input.columns)
		if v.grouped || v.distinct {
			key = key.asKey()
		}
		v.outputs = append(v.outputs, output{value: key, judged: key.sql})
	}
	if !v.grouped {
		return v
	}
	for range 1 + d.IntN(5) {
		v.outputs = append(v.outputs, d.computed(v.input))
	}
	if d.oneIn(5) {
		v.having = " HAVING " + pick(d, "count(*) > 1", "count(*) % 2 = 0", "bool_or("+d.condition(v.input.columns)+")")
	}
	return v
}

func (v view) canRollUp() bool {
	return v.having == "" && slices.ContainsFunc(v.outputs, func(o output) bool { return o.combines })
}

// rollUp combines a view's states by some of its keys. The judge aggregates the raw rows again.
func (d dice) rollUp(name string, fine view) view {
	v := view{name: name, grouped: true, judgedRows: fine.judgedRows, flat: fine.flat}
	v.input = input{from: fine.name, reads: []string{fine.name}, size: fine.relation().size}
	for i, o := range fine.outputs {
		o.sql = fmt.Sprint("c", i)
		switch {
		case i >= fine.keys && o.combines:
			o.sql = "combine(" + o.sql + ")"
			v.outputs = append(v.outputs, o)
		case i < fine.keys && d.oneIn(2):
			v.outputs, v.keys = append(v.outputs, o), v.keys+1
		case i < fine.keys && d.oneIn(2):
			test, word := " <> "+d.literal(o.kind), " WHERE "
			if strings.Contains(outerText(v.judgedRows), word) {
				word = " AND "
			}
			v.input.where, v.judgedRows = append(v.input.where, o.sql+test), v.judgedRows+word+o.judged+test
		}
	}
	return v
}

var (
	parenthesis = regexp.MustCompile(`\([^()]*\)`)
	qualified   = regexp.MustCompile(`\b([a-d])\.([a-z])`)
)

func outerText(sql string) string {
	for parenthesis.MatchString(sql) {
		sql = parenthesis.ReplaceAllString(sql, " ")
	}
	return sql
}

func flatten(sql string) string { return qualified.ReplaceAllString(sql, "${1}_$2") }

func (v view) selectFrom(rows string, column func(output) string) string {
	var list, positions []string
	for i, o := range v.outputs {
		if list = append(list, fmt.Sprintf("%s AS c%d", column(o), i)); i < v.keys && v.grouped {
			positions = append(positions, fmt.Sprint(i+1))
		}
	}
	sql := "SELECT "
	if v.distinct {
		sql += "DISTINCT "
	}
	if sql += commas(list) + rows; len(positions) > 0 {
		sql += " GROUP BY " + commas(positions)
	}
	return sql + v.having
}

func (v view) query() string {
	return strings.ReplaceAll(v.selectFrom(v.input.String(), func(o output) string { return o.sql }), "$arrival", "")
}

func (v view) judgedQuery() string {
	sql := v.selectFrom(v.judgedRows, func(o output) string { return o.judged })
	if v.flat {
		return flatten(sql)
	}
	return sql
}

// arrivals is the judge's query for what the rows now in its streams add to a stream view's input.
func (v view) arrivals() string {
	columns := each(v.input.columns, func(c value) string { return c.sql + " AS " + flatten(c.sql) })
	return strings.ReplaceAll("SELECT a.arrival, "+commas(columns)+v.input.String(), "$arrival", ", arrival")
}

// relation returns the view as other views may read it.
func (v view) relation() relation {
	r, groups := relation{name: v.name, size: v.input.size}, 1.0
	for i, o := range v.outputs {
		if o.sql = fmt.Sprint("c", i); o.kind != opaque {
			r.columns = append(r.columns, o.value)
		}
		if i < v.keys && o.wide {
			groups *= r.size
		} else if i < v.keys {
			groups *= 8
		}
	}
	if v.grouped || v.distinct {
		r.size = min(r.size, groups)
	}
	return r
}
