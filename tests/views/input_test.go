package views

import (
	"fmt"
	"slices"
	"strings"
)

// A relation is a stream, a table or a view, as a query sees it.
type relation struct {
	name     string
	columns  scope
	isStream bool
	// size is about the most rows that it comes to.
	size float64
}

// An input is the FROM and WHERE of a view.
type input struct {
	from    string
	where   []string
	columns scope
	// streamed has the columns that come from streams.
	streamed       scope
	reads, streams []string
	size           float64
}

// maxJoined keeps the judge quick.
const maxJoined = 40_000

func (in input) String() string {
	if len(in.where) == 0 {
		return " FROM " + in.from
	}
	return " FROM " + in.from + " WHERE " + strings.Join(in.where, " AND ")
}

// as returns the columns under an alias.
func (s scope) as(alias string) scope {
	return each(s, func(v value) value {
		v.sql = alias + "." + v.sql
		return v
	})
}

func (s scope) names() []string { return each(s, func(v value) string { return v.sql }) }

// input joins up to four relations, of which only the first may be a stream.
func (d dice) input(first relation, all []relation) input {
	in := d.source(first, all, "a")
	if first.isStream {
		in.streamed = in.columns
	}
	kept := those(all, func(r relation) bool { return !r.isStream })
	// ON sees only the relations since the last comma.
	joinable := in.columns
	for _, alias := range []string{"b", "c", "d"}[:pick(d, 0, 0, 0, 1, 1, 1, 2, 3)] {
		other := d.source(pick(d, kept...), kept, alias)
		join := pick(d, " JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", ", ")
		on, share := d.joinCondition(joinable, other.columns)
		size := max(in.size, in.size*other.size*share)
		if size > maxJoined {
			continue
		}
		switch {
		case join == ", ":
			in.from, in.where, joinable = in.from+join+other.from, append(in.where, on), nil
		case alias == "b" && d.oneIn(4):
			in.from = other.from + strings.Replace(join, "LEFT", "RIGHT", 1) + in.from + " ON " + on
		default:
			in.from += join + other.from + " ON " + on
		}
		in.columns, joinable = slices.Concat(in.columns, other.columns), slices.Concat(joinable, other.columns)
		in.reads, in.size = append(in.reads, other.reads...), size
	}
	if d.oneIn(3) {
		in.where = append(in.where, d.condition(in.columns))
	}
	return in
}

// source returns a relation under an alias: bare, filtered, or in a union with one of the same columns.
func (d dice) source(r relation, all []relation, alias string) input {
	in := input{from: r.name, columns: r.columns.as(alias), reads: []string{r.name}, size: r.size}
	list := commas(r.columns.names())
	if r.isStream {
		list += "$arrival"
	}
	switch d.IntN(7) {
	case 0:
		in.from = fmt.Sprintf("(SELECT %s FROM %s WHERE %s)", list, r.name, d.condition(r.columns))
	case 1:
		other := pick(d, those(all, func(other relation) bool {
			return other.isStream == r.isStream && slices.Equal(other.columns, r.columns) && (!r.isStream || other.name != r.name)
		})...)
		in.from = fmt.Sprintf("(SELECT %s FROM %s UNION ALL SELECT %[1]s FROM %[3]s WHERE %s)", list, r.name, other.name, d.condition(r.columns))
		in.reads, in.size = append(in.reads, other.name), r.size+other.size
	}
	if in.from += " " + alias; r.isStream {
		in.streams = slices.Clone(in.reads)
	}
	return in
}

// joinCondition also returns about what share of the pairs meets it.
func (d dice) joinCondition(left, right scope) (on string, share float64) {
	r := pick(d, right...)
	if whole := right.of(integer); len(whole) > 0 && d.oneIn(2) {
		r = pick(d, whole...)
	}
	comparable := left.of(r.kind)
	if r.kind <= decimal && d.oneIn(4) {
		comparable = left.of(integer, decimal)
	}
	if len(comparable) == 0 {
		return d.condition(slices.Concat(left, right)), 1
	}
	l := d.expression(comparable)
	if d.oneIn(6) {
		r = d.expression(scope{r})
	}
	switch d.IntN(8) {
	case 0:
		return l.sql + pick(d, " < ", " >= ", " IS NOT DISTINCT FROM ") + r.sql, 0.5
	case 1, 2:
		return l.sql + " = " + r.sql + " AND " + d.condition(slices.Concat(left, right)), 0.2
	case 3:
		on, _ = d.joinCondition(left, right)
		return l.sql + " = " + r.sql + " AND " + on, 0.2
	}
	return l.sql + " = " + r.sql, 0.2
}
