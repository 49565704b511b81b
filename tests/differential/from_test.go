//go:build peers

package differential

import (
	"fmt"
	"slices"
)

// A source is an item of FROM.
type source struct {
	text    string
	columns []expression
	// identity lists columns that differ between any two rows that differ at all.
	identity []expression
	// stored is set for one stored table, and isJoin for a join.
	stored, isJoin bool
}

// shown leaves out the columns that a result may not hold.
func shown(columns []expression) []expression {
	return filter(columns, func(e expression) bool { return e.kind != "spelled" })
}

func numbered(kinds []kind) (columns []expression) {
	for i, k := range kinds {
		columns = append(columns, atom(fmt.Sprint("c", i+1), k))
	}
	return columns
}

func (g *generator) kinds(count int) []kind {
	return repeat(count, func() kind {
		return g.oneOf("int4", "int4", "int4", "int8", "text", g.kindOf(families["SORTED"], scope{}))
	})
}

// aliased gives t, whose name may be any text that FROM takes, a new alias.
func (g *generator) aliased(t table) source {
	alias := g.name("r")
	from := source{text: t.name + g.oneOf(" ", " AS ") + alias, stored: t.stored}
	for _, column := range t.columns {
		from.columns = append(from.columns, atom(alias+"."+column.text, column.kind))
	}
	if from.identity = from.columns; t.stored {
		from.identity = from.columns[:1]
	} else {
		from.text += "(" + joined(t.columns) + ")"
	}
	return from
}

// item returns a source that is no join. It may read the outer columns of s.
func (g *generator) item(s scope, lateral string) source {
	s.flat = true
	kinds := g.kinds(1 + g.IntN(3))
	switch choice := g.IntN(100); {
	case choice < 20 && g.reads > 0 || choice < 70 && lateral != "":
		return g.aliased(table{name: lateral + "(" + g.query(kinds, s, false) + ")", columns: numbered(kinds)})
	case choice < 25:
		return g.aliased(table{name: "(" + g.values(kinds, s) + ")", columns: numbered(kinds)})
	case choice < 30 || lateral != "":
		return g.function(s)
	}
	g.reads--
	return g.aliased(pick(g, g.tables))
}

func (g *generator) values(kinds []kind, s scope) string {
	s.flat = true
	return "VALUES " + joined(repeat(1+g.IntN(3), func() string { return "(" + joined(g.expressions(kinds, s, 1)) + ")" }))
}

func (g *generator) function(s scope) source {
	var call string
	var kinds []kind
	switch g.IntN(3) {
	case 0:
		call, kinds = fmt.Sprintf("generate_series(%d, least(%s, 4))", g.IntN(3), g.leaf("int4", s)), []kind{"int4"}
	case 1:
		call, kinds = fmt.Sprintf("unnest((%s)[:4])", g.expression("int4[]", s, 1)), []kind{"int4"}
	default:
		call, kinds = fmt.Sprintf("unnest((%s)[:4], (%s)[:4])", g.leaf("text[]", s), g.leaf("int4[]", s)), []kind{"text", "int4"}
	}
	if g.percent(30) {
		call, kinds = call+" WITH ORDINALITY", append(kinds, "int8")
	}
	return g.aliased(table{name: call, columns: numbered(kinds)})
}

// from returns the whole of a FROM clause.
func (g *generator) from(s scope) source {
	left := g.joins(s)
	if g.reads <= 0 || g.percent(88) {
		return left
	}
	right := g.item(s, "")
	return combine(left, ", ", right, "")
}

func (g *generator) joins(s scope) source {
	left := g.item(s, "")
	for g.reads > 0 && g.percent(40) {
		left = g.join(left, s)
	}
	return left
}

func combine(left source, how string, right source, condition string) source {
	return source{
		text:     left.text + how + right.text + condition,
		columns:  slices.Concat(left.columns, right.columns),
		identity: slices.Concat(left.identity, right.identity),
		isJoin:   true,
	}
}

func (g *generator) join(left source, s scope) source {
	how := g.oneOf(" JOIN ", " INNER JOIN ", " LEFT JOIN ", " LEFT OUTER JOIN ", " RIGHT JOIN ", " FULL JOIN ", " CROSS JOIN ")
	var right source
	switch {
	case how != " RIGHT JOIN " && how != " FULL JOIN " && g.percent(25):
		right = g.item(scope{outer: slices.Concat(left.columns, s.outer)}, "LATERAL ")
	case g.percent(15):
		if right = g.joins(s); right.isJoin {
			right.text = "(" + right.text + ")"
		}
	default:
		right = g.item(s, "")
	}
	if how == " CROSS JOIN " {
		return combine(left, how, right, "")
	}
	if left.stored && right.stored && g.percent(25) {
		alias := g.name("u")
		both := combine(left, how, right, " USING ("+g.oneOf("a", "a, s", "b, a", "id, a")+") AS "+alias)
		both.columns = append(both.columns, atom(alias+".a", "int4"))
		return both
	}
	both := scope{columns: slices.Concat(left.columns, right.columns), outer: s.outer, flat: how == " FULL JOIN "}
	condition, hashable := g.equality(left.columns, right.columns)
	found := condition != ""
	switch {
	case !found && how == " FULL JOIN ":
		condition = "true"
	case !found || how != " FULL JOIN " && g.percent(20):
		condition = g.condition(both)
	case g.percent(40) && (how != " FULL JOIN " || hashable):
		condition += " AND (" + g.condition(both) + ")"
	}
	return combine(left, how, right, " ON "+condition)
}

// equality compares a column of each side, if it finds two that go together.
// PostgreSQL can surely hash the comparison if they are of one kind.
func (g *generator) equality(left, right []expression) (text string, hashable bool) {
	for range 20 {
		a, b := pick(g, left), pick(g, right)
		if a.kind == b.kind || slices.ContainsFunc(relatives, func(name string) bool {
			return slices.Contains(families[name], a.kind) && slices.Contains(families[name], b.kind)
		}) {
			return a.text + " = " + b.text, a.kind == b.kind
		}
	}
	return "", false
}

// condition returns a predicate, often of a shape that an index or a hash table can serve.
func (g *generator) condition(s scope) string {
	if len(s.columns) == 0 || g.percent(45) {
		return g.expression("bool", s, 1+g.IntN(2)).text
	}
	column := pick(g, s.columns)
	text := ""
	if len(s.outer) > 0 && g.percent(70) {
		text, _ = g.equality(s.columns, s.outer)
	}
	switch {
	case text != "":
	case g.reads > 0 && !s.flat && g.percent(35):
		text = g.subquery("bool", s).text
	case g.percent(20):
		text = fmt.Sprintf("%s IN (%s, %s)", column, g.value(column.kind), g.value(column.kind))
	case g.percent(20):
		text = fmt.Sprintf("%s BETWEEN %s AND %s", column, g.value(column.kind), g.value(column.kind))
	case g.percent(30) && slices.Contains(families["NUMBER"], column.kind):
		text = fmt.Sprintf("%s %s %s", g.literal(pick(g, families["NUMBER"])), pick(g, words["comparison"]), column)
	default:
		text = fmt.Sprintf("%s %s %s", column, pick(g, words["comparison"]), g.value(column.kind))
	}
	if g.percent(30) {
		text += g.oneOf(" AND ", " OR ") + g.condition(s)
	}
	return text
}
