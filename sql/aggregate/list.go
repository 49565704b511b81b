package aggregate

import (
	"strings"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A rowList is every row of an input, in order.
type rowList struct{ *types.Batch }

func (l *rowList) clone() object {
	rows := types.NewBatch(l.Types()...)
	rows.AppendRange(l.Batch, 0, l.Len)
	return &rowList{rows}
}

func (l *rowList) encode(dst []byte) []byte { return l.Encode(dst) }

type lister struct {
	place
	types []types.Type
}

// list returns the means to read a group's rows, which are nil if it has none.
func (r *request) list() func(c *cells, i int) *types.Batch {
	at := r.state("list", 0, func(at place) accumulator { return &lister{at, expr.TypesOf(r.input.args)} })
	return func(c *cells, i int) *types.Batch {
		if list := peek[rowList](c, i, at); list != nil {
			return list.Batch
		}
		return nil
	}
}

func (a *lister) rows(c *cells, i int) *types.Batch {
	list := change[rowList](c, i, a.place)
	if list.Batch == nil {
		list.Batch = types.NewBatch(a.types...)
	}
	return list.Batch
}

func (a *lister) add(c *cells, args []*types.Vector) error {
	input := types.Batch{Columns: args}
	for i := range c.entries {
		rows := a.rows(c, i)
		rows.AppendRange(&input, i, i+1)
		for k, column := range rows.Columns {
			if last := len(column.Strings) - 1; last >= 0 && !args[k].IsNull(i) {
				column.Strings[last] = strings.Clone(column.Strings[last])
			}
		}
	}
	return nil
}

func (a *lister) merge(c, from *cells) {
	for i := range c.entries {
		if later := peek[rowList](from, i, a.place); later != nil {
			a.rows(c, i).AppendRange(later.Batch, 0, later.Len)
		}
	}
}

func (a *lister) decode(data []byte) (object, error) {
	rows := types.NewBatch(a.types...)
	return &rowList{rows}, rows.Decode(append([]byte(nil), data...))
}
