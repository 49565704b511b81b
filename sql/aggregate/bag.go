package aggregate

import (
	"encoding/binary"
	"slices"
	"unsafe"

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
type bag struct {
	elements *btree.BTreeG[element]
	// text is the length of all the elements' data.
	text int
}

func newBag() *bag {
	return &bag{elements: btree.NewBTreeGOptions(func(x, y element) bool { return x.data < y.data }, btree.Options{Degree: 16})}
}

func (b *bag) clone() object { return &bag{b.elements.Copy(), b.text} }

// size allows for the tree's header, and for nodes that are two thirds full.
func (b *bag) size() int { return 256 + b.text + b.elements.Len()*int(unsafe.Sizeof(element{}))*3/2 }

func (b *bag) add(added element) {
	if b.elements == nil {
		*b = *newBag()
	}
	old, replaced := b.elements.Set(added)
	switch added.count += old.count; {
	case !replaced:
		b.text += len(added.data)
	case added.count == 0:
		b.text -= len(added.data)
		b.elements.Delete(added)
	default:
		b.elements.Set(added)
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

func (r *request) bag() place {
	return r.state("bag", 0, func(at place) accumulator { return bagKeeper(at) })
}

// readBagEnd returns a finisher that gives the first value of a bag's least or greatest element.
func readBagEnd(at place, greatest bool) finisher {
	end := (*btree.BTreeG[element]).Min
	if greatest {
		end = (*btree.BTreeG[element]).Max
	}
	return func(c *cells, out *types.Vector, _ *expr.Env) (err error) {
		out.Reset()
		for i := 0; i < len(c.entries) && err == nil; i++ {
			if b := peek[bag](c, i, at); b == nil || b.elements.Len() == 0 {
				out.AppendNull()
			} else {
				e, _ := end(b.elements)
				_, err = out.AppendEncoded(types.Bytes(e.data[e.split:]))
			}
		}
		return err
	}
}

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
	for i := range c.entries {
		later := peek[bag](from, i, place(a))
		switch {
		case later == nil:
		case peek[bag](c, i, place(a)) == nil:
			c.put(i, place(a), later.clone())
		default:
			into := change[bag](c, i, place(a))
			later.elements.Scan(func(e element) bool { into.add(e); return true })
		}
	}
}

func (a bagKeeper) negate(c *cells) {
	for i := range c.entries {
		if old := peek[bag](c, i, place(a)); old != nil && old.elements.Len() > 0 {
			negated := new(bag)
			old.elements.Scan(func(e element) bool { negated.add(element{e.data, e.split, -e.count}); return true })
			c.put(i, place(a), negated)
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
	var values []expr.Expr
	stored := func(value expr.Expr) expr.Expr {
		at := slices.IndexFunc(values, func(known expr.Expr) bool { return expr.Equal(known, value) })
		if at < 0 {
			at, values = len(values), append(values, value)
		}
		return &expr.Column{Index: at, T: value.Type()}
	}
	inner := *r.call
	inner.Filter, inner.Args, inner.Order = nil, slices.Clone(inner.Args), slices.Clone(inner.Order)
	for i := range len(inner.Args) - int(types.BoolInt(inner.function.checkSetting != nil)) {
		inner.Args[i] = stored(inner.Args[i])
	}
	for i := range inner.Order {
		inner.Order[i].Expr = stored(inner.Order[i].Expr)
	}
	r.input.args, r.input.nullable, r.input.order, r.input.distinct = values, len(values), nil, false
	at, layout := r.bag(), NewLayout(nil, []*Call{&inner})
	return func(c *cells, out *types.Vector, env *expr.Env) error {
		replay := bagReplay{table: layout.NewTable(), folder: layout.NewFolder(env), rows: types.NewBatch(expr.TypesOf(values)...), once: inner.Distinct}
		replay.table.AddGroups(len(c.entries))
		for i := range c.entries {
			if b := peek[bag](c, i, at); b != nil {
				b.elements.Scan(func(e element) bool { return replay.add(int32(i), e) })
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
