package live

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// A Query is what somebody subscribes to. It holds nothing of their connection, which others may outlast.
type Query struct {
	// Key is the same for queries that may share a feed.
	Key string
	// Plan and Env are the query as it is first bound.
	Plan *plan.Subscription
	Env  expr.Env
	// Bind binds it under other definitions, and checks its privileges there. It is safe for concurrent use.
	Bind func(*catalog.Catalog) (*plan.Subscription, expr.Env, error)
}

var (
	errColumnsChanged = sql.Errorf(sql.FeatureNotSupported, "the columns of the subscription's result have changed").
				WithHint("Subscribe again.")
	errMeaningChanged = sql.Errorf(sql.SerializationFailure, "the policies, roles or definitions that the subscription counts a stream's rows by have changed").
				WithDetail("A stream does not keep its rows, so they cannot be counted again.").WithHint("Subscribe again.")
)

func (f *Feed) newView(bound *plan.Subscription, env expr.Env) *views.View {
	limits := f.hub.limits
	private := &views.Private{Plan: bound, Owner: f, MaxBytes: limits.ResultBytes, TooLarge: limits.resultTooLarge(), Pace: limits.newPace()}
	if bound.Raw() {
		private.MaxBytes, private.TooLarge = limits.BacklogBytes, limits.tooFarBehind()
	}
	env.Context = f.ctx
	return views.NewPrivate(private, env, f.hub.clock)
}

// A binding is a feed's view under one catalog, or why it has none.
type binding struct {
	catalog *catalog.Catalog
	view    *views.View
	err     error
}

// under returns the feed's view under some definitions. Any goroutine may call it.
func (f *Feed) under(definitions *catalog.Catalog) (*views.View, error) {
	known := f.latest.Load()
	if known == nil || known.catalog != definitions {
		known = &binding{catalog: definitions}
		known.view, known.err = f.bind(definitions)
		f.latest.Store(known)
	}
	return known.view, known.err
}

func (f *Feed) bind(definitions *catalog.Catalog) (*views.View, error) {
	bound, env, err := f.query.Bind(definitions)
	switch first := f.query.Plan; {
	case err != nil:
		return nil, err
	case !slices.EqualFunc(bound.Columns, first.Columns, func(a, b types.Column) bool { return a.Type == b.Type }):
		return nil, errColumnsChanged
	case !slices.Equal(bound.View.Streams, first.View.Streams):
		return nil, errMeaningChanged
	}
	return f.newView(bound, env), nil
}

// tapUnder is under for a writer, who must not fail.
func (f *Feed) tapUnder(definitions *catalog.Catalog) *views.View {
	view, err := f.under(definitions)
	if err != nil {
		return f.newView(f.query.Plan, f.query.Env).Broken(err)
	}
	return view
}

// followed returns the tables and views whose changes a query has to follow, and those whose write numbers it reads.
func followed(query *plan.Subscription) (relations []*catalog.Relation, numbered []catalog.ID) {
	if query.OnStream() {
		return nil, nil // Its writers read them as each row arrives.
	}
	for _, relation := range slices.Concat(query.View.Sources, query.Consulted) {
		if !slices.Contains(relations, relation) {
			relations = append(relations, relation)
		}
		if query.View.ReadsWriteNumber(relation.ID) {
			numbered = append(numbered, relation.ID)
		}
	}
	return relations, numbered
}
