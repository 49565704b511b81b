package expr

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const arrays Family = "Array"

var (
	arrayFunction = syntax("ARRAY", packed(func(r *Row, list *types.Vector) error {
		for _, element := range r.Args {
			list.AppendFrom(element, r.Index)
		}
		return nil
	}), func(args []Expr) string { return "ARRAY[" + join(args, ", ") + "]" }).WithNulls()

	subscriptFunction = syntax("[]", intoRow(subscript), showSubscripts)
	sliceFunction     = syntax("[:]", packed(slice), showSubscripts)
)

func init() {
	f, nulls := arrays, (*Function).WithNulls
	const list, item = "anycompatiblearray", "anycompatible"
	f.defineEach("|| array_cat", "$("+list+", "+list+") "+list, packed(concatenateArrays), nulls)
	f.defineEach("|| array_append", "$("+list+", "+item+") "+list, packed(concatenateArrays), nulls)
	f.defineEach("|| array_prepend", "$("+item+", "+list+") "+list, packed(concatenateArrays), nulls)
	f.Define("@>(anyarray, anyarray) bool", PerRow(containsElements(true)))
	f.Define("<@(anyarray, anyarray) bool", swapped(PerRow(containsElements(true))))
	f.Define("&&(anyarray, anyarray) bool", PerRow(containsElements(false)))
	f.Define("cardinality(anyarray) int4", Fn1(func(array string) int64 { return int64(types.ArrayLen(array)) }))
	f.Define("array_length(anyarray, int4) int4", dimension(func(low, high int64) int64 { return high - low + 1 }))
	f.Define("array_lower(anyarray, int4) int4", dimension(func(low, _ int64) int64 { return low }))
	f.Define("array_upper(anyarray, int4) int4", dimension(func(_, high int64) int64 { return high }))
	f.Define("array_ndims(anyarray) int4", dimension(func(_, _ int64) int64 { return 1 }))
	f.Define("array_dims(anyarray) text", dimension(func(low, high int64) string { return fmt.Sprintf("[%d:%d]", low, high) }))
	f.Define("array_position("+list+", "+item+", int4=1) int4", PerRow(arrayPosition)).WithNulls()
	f.Define("array_positions("+list+", "+item+") int4[]", packed(arrayPositions)).WithNulls()
	f.Define("array_remove("+list+", "+item+") "+list, packed(replaceElements)).WithNulls()
	f.Define("array_replace("+list+", "+item+", "+item+") "+list, packed(replaceElements)).WithNulls()
	f.Define("array_to_string(anyarray, text) text", Builds(joinElements)).markPrinting()
	f.Define("array_to_string(anyarray, text, text) text", Builds(joinElements)).WithNulls().markPrinting()
	f.Define("array_fill(anyelement, int4[]) anyarray", packed(fillArray)).WithNulls()
	f.Define("array_reverse(anyarray) anyarray", reordered(func(_ *Row, order []int32) ([]int32, error) { return reversed(order), nil }))
	f.Define("array_sort(anyarray, descending bool=false) anyarray", reordered(sortElements))
	f.Define("array_sort(anyarray, descending bool, nulls_first bool) anyarray", reordered(sortElements))
	f.Define("array_shuffle(anyarray) anyarray", reordered(sampleElements)).Volatile()
	f.Define("array_sample(anyarray, int4) anyarray", reordered(sampleElements)).Volatile()
	f.Define("trim_array(anyarray, int4) anyarray", reordered(trimElements))
	f.Define("width_bucket("+item+", "+list+") int4", PerRow(thresholdBucket))
	f.DefineSet("unnest(anyarray) setof anyelement", func(r *Row) (Filler, error) { return Emit(r.Elements(0)), nil })
	f.DefineSet("generate_subscripts(anyarray, int4, bool=false) setof int4", generateSubscripts)
}

func showSubscripts(args []Expr) string {
	return "(" + args[0].String() + ")[" + join(args[1:], ":") + "]"
}

func subscript(r *Row, out *types.Vector) error {
	elements, i := r.Elements(0), int(r.Int(1)-r.lowerBound())
	if i < 0 || i >= elements.Len() {
		return ErrNull
	}
	out.Set(r.Index, elements, i)
	return nil
}

func slice(r *Row, list *types.Vector) error {
	elements, lowest := r.Elements(0), r.lowerBound()
	if first, end := int(max(r.Int(1)-lowest, 0)), min(int(r.Int(2)-lowest)+1, elements.Len()); first < end {
		list.AppendRange(elements, first, end)
	}
	return nil
}

func concatenateArrays(r *Row, list *types.Vector) error {
	if r.Args[0].Type.Array && r.Args[1].Type.Array && r.IsNull(0) && r.IsNull(1) {
		return ErrNull
	}
	for k, arg := range r.Args {
		if !arg.Type.Array {
			list.AppendFrom(arg, r.Index)
		} else if !r.IsNull(k) {
			list.AppendElements(r.Text(k))
		}
	}
	return checkElements(int64(list.Len()))
}

// containsElements tests whether the first array has all, or any, of the second's elements.
func containsElements(all bool) func(*Row) (int64, error) {
	return func(r *Row) (int64, error) {
		have, sought := r.Elements(0), r.Elements(1)
		if !IsOrdered(have.Type) {
			return 0, noEquality(have.Type)
		}
		found := make([]int64, sought.Len())
		newValueSet(have).find(sought, found)
		for i := range found {
			if (found[i] != 0 && !sought.IsNull(i)) != all {
				return types.BoolInt(!all), nil
			}
		}
		return types.BoolInt(all), nil
	}
}

// dimension describes the one dimension of an array, and is NULL for any other.
func dimension[R Value](describe func(low, high int64) R) Impl {
	return PerRow(func(r *Row) (none R, _ error) {
		n := int64(types.ArrayLen(r.Text(0)))
		if n == 0 || r.Has(1) && r.Int(1) != 1 {
			return none, ErrNull
		}
		return describe(r.lowerBound(), r.lowerBound()+n-1), nil
	})
}

// searchElements calls visit for each element, with whether it is not distinct from argument 1.
func searchElements(r *Row, visit func(elements *types.Vector, i int, same bool)) error {
	elements := r.Elements(0)
	switch {
	case r.IsNull(0):
		return ErrNull
	case !IsOrdered(elements.Type):
		return noEquality(elements.Type)
	}
	for i := range elements.Len() {
		if null := elements.IsNull(i); null || r.IsNull(1) {
			visit(elements, i, null == r.IsNull(1))
		} else {
			visit(elements, i, types.Compare(elements, i, r.Args[1], r.Index) == 0)
		}
	}
	return nil
}

func arrayPosition(r *Row) (position int64, _ error) {
	if r.IsNull(2) && r.Elements(0).Len() > 0 {
		return 0, sql.Errorf(sql.NullValueNotAllowed, "initial position must not be null")
	}
	err := searchElements(r, func(_ *types.Vector, i int, same bool) {
		if same && position == 0 && int64(i+1) >= r.Int(2) {
			position = int64(i + 1)
		}
	})
	if err == nil && position == 0 {
		err = ErrNull
	}
	return position, err
}

func arrayPositions(r *Row, positions *types.Vector) error {
	return searchElements(r, func(_ *types.Vector, i int, same bool) {
		if same {
			positions.AppendInt(int64(i + 1))
		}
	})
}

// replaceElements removes the matching elements if there is no replacement.
func replaceElements(r *Row, list *types.Vector) error {
	return searchElements(r, func(elements *types.Vector, i int, same bool) {
		if !same {
			list.AppendFrom(elements, i)
		} else if r.Has(2) {
			list.AppendFrom(r.Args[2], r.Index)
		}
	})
}

func joinElements(dst []byte, r *Row) (_ []byte, err error) {
	if r.IsNull(0) || r.IsNull(1) {
		return nil, ErrNull
	}
	elements, before := r.Elements(0), ""
	for i := 0; i < elements.Len() && err == nil; i++ {
		if !elements.IsNull(i) {
			dst, before = elements.Text(append(dst, before...), i, &r.Env.Format), r.Text(1)
		} else if r.Has(2) && !r.IsNull(2) {
			dst, before = append(append(dst, before...), r.Text(2)...), r.Text(1)
		}
		err = checkSize(int64(len(dst)))
	}
	return dst, err
}

func fillArray(r *Row, list *types.Vector) error {
	switch sizes := r.Elements(1); {
	case r.IsNull(1):
		return sql.Errorf(sql.NullValueNotAllowed, "dimension array or low bound array cannot be null")
	case slices.Contains(sizes.Nulls, true):
		return sql.Errorf(sql.NullValueNotAllowed, "dimension values cannot be null")
	case sizes.Len() > 1:
		return errMultidimensional
	case sizes.Len() == 1:
		if err := checkElements(int64(uint32(sizes.Ints[0]))); err != nil {
			return err
		}
		list.Fill(r.Args[0], r.Index, int(sizes.Ints[0]))
	}
	return nil
}

// reordered adapts a function that picks and orders the positions of an array's elements.
func reordered(pick func(r *Row, order []int32) ([]int32, error)) Impl {
	return packed(func(r *Row, list *types.Vector) error {
		order, err := pick(r, allRows(nil, r.Elements(0).Len()))
		list.AppendRows(r.Elements(0), order)
		return err
	})
}

func sortElements(r *Row, order []int32) ([]int32, error) {
	elements, direction, nullsFirst := r.Elements(0), 1-2*int(r.Int(1)), r.Int(len(r.Args)-1)
	if !IsOrdered(elements.Type) && len(order) > 1 {
		return nil, sql.Errorf(sql.UndefinedFunction, "could not identify a comparison function for type %s", elements.Type)
	}
	slices.SortStableFunc(order, func(a, b int32) int {
		if i, j := elements.IsNull(int(a)), elements.IsNull(int(b)); i || j {
			return int((types.BoolInt(i) - types.BoolInt(j)) * (1 - 2*nullsFirst))
		}
		return direction * types.Compare(elements, int(a), elements, int(b))
	})
	return order, nil
}

func sampleElements(r *Row, order []int32) ([]int32, error) {
	rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	switch {
	case !r.Has(1):
		return order, nil
	case r.Int(1) < 0 || r.Int(1) > int64(len(order)):
		return nil, invalidParameter("sample size must be between 0 and %d", len(order))
	}
	return order[:r.Int(1)], nil
}

func trimElements(r *Row, order []int32) ([]int32, error) {
	if r.Int(1) < 0 || r.Int(1) > int64(len(order)) {
		return nil, sql.Errorf(sql.ArraySubscriptError, "number of elements to trim must be between 0 and %d", len(order))
	}
	return order[:len(order)-int(r.Int(1))], nil
}

func thresholdBucket(r *Row) (int64, error) {
	thresholds := r.Elements(1)
	if slices.Contains(thresholds.Nulls, true) {
		return 0, sql.Errorf(sql.NullValueNotAllowed, "thresholds array must not contain NULLs")
	}
	return int64(sort.Search(thresholds.Len(), func(i int) bool { return types.Compare(r.Args[0], r.Index, thresholds, i) < 0 })), nil
}

func generateSubscripts(r *Row) (Filler, error) {
	low := r.lowerBound()
	switch high := low + int64(types.ArrayLen(r.Text(0))) - 1; {
	case r.Int(1) != 1:
		return nil, nil
	case r.Bool(2):
		return integerSeries(high, low, -1), nil
	default:
		return integerSeries(low, high, 1), nil
	}
}
