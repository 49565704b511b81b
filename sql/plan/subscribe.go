package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// ChangeColumns come before the query's own in the result of SUBSCRIBE.
var ChangeColumns = []Column{
	{Name: "weir_op", Type: types.Text.Type()},
	{Name: "weir_row", Type: types.Int8.Type()},
	{Name: "weir_commit", Type: types.Int8.Type()},
}

// A Subscription is the query of SUBSCRIBE: a view, and what it shows of that. It never changes.
type Subscription struct {
	// View has the query's Columns first, and then those that only order or name its rows.
	View    *View
	Columns []types.Column
	// Identity has the places in View.Keys of what names a row. With Repeats, rows may share it.
	Identity []int
	Ranking

	// Consulted are the relations that the subqueries of policies read.
	Consulted []*catalog.Relation
	// Restricted is as in Plan. Personal is set if the result may depend on roles or policies.
	Restricted *catalog.Relation
	Personal   bool
	// Signature is the same for two bindings of one text if a row counts the same under both.
	Signature string
}

// OnStream reports whether the subscription reads a stream, and so has no past.
func (s *Subscription) OnStream() bool { return len(s.View.Streams) > 0 }

// Raw reports whether the subscription passes on the rows of a stream, and neither aggregates them nor takes them back as they age.
func (s *Subscription) Raw() bool { return s.OnStream() && s.View.Repeats && s.View.Sliding == nil }

// buildSubscribe returns a plan that describes the statement. No executor runs it.
func buildSubscribe(statement *ast.Subscribe, ctx *Context) (*Plan, error) {
	p, err := Build(statement.Query, ctx)
	switch {
	case err != nil:
		return nil, err
	case p.Locks:
		return nil, sql.Unsupported("a locking clause in a subscription")
	case p.Writes || len(p.Streams)+len(p.Edits) > 0:
		return nil, sql.Unsupported("a data-modifying statement in a subscription")
	}
	return &Plan{ReturnsRows: true, Columns: slices.Concat(ChangeColumns, p.Columns), Params: p.Params, Restricted: p.Restricted}, nil
}

// BindSubscription binds the query of SUBSCRIBE, with values for its parameters.
func BindSubscription(written *ast.Select, params []*types.Vector, ctx *Context) (*Subscription, error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	b.maintained, b.subscribed = true, true
	rows, columns, err := b.bindResult(written)
	if err != nil {
		return nil, err
	}
	s := &Subscription{Columns: columns, Restricted: b.plan.Restricted, Personal: b.plan.Restricted != nil}
	if err := b.subscribe(s, rows, params); err != nil {
		return nil, Reworded(err, "a subscription")
	}
	return s, nil
}

func (b *binder) subscribe(s *Subscription, rows Branch, params []*types.Vector) error {
	s.settle(rows.Node, params)
	for _, sub := range b.subplans {
		s.settle(sub.Node, params)
	}
	if err := s.take(&rows); err != nil {
		return err
	}
	s.Identity = b.identify(&rows)
	named := s.Identity != nil
	s.View = &View{Outputs: refs(rows.Reads), subscribed: true}
	for _, column := range rows.Reads {
		s.View.Columns = append(s.View.Columns, types.Column{Name: column.Name, Type: column.Type})
	}
	if err := b.split(s.View, rows, nil); err != nil {
		return err
	}
	s.View.Turns = findTurns(append(placesOf(s.View.Outputs), &s.View.Having))
	for i := 0; !named && i < len(s.View.Keys); i++ {
		s.Identity = append(s.Identity, i)
	}
	if s.Raw() && s.Limit == NoLimit && (len(s.Order) > 0 || s.Offset > 0) {
		return sql.Unsupported("ORDER BY or OFFSET without LIMIT on the rows of a stream").WithHint("The rows come in the order of their commits.")
	}
	if err := b.checkPolicies(s); err != nil {
		return err
	}
	if err := b.finishInput(s.View); err != nil {
		return err
	}
	s.Signature = b.signature(s)
	return nil
}
