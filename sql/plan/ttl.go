package plan

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// ageOf returns a date or a timestamp as a timestamptz. One without a zone is taken to be in the given one.
func ageOf(value expr.Expr, zone string) (expr.Expr, error) {
	if value.Type().Is(types.Timestamptz) {
		return value, nil
	}
	return new(expr.Typer).Call("timezone", []expr.Expr{expr.Text(zone), &expr.Cast{Arg: value, T: types.Timestamp.Type()}})
}

// unexpired returns the condition that hides what has expired but is not removed yet.
func unexpired(age expr.Expr, ttl *catalog.TTL) (expr.Expr, error) {
	var typer expr.Typer
	limit, err := typer.Call("statement_timestamp", nil)
	if err == nil {
		lifetime := &types.Vector{Type: types.Interval.Type(), Spans: []types.Span{{Micros: ttl.Micros}}}
		limit, err = typer.Operator("-", limit, &expr.Const{Value: lifetime})
	}
	if err == nil {
		age, err = typer.Operator("<=", age, limit)
	}
	if err != nil {
		return nil, err
	}
	return typer.IsTruth(age, "TRUE", true)
}

// TableAge returns the timestamptz that a table's TTL counts from, over the positions of its columns.
func TableAge(table *catalog.Relation) (expr.Expr, error) {
	at := table.Position(table.TTL.Column)
	return ageOf(&expr.Column{Index: at, T: table.Columns[at].Type, Name: table.Columns[at].Name}, table.Zone)
}

// withoutExpired returns the rows of a table's scan that have not expired.
func (b *binder) withoutExpired(scan *Scan) (Node, error) {
	if scan.Relation.TTL == nil || b.maintained {
		return scan, nil
	}
	age, err := TableAge(scan.Relation)
	if err != nil {
		return nil, err
	}
	alive, err := unexpired(expr.MapColumns(age, func(at int) int { return scan.all[at].ID }), scan.Relation.TTL)
	return filtered(scan, expr.Conjuncts(alive)), err
}
