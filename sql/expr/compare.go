package expr

import (
	"cmp"
	"math"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const comparisons Family = "Comparison"

// An outcome is the set of orderings for which a comparison is true: bit 0 for
// less, bit 1 for equal and bit 2 for greater.
type outcome int64

var outcomes = map[string]outcome{"<": 1, "=": 2, "<=": 3, ">": 4, "<>": 5, ">=": 6}

func (o outcome) of(order int) int64 { return int64(o) >> uint(cmp.Compare(order, 0)+1) & 1 }

func init() {
	const direct = "bool numeric text bpchar name char bytea uuid jsonb date time timestamp timestamptz interval oid oidvector"
	for name, outcome := range outcomes {
		impl := outcome.compare
		for _, group := range []string{"int2 int4 int8", "float4 float8"} {
			for left := range strings.FieldsSeq(group) {
				comparisons.defineEach(group, name+"("+left+", $) bool", impl, (*Function).markHarmless)
			}
		}
		comparisons.defineEach(direct, name+"($, $) bool", impl, (*Function).markHarmless)
		comparisons.Define(name+"(name, text) bool", impl).markHarmless()
		comparisons.Define(name+"(text, name) bool", impl).markHarmless()
		comparisons.defineEach("anyarray record", name+"($, $) bool", outcome.compareComposites)
	}
	for _, name := range []string{"=", "<>"} {
		comparisons.defineEach("xid int4", name+"(xid, $) bool", outcomes[name].compare)
	}
	comparisons.Define("greatest(...anycompatible) anycompatible", extreme(1)).WithNulls().markHarmless()
	comparisons.Define("least(...anycompatible) anycompatible", extreme(-1)).WithNulls().markHarmless()
	comparisons.Define("num_nulls(...any) int4", countNulls(true)).WithNulls()
	comparisons.Define("num_nonnulls(...any) int4", countNulls(false)).WithNulls()
}

// AsComparison takes e apart if it is one of = <> < <= > >=. Its operands then have
// keys that compare as they do, and are stripped as by StripRelabel.
func AsComparison(e Expr) (op string, left, right Expr, ok bool) {
	if call, isCall := e.(*Call); isCall && outcomes[call.Func.Name] != 0 {
		return call.Func.Name, StripRelabel(call.Args[0]), StripRelabel(call.Args[1]), true
	}
	return "", nil, nil, false
}

// AsNotDistinct takes e apart if it is left IS NOT DISTINCT FROM right.
func AsNotDistinct(e Expr) (left, right Expr, ok bool) {
	if call, isCall := e.(*Call); isCall && call.Func.Name == "IS NOT DISTINCT FROM" {
		return StripRelabel(call.Args[0]), StripRelabel(call.Args[1]), true
	}
	return nil, nil, false
}

func (o outcome) compare(call *Call, _ *Env) Kernel {
	switch t := call.Args[0].Type(); {
	case t.Class() == types.Ints:
		return func(args []*types.Vector, out *types.Vector) error {
			compareOrdered(o, args[0].Ints, args[1].Ints, out.Ints)
			return nil
		}
	case t.Class() == types.Floats:
		return o.compareFloats
	case !t.HasSpellings():
		return func(args []*types.Vector, out *types.Vector) error {
			compareOrdered(o, args[0].Strings, args[1].Strings, out.Ints)
			return nil
		}
	}
	return o.compareValues
}

func compareOrdered[T cmp.Ordered](o outcome, a, b []T, out []int64) {
	a, b = a[:len(out)], b[:len(out)]
	// A comparison that is true for less and one more ordering negates a simpler one.
	negate := types.BoolInt(o == 3 || o >= 5)
	switch o {
	case 2, 5:
		for i := range out {
			out[i] = types.BoolInt(a[i] == b[i]) ^ negate
		}
		return
	case 3, 4:
		a, b = b, a
	}
	for i := range out {
		out[i] = types.BoolInt(a[i] < b[i]) ^ negate
	}
}

// compareFloats corrects Go's comparison for NaN, which is equal to itself and
// greater than any number.
func (o outcome) compareFloats(args []*types.Vector, out *types.Vector) error {
	a, b := args[0].Floats, args[1].Floats
	compareOrdered(o, a, b, out.Ints)
	for i, x := range a {
		if y := b[i]; math.IsNaN(x) || math.IsNaN(y) {
			out.Ints[i] = o.of(int(types.BoolInt(math.IsNaN(x)) - types.BoolInt(math.IsNaN(y))))
		}
	}
	return nil
}

func (o outcome) compareValues(args []*types.Vector, out *types.Vector) error {
	for i := range out.Ints {
		if !out.IsNull(i) {
			out.Ints[i] = o.of(types.Compare(args[0], i, args[1], i))
		}
	}
	return nil
}

func (o outcome) compareComposites(call *Call, env *Env) Kernel {
	return PerRow(func(r *Row) (int64, error) {
		if err := checkComparable(r.Args[0], r.Args[1], r.Index); err != nil {
			return 0, err
		}
		return o.of(types.Compare(r.Args[0], r.Index, r.Args[1], r.Index)), nil
	})(call, env)
}

func noEquality(t types.Type) error {
	return sql.Errorf(sql.UndefinedFunction, "could not identify an equality operator for type %s", t.Kind.Type())
}

// extreme keeps the value that is furthest in the direction of sign, ignoring NULLs.
func extreme(sign int) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) error {
		n := out.Len()
		out.Reset()
		out.AppendRange(args[0], 0, n)
		for _, arg := range args[1:] {
			for i := range n {
				if !arg.IsNull(i) && (out.IsNull(i) || types.Compare(arg, i, out, i)*sign > 0) {
					out.Set(i, arg, i)
				}
			}
		}
		return nil
	})
}

func countNulls(null bool) Impl {
	return PerRow(func(r *Row) (count int64, _ error) {
		for k := range r.Args {
			count += types.BoolInt(r.IsNull(k) == null)
		}
		return count, nil
	})
}

// syntax returns a function that has a syntax of its own, and no place in the registry.
func syntax(name string, impl Impl, show func(args []Expr) string) *Function {
	return &Function{Signature: Signature{Name: name}, Impl: impl, show: show}
}

var (
	notFunction = syntax("NOT", stateless(func(args []*types.Vector, out *types.Vector) error {
		for i, x := range args[0].Ints {
			out.Ints[i] = types.BoolInt(x == 0)
		}
		return nil
	}), func(args []Expr) string { return "(NOT " + args[0].String() + ")" }).markHarmless()

	isNullFunction    = nullTest("IS NULL", true)
	isNotNullFunction = nullTest("IS NOT NULL", false)
)

func nullTest(name string, null bool) *Function {
	kernel := func(args []*types.Vector, out *types.Vector) error {
		value := args[0]
		for i := range out.Ints {
			out.Ints[i] = types.BoolInt(value.IsNull(i) == null)
		}
		if value.Type.Is(types.Record) {
			testFields(value, null, out.Ints)
		}
		return nil
	}
	show := func(args []Expr) string { return "(" + args[0].String() + " " + name + ")" }
	return syntax(name, stateless(kernel), show).WithNulls().markHarmless()
}

// distinctFunction makes IS [NOT] DISTINCT FROM out of an equality operator.
func distinctFunction(equal *Function, negated bool) *Function {
	name := "IS DISTINCT FROM"
	if negated {
		name = "IS NOT DISTINCT FROM"
	}
	impl := func(call *Call, env *Env) Kernel {
		kernel := equal.Impl(call, env)
		return func(args []*types.Vector, out *types.Vector) error {
			err := kernel.apply(args, out, out.Len())
			for i, same := range out.Ints {
				if out.IsNull(i) {
					same = types.BoolInt(args[0].IsNull(i) == args[1].IsNull(i))
				}
				out.Ints[i] = same ^ types.BoolInt(!negated)
			}
			out.Nulls = out.Nulls[:0]
			return err
		}
	}
	f := syntax(name, impl, func(args []Expr) string { return "(" + join(args, " "+name+" ") + ")" }).WithNulls()
	f.harmless = equal.harmless
	return f
}
