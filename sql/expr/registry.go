package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// A Function is one overload of a function or an operator.
type Function struct {
	Signature
	// Family is the heading that the documentation lists it under.
	Family     Family
	Volatility Volatility
	// TakesNulls means that a NULL argument does not simply give NULL.
	TakesNulls bool
	// Impl computes a scalar function, and Generator a set-returning one.
	Impl      Impl
	Generator Generator

	// expand builds another expression to stand for a call; there is then no Impl.
	expand func(t *Typer, args []Expr) (Expr, error)
	// prints means that the function is as volatile as its arguments' text forms.
	prints bool
	// needsColumns is as for NeedsColumns.
	needsColumns bool
	// harmless is as for IsHarmless.
	harmless bool
	// show prints a call that has a syntax of its own.
	show func(args []Expr) string
	// variant tells apart functions that share a name and argument types.
	variant string
}

// An Impl makes the kernel for one evaluator of a call. The kernel may keep state.
type Impl func(call *Call, env *Env) Kernel

// A Kernel sets the values of out, which already has its length. Unless the
// function takes NULLs, out is already NULL wherever an argument is.
type Kernel func(args []*types.Vector, out *types.Vector) error

// A Family groups functions in the documentation.
type Family string

// registry is written only while packages initialise.
var registry = map[string][]*Function{}

// Define registers an immutable scalar function or operator, whose signature is as
// for MustParseSignature. Call it only from an init function.
func (family Family) Define(signature string, impl Impl) *Function {
	f := &Function{Signature: MustParseSignature(signature), Family: family, Impl: impl}
	registry[f.Name] = append(registry[f.Name], f)
	return f
}

// DefineSet is Define for a set-returning function.
func (family Family) DefineSet(signature string, generator Generator) *Function {
	f := family.Define(signature, nil)
	f.Generator = generator
	return f
}

// defineEach defines a signature once for each of the space-separated words,
// which take the place of every "$" in it.
func (family Family) defineEach(words, signature string, impl Impl, options ...func(*Function) *Function) {
	for word := range strings.FieldsSeq(words) {
		f := family.Define(strings.ReplaceAll(signature, "$", word), impl)
		for _, option := range options {
			option(f)
		}
	}
}

// Zoned marks f as depending on the time zone.
func (f *Function) Zoned() *Function { f.Volatility = Zoned; return f }

// Stable marks f as constant only within a statement.
func (f *Function) Stable() *Function { f.Volatility = Stable; return f }

// Volatile marks f as changing, or having an effect, on every call.
func (f *Function) Volatile() *Function { f.Volatility = Volatile; return f }

// WithNulls marks f as being called for NULL arguments too.
func (f *Function) WithNulls() *Function { f.TakesNulls = true; return f }

func (f *Function) markHarmless() *Function { f.harmless = true; return f }

func (f *Function) markPrinting() *Function { f.prints = true; return f }

// defineAs registers a function that is short for another expression.
func (family Family) defineAs(signature string, expand func(t *Typer, args []Expr) (Expr, error)) *Function {
	f := family.Define(signature, nil)
	f.expand = expand
	return f
}

// Overloads returns the functions or operators with the given name.
func Overloads(name string) []*Function { return registry[name] }

// Functions returns all functions and operators, by name.
func Functions() []*Function {
	var all []*Function
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		all = append(all, registry[name]...)
	}
	return all
}
