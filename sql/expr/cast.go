package expr

import "github.com/weirdb/weir/sql/types"

// A Context says how strongly a cast is asked for.
type Context uint8

// The contexts. Each allows the casts of those before it.
const (
	Implicit Context = iota
	Assignment
	Explicit
	never
)

// CanCoerce reports whether a cast between two types is allowed in context.
func CanCoerce(from, to types.Type, context Context) bool {
	return from.Plain() == to.Plain() || isUnknown(from) || conversionOf(from.Plain(), to.Plain()).context <= context
}

// A Cast converts Arg to the type T, and applies T's modifier.
type Cast struct {
	Arg Expr
	T   types.Type
	// Explicit means that a string too long for the modifier is cut, not refused.
	Explicit bool
	// compared marks the cast that a comparison makes of a date or timestamp. A
	// value out of T's range then sorts beyond every finite one, and is no error.
	compared bool
}

// Type implements Expr.
func (c *Cast) Type() types.Type { return c.T }

// Children implements Expr.
func (c *Cast) Children() []Expr { return []Expr{c.Arg} }

// WithChildren implements Expr.
func (c *Cast) WithChildren(children []Expr) Expr {
	return &Cast{Arg: children[0], T: c.T, Explicit: c.Explicit, compared: c.compared}
}

// Same implements Expr.
func (c *Cast) Same(other Expr) bool {
	o, ok := other.(*Cast)
	return ok && o.T == c.T && o.Explicit == c.Explicit && o.compared == c.compared
}

// Volatility is that of the conversion.
func (c *Cast) Volatility() Volatility { return c.conversion().volatility }

func (c *Cast) String() string { return "(" + c.Arg.String() + ")::" + c.T.String() }

func (c *Cast) conversion() conversion {
	from, to := c.Arg.Type().Plain(), c.T.Plain()
	if !c.compared {
		return conversionOf(from, to)
	}
	element := comparedConversions[[2]types.Kind{from.Kind, to.Kind}]
	if to.Array {
		return arrayConversion(element, from.Element(), to.Element())
	}
	return element
}

// forComparison returns what an operand of a comparison becomes, given the result of coercing it.
func forComparison(operand, coerced Expr) Expr {
	cast, ok := coerced.(*Cast)
	if !ok || cast.Arg != operand || comparedConversions[[2]types.Kind{operand.Type().Kind, cast.T.Kind}].build == nil {
		return coerced
	}
	return &Cast{Arg: operand, T: cast.T, compared: true}
}

func (c *Cast) harmless() bool {
	conversion := c.conversion()
	return c.T.Mod == 0 && (conversion.build == nil || conversion.harmless)
}

// StripRelabel removes the casts around e that leave its values and their keys as
// they are, such as those from varchar to text and from integer to bigint.
func StripRelabel(e Expr) Expr {
	for {
		cast, ok := e.(*Cast)
		if !ok || cast.T.Mod != 0 || cast.conversion().build != nil || cast.T.Kind == types.Char && cast.Arg.Type().Kind != types.Char {
			return e
		}
		e = cast.Arg
	}
}

// Evaluator implements Expr.
func (c *Cast) Evaluator(env *Env) Evaluator {
	value, converted := c.Arg, false
	if build := c.conversion().build; build != nil {
		value, converted = &Call{Func: &Function{Impl: build, Volatility: c.Volatility()}, Args: []Expr{value}, T: c.T.Plain()}, true
	}
	switch {
	case c.T.Mod != 0:
		return (&Call{Func: &Function{Impl: applyModifier(c.Explicit)}, Args: []Expr{value}, T: c.T}).Evaluator(env)
	case converted:
		return value.Evaluator(env)
	}
	arg, relabeled := Compile(value, env), new(types.Vector)
	return EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		result, err := arg.Eval(batch)
		if err != nil {
			return nil, err
		}
		*relabeled = *result
		relabeled.Type = c.T
		return relabeled, nil
	})
}
