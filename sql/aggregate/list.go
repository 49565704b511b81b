package aggregate

import (
	"strings"
	"unsafe"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A rowList is every row of an input, in order.
type rowList struct {
	*types.Batch
	// text is the length of all its strings.
	text int
}

// valueBytes is about what one value takes in a vector that has room to grow.
const valueBytes = 24

func (l *rowList) size() int {
	return len(l.Columns)*(int(unsafe.Sizeof(types.Vector{}))+l.Len*valueBytes) + l.text
}

func (l *rowList) clone() object {
	rows := types.NewBatch(l.Types()...)
	rows.AppendRange(l.Batch, 0, l.Len)
	return &rowList{rows, l.text}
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

func (a *lister) rows(c *cells, i int) *rowList {
	list := change[rowList](c, i, a.place)
	if list.Batch == nil {
		list.Batch = types.NewBatch(a.types...)
	}
	return list
}

func (a *lister) add(c *cells, args []*types.Vector) error {
	input := types.Batch{Columns: args}
	for i := range c.entries {
		rows := a.rows(c, i)
		rows.AppendRange(&input, i, i+1)
		for k, column := range rows.Columns {
			if last := len(column.Strings) - 1; last >= 0 && !args[k].IsNull(i) {
				column.Strings[last] = strings.Clone(column.Strings[last])
				rows.text += len(column.Strings[last])
			}
		}
	}
	return nil
}

func (a *lister) merge(c, from *cells) {
	for i := range c.entries {
		if later := peek[rowList](from, i, a.place); later != nil {
			rows := a.rows(c, i)
			rows.AppendRange(later.Batch, 0, later.Len)
			rows.text += later.text
		}
	}
}

func (a *lister) decode(data []byte) (object, error) {
	rows := types.NewBatch(a.types...)
	return &rowList{rows, len(data)}, rows.Decode(append([]byte(nil), data...))
}
