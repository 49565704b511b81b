//go:build peers

package differential

import (
	"fmt"
	"slices"
)

// relative returns a kind that compares with k.
func (g *generator) relative(k kind) kind {
	for _, name := range relatives {
		if slices.Contains(families[name], k) && g.percent(60) {
			return pick(g, families[name])
		}
	}
	return k
}

// edgeQuery searches, sorts, joins or groups by edge values. It shows only ids and exact results.
func (g *generator) edgeQuery() string {
	g.wild = true
	k := pick(g, families["SORTED"])
	column, other := pick(g, ofKind(edges.columns, k)), pick(g, ofKind(edges.columns, g.relative(k)))
	test := func() string {
		return fmt.Sprint(column, " ", pick(g, words["comparison"]), " ", g.literal(g.relative(k)).enclosed())
	}
	switch g.IntN(7) {
	case 0:
		return fmt.Sprintf("SELECT id FROM edges ORDER BY %s%s, id%s", column, g.direction(), g.limit())
	case 1:
		return fmt.Sprintf("SELECT a.id, b.id FROM edges a %sJOIN edges b ON a.%s = b.%s WHERE a.id < %d", g.maybe("LEFT "), column, other, g.IntN(edgeRows))
	case 2:
		return fmt.Sprintf("SELECT id, %s IN (SELECT %s FROM edges WHERE id < %d) FROM edges", column, other, g.IntN(20))
	case 3:
		exact := pick(g, ofKind(edges.columns, pick(g, families["EXACT"])))
		return fmt.Sprintf("SELECT min(id), count(DISTINCT %s), %s(%s) FROM edges GROUP BY %s",
			other, g.oneOf("sum", "avg", "var_pop", "stddev"), exact, column)
	case 4:
		var offsets []string
		if slices.Contains(families["NUMBER"], k) {
			offsets = words["digit"]
		}
		return fmt.Sprintf("SELECT id, count(*) OVER (ORDER BY %s%s%s) FROM edges", column, g.direction(), g.frame("RANGE", offsets))
	}
	return "SELECT id FROM edges WHERE " + test() + g.maybe(g.oneOf(" AND ", " OR ")+test())
}
