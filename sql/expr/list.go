package expr

import (
	"errors"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// An unpacker opens arrays, and keeps the last one open for the next row.
type unpacker struct {
	packed   string
	elements *types.Vector
}

// unpack returns the elements of array i, and none if it is NULL. They must not be changed.
func (u *unpacker) unpack(arrays *types.Vector, i int) *types.Vector {
	if u.elements == nil {
		u.elements = types.NewVector(arrays.Type.Element())
	}
	switch {
	case arrays.IsNull(i):
		u.packed = ""
		u.elements.Reset()
	case u.packed != arrays.Strings[i]:
		// The array may borrow a buffer that is reused.
		u.packed = strings.Clone(arrays.Strings[i])
		types.UnpackArray(u.packed, u.elements)
	}
	return u.elements
}

// Elements returns the elements of argument k, an array, and none if it is NULL.
// They must not be changed.
func (r *Row) Elements(k int) *types.Vector {
	if r.arrays == nil {
		r.arrays = make([]unpacker, len(r.Args))
	}
	return r.arrays[k].unpack(r.Args[k], r.Index)
}

// lowerBound returns the subscript that the first argument, a list, starts at.
func (r *Row) lowerBound() int64 { return types.BoolInt(r.Args[0].Type.Array) }

// A lister appends a function's many values to list, or returns ErrNull.
type lister func(r *Row, list *types.Vector) error

// packed adapts a lister to return an array.
func packed(fill lister) Impl {
	return func(call *Call, env *Env) Kernel {
		list := types.NewVector(call.T.Element())
		return PerRow(func(r *Row) (string, error) {
			list.Reset()
			if err := fill(r, list); err != nil {
				return "", err
			}
			var bytes int64
			for _, element := range list.Strings {
				bytes += int64(len(element))
			}
			if err := r.charge(bytes + int64(list.Len())); err != nil {
				return "", err
			}
			return types.PackArray(list), nil
		})(call, env)
	}
}

// emitted adapts a lister to return a set.
func emitted(fill lister) Generator {
	return func(r *Row) (Filler, error) {
		list := types.NewVector(r.result)
		if err := fill(r, list); err != nil && !errors.Is(err, ErrNull) {
			return nil, err
		}
		return Emit(list), nil
	}
}

// maxElements keeps an open array, at 16 bytes for each element, within the bound on a value.
const maxElements = sql.MaxValueBytes / 16

func checkElements(n int64) error {
	if n > maxElements {
		return sql.Errorf(sql.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", maxElements)
	}
	return nil
}
