package expr

import (
	"errors"

	"github.com/weirdb/weir/sql/types"
)

// A Value is a Go type that a vector holds. A boolean is an int64.
type Value interface {
	int64 | float64 | string | types.Decimal | types.Span
}

// ErrNull is what an adapted function returns to give NULL.
var ErrNull = errors.New("the result is null")

// Values returns the slice of v that holds values of type T.
func Values[T Value](v *types.Vector) []T {
	var slice any
	switch any((*T)(nil)).(type) {
	case *int64:
		slice = &v.Ints
	case *float64:
		slice = &v.Floats
	case *string:
		slice = &v.Strings
	case *types.Decimal:
		slice = &v.Decimals
	default:
		slice = &v.Spans
	}
	return *slice.(*[]T)
}

// Adapters are not inlined, because the compiler then inlines nothing within the closure that they return.

// stateless adapts a kernel that all evaluators can share.
func stateless(kernel Kernel) Impl { return func(*Call, *Env) Kernel { return kernel } }

// failRow passes on the error of row i, or makes the row NULL for ErrNull.
func failRow(out *types.Vector, i int, err error) error {
	if errors.Is(err, ErrNull) {
		out.SetNull(i)
		return nil
	}
	return err
}

// Fn1 adapts a function of one argument that cannot fail.
//
//go:noinline
func Fn1[A, R Value](f func(A) R) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) error {
		a, results := Values[A](args[0]), Values[R](out)
		for i := range results {
			if !out.IsNull(i) {
				results[i] = f(a[i])
			}
		}
		return nil
	})
}

// Fn2 adapts a function of two arguments that cannot fail.
//
//go:noinline
func Fn2[A, B, R Value](f func(A, B) R) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) error {
		a, b, results := Values[A](args[0]), Values[B](args[1]), Values[R](out)
		for i := range results {
			if !out.IsNull(i) {
				results[i] = f(a[i], b[i])
			}
		}
		return nil
	})
}

// Test2 adapts a predicate of two arguments.
func Test2[A, B Value](f func(A, B) bool) Impl {
	return Fn2(func(a A, b B) int64 { return types.BoolInt(f(a, b)) })
}

// Try1 adapts a function of one argument.
//
//go:noinline
func Try1[A, R Value](f func(A) (R, error)) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) (err error) {
		a, results := Values[A](args[0]), Values[R](out)
		for i := range results {
			if out.IsNull(i) {
				continue
			}
			if results[i], err = f(a[i]); err != nil && failRow(out, i, err) != nil {
				return err
			}
		}
		return nil
	})
}

// Try2 adapts a function of two arguments.
//
//go:noinline
func Try2[A, B, R Value](f func(A, B) (R, error)) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) (err error) {
		a, b, results := Values[A](args[0]), Values[B](args[1]), Values[R](out)
		for i := range results {
			if out.IsNull(i) {
				continue
			}
			if results[i], err = f(a[i], b[i]); err != nil && failRow(out, i, err) != nil {
				return err
			}
		}
		return nil
	})
}

// Try3 adapts a function of three arguments.
//
//go:noinline
func Try3[A, B, C, R Value](f func(A, B, C) (R, error)) Impl {
	return PerRow(func(r *Row) (R, error) { return f(arg[A](r, 0), arg[B](r, 1), arg[C](r, 2)) })
}

// slow1 is Try1 for a function that may take long, and so should heed cancellation.
func slow1[A, R Value](f func(A) (R, error)) Impl {
	return PerRow(func(r *Row) (R, error) { return f(arg[A](r, 0)) })
}

// slow2 is slow1 for two arguments.
func slow2[A, B, R Value](f func(A, B) (R, error)) Impl {
	return PerRow(func(r *Row) (R, error) { return f(arg[A](r, 0), arg[B](r, 1)) })
}

// Env1 adapts a function of the environment and one argument.
func Env1[A, R Value](f func(*Env, A) (R, error)) Impl {
	return func(call *Call, env *Env) Kernel {
		return Try1(func(a A) (R, error) { return f(env, a) })(call, env)
	}
}

// swapped adapts impl to take its two arguments in the other order.
func swapped(impl Impl) Impl {
	return func(call *Call, env *Env) Kernel {
		kernel, reversed := impl(call, env), make([]*types.Vector, 2)
		return func(args []*types.Vector, out *types.Vector) error {
			reversed[0], reversed[1] = args[1], args[0]
			return kernel(reversed, out)
		}
	}
}

// PerRow adapts a function of any number of arguments of any types.
//
//go:noinline
func PerRow[R Value](f func(r *Row) (R, error)) Impl {
	return intoRow(func(r *Row, out *types.Vector) (err error) {
		Values[R](out)[r.Index], err = f(r)
		return err
	})
}

// cancelCheckRows is how many rows a general function computes between looks at
// the statement's context, since one row may take long.
const cancelCheckRows = 32

// intoRow adapts a function that sets its own row of out, whatever its class.
//
//go:noinline
func intoRow(f func(r *Row, out *types.Vector) error) Impl {
	return func(call *Call, env *Env) Kernel {
		r := &Row{Env: env, result: call.T}
		return func(args []*types.Vector, out *types.Vector) error {
			r.Args, r.built = args, 0
			for r.Index = range out.Len() {
				if out.IsNull(r.Index) {
					continue
				}
				err := f(r, out)
				if err == nil && r.Index%cancelCheckRows == cancelCheckRows-1 {
					err = env.Canceled()
				}
				if err != nil && failRow(out, r.Index, err) != nil {
					return err
				}
			}
			return nil
		}
	}
}
