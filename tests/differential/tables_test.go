//go:build peers

package differential

import (
	"fmt"
	"strings"
)

const (
	edgeRows = 60
	// longRows is more than one of weir's batches.
	longRows = 2500
)

// A table is anything that FROM can name.
type table struct {
	name    string
	columns []expression
	// stored means that the first column is id, whose values are unique; keyed, that it is the primary key.
	stored, keyed bool
}

// edges has a column of each kind, for expressions to read.
var edges = func() table {
	t := table{name: "edges"}
	for _, k := range families["ANY"] {
		for _, prefix := range []string{"x_", "y_"} {
			t.columns = append(t.columns, atom(prefix+strings.Replace(k, "[]", "s", 1), k))
		}
	}
	return t
}()

func joined[T any](list []T) string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}

func repeat[T any](count int, next func() T) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = next()
	}
	return list
}

// makeTables returns the statements that make the tables anew. The last of g.tables is the long one.
func (g *generator) makeTables() []string {
	g.wild = true
	statements := g.create(table{name: edges.name, columns: append([]expression{atom("id", "int4")}, edges.columns...)}, edgeRows)
	for _, column := range edges.columns {
		if column.kind != "json" && g.percent(50) {
			statements = append(statements, fmt.Sprintf("CREATE INDEX ON edges (%s)", column))
		}
	}
	g.wild = false
	for i, rows := range []int{9, 8, 10, 6, 7, g.IntN(2), longRows} {
		t := table{name: fmt.Sprint("t", i), stored: true, keyed: i%2 == 0}
		t.columns = []expression{atom("id", "int4"), atom("a", "int4"), atom("b", pick(g, families["INTEGER"])), atom("s", "text")}
		for _, name := range []string{"c", "d", "e"} {
			t.columns = append(t.columns, atom(fmt.Sprint(name, i), g.kindOf(families["SORTED"], scope{})))
		}
		t.columns = append(t.columns, atom(fmt.Sprint("n", i), "spelled"))
		statements = append(statements, g.create(t, rows)...)
		for range g.IntN(4) {
			keys := repeat(1+g.IntN(2), func() string { return pick(g, t.columns[1:]).text })
			statements = append(statements, fmt.Sprintf("CREATE INDEX ON %s (%s)", t.name, joined(keys)))
		}
		g.tables = append(g.tables, t)
	}
	return statements
}

func (g *generator) create(t table, count int) []string {
	var columns, rows []string
	for _, column := range t.columns {
		columns = append(columns, column.text+" "+typeName(column.kind))
	}
	if t.keyed {
		columns[0] += " PRIMARY KEY"
	}
	for _, id := range g.Perm(count) {
		rows = append(rows, g.row(t, id))
	}
	statements := []string{"DROP TABLE IF EXISTS " + t.name, fmt.Sprintf("CREATE TABLE %s (%s)", t.name, joined(columns))}
	if count > 0 {
		statements = append(statements, fmt.Sprintf("INSERT INTO %s VALUES %s", t.name, joined(rows)))
	}
	return statements
}

func (g *generator) row(t table, id int) string {
	values := []string{fmt.Sprint(id)}
	for _, column := range t.columns[1:] {
		values = append(values, g.value(column.kind))
	}
	return "(" + joined(values) + ")"
}
