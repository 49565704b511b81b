//go:build peers

package differential

import (
	"fmt"
	"slices"
	"strings"
)

// call fills a form of testdata/aggregates that stands under one of the headings.
// It has kind k, or any kind if k is empty or no form has it.
func (g *generator) call(k kind, s scope, given func(form) map[string]string, headings ...string) expression {
	usable := filter(aggregates, func(f form) bool { return slices.Contains(headings, f.heading) })
	if fitting := filter(usable, func(f form) bool { return f.gives(k) }); len(fitting) > 0 {
		usable = fitting
	}
	f := pick(g, usable)
	if !f.gives(k) {
		k = (&builder{generator: g, scope: s, bound: map[string]string{}}).kind(f.result)
	}
	return atom(g.fill(f, k, s, 1+g.IntN(2), given(f)).text, k)
}

func (g *generator) filterClause(s scope) string {
	if g.percent(80) {
		return ""
	}
	return " FILTER (WHERE " + g.condition(s) + ")"
}

func (g *generator) aggregate(k kind, s scope) expression {
	s = scope{columns: s.columns, flat: true}
	return g.call(k, s, func(form) map[string]string {
		return map[string]string{"over": g.filterClause(s), "distinct": g.maybe("DISTINCT ")}
	}, "any order", "grouped")
}

// wanted returns the kinds of a few functions to compute for a select list, which may be open.
func (g *generator) wanted(kinds []kind) []kind {
	return repeat(1+g.IntN(3), func() kind { return pick(g, append([]kind{""}, kinds...)) })
}

// group returns the scope after grouping, what tells its rows apart, and the GROUP BY and HAVING clauses.
func (g *generator) group(s scope, kinds []kind) (grouped scope, identity []expression, clauses string) {
	grouped.outer = s.outer
	sets := g.percent(35)
	keys := repeat(g.IntN(4), func() expression {
		if !sets {
			return g.varying(s)
		}
		key := pick(g, shown(s.columns))
		if key.kind == "int4" && g.percent(30) {
			key = atom("abs("+key.text+")", key.kind)
		}
		return key
	})
	for _, key := range keys {
		if slices.Contains(s.columns, key) {
			grouped.columns = append(grouped.columns, key)
		} else {
			grouped.computed = append(grouped.computed, key.enclosed())
		}
	}
	for _, k := range g.wanted(kinds) {
		grouped.computed = append(grouped.computed, g.aggregate(k, s))
	}
	identity = keys
	switch {
	case len(keys) == 0:
		clauses = " GROUP BY ()"
	case !sets:
		clauses = " GROUP BY " + joined(keys)
	default:
		clauses = " GROUP BY " + g.maybe("DISTINCT ") + g.groupingSets(keys)
		grouping := atom("grouping("+joined(keys)+")", "int4")
		grouped.computed, identity = append(grouped.computed, grouping), append(identity, grouping)
	}
	if g.percent(30) {
		clauses += " HAVING " + g.condition(grouped)
	}
	return grouped, identity, clauses
}

func (g *generator) groupingSets(keys []expression) string {
	if len(keys) > 1 && g.percent(30) {
		return g.groupingSets(keys[:1]) + ", " + g.oneOf(joined(keys[1:]), g.groupingSets(keys[1:]))
	}
	sets := repeat(1+g.IntN(2), func() string {
		return "(" + joined(filter(keys, func(expression) bool { return g.percent(50) })) + ")"
	})
	all := "(" + joined(keys) + ")"
	return g.oneOf("ROLLUP "+all, "CUBE "+all, "GROUPING SETS ("+joined(append(sets, all))+")")
}

// windows returns a few window functions, and the WINDOW clause that holds their total order.
func (g *generator) windows(s scope, identity []expression, kinds []kind) (functions []expression, clause string) {
	s = scope{columns: s.columns, computed: s.computed, flat: true}
	total, order := g.name("o"), []string{g.varying(s).text + g.direction()}
	for _, column := range identity {
		order = append(order, column.text+g.direction())
	}
	for _, k := range g.wanted(kinds) {
		functions = append(functions, g.call(k, s, func(f form) map[string]string {
			over := " OVER (" + g.partialWindow(s) + ")"
			if f.heading == "total order" || g.percent(40) {
				over = " OVER " + g.oneOf(total, "("+total+g.frame(g.oneOf("ROWS", "ROWS", "GROUPS"), words["digit"])+")")
			}
			if f.heading == "total order" && (strings.Contains(over, "FOLLOWING AND") || strings.Contains(over, "PRECEDING EXCLUDE")) {
				over = strings.Replace(over, "TIES", "GROUP", 1)
			}
			if f.heading == "any order" {
				over = g.filterClause(scope{columns: s.columns, flat: true}) + over
			}
			return map[string]string{"over": over, "distinct": ""}
		}, "any order", "peers alike", "total order"))
	}
	return functions, fmt.Sprintf(" WINDOW %s AS (%sORDER BY %s)", total, g.partition(s), joined(order))
}

func (g *generator) partition(s scope) string {
	if g.percent(50) {
		return ""
	}
	return "PARTITION BY " + pick(g, append([]expression{g.varying(s)}, s.columns...)).text + " "
}

// partialWindow returns a window whose frames hold all of a row's peers or none.
func (g *generator) partialWindow(s scope) string {
	text, key := g.partition(s), g.varying(s)
	if g.percent(20) {
		return text
	}
	text += "ORDER BY " + key.text + g.direction()
	switch {
	case g.percent(25):
		return text
	case g.percent(35):
		return text + g.frame("GROUPS", words["digit"])
	case slices.Contains(families["NUMBER"], key.kind):
		return text + g.frame("RANGE", words["digit"])
	case slices.Contains(families["TEMPORAL"], key.kind):
		return text + g.frame("RANGE", []string{"'0'", "'12 hours'", "'1 day'", "interval '1 month'"})
	}
	return text + g.frame("RANGE", nil)
}

func (g *generator) frame(mode string, offsets []string) string {
	bounds := []string{"UNBOUNDED PRECEDING", "? PRECEDING", "CURRENT ROW", "? FOLLOWING", "UNBOUNDED FOLLOWING"}
	if offsets == nil {
		bounds = filter(bounds, func(bound string) bool { return bound[0] != '?' })
	}
	start := g.IntN(len(bounds) - 1)
	text := fmt.Sprintf(" %s BETWEEN %s AND %s", mode, bounds[start], pick(g, bounds[max(start, 1):]))
	for strings.Contains(text, "?") {
		text = strings.Replace(text, "?", pick(g, offsets), 1)
	}
	return text + g.maybe(" EXCLUDE "+g.oneOf("CURRENT ROW", "GROUP", "TIES", "NO OTHERS"))
}
