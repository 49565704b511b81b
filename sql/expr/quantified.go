package expr

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Quantified is Left Op ANY (Array), or ALL. An IN list becomes one too.
type Quantified struct {
	Op          *Function
	Left, Array Expr
	All         bool
}

// Quantify returns left op ANY (array), or ALL.
func (t *Typer) Quantify(op string, left, array Expr, all bool) (Expr, error) {
	element, ok := ElementOf(array.Type())
	if !ok && !isUnknown(element) {
		return nil, sql.Errorf(sql.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	if op == "!=" {
		op = "<>"
	}
	call, err := t.call(op, []Expr{left, Null(element)}, nil)
	if err != nil {
		return nil, err
	}
	if !call.T.Is(types.Bool) {
		return nil, sql.Errorf(sql.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	}
	element = call.Args[1].Type()
	if element.Array {
		return nil, sql.Errorf(sql.UndefinedObject, "could not find array type for data type %s", element.Plain())
	}
	coerced, err := t.coerceKind(array, element.Kind.ArrayType())
	if err != nil {
		return nil, err
	}
	return &Quantified{Op: call.Func, Left: call.Args[0], Array: forComparison(array, coerced), All: all}, nil
}

// IsMembership reports whether q is = ANY, as an IN list is.
func (q *Quantified) IsMembership() bool { return q.Op.Name == "=" && !q.All }

// Type implements Expr.
func (q *Quantified) Type() types.Type { return types.Bool.Type() }

// Children implements Expr.
func (q *Quantified) Children() []Expr { return []Expr{q.Left, q.Array} }

// WithChildren implements Expr.
func (q *Quantified) WithChildren(children []Expr) Expr {
	return &Quantified{Op: q.Op, Left: children[0], Array: children[1], All: q.All}
}

// Same implements Expr.
func (q *Quantified) Same(other Expr) bool {
	o, ok := other.(*Quantified)
	return ok && o.Op == q.Op && o.All == q.All
}

// Volatility is that of the operator.
func (q *Quantified) Volatility() Volatility { return q.Op.Volatility }

func (q *Quantified) String() string {
	quantifier := " ANY ("
	if q.All {
		quantifier = " ALL ("
	}
	return "(" + q.Left.String() + " " + q.Op.Name + quantifier + q.Array.String() + "))"
}

// Evaluator implements Expr.
func (q *Quantified) Evaluator(env *Env) Evaluator {
	element, _ := ElementOf(q.Array.Type())
	impl := q.compareEach(element)
	if IsUniform(q.Array) && (q.IsMembership() || q.Op.Name == "<>" && q.All) {
		impl = q.lookUp
	}
	return (&Call{Func: &Function{Impl: impl, TakesNulls: true}, Args: q.Children(), T: q.Type()}).Evaluator(env)
}

// compareEach applies the operator to a row's value and all its elements at once.
func (q *Quantified) compareEach(element types.Type) Impl {
	return func(call *Call, env *Env) Kernel {
		kernel := q.Op.Impl(&Call{Func: q.Op, Args: []Expr{q.Left, &Column{T: element}}, T: q.Type()}, env)
		operands, results := []*types.Vector{types.NewVector(q.Left.Type()), nil}, types.NewVector(q.Type())
		var array unpacker
		decisive := types.BoolInt(!q.All)
		return PerRow(func(r *Row) (int64, error) {
			if r.IsNull(1) {
				return 0, ErrNull
			}
			operands[1] = array.unpack(r.Args[1], r.Index)
			operands[0].Fill(r.Args[0], r.Index, operands[1].Len())
			if err := kernel.apply(operands, results, operands[1].Len()); err != nil {
				return 0, err
			}
			for i, result := range results.Ints {
				if result == decisive && !results.IsNull(i) {
					return decisive, nil
				}
			}
			if slices.Contains(results.Nulls, true) {
				return 0, ErrNull
			}
			return decisive ^ 1, nil
		})(call, env)
	}
}

// lookUp tests all rows against a set made from the one array.
func (q *Quantified) lookUp(*Call, *Env) Kernel {
	var set *valueSet
	var packed string
	return func(args []*types.Vector, out *types.Vector) error {
		values, arrays := args[0], args[1]
		if mergeNulls(out, arrays); out.Len() == 0 || arrays.IsNull(0) {
			return nil
		}
		if set == nil || packed != arrays.Strings[0] {
			set, packed = newValueSet(new(unpacker).unpack(arrays, 0)), arrays.Strings[0]
		}
		if !set.empty {
			mergeNulls(out, values)
		}
		set.find(values, out.Ints)
		if set.hasNull {
			for i, found := range out.Ints {
				if found == 0 {
					out.SetNull(i)
				}
			}
		}
		if q.All {
			for i := range out.Ints {
				out.Ints[i] ^= 1
			}
		}
		return nil
	}
}

// A valueSet tests whether values equal any of a fixed list.
type valueSet struct {
	ints           members[int64]
	strings        members[string]
	key            []byte
	empty, hasNull bool
}

func newValueSet(elements *types.Vector) *valueSet {
	s := &valueSet{empty: elements.Len() == 0}
	for i := range elements.Len() {
		switch {
		case elements.IsNull(i):
			s.hasNull = true
		case elements.Type.HasSpellings():
			s.strings.add(string(elements.Key(nil, i)))
		case elements.Type.Class() == types.Ints:
			s.ints.add(elements.Ints[i])
		default:
			s.strings.add(elements.Strings[i])
		}
	}
	return s
}

// find sets each of found to whether the matching value is in the set.
func (s *valueSet) find(values *types.Vector, found []int64) {
	switch {
	case values.Type.HasSpellings():
		for i := range found {
			s.key = values.Key(s.key[:0], i)
			found[i] = types.BoolInt(s.strings.index[string(s.key)])
		}
	case values.Type.Class() == types.Ints:
		s.ints.find(values.Ints, found)
	default:
		s.strings.find(values.Strings, found)
	}
}

// shortList is the most members for which a pass for each beats hashing.
const shortList = 8

type members[T comparable] struct {
	list  []T
	index map[T]bool
}

func (m *members[T]) add(x T) {
	if m.index == nil {
		m.index = map[T]bool{}
	}
	m.list, m.index[x] = append(m.list, x), true
}

func (m *members[T]) find(values []T, found []int64) {
	if len(m.list) > shortList {
		for i, x := range values {
			found[i] = types.BoolInt(m.index[x])
		}
		return
	}
	clear(found)
	for _, member := range m.list {
		for i, x := range values {
			found[i] |= types.BoolInt(x == member)
		}
	}
}
