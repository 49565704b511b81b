package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// NoLimit is the Limit of a Ranking that has none.
const NoLimit = -1

// A Ranking is the last ORDER BY and LIMIT of a subscription or an alert, which its view leaves out.
type Ranking struct {
	Order         []OutputOrder
	Offset, Limit int64
	Ties          bool
}

// An OutputOrder sorts by one of a view's outputs.
type OutputOrder struct {
	Output                 int
	Descending, NullsFirst bool
}

// Windowed reports whether only some of the view's rows are shown.
func (r *Ranking) Windowed() bool { return r.Offset > 0 || r.Limit != NoLimit }

// OrderKey appends what a row of the view's outputs sorts by, bytewise.
func (r *Ranking) OrderKey(dst []byte, outputs []*types.Vector, row int) []byte {
	for _, key := range r.Order {
		values := outputs[key.Output]
		dst = append(dst, byte(types.BoolInt(values.IsNull(row) != key.NullsFirst)))
		start := len(dst)
		dst = values.Key(dst, row)
		for i := start; key.Descending && i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}

// Take counts the next equal rows, in order, against what is left of Offset and Limit. It returns how many of them are shown.
func (r *Ranking) Take(rows int64) (shown int64) {
	skipped := min(r.Offset, rows)
	r.Offset, shown = r.Offset-skipped, rows-skipped
	if r.Limit == NoLimit {
		return shown
	}
	if !r.Ties {
		shown = min(shown, r.Limit)
	}
	r.Limit = max(r.Limit-shown, 0)
	return shown
}

// takeAlertRanking returns nil for a query that has no ranking. An alert stores its first rows, so their number has a bound.
func takeAlertRanking(rows *Branch) (*Ranking, error) {
	r := new(Ranking)
	switch err := r.take(rows); {
	case err != nil || r.Order == nil && !r.Windowed():
		return nil, err
	case r.Limit == NoLimit:
		return nil, sql.Unsupported("ORDER BY or OFFSET without LIMIT in an alert").WithHint("Add a LIMIT, or leave the clause out.")
	case r.Ties:
		return nil, sql.Unsupported("WITH TIES in an alert").WithHint("Use LIMIT, or a threshold in WHERE or HAVING.")
	case r.Limit > sql.MaxAlertRanks-r.Offset:
		return nil, sql.Errorf(sql.ProgramLimitExceeded, "OFFSET and LIMIT of an alert can add up to %d at most", sql.MaxAlertRanks)
	}
	return r, nil
}

// read returns the place of a column in the branch's reads, after adding it if need be.
func (b *Branch) read(column Var) int {
	if Position(b.Reads, column.ID) < 0 {
		b.Reads = append(slices.Clip(b.Reads), column)
	}
	return Position(b.Reads, column.ID)
}

// take moves the last ORDER BY and LIMIT from rows to r.
func (r *Ranking) take(rows *Branch) (err error) {
	r.Limit = NoLimit
	for place, limited := &rows.Node, false; ; {
		switch node := (*place).(type) {
		case *Project:
			place = &node.Input
		case *Limit:
			if limited {
				return nil
			}
			*place, limited, r.Ties = node.Input, true, node.Ties != nil
			if r.Offset, err = rowCount(node.Offset, 0, "OFFSET", sql.InvalidRowCountInResultOffsetClause); err != nil {
				return err
			}
			if r.Limit, err = rowCount(node.Count, NoLimit, "LIMIT", sql.InvalidRowCountInLimitClause); err != nil {
				return err
			}
		case *Sort:
			*place = node.Input
			for _, key := range node.Keys {
				r.Order = append(r.Order, OutputOrder{rows.read(key.Var), key.Descending, key.NullsFirst})
			}
			return nil
		default:
			return nil
		}
	}
}

// rowCount returns the value of LIMIT or OFFSET, or absent if it has none.
func rowCount(e expr.Expr, absent int64, clause string, negative sql.Code) (int64, error) {
	if e == nil {
		return absent, nil
	}
	folded, err := expr.Fold(e)
	constant, ok := folded.(*expr.Const)
	switch {
	case err != nil:
		return 0, err
	case !ok:
		return 0, sql.Unsupported("%s that is not a constant in a materialized view", clause)
	case constant.IsNull():
		return absent, nil
	case constant.Value.Ints[0] < 0:
		return 0, sql.Errorf(negative, "%s must not be negative", clause)
	}
	return constant.Value.Ints[0], nil
}
