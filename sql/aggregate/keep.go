package aggregate

import (
	"strings"
	"unsafe"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define("any_value(anyelement) anyelement", func(r *request) finisher {
		if r.use == Retractable {
			return readBagEnd(r.bag(), false)
		}
		return firstValue(r)
	}).rollsUpItself = true
}

// firstValue keeps the first value that is not NULL. It also gives a group's key its spelling.
func firstValue(r *request) finisher {
	r.inOrder()
	return r.keep("first", func(*types.Vector, int, *kept) bool { return false })
}

// A kept is one value of any type, which is never changed.
type kept struct{ types.Vector }

func (k *kept) settle() *kept {
	if len(k.Strings) > 0 {
		k.Strings[0] = strings.Clone(k.Strings[0])
	}
	return k
}

func (k *kept) clone() object { return k }

func (k *kept) size() int {
	return int(unsafe.Sizeof(*k)) + valueBytes + stringBytes(&types.Batch{Columns: []*types.Vector{&k.Vector}})
}

func (k *kept) encode(dst []byte) []byte { return k.Encode(dst, 0) }

// A keeper holds one of its input's values: the first, until a later one beats it.
type keeper struct {
	place
	typ   types.Type
	beats func(candidate *types.Vector, i int, old *kept) bool
}

func (r *request) keep(kind string, beats func(*types.Vector, int, *kept) bool) finisher {
	at := r.state(kind, 0, func(at place) accumulator { return &keeper{at, r.argType(), beats} })
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i := range c.entries {
			if value := peek[kept](c, i, at); value != nil {
				out.Set(i, &value.Vector, 0)
			} else {
				out.SetNull(i)
			}
		}
		return nil
	}
}

func (a *keeper) add(c *cells, args []*types.Vector) error {
	for i := range c.entries {
		if old := peek[kept](c, i, a.place); old != nil && !a.beats(args[0], i, old) {
			continue
		}
		value := &kept{Vector: types.Vector{Type: a.typ}}
		value.Resize(1)
		value.Set(0, args[0], i)
		c.put(i, a.place, value.settle())
	}
	return nil
}

func (a *keeper) merge(c, from *cells) {
	for i := range c.entries {
		value, old := peek[kept](from, i, a.place), peek[kept](c, i, a.place)
		if value != nil && (old == nil || a.beats(&value.Vector, 0, old)) {
			c.put(i, a.place, value)
		}
	}
}

func (a *keeper) decode(data []byte) (object, error) {
	value := &kept{Vector: types.Vector{Type: a.typ}}
	_, err := value.AppendEncoded(data)
	return value.settle(), err
}
