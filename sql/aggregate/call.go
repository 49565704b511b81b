package aggregate

import (
	"maps"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Call is one use of an aggregate function.
type Call struct {
	Name     string
	Args     []expr.Expr
	Filter   expr.Expr
	Distinct bool
	Order    []Order
	Type     types.Type
	// Epoch keeps apart the states of calls that have not seen the same rows, as after OR REPLACE.
	Epoch int

	function *function
	// origin is the call that combine rolls up, and stored the use for which its states were made.
	origin *Call
	stored Use
}

// An Order is one item of an aggregate's own ORDER BY.
type Order struct {
	Expr       expr.Expr
	Descending bool
	NullsFirst bool
}

// A function is one overload of an aggregate.
type function struct {
	signature expr.Signature
	// build asks for the accumulators that the function needs, and says how they give its result.
	build func(*request) finisher
	// keepsRows is set if the state grows with every row. instead then names a sketch, if one serves.
	keepsRows bool
	instead   string
	// orderedSet is set if the last argument is written in WITHIN GROUP.
	orderedSet bool
	// ignoresRepeats is set if DISTINCT changes nothing, and rollsUpItself if the
	// result over some results is the result over all their rows.
	ignoresRepeats, rollsUpItself bool
	// picksRow is set if the result is the first argument of the row that the others rank first.
	picksRow bool
	// checkSetting is set if the last argument is a constant, and checks its value.
	checkSetting func(*types.Vector) error
	// applies, if set, says whether the overload is a candidate for some arguments.
	applies func(args []expr.Expr) bool
}

// A finisher sets out, which already has its length, to each group's result.
type finisher func(c *cells, out *types.Vector, env *expr.Env) error

// registry is written only while the package initialises.
var registry = map[string][]*function{}

func define(signature string, build func(*request) finisher) *function {
	f := &function{signature: expr.MustParseSignature(signature), build: build}
	registry[f.signature.Name] = append(registry[f.signature.Name], f)
	return f
}

// defineEach defines a signature for each of the space-separated type names, in place of "$".
func defineEach(typeNames, signature string, build func(*request) finisher) (defined []*function) {
	for name := range strings.FieldsSeq(typeNames) {
		defined = append(defined, define(strings.ReplaceAll(signature, "$", name), build))
	}
	return defined
}

// defineIdempotent is defineEach for an aggregate, such as max, to which a value adds nothing twice.
func defineIdempotent(typeNames, signature string, build func(*request) finisher) {
	for _, f := range defineEach(typeNames, signature, build) {
		f.ignoresRepeats, f.rollsUpItself = true, true
	}
}

// Is reports whether name is that of an aggregate.
func Is(name string) bool { return registry[name] != nil }

// Signatures returns every overload of every aggregate, by name.
func Signatures() []expr.Signature {
	var all []expr.Signature
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		all = append(all, signaturesOf(registry[name])...)
	}
	return all
}

func signaturesOf(overloads []*function) []expr.Signature {
	var signatures []expr.Signature
	for _, f := range overloads {
		signatures = append(signatures, f.signature)
	}
	return signatures
}

// Resolve picks the overload that args mean, and casts them for it. count(*) has no arguments.
func Resolve(name string, args []expr.Expr) (*Call, error) {
	if name == "array_agg" && len(args) == 1 && args[0].Type().Array {
		return nil, sql.Unsupported("an array of more than one dimension")
	}
	overloads := slices.DeleteFunc(slices.Clone(registry[name]), func(f *function) bool { return f.applies != nil && !f.applies(args) })
	chosen, err := new(expr.Typer).Resolve(name, signaturesOf(overloads), args)
	if err != nil {
		return nil, err
	}
	if name == "array_agg" && !chosen.Result.Kind.HasArrays() {
		return nil, sql.Unsupported("an array of %s", chosen.Args[0].Type())
	}
	call := &Call{Name: name, Args: chosen.Args, Type: chosen.Result, function: overloads[chosen.Index]}
	return call, call.foldSetting()
}

// foldSetting checks the constant argument, if there is one. A parameter is checked when it is read.
func (c *Call) foldSetting() (err error) {
	if c.function.checkSetting == nil {
		return nil
	}
	setting := &c.Args[len(c.Args)-1]
	if !expr.IsUniform(*setting) {
		return sql.Errorf(sql.InvalidParameterValue, "the last argument of %s must be a constant", c.Name)
	}
	if *setting, err = expr.Fold(*setting); err != nil {
		return err
	}
	if constant, ok := (*setting).(*expr.Const); ok {
		return c.function.checkSetting(constant.Value)
	}
	return nil
}

// Compared returns the argument whose values the call must be able to compare, beyond
// what DISTINCT asks, or -1. They need an order if ordered is set, and otherwise equality.
func (c *Call) Compared() (arg int, ordered bool) {
	switch c.Name {
	case "arg_min", "arg_max":
		return 1, true
	case "approx_count_distinct", "approx_top_k":
		return 0, false
	}
	return -1, false
}

// CanFail reports whether the call's result can be out of range.
func (c *Call) CanFail() bool {
	return c.Name != "count" && c.Name != "countif" && !c.function.ignoresRepeats && !c.function.rollsUpItself && !c.IsClock()
}

// IsOrderedSet reports whether name is that of an aggregate that takes WITHIN GROUP.
func IsOrderedSet(name string) bool { return Is(name) && registry[name][0].orderedSet }

// KeepsRows reports whether the call's state grows with every row, so that a view would keep its stream.
func (c *Call) KeepsRows() bool { return c.function.keepsRows }

// SketchHint says what a view on a stream can use in place of a call that keeps rows.
func (c *Call) SketchHint() string {
	if c.function.instead == "" {
		return "Add the value to GROUP BY, and apply " + c.Name + " when you read the view."
	}
	return "Use " + c.function.instead + " instead."
}
