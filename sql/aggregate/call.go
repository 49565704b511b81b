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
func defineEach(typeNames, signature string, build func(*request) finisher) {
	for name := range strings.FieldsSeq(typeNames) {
		define(strings.ReplaceAll(signature, "$", name), build)
	}
}

// Is reports whether name is that of an aggregate.
func Is(name string) bool { return registry[name] != nil }

// Signatures returns every overload of every aggregate, by name.
func Signatures() []expr.Signature {
	var all []expr.Signature
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		all = append(all, signaturesOf(name)...)
	}
	return all
}

func signaturesOf(name string) []expr.Signature {
	var signatures []expr.Signature
	for _, f := range registry[name] {
		signatures = append(signatures, f.signature)
	}
	return signatures
}

// Resolve picks the overload that args mean, and casts them for it. count(*) has no arguments.
func Resolve(name string, args []expr.Expr) (*Call, error) {
	if name == "array_agg" && len(args) == 1 && args[0].Type().Array {
		return nil, sql.Unsupported("an array of more than one dimension")
	}
	chosen, err := new(expr.Typer).Resolve(name, signaturesOf(name), args)
	if err != nil {
		return nil, err
	}
	if name == "array_agg" && !chosen.Result.Kind.HasArrays() {
		return nil, sql.Unsupported("an array of %s", chosen.Args[0].Type())
	}
	return &Call{Name: name, Args: chosen.Args, Type: chosen.Result, function: registry[name][chosen.Index]}, nil
}

// IsOrderedSet reports whether name is that of an aggregate that takes WITHIN GROUP.
func IsOrderedSet(name string) bool { return Is(name) && registry[name][0].orderedSet }

// Check fails if the values that DISTINCT or ORDER BY compare have no order.
func (c *Call) Check() error {
	for _, arg := range c.Args {
		if c.Distinct && !expr.IsOrdered(arg.Type()) {
			return sql.Errorf(sql.UndefinedFunction, "could not identify an equality operator for type %s", arg.Type())
		}
	}
	for _, order := range c.Order {
		if !expr.IsOrdered(order.Expr.Type()) {
			return sql.Errorf(sql.UndefinedFunction, "could not identify an ordering operator for type %s", order.Expr.Type()).
				WithHint("Use an explicit ordering operator or modify the query.")
		}
	}
	return nil
}

// KeepsRows reports whether the call's state grows with every row, so that a view would keep its stream.
func (c *Call) KeepsRows() bool { return c.function.keepsRows }

// SketchHint says what a view on a stream can use in place of a call that keeps rows.
func (c *Call) SketchHint() string {
	if c.function.instead == "" {
		return "Add the value to GROUP BY, and apply " + c.Name + " when you read the view."
	}
	return "Use " + c.function.instead + " instead."
}
