//go:build peers

package differential

import "fmt"

// change returns an INSERT, UPDATE or DELETE of t.
func (g *generator) change(t table) string {
	target := g.aliased(table{name: t.name, columns: t.columns, stored: true})
	s := scope{columns: target.columns}
	var text string
	switch g.IntN(4) {
	case 0:
		text = "UPDATE " + target.text + " SET " + g.assignments(t, s) + g.maybe(", id = id + 100") + " WHERE " + g.condition(s)
	case 1:
		other := g.aliased(pick(g, g.tables))
		s.columns = append(s.columns, other.columns...)
		text = fmt.Sprintf("UPDATE %s SET %s FROM %s WHERE %s = %s AND (%s)",
			target.text, g.assignments(t, s), other.text, target.columns[g.IntN(3)], other.columns[0], g.condition(s))
	case 2:
		text = "DELETE FROM " + target.text
		both := s
		if g.percent(40) {
			using := g.from(scope{})
			text, both = text+" USING "+using.text, scope{columns: append(using.columns, s.columns...)}
		}
		text += " WHERE " + g.condition(both)
	default:
		text = g.insert(t)
		s = scope{columns: qualified(t.name, t.columns)}
	}
	if g.percent(50) {
		return text
	}
	s.flat = true
	text += " RETURNING " + joined(g.expressions(g.kinds(2), s, 1))
	if g.percent(25) {
		return fmt.Sprintf("WITH changed AS (%s) SELECT *, (SELECT sum(a) FROM %s) FROM changed", text, t.name)
	}
	return text
}

func qualified(name string, columns []expression) (list []expression) {
	for _, column := range columns {
		list = append(list, atom(name+"."+column.text, column.kind))
	}
	return list
}

func (g *generator) assignments(t table, s scope) string {
	var list []string
	for _, i := range g.Perm(len(t.columns) - 1)[:1+g.IntN(2)] {
		column := t.columns[i+1]
		list = append(list, column.text+" = "+g.oneOf(g.expression(column.kind, s, 2).text, g.leaf(column.kind, s).text, g.value(column.kind), "DEFAULT"))
	}
	return joined(list)
}

func (g *generator) insert(t table) string {
	text := "INSERT INTO " + t.name
	if g.percent(50) {
		var rows []string
		for _, id := range g.Perm(20)[:1+g.IntN(3)] {
			rows = append(rows, g.row(t, id))
		}
		text += " VALUES " + joined(rows)
	} else {
		from := g.aliased(pick(g, g.tables))
		s, column := scope{columns: from.columns}, pick(g, t.columns[1:])
		text += fmt.Sprintf(" (id, %s) SELECT %s + %d, %s FROM %s WHERE %s",
			column, from.columns[0], g.IntN(12), g.expression(column.kind, s, 2), from.text, g.condition(s))
	}
	if !t.keyed || g.percent(20) {
		return text
	}
	if g.percent(30) {
		return text + " ON CONFLICT " + g.maybe("(id) ") + "DO NOTHING"
	}
	s := scope{columns: append(qualified(t.name, t.columns), qualified("excluded", t.columns)...), flat: true}
	return text + " ON CONFLICT (id) DO UPDATE SET " + g.assignments(t, s) + g.maybe(" WHERE "+g.condition(s))
}
