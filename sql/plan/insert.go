package plan

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// Insert adds rows that have the columns of Target.Inputs.
type Insert struct {
	Write
	Target *Target
	// Literals are the rows, if the Modify has no input.
	Literals []LiteralBatch
	// Conflict is the ON CONFLICT clause, or nil.
	Conflict *Conflict
}

// Describe implements Action.
func (n *Insert) Describe() string { return "Insert on " + n.Relation.Name }

// A rowBinder binds the rows that an INSERT supplies.
type rowBinder struct {
	b         *binder
	statement *ast.Insert
	scope     *scope
	relation  *catalog.Relation
	// columns has the position in the relation of each input column, supplied
	// whether any row gives it a value, and defaults what DEFAULT means in it.
	columns  []int
	supplied []bool
	defaults []expr.Expr
}

func (b *binder) bindInsert(s *ast.Insert, outer *scope) (*query, error) {
	relation, err := b.writableRelation(s.Table, "INSERT", "insert into")
	if err != nil {
		return nil, err
	}
	action := &Insert{Write: Write{Relation: relation}}
	c := changeBinding{node: &Modify{Action: action}, write: &action.Write, scope: b.newScope(outer)}
	if s.Literals == nil || s.OnConflict != nil || len(s.Returning) > 0 {
		c.row = b.addRelation(c.scope, s.Table.Alias.Name, relation, false)
	}
	rows := &rowBinder{b: b, statement: s, relation: relation, scope: &scope{outer: outer, unreachable: c.scope.ranges}}
	if err := rows.bind(c.node, action); err != nil {
		return nil, err
	}
	if action.Target, err = rows.target(); err != nil {
		return nil, err
	}
	if action.Policy, err = b.rowPolicy(relation); err != nil {
		return nil, err
	}
	if clause := s.OnConflict; clause != nil {
		if clause.Overwrites {
			if clause, err = overwriting(clause, relation, rows.columns); err != nil {
				return nil, err
			}
		}
		if action.Conflict, err = b.bindConflict(clause, c); err != nil {
			return nil, err
		}
	}
	return b.finishChange(c, s.Returning)
}

// bind gives the node its input, or the action its literals.
func (r *rowBinder) bind(node *Modify, action *Insert) (err error) {
	s := r.statement
	if r.columns, err = inputColumns(r.relation, s.Columns); err != nil {
		return err
	}
	var input Branch
	switch {
	case s.Literals != nil:
		if err = r.fit(s.Literals.Width, func(i int) int { return int(s.Literals.Cells[i].Pos) }); err == nil {
			action.Literals, err = r.bindLiterals(s.Literals)
		}
	case s.Query == nil:
		r.columns, action.Literals = nil, []LiteralBatch{{Rows: expr.OneRow}}
	case isBareValues(s.Query):
		input, err = r.bindValues(s.Query.Body.(*ast.Values))
	default:
		input, err = r.bindSelect(s.Query)
	}
	node.Input, node.Reads = input.Node, input.Reads
	return err
}

// isBareValues reports whether each value of q is cast to its column by itself.
func isBareValues(q *ast.Select) bool {
	_, ok := q.Body.(*ast.Values)
	return ok && q.With == nil && len(q.OrderBy) == 0 && q.Limit == nil && q.Offset == nil
}

// fit matches the columns with rows of some width, whose values stand at position.
func (r *rowBinder) fit(width int, position func(i int) int) error {
	switch named := r.statement.Columns; {
	case width > len(r.columns):
		return sql.Errorf(sql.SyntaxError, "INSERT has more expressions than target columns").At(position(len(r.columns)))
	case width < len(named):
		return sql.Errorf(sql.SyntaxError, "INSERT has more target columns than expressions").At(named[width].Position())
	}
	r.columns, r.supplied, r.defaults = r.columns[:width], make([]bool, width), make([]expr.Expr, width)
	return nil
}

func (r *rowBinder) column(input int) *catalog.Column { return &r.relation.Columns[r.columns[input]] }

func (r *rowBinder) types() []types.Type {
	list := make([]types.Type, len(r.columns))
	for i := range list {
		list[i] = r.column(i).Type
	}
	return list
}

// ignores reports whether an input column gives way to its identity.
func (r *rowBinder) ignores(input int) bool {
	return r.statement.Overriding == ast.OverridingUserValue && r.column(input).Identity != catalog.NoIdentity
}

// assign casts a value, which stands at position, for an input column.
func (r *rowBinder) assign(value expr.Expr, input, position int) (expr.Expr, error) {
	r.supplied[input] = true
	value, err := r.b.typer.Assign(r.column(input).Name, value, r.column(input).Type)
	return value, sql.Locate(err, position)
}

// bindValue binds one item of a VALUES row.
func (r *rowBinder) bindValue(e ast.Expr, input int) (value expr.Expr, err error) {
	if _, isDefault := e.(*ast.Default); !isDefault {
		if value, err = r.b.bindScalar(e, r.scope, "VALUES"); err != nil {
			return nil, err
		}
		return r.assign(value, input, ast.Start(e))
	}
	if r.ignores(input) {
		return expr.Null(r.column(input).Type), nil
	}
	if r.defaults[input] == nil {
		r.defaults[input], err = BindDefault(r.relation, r.columns[input], r.b.ctx)
	}
	return r.defaults[input], err
}

func (r *rowBinder) bindValues(list *ast.Values) (_ Branch, err error) {
	first := list.Rows[0]
	if err := r.fit(len(first), func(i int) int { return ast.Start(first[i]) }); err != nil {
		return Branch{}, err
	}
	if len(list.Rows) == 1 {
		return r.bindOnlyRow(first)
	}
	node := &Values{Rows: make([][]expr.Expr, len(list.Rows))}
	for i, row := range list.Rows {
		if len(row) != len(first) {
			return Branch{}, sql.Errorf(sql.SyntaxError, "VALUES lists must all be the same length").At(ast.Start(row[0]))
		}
		if node.Rows[i], err = r.bindRow(row); err != nil {
			return Branch{}, err
		}
	}
	for i := range first {
		node.Columns = append(node.Columns, r.b.newVar(r.column(i).Name, r.column(i).Type))
	}
	return Branch{node, node.Columns}, nil
}

func (r *rowBinder) bindRow(row []ast.Expr) (values []expr.Expr, err error) {
	values = make([]expr.Expr, len(row))
	for i := 0; i < len(row) && err == nil; i++ {
		values[i], err = r.bindValue(row[i], i)
	}
	return values, err
}

// bindOnlyRow binds a list of one row, which may have set-returning functions.
func (r *rowBinder) bindOnlyRow(row []ast.Expr) (Branch, error) {
	r.scope.expandsSets = true
	values, err := r.bindRow(row)
	if err != nil {
		return Branch{}, err
	}
	places := make([]*expr.Expr, len(values))
	for i := range values {
		places[i] = &values[i]
	}
	node, vars := r.b.project(r.b.expandSets(oneRow(), places), values)
	return Branch{node, vars}, nil
}

func (r *rowBinder) bindSelect(written *ast.Select) (Branch, error) {
	q, err := r.b.bindQuery(written, r.scope)
	if err != nil {
		return Branch{}, err
	}
	if err := r.fit(len(q.outputs), func(i int) int { return q.outputs[i].position }); err != nil {
		return Branch{}, err
	}
	values := q.values()
	for i, out := range q.outputs {
		if values[i], err = r.assign(out.value, i, out.position); err != nil {
			return Branch{}, err
		}
	}
	node, vars := r.b.project(q.node, values)
	return Branch{node, vars}, nil
}

// target applies the rules for identity columns, once all rows are bound.
func (r *rowBinder) target() (*Target, error) {
	for i := range r.columns {
		column := r.column(i)
		if column.Identity == catalog.IdentityAlways && r.supplied[i] && r.statement.Overriding == ast.NoOverriding {
			return nil, generatedAlways(column, "cannot insert a non-DEFAULT value into column \"%s\"").
				WithHint("Use OVERRIDING SYSTEM VALUE to override.")
		}
		if r.ignores(i) {
			r.columns[i] = -1
		}
	}
	return newTarget(r.relation, r.columns, r.b.ctx)
}

func generatedAlways(column *catalog.Column, format string) *sql.Error {
	return sql.Errorf(sql.GeneratedAlways, format, column.Name).
		WithDetail("Column \"%s\" is an identity column defined as GENERATED ALWAYS.", column.Name)
}
