package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

func (b *binder) lookupRelation(name ast.Name) (*catalog.Relation, error) {
	reference, err := b.ctx.Scope.Resolve(name.Schema, name.Name)
	if err != nil {
		return nil, sql.Locate(err, name.Position())
	}
	return reference.Relation, nil
}

// authorize fails if the relation may not be used with a privilege such as "SELECT".
func (b *binder) authorize(relation *catalog.Relation, privilege string) error {
	if b.ctx.Authorize == nil {
		return nil
	}
	return b.ctx.Authorize(relation, privilege, b.view)
}

// bindTable binds a name in FROM.
func (b *binder) bindTable(table *ast.Table, sc *scope) (node Node, r *rangeVar, err error) {
	if cte := sc.findCTE(table.Name); cte != nil {
		node, r, err = b.scanCTE(cte, table.Position())
	} else {
		node, r, err = b.readRelation(table)
	}
	if err != nil {
		return nil, nil, err
	}
	return node, r, r.rename(table.Alias, "table")
}

func (b *binder) readRelation(table *ast.Table) (Node, *rangeVar, error) {
	reference, err := b.ctx.Scope.Resolve(table.Schema, table.Name.Name)
	if err != nil {
		return nil, nil, sql.Locate(err, table.Position())
	}
	relation, alias := reference.Relation, cmp.Or(table.Alias.Name, table.Name.Name)
	if err := b.authorize(relation, "SELECT"); err != nil {
		return nil, nil, err
	}
	var rows Branch
	switch relation.Kind {
	case catalog.View:
		rows, err = b.expandView(relation)
	case catalog.MaterializedView:
		rows, err = b.scanView(relation, alias, nil)
	default:
		scan := b.newScan(relation, alias, b.relationVars(relation))
		rows.Reads = scan.all
		rows.Node, err = b.withoutExpired(scan)
	}
	if err == nil {
		rows.Node, err = b.restrict(relation, rows.Node, rows.Reads)
	}
	if err != nil {
		return nil, nil, sql.Locate(err, table.Position())
	}
	return rows.Node, newRelationRange(table.Name.Name, reference, rows.Reads), nil
}

func (b *binder) relationVars(relation *catalog.Relation) []Var {
	vars := make([]Var, len(relation.Columns))
	for i := range vars {
		vars[i] = b.newVar(relation.Columns[i].Name, relation.Columns[i].Type)
	}
	return vars
}

func (b *binder) newScan(relation *catalog.Relation, alias string, vars []Var) *Scan {
	b.plan.Reads = true
	return &Scan{Base: Base{vars}, Relation: relation, Alias: alias, all: vars}
}

// newRelationRange returns the range of a relation whose columns are vars.
func newRelationRange(name string, reference *catalog.Reference, vars []Var) *rangeVar {
	relation := reference.Relation
	r := &rangeVar{name: name, relation: relation, columns: make([]rangeColumn, len(reference.Columns))}
	for i, column := range reference.Columns {
		if at := column.Position; at >= 0 {
			r.columns[i] = rangeColumn{column.Name, vars[at], Origin{relation.ID, relation.Columns[at].ID}, reference, i}
		}
	}
	return r
}

// addRelation gives sc a row of relation under alias, or else under its own
// name. A hidden one can be reached only through that name.
func (b *binder) addRelation(sc *scope, alias string, relation *catalog.Relation, hidden bool) []Var {
	vars := b.relationVars(relation)
	r := newRelationRange(cmp.Or(alias, relation.Name), b.ctx.Scope.Catalog.Scope(nil).Self(relation), vars)
	r.aliased, r.qualifiedOnly = r.name != relation.Name, hidden
	sc.ranges = append(sc.ranges, r)
	return vars
}

// scanTarget scans a table or a view that is to be changed, and adds it to sc.
func (b *binder) scanTarget(relation *catalog.Relation, alias string, sc *scope) (node Node, columns []Var, rowID Var, err error) {
	columns, rowID = b.addRelation(sc, alias, relation, false), b.newVar("row id", types.Bytea.Type())
	if relation.Kind == catalog.MaterializedView {
		rows, err := b.scanView(relation, cmp.Or(alias, relation.Name), &rowID)
		if err != nil {
			return nil, nil, rowID, err
		}
		return &Project{Unary{Base{append(slices.Clone(columns), rowID)}, rows.Node}, columns, refs(rows.Reads)}, columns, rowID, nil
	}
	scan := b.newScan(relation, cmp.Or(alias, relation.Name), columns)
	scan.Columns, scan.RowIDs = append(columns[:len(columns):len(columns)], rowID), true
	node, err = b.withoutExpired(scan)
	return node, columns, rowID, err
}

// scanView reads the groups of a materialized view, and computes its columns. rowID may be nil.
func (b *binder) scanView(relation *catalog.Relation, alias string, rowID *Var) (Branch, error) {
	view, err := BindStoredView(relation, b.ctx.Scope.Catalog)
	if err != nil {
		return Branch{}, err
	}
	var vars []Var
	for _, key := range view.Keys {
		vars = append(vars, b.newVar("", key.Type()))
	}
	for _, call := range view.Calls {
		vars = append(vars, b.newVar(call.Name, call.Type))
	}
	for i, out := range view.Outputs {
		if column, ok := out.(*expr.Column); ok {
			vars[column.Index].Name = relation.Columns[i].Name
		}
	}
	scan := b.newScan(relation, alias, vars)
	b.plan.Views = append(b.plan.Views, relation.ID)
	if scan.groupKeys = len(view.Keys); rowID != nil {
		scan.Columns, scan.RowIDs = append(vars[:len(vars):len(vars)], *rowID), true
	}
	// The views on this one are maintained before its indexes are.
	for i := 0; i < len(relation.Indexes) && !b.maintained; i++ {
		p := path{index: relation.Indexes[i]}
		for _, column := range view.Indexed(relation, p.index) {
			p.columns = append(p.columns, vars[column.(*expr.Column).Index])
		}
		scan.viewIndexes = append(scan.viewIndexes, p)
	}
	shown := view.Having
	if relation.TTL != nil && !b.maintained {
		alive, err := unexpired(view.Age, relation.TTL)
		if err != nil {
			return Branch{}, err
		}
		shown = expr.And(alive, shown)
	}
	toVar := func(node expr.Expr) expr.Expr {
		if column, ok := node.(*expr.Column); ok {
			return vars[column.Index].Ref()
		}
		return nil
	}
	outputs := make([]expr.Expr, len(view.Outputs))
	for i, out := range view.Outputs {
		outputs[i] = b.markSource(expr.Rewrite(out, toVar))
	}
	node, columns := b.project(filtered(scan, expr.Conjuncts(b.markSource(expr.Rewrite(shown, toVar)))), outputs)
	return b.separate(Branch{node, columns}), nil
}

// expandView binds the query of an ordinary view in its place.
func (b *binder) expandView(relation *catalog.Relation) (Branch, error) {
	stored, err := parseStored(relation.Query)
	if err != nil {
		return Branch{}, err
	}
	ctx, typer, view := b.ctx, b.typer, b.view
	defer func() { b.ctx, b.typer, b.view = ctx, typer, view }()
	b.view = relation
	if err := b.setContext(&Context{Scope: ctx.Scope.Catalog.StoredScope(relation.Query), Format: ctx.Format, Authorize: ctx.Authorize}); err != nil {
		return Branch{}, err
	}
	q, err := b.bindQuery(stored, nil)
	if err != nil {
		return Branch{}, unplaced(err)
	}
	rows, err := b.branch(q)
	return b.separate(rows), err
}

// unplaced returns an error in stored text without its position, which would
// point at nothing in the client's statement.
func unplaced(err error) error {
	copied := *sql.AsError(err)
	copied.Position = 0
	return &copied
}

func parseStored(source *catalog.Source) (*ast.Select, error) {
	statements, err := parser.Parse(source.SQL)
	if err != nil {
		return nil, unplaced(err)
	}
	if len(statements) == 1 {
		if stored, ok := statements[0].(*ast.Select); ok {
			return stored, nil
		}
	}
	return nil, sql.Errorf(sql.DataCorrupted, "the stored definition of a view is not a query: %s", source.SQL)
}
