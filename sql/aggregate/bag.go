package aggregate

import (
	"encoding/binary"
	"slices"

	"github.com/tidwall/btree"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// An element is one distinct row of a bag's input.
type element struct {
	// data is the row's key, and from split on its values as they are spelled.
	data  string
	split int32
	count int64
}

// A bag counts the distinct rows of an input. It lets any aggregate follow
// DISTINCT, ORDER BY and rows that leave: its result is computed from the bag.
type bag struct{ elements *btree.BTreeG[element] }

func (b *bag) clone() object { return &bag{b.elements.Copy()} }

func (b *bag) add(added element) {
	if b.elements == nil {
		b.elements = btree.NewBTreeG(func(x, y element) bool { return x.data < y.data })
	}
	if old, replaced := b.elements.Set(added); replaced {
		if added.count += old.count; added.count == 0 {
			b.elements.Delete(added)
		} else {
			b.elements.Set(added)
		}
	}
}

func (b *bag) encode(dst []byte) []byte {
	b.elements.Scan(func(e element) bool {
		dst = binary.AppendVarint(binary.AppendUvarint(dst, uint64(e.split)), e.count)
		dst = appendSized(dst, types.Bytes(e.data))
		return true
	})
	return dst
}

type bagKeeper place

func (a bagKeeper) add(c *cells, args []*types.Vector) error {
	var data []byte
	for i := range c.entries {
		data = data[:0]
		for _, arg := range args {
			data = arg.Key(data, i)
		}
		split := len(data)
		for _, arg := range args {
			data = arg.Encode(data, i)
		}
		change[bag](c, i, place(a)).add(element{string(data), int32(split), 1})
	}
	return nil
}

func (a bagKeeper) merge(c, from *cells) {
	for i, group := range c.groups {
		later := peek[bag](from, i, place(a))
		switch {
		case later == nil:
		case peek[bag](c, i, place(a)) == nil:
			*c.objects.slot(group, a.object) = objectSlot{value: later.clone()}
		default:
			into := change[bag](c, i, place(a))
			later.elements.Scan(func(e element) bool { into.add(e); return true })
		}
	}
}

func (a bagKeeper) negate(c *cells) {
	for i, group := range c.groups {
		if old := peek[bag](c, i, place(a)); old != nil && old.elements.Len() > 0 {
			negated := new(bag)
			old.elements.Scan(func(e element) bool { negated.add(element{e.data, e.split, -e.count}); return true })
			*c.objects.slot(group, a.object) = objectSlot{value: negated}
		}
	}
}

func (bagKeeper) decode(data []byte) (object, error) {
	b := new(bag)
	for len(data) > 0 {
		split, first := binary.Uvarint(data)
		count, second := binary.Varint(data[max(first, 0):])
		row, rest, ok := cutSized(data[max(first, 0)+max(second, 0):])
		if first <= 0 || second <= 0 || !ok || split > uint64(len(row)) {
			return nil, errDamaged
		}
		b.add(element{string(row), int32(split), count})
		data = rest
	}
	return b, nil
}

// buildOverBag keeps the rows of a call in a bag, and computes it from them when it is read.
func buildOverBag(r *request) finisher {
	values, inner := slices.Clone(r.call.Args), *r.call
	for _, order := range r.call.Order {
		values = append(values, order.Expr)
	}
	column := func(i int) expr.Expr { return &expr.Column{Index: i, T: values[i].Type()} }
	inner.Filter, inner.Args, inner.Order = nil, nil, slices.Clone(inner.Order)
	for i := range values {
		if i < len(r.call.Args) {
			inner.Args = append(inner.Args, column(i))
		} else {
			inner.Order[i-len(r.call.Args)].Expr = column(i)
		}
	}
	// Of a single argument's values, the least and the greatest settle these.
	ends := len(values) == 1 && slices.Contains([]string{"min", "max", "bool_and", "bool_or", "every", "any_value"}, inner.Name)
	r.input = input{filter: r.input.filter, args: values, takesNulls: !ends, epoch: r.input.epoch}
	at := r.state("bag", 0, func(at place) accumulator { return bagKeeper(at) })
	layout := NewLayout(nil, []*Call{&inner})
	return func(c *cells, out *types.Vector, env *expr.Env) error {
		replay := bagReplay{table: layout.NewTable(), folder: layout.NewFolder(env), rows: types.NewBatch(expr.TypesOf(values)...), once: ends || inner.Distinct}
		replay.table.AddGroups(len(c.entries))
		for i := range c.entries {
			b := peek[bag](c, i, at)
			switch add := func(e element) bool { return replay.add(int32(i), e) }; {
			case b == nil:
			case ends:
				b.elements.Scan(func(e element) bool { add(e); return false })
				b.elements.Reverse(func(e element) bool { add(e); return false })
			default:
				b.elements.Scan(add)
			}
		}
		if replay.flush(); replay.err != nil {
			return replay.err
		}
		return replay.table.Read(Span(nil, 0, len(c.entries)), 0, out, env)
	}
}

// A bagReplay folds the rows of bags into a table of its own.
type bagReplay struct {
	table  *Table
	folder *Folder
	rows   *types.Batch
	groups []int32
	once   bool
	err    error
}

func (r *bagReplay) add(group int32, e element) bool {
	if r.once {
		e.count = min(e.count, 1)
	}
	for ; e.count > 0 && r.err == nil; e.count-- {
		data := types.Bytes(e.data[e.split:])
		for _, column := range r.rows.Columns {
			if data, r.err = column.AppendEncoded(data); r.err != nil {
				return false
			}
		}
		if r.groups, r.rows.Len = append(r.groups, group), r.rows.Len+1; r.rows.Len == types.BatchRows {
			r.flush()
		}
	}
	return r.err == nil
}

func (r *bagReplay) flush() {
	if r.err == nil && r.rows.Len > 0 {
		r.err = r.folder.FoldInto(r.table, r.groups, r.rows)
	}
	r.rows.Reset()
	r.groups = r.groups[:0]
}
