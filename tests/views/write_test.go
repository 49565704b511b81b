package views

import (
	"fmt"
	"slices"
	"strings"
)

// shape is the columns of every stream and table.
var shape = scope{
	{sql: "id", kind: integer, wide: true}, {sql: "i", kind: integer}, {sql: "j", kind: integer}, {sql: "n", kind: decimal},
	{sql: "f", kind: float}, {sql: "k", kind: text}, {sql: "ok", kind: boolean}, {sql: "at", kind: instant},
}

const (
	smallTable = 12
	// A bulk table takes several batches, and a bulk load of a stream several chunks.
	bulkTable = 5000
	bulkLoad  = 10_000
)

func (r *run) createSources() {
	columns := "spare int, " + commas(each(shape, func(c value) string { return c.sql + " " + typeNames[c.kind] }))
	for _, name := range []string{"s1", "s2"} {
		r.do(fmt.Sprintf("CREATE STREAM %s (%s)", name, columns), fmt.Sprintf("CREATE TABLE %s (%s, arrival bigint DEFAULT nextval('arrivals'))", name, columns), "")
		r.sources = append(r.sources, relation{name, shape, true, 200})
	}
	for name, key := range slices.All([]string{"PRIMARY KEY (id)", "PRIMARY KEY (id)", "UNIQUE (id)"}) {
		r.sources = append(r.sources, relation{fmt.Sprint("t", name+1), shape, false, smallTable})
		r.both("CREATE TABLE t%d (%s, %s)", name+1, columns, key)
	}
	if r.bulk {
		r.sources[0].size, r.sources[2].size = bulkLoad, bulkTable
	}
	for _, source := range r.sources {
		r.undos = append(r.undos, fmt.Sprintf("ALTER %s DROP COLUMN spare", source.object()))
	}
	for range 4 {
		r.writeTable()
		r.createView()
		r.createView()
	}
}

func (r relation) object() string {
	if r.isStream {
		return "STREAM " + r.name
	}
	return "TABLE " + r.name
}

// rows returns rows whose ids are different and below limit. NULL is \N.
func (r *run) rows(count, limit int) (rows [][]string) {
	for _, id := range r.Perm(limit)[:count] {
		row := []string{fmt.Sprint(id)}
		for _, column := range shape[1:] {
			if row = append(row, pick(r.dice, samples[column.kind]...)); r.oneIn(6) {
				row[len(row)-1] = `\N`
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func insertion(into string, rows [][]string) string {
	values := each(rows, func(row []string) string { return "('" + strings.Join(row, "', '") + "')" })
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", into, commas(shape.names()), strings.ReplaceAll(commas(values), `'\N'`, "NULL"))
}

func (r *run) copyInto(name string, rows [][]string) {
	sql := fmt.Sprintf("COPY %s (%s) FROM STDIN", name, commas(shape.names()))
	r.do(sql, sql, strings.Join(each(rows, func(row []string) string { return strings.Join(row, "\t") + "\n" }), ""))
}

func (r *run) insertIntoStream() {
	stream := pick(r.dice, r.sources[:2]...)
	switch {
	case stream.size == bulkLoad && r.arrived < bulkLoad && r.oneIn(4):
		r.copyInto(stream.name, r.rows(bulkLoad, bulkLoad))
		r.arrived += bulkLoad
	case r.oneIn(4):
		r.copyInto(stream.name, r.rows(1+r.IntN(20), 30))
	case r.oneIn(6):
		r.both("INSERT INTO %s (%s) SELECT %[2]s FROM t2 WHERE %s ORDER BY id", stream.name, commas(shape.names()), r.condition(shape))
	default:
		r.both("%s", insertion(stream.name, r.rows(1+r.IntN(4), smallTable)))
	}
	// A view may join the stream to an earlier view of it, which it must read as it was.
	sql := ""
	for _, v := range slices.Backward(r.views) {
		if slices.Contains(v.input.streams, stream.name) {
			sql += fmt.Sprintf("INSERT INTO %s_rows %s; ", v.name, v.arrivals())
		}
	}
	if _, err := r.send(r.judge, sql+"DELETE FROM "+stream.name, ""); err != nil {
		r.fail("judge: %v\nin: %s", err, sql)
	}
}

func (r *run) writeTable() {
	table := pick(r.dice, r.sources[2:]...)
	name, size, where := table.name, int(table.size), r.condition(shape)
	if r.oneIn(2) {
		where = fmt.Sprint("id = ", r.IntN(smallTable))
	}
	some := insertion(name, r.rows(1+r.IntN(6), smallTable))
	switch r.IntN(16) {
	case 0, 1, 2:
		r.both("%s ON CONFLICT DO NOTHING", some)
	case 3, 4, 5:
		r.both("%s ON CONFLICT (id) DO UPDATE SET i = excluded.i, n = excluded.n, k = %s.k || '' WHERE excluded.ok IS NOT FALSE", some, name)
	case 6:
		r.both("%s", insertion(name, r.rows(2, smallTable)))
	case 7, 8, 9, 10:
		column := pick(r.dice, shape[1:]...)
		r.both("UPDATE %s SET %s = %s WHERE %s", name, column.sql, pick(r.dice, r.literal(column.kind), r.expression(shape[1:].of(column.kind)).sql), where)
	case 11, 12:
		r.both("DELETE FROM %s WHERE %s", name, where)
	case 13:
		other := pick(r.dice, those(r.sources[2:], func(other relation) bool { return other.name != name })...)
		r.both("WITH moved AS (DELETE FROM %s WHERE id < %d AND %s RETURNING *) INSERT INTO %s (%s) SELECT %[5]s FROM moved ON CONFLICT DO NOTHING",
			name, smallTable, where, other.name, commas(shape.names()))
	case 14:
		r.both("UPDATE %s SET id = %d WHERE id = %d", name, r.IntN(smallTable), r.IntN(smallTable))
	default:
		if r.both("%s %s", pick(r.dice, "TRUNCATE", "TRUNCATE", "DELETE FROM"), name); !r.oneIn(4) {
			r.copyInto(name, r.rows(size*2/3, size))
		}
	}
}
