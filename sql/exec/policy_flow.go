package exec

import (
	"context"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
)

// A StandingGuard is the Guard of a barrier that no executor runs, as in a subscription.
type StandingGuard struct {
	*Guard
	run run
}

// readOnly is a Store for subqueries, which never write.
type readOnly struct {
	Writer
	scan func(Scan) (Rows, error)
}

func (r readOnly) Scan(request Scan) (Rows, error) { return r.scan(request) }

// NewStandingGuard returns the guard of a barrier that has conditions.
func NewStandingGuard(node *plan.Barrier, env *expr.Env) *StandingGuard {
	g := &StandingGuard{run: run{ctx: context.Background(), env: env}}
	g.Guard = (&compiler{run: &g.run}).guard(node.Relation, expr.And(node.Conditions...), node.Input.Output())
	return g
}

// ReadWith makes the guard's subqueries forget their results, and read with scan from now on.
func (g *StandingGuard) ReadWith(scan func(Scan) (Rows, error)) {
	g.run.store = readOnly{scan: scan}
	g.run.root.version++
}

// Censor returns an error from beneath a barrier that encloses a view, as its reader may see it.
func Censor(err error, node *plan.Barrier) error { return withoutValues(err, node.Relation) }
