package expr

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// An Expr is a node of an immutable, typed expression tree.
//
// Other packages add nodes, such as subqueries, by implementing it. A node reads
// its input batch only through its children, since a conditional branch is given
// just the columns that its tree names. A node that is not immutable also has a
// method Volatility() Volatility.
type Expr interface {
	Type() types.Type
	// Children returns the operands. The caller does not change the slice.
	Children() []Expr
	// WithChildren returns a copy with other operands of the same types.
	WithChildren(children []Expr) Expr
	// Same reports whether other is the same node, apart from its children.
	Same(other Expr) bool
	// Evaluator builds this node's evaluator. Only Compile calls it.
	Evaluator(env *Env) Evaluator
	// String returns SQL-like text, for EXPLAIN and messages.
	String() string
}

// A Volatility says what, beside its arguments, a result depends on.
type Volatility uint8

// The volatilities, from the most predictable to the least.
const (
	Immutable Volatility = iota
	Zoned                // depends on the time zone alone
	Stable               // is constant within a statement
	Volatile             // may change, or have an effect, on every call
)

func (v Volatility) String() string {
	return [...]string{"immutable", "time zone", "stable", "volatile"}[v]
}

// VolatilityOf returns the greatest volatility of any node in e.
func VolatilityOf(e Expr) Volatility {
	most := Immutable
	Walk(e, func(node Expr) bool {
		most = max(most, OwnVolatility(node))
		return true
	})
	return most
}

// OwnVolatility returns the volatility of node without its children.
func OwnVolatility(node Expr) Volatility {
	if node, ok := node.(interface{ Volatility() Volatility }); ok {
		return node.Volatility()
	}
	return Immutable
}

// Walk visits e, parents first. It skips a node's children if visit returns false.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, child := range e.Children() {
		Walk(child, visit)
	}
}

// Contains reports whether match is true of any node in e.
func Contains(e Expr, match func(Expr) bool) bool {
	found := false
	Walk(e, func(node Expr) bool {
		found = found || match(node)
		return !found
	})
	return found
}

// Rewrite returns e with nodes replaced, parents first. Where replace returns
// nil the node stays and its children are visited; a replacement is not visited.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	if e == nil {
		return nil
	}
	if replacement := replace(e); replacement != nil {
		return replacement
	}
	rewritten, _ := mapChildren(e, func(child Expr) (Expr, error) { return Rewrite(child, replace), nil })
	return rewritten
}

// mapChildren returns e with each child changed, or e itself if none changes.
func mapChildren(e Expr, change func(Expr) (Expr, error)) (Expr, error) {
	children := e.Children()
	var changed []Expr
	for i, child := range children {
		next, err := change(child)
		if err != nil {
			return nil, err
		}
		if next == child {
			continue
		}
		if changed == nil {
			changed = slices.Clone(children)
		}
		changed[i] = next
	}
	if changed == nil {
		return e, nil
	}
	return e.WithChildren(changed), nil
}

// Equal reports whether a and b are the same tree. Either may be nil.
func Equal(a, b Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Same(b) && slices.EqualFunc(a.Children(), b.Children(), Equal)
}

// ColumnsOf returns the indexes of the columns that list reads, in order.
func ColumnsOf(list ...Expr) []int {
	var indexes []int
	for _, e := range list {
		Walk(e, func(node Expr) bool {
			if column, ok := node.(*Column); ok {
				indexes = append(indexes, column.Index)
			}
			return true
		})
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// MapColumns returns e with every column moved to the index that move gives.
func MapColumns(e Expr, move func(index int) int) Expr {
	return Rewrite(e, func(node Expr) Expr {
		if column, ok := node.(*Column); ok {
			return &Column{Index: move(column.Index), T: column.T, Name: column.Name}
		}
		return nil
	})
}

// TypesOf returns the type of each expression.
func TypesOf(list []Expr) []types.Type {
	result := make([]types.Type, len(list))
	for i, e := range list {
		result[i] = e.Type()
	}
	return result
}

// join returns the text of each item, with separator between them.
func join[T interface{ String() string }](list []T, separator string) string {
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = item.String()
	}
	return strings.Join(parts, separator)
}

func is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}
