// Package expr holds typed expressions, PostgreSQL's rules for typing them, the
// one evaluator that computes them a batch at a time, and the functions.
//
// A binder builds an [Expr] through a [Typer], simplifies it with [Fold], and
// runs it through [Compile]. Start with expr.go, typer.go and eval.go.
//
// Functions and operators live in one registry (registry.go). Each fn_*.go file
// defines a family, mostly in a line each through the adapters of adapter.go.
package expr
