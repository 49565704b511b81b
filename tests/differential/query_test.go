//go:build peers

package differential

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) expressions(kinds []kind, s scope, depth int) (list []expression) {
	for _, k := range kinds {
		list = append(list, g.expression(k, s, g.IntN(depth+1)))
	}
	return list
}

// varying returns an expression that reads a column, as a key must: a constant there means something else.
func (g *generator) varying(s scope) expression {
	columns := shown(slices.Concat(s.columns, s.computed))
	column := pick(g, columns)
	if g.percent(25) {
		e := g.expression(column.kind, scope{columns: []expression{column}, flat: true}, 1)
		if strings.Contains(e.text, column.text) {
			return e
		}
	}
	return column
}

func (g *generator) direction() string {
	return g.oneOf("", "", " ASC", " DESC", " DESC") + g.oneOf("", "", "", " NULLS FIRST", " NULLS LAST")
}

// everyColumn returns sort keys that leave only identical rows tied.
func (g *generator) everyColumn(count int) (keys []string) {
	for _, i := range g.Perm(count) {
		keys = append(keys, fmt.Sprint(i+1, g.direction()))
	}
	return keys
}

func (g *generator) limit() string {
	count, skip := g.IntN(6), g.IntN(4)
	return g.oneOf("", fmt.Sprint(" LIMIT ", count), fmt.Sprint(" LIMIT ", count, " OFFSET ", skip), fmt.Sprint(" OFFSET ", skip),
		fmt.Sprint(" OFFSET ", skip, " ROWS FETCH FIRST ", count, " ROWS ", g.oneOf("ONLY", "WITH TIES")))
}

// query returns one whose columns have the given kinds. At the top, SELECT chooses its own.
func (g *generator) query(kinds []kind, s scope, top bool) string {
	switch {
	case g.reads > 1 && g.percent(10):
		return g.with(kinds, s, top)
	case g.reads > 1 && g.percent(12):
		text := g.setOperation(kinds, s)
		if g.percent(30) {
			text += " ORDER BY " + joined(g.everyColumn(len(kinds))) + g.limit()
		}
		return text
	case top:
		kinds = nil
	}
	return g.selectFrom(g.from(s), kinds, s)
}

func (g *generator) setOperation(kinds []kind, s scope) string {
	operand := func() string {
		if g.percent(10) {
			return g.values(kinds, s)
		}
		text := g.query(kinds, s, false)
		if strings.HasPrefix(text, "WITH") || strings.Contains(text, "ORDER BY") {
			return "(" + text + ")"
		}
		return text
	}
	g.reads--
	text := operand()
	for more := true; more; more = g.reads > 0 && g.percent(30) {
		text += g.oneOf(" UNION ", " UNION ", " INTERSECT ", " EXCEPT ") + g.oneOf("", "ALL ") + operand()
	}
	return text
}

func (g *generator) with(kinds []kind, s scope, top bool) string {
	own := g.kinds(1 + g.IntN(3))
	t := table{name: g.name("w")}
	var head, body string
	if g.reads--; g.percent(25) {
		own, head = []kind{"int4", "int4"}, "RECURSIVE "
		body = fmt.Sprintf("SELECT 0, a FROM t3 WHERE id < %d UNION %sSELECT w.c1 + 1, %s FROM %s w %sJOIN t%d x ON x.id = w.c2 WHERE w.c1 < %d",
			g.IntN(4), g.oneOf("", "ALL "), g.oneOf("x.a", "w.c2 + 1", "x.a + w.c1"), t.name, g.maybe("LEFT "), g.IntN(5), g.IntN(4))
	} else {
		body = g.query(own, s, false)
	}
	t.columns = numbered(own)
	before := g.tables
	g.tables = slices.Concat(before, slices.Repeat([]table{t}, len(before)))
	main := g.query(kinds, s, top)
	if g.tables = before; strings.HasPrefix(main, "WITH") {
		main = "SELECT * FROM (" + main + ") " + g.name("r")
		if top {
			main = strings.Replace(main, "*", "count(*)", 1)
		}
	}
	return fmt.Sprintf("WITH %s%s(%s) AS %s(%s) %s", head, t.name, joined(t.columns), g.maybe(g.oneOf("", "NOT ")+"MATERIALIZED "), body, main)
}

func (g *generator) selectFrom(from source, kinds []kind, s scope) string {
	s = scope{columns: from.columns, outer: s.outer}
	rest, identity := " FROM "+from.text, from.identity
	if g.percent(55) {
		rest += " WHERE " + g.condition(s)
	}
	if g.percent(30) {
		var clauses string
		s, identity, clauses = g.group(s, kinds)
		rest += clauses
	}
	if g.percent(20) {
		functions, clause := g.windows(s, identity, kinds)
		s.computed, rest = functions, rest+clause
	}
	if kinds == nil {
		kinds = repeat(1+g.IntN(3), func() kind { return g.kindOf(families["SORTED"], s) })
	}
	outputs := g.expressions(kinds, s, 2)
	for i := range outputs {
		// What was computed shows as it is, where the kinds allow.
		if fitting := ofKind(s.computed, kinds[i]); len(fitting) > 0 && g.percent(60) {
			outputs[i] = pick(g, fitting)
		}
	}
	text := g.finish(joined(outputs)+rest, len(outputs), s)
	if strings.Contains(rest, "GROUP BY ()") {
		return strings.ReplaceAll(text, "WITH TIES", "ONLY")
	}
	return text
}

// finish puts SELECT before the rest, and adds DISTINCT, ORDER BY and LIMIT.
func (g *generator) finish(rest string, count int, s scope) string {
	order := g.everyColumn(count)
	switch choice := g.IntN(100); {
	case choice < 8:
		return "SELECT DISTINCT " + rest
	case choice < 12:
		return "SELECT DISTINCT " + rest + " ORDER BY " + joined(order) + g.limit()
	case choice < 20:
		key := g.varying(s)
		return fmt.Sprintf("SELECT DISTINCT ON (%s) %s ORDER BY %[1]s%[3]s, %[4]s%[5]s", key, rest, g.direction(), joined(order), g.limit())
	case choice < 30:
		order = slices.Insert(order, 0, g.varying(s).text+g.direction())
	case choice >= 42:
		return "SELECT " + rest
	}
	return "SELECT " + rest + " ORDER BY " + joined(order) + g.limit()
}

// subquery returns an expression of kind k that holds a query, which may read the columns of s.
func (g *generator) subquery(k kind, s scope) expression {
	inner := s.inner()
	s.flat = true
	g.reads--
	if k == "bool" && g.percent(85) {
		if g.percent(35) {
			e := atom("EXISTS ("+g.query(g.kinds(1), inner, false)+")", k)
			return pick(g, []expression{e, {"NOT " + e.text, k, atomLevel, level("not")}})
		}
		kinds := repeat(1+g.IntN(4)/3, func() kind { return g.kindOf(families["SORTED"], s) })
		test := g.oneOf("IN", "IN", "NOT IN", pick(g, words["comparison"])+g.oneOf(" ANY", " ALL"))
		return expression{fmt.Sprintf("(%s) %s (%s)", joined(g.expressions(kinds, s, 1)), test, g.query(kinds, inner, false)), k, level("comparison"), atomLevel}
	}
	from := g.from(inner)
	inner.columns = from.columns
	rest := " FROM " + from.text + " WHERE " + g.condition(inner)
	if element, ok := strings.CutSuffix(k, "[]"); ok && g.percent(50) {
		return atom(fmt.Sprintf("ARRAY(SELECT %s%s ORDER BY 1%s)", g.expression(element, inner, 1), rest, g.direction()), k)
	}
	if g.percent(50) {
		return atom("(SELECT "+g.aggregate(k, inner).text+rest+")", k)
	}
	return atom(fmt.Sprintf("(SELECT %s%s ORDER BY 1%s LIMIT 1)", g.expression(k, inner, g.IntN(2)), rest, g.direction()), k)
}
