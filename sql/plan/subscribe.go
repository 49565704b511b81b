package plan

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// ChangeColumns come before the query's own in the result of SUBSCRIBE.
var ChangeColumns = []Column{
	{Name: "weir_op", Type: types.Text.Type()},
	{Name: "weir_row", Type: types.Int8.Type()},
	{Name: "weir_commit", Type: types.Int8.Type()},
}

// NoLimit is the Limit of a subscription that has none.
const NoLimit = -1

// A Subscription is the query of SUBSCRIBE: a view, and what it shows of that. It never changes.
type Subscription struct {
	// View has the query's Columns first, and then those that only order or name its rows.
	View    *View
	Columns []types.Column
	// Identity has the places in View.Keys of what names a row. With Repeats, rows may share it.
	Identity []int

	Order         []OutputOrder
	Offset, Limit int64
	Ties          bool

	// Consulted are the relations that the subqueries of policies read.
	Consulted []*catalog.Relation
	// Restricted is as in Plan. Personal is set if the result may depend on roles or policies.
	Restricted *catalog.Relation
	Personal   bool
	// Signature is the same for two bindings of one text if a row counts the same under both.
	Signature string
}

// An OutputOrder sorts by one of a view's outputs.
type OutputOrder struct {
	Output                 int
	Descending, NullsFirst bool
}

// OnStream reports whether the subscription reads a stream, and so has no past.
func (s *Subscription) OnStream() bool { return len(s.View.Streams) > 0 }

// Raw reports whether the subscription passes on the rows of a stream, and neither aggregates them nor takes them back as they age.
func (s *Subscription) Raw() bool { return s.OnStream() && s.View.Repeats && s.View.Sliding == nil }

// Windowed reports whether the subscription shows only some of its view's rows.
func (s *Subscription) Windowed() bool { return s.Offset > 0 || s.Limit != NoLimit }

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
	s := &Subscription{Columns: columns, Limit: NoLimit, Restricted: b.plan.Restricted, Personal: b.plan.Restricted != nil}
	if err := b.subscribe(s, rows, params); err != nil {
		return nil, reworded(err)
	}
	return s, nil
}

func (b *binder) subscribe(s *Subscription, rows Branch, params []*types.Vector) error {
	s.settle(rows.Node, params)
	for _, sub := range b.subplans {
		s.settle(sub.Node, params)
	}
	if err := s.takeWindow(&rows); err != nil {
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

// reworded makes a refusal of the views' binder speak of a subscription.
func reworded(err error) error {
	failure := *sql.AsError(err)
	if failure.Code == sql.FeatureNotSupported {
		failure.Message = strings.ReplaceAll(failure.Message, "materialized view", "subscription")
		failure.Message = strings.Replace(failure.Message, "a view on", "a subscription to", 1)
		if strings.Contains(failure.Hint, "the query that reads the view") {
			failure.Hint = "A subscription takes what a materialized view does, and ORDER BY and LIMIT at its end."
		}
	}
	return &failure
}

// read returns the place of a column in the branch's reads, after adding it if need be.
func (b *Branch) read(column Var) int {
	if Position(b.Reads, column.ID) < 0 {
		b.Reads = append(slices.Clip(b.Reads), column)
	}
	return Position(b.Reads, column.ID)
}

// takeWindow moves the last ORDER BY and LIMIT from rows to s.
func (s *Subscription) takeWindow(rows *Branch) (err error) {
	for place, limited := &rows.Node, false; ; {
		switch node := (*place).(type) {
		case *Project:
			place = &node.Input
		case *Limit:
			if limited {
				return nil
			}
			*place, limited, s.Ties = node.Input, true, node.Ties != nil
			if s.Offset, err = rowCount(node.Offset, 0, "OFFSET", sql.InvalidRowCountInResultOffsetClause); err != nil {
				return err
			}
			if s.Limit, err = rowCount(node.Count, NoLimit, "LIMIT", sql.InvalidRowCountInLimitClause); err != nil {
				return err
			}
		case *Sort:
			*place = node.Input
			for _, key := range node.Keys {
				s.Order = append(s.Order, OutputOrder{rows.read(key.Var), key.Descending, key.NullsFirst})
			}
			return nil
		default:
			return nil
		}
	}
}

// rowCount returns the value of LIMIT or OFFSET, or absent if it has none.
func rowCount(e expr.Expr, absent int64, clause string, negative sql.Code) (int64, error) {
	if e == nil {
		return absent, nil
	}
	folded, err := expr.Fold(e)
	constant, ok := folded.(*expr.Const)
	switch {
	case err != nil:
		return 0, err
	case !ok:
		return 0, sql.Unsupported("%s that is not a constant in a subscription", clause)
	case constant.IsNull():
		return absent, nil
	case constant.Value.Ints[0] < 0:
		return 0, sql.Errorf(negative, "%s must not be negative", clause)
	}
	return constant.Value.Ints[0], nil
}
