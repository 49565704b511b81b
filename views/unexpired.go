package views

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// An Expiry tells which rows of a relation have expired at one moment. It serves one goroutine.
type Expiry struct {
	age            expr.Evaluator
	limit          int64
	expired, alive []int32
}

func newExpiry(age expr.Expr, ttl *catalog.TTL, now int64) *Expiry {
	return &Expiry{age: expr.Compile(age, &expr.Env{Format: types.DefaultFormat()}), limit: now - ttl.Micros}
}

// TableExpiry returns the Expiry of whole rows of a table that has a TTL.
func TableExpiry(table *catalog.Relation, now int64) (*Expiry, error) {
	age, err := plan.TableAge(table)
	if err != nil {
		return nil, err
	}
	return newExpiry(age, table.TTL, now), nil
}

// Split returns the positions of the rows that have expired, and of the others. They are valid until the next call.
func (e *Expiry) Split(rows *types.Batch) (expired, alive []int32, err error) {
	ages, err := e.age.Eval(rows)
	if err != nil {
		return nil, nil, err
	}
	e.expired, e.alive = e.expired[:0], e.alive[:0]
	for row, age := range ages.Ints[:rows.Len] {
		if age <= e.limit && !ages.IsNull(row) {
			e.expired = append(e.expired, int32(row))
		} else {
			e.alive = append(e.alive, int32(row))
		}
	}
	return e.expired, e.alive, nil
}

// Unexpired returns s without what has expired by now but is not removed yet.
// Only a stream's rows may be joined to it: a view that follows a relation has
// to see each row until it is told of its removal.
func (s *State) Unexpired(now int64) *State {
	current := s.with(s.Layers, s.Tables)
	current.whole, current.now = s, now
	return current
}

// age returns the time that a relation's TTL counts from, over the columns that a scan can read.
func (s *State) age(relation *catalog.Relation) (expr.Expr, error) {
	if relation.Kind == catalog.Table {
		return plan.TableAge(relation)
	}
	view, err := s.View(relation.ID)
	if err != nil {
		return nil, err
	}
	return view.Query.Age, nil
}

func (s *State) scanUnexpired(request exec.Scan) (exec.Rows, error) {
	age, err := s.age(request.Relation)
	if err != nil {
		return nil, err
	}
	wanted := request.Columns
	request.Columns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted, expr.ColumnsOf(age)))))
	place := func(column int) int { return slices.Index(request.Columns, column) }
	rows := &unexpiredRows{expiry: newExpiry(expr.MapColumns(age, place), request.Relation.TTL, s.now)}
	for _, column := range wanted {
		rows.columns = append(rows.columns, place(column))
	}
	rows.Rows, err = s.whole.Scan(request)
	return rows, err
}

// unexpiredRows drops the expired rows of a scan, and the columns that it read only to find them.
type unexpiredRows struct {
	exec.Rows
	expiry  *Expiry
	columns []int
	picked  types.Batch
}

func (u *unexpiredRows) Next() (*types.Batch, error) {
	for {
		rows, err := u.Rows.Next()
		if rows == nil || err != nil {
			return nil, err
		}
		expired, alive, err := u.expiry.Split(rows)
		if rows = pick(&u.picked, rows, u.columns); len(expired) == 0 || err != nil {
			return rows, err
		}
		if len(alive) > 0 {
			return rows.Subset(alive), nil
		}
	}
}
