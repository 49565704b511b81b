package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// Update replaces rows. Its input has the columns of each row as it is, its row
// id, the columns as they will be, and then any that are only returned.
type Update struct {
	Write
	// Target checks the new rows.
	Target *Target
}

// Describe implements Action.
func (n *Update) Describe() string { return "Update on " + n.Relation.Name }

// Delete removes rows. Its input has the columns of each row, its row id, and
// then any that are only returned.
type Delete struct{ Write }

// Describe implements Action.
func (n *Delete) Describe() string { return "Delete on " + n.Relation.Name }

func (b *binder) bindUpdate(s *ast.Update, outer *scope) (*query, error) {
	relation, err := b.writableRelation(s.Table, "UPDATE", "update")
	if err != nil {
		return nil, err
	}
	action := &Update{Write: Write{Relation: relation}}
	c := changeBinding{node: &Modify{Action: action}, write: &action.Write, scope: b.newScope(outer)}
	if err := b.bindAffected(&c, s.Table.Alias.Name, s.From, s.Where); err != nil {
		return nil, err
	}
	set, err := b.bindAssignments(s.Set, c)
	if err != nil {
		return nil, err
	}
	if len(set.shared) > 0 {
		c.node.Input = &Project{over(c.node.Input, set.sharedVars...), set.sharedVars, set.shared}
	}
	input, values := b.project(c.node.Input, set.values)
	c.node.Input, c.node.Reads, c.assigned = input, slices.Concat(c.node.Reads, values), set.assigned
	if action.Target, err = newTarget(relation, everyColumn(relation), b.ctx); err != nil {
		return nil, err
	}
	if action.Policy, err = b.rowPolicy(relation); err != nil {
		return nil, err
	}
	return b.finishChange(c, s.Returning)
}

func (b *binder) bindDelete(s *ast.Delete, outer *scope) (*query, error) {
	relation, err := b.writableRelation(s.Table, "DELETE", "delete from")
	if err != nil {
		return nil, err
	}
	if s.Migrates {
		if err := checkMigrates(relation); err != nil {
			return nil, err
		}
	}
	action := &Delete{Write{Relation: relation, Migrates: s.Migrates}}
	c := changeBinding{node: &Modify{Action: action}, write: &action.Write, scope: b.newScope(outer)}
	if err := b.bindAffected(&c, s.Table.Alias.Name, s.Using, s.Where); err != nil {
		return nil, err
	}
	return b.finishChange(c, s.Returning)
}

// bindAffected makes c's input the rows that UPDATE or DELETE finds.
func (b *binder) bindAffected(c *changeBinding, alias string, from []ast.TableExpr, where ast.Expr) error {
	node, row, rowID, err := b.scanTarget(c.write.Relation, alias, c.scope)
	if err == nil {
		node, err = b.restrict(c.write.Relation, node, row)
	}
	if err != nil {
		return err
	}
	c.row, c.node.Reads = row, slices.Concat(row, []Var{rowID})
	target := c.scope.ranges[0]
	target.shielded = true
	if node, err = b.bindFrom(node, from, c.scope); err != nil {
		return err
	}
	target.shielded = false
	c.joined = slices.DeleteFunc(slices.Clone(node.Output()), func(v Var) bool { return Position(c.node.Reads, v.ID) >= 0 })
	c.node.Input, err = b.bindWhere(node, where, c.scope)
	return err
}

// assignments is a bound SET list.
type assignments struct {
	// values has the new value of every column, and assigned tells those that SET names.
	values   []expr.Expr
	assigned []bool
	// shared are the rows of subqueries that set several columns. Each is
	// computed once, and values read it as its one of sharedVars.
	shared     []expr.Expr
	sharedVars []Var
}

func (b *binder) bindAssignments(list []ast.Assignment, c changeBinding) (*assignments, error) {
	defer c.scope.enter("UPDATE")()
	relation := c.write.Relation
	set := &assignments{values: refs(c.row), assigned: make([]bool, len(c.row))}
	for _, item := range list {
		values, err := b.bindAssigned(item, c.scope, set)
		if err != nil {
			return nil, err
		}
		for i, name := range item.Columns {
			position, err := targetColumn(relation, name)
			if err != nil {
				return nil, err
			}
			if set.assigned[position] {
				return nil, sql.Errorf(sql.SyntaxError, "multiple assignments to same column \"%s\"", name.Name)
			}
			if err := b.checkSettable(relation, position); err != nil {
				return nil, sql.Locate(err, name.Position())
			}
			set.assigned[position] = true
			if set.values[position], err = b.newValue(relation, position, values[i], item.Value); err != nil {
				return nil, err
			}
		}
	}
	return set, nil
}

// checkSettable refuses a view's column unless it shows a state that UPDATE can set.
func (b *binder) checkSettable(relation *catalog.Relation, position int) error {
	if relation.Kind != catalog.MaterializedView {
		return nil
	}
	view, err := BindStoredView(relation, b.ctx.Scope.Catalog)
	if err != nil {
		return err
	}
	if view.Sliding != nil {
		return errSlidingUpdate(relation)
	}
	if column, ok := view.Outputs[position].(*expr.Column); ok && column.Index >= len(view.Keys) && view.Calls[column.Index-len(view.Keys)].CanSet() {
		return nil
	}
	return sql.Errorf(sql.FeatureNotSupported, `cannot update column "%s" of materialized view "%s"`, relation.Columns[position].Name, relation.Name).
		WithHint("Only a count, sum, min or max can be set. DELETE resets a whole group.")
}

// bindAssigned returns a value for each column of item, which is nil for DEFAULT.
func (b *binder) bindAssigned(item ast.Assignment, sc *scope, set *assignments) ([]expr.Expr, error) {
	if _, isDefault := item.Value.(*ast.Default); isDefault {
		return []expr.Expr{nil}, nil
	}
	if len(item.Columns) == 1 {
		return b.bindExprs([]ast.Expr{item.Value}, sc)
	}
	rows, err := b.bindRows(item.Value.(*ast.Subquery).Query, sc)
	if err != nil {
		return nil, err
	}
	if len(rows.Reads) != len(item.Columns) {
		return nil, sql.Errorf(sql.SyntaxError, "number of columns does not match number of values").At(item.Value.Position())
	}
	record := b.newVar("", types.Record.Type())
	values := make([]expr.Expr, len(rows.Reads))
	for i, v := range rows.Reads {
		values[i] = expr.NewField(record.Ref(), i, types.Column{Name: item.Columns[i].Name, Type: v.Type})
	}
	rows.Node, rows.Reads = b.project(rows.Node, []expr.Expr{expr.NewRow(refs(rows.Reads), nil)})
	set.shared, set.sharedVars = append(set.shared, b.newSubquery(ScalarSubquery, rows, record.Type)), append(set.sharedVars, record)
	return values, nil
}

// newValue casts what SET gives the column at a position. A nil value is DEFAULT.
func (b *binder) newValue(relation *catalog.Relation, position int, value expr.Expr, written ast.Expr) (expr.Expr, error) {
	if value == nil {
		return BindDefault(relation, position, b.ctx)
	}
	column := &relation.Columns[position]
	value, err := b.typer.Assign(column.Name, value, column.Type)
	if err == nil && column.Identity == catalog.IdentityAlways {
		return nil, generatedAlways(column, "column \"%s\" can only be updated to DEFAULT")
	}
	return value, locate(err, written)
}
