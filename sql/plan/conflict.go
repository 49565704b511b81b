package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A Conflict is an ON CONFLICT clause.
type Conflict struct {
	// Arbiters are the unique indexes whose violations the clause takes over.
	Arbiters []*catalog.Index

	// Layout is what DO UPDATE reads: the columns of the stored row, those of
	// the proposed row, and one for each of Shared.
	Layout []Var
	Where  expr.Expr
	// Shared are computed once for each row that passes Where.
	Shared []expr.Expr
	// Values has the new value of every column. It is nil for DO NOTHING.
	Values []expr.Expr
	// MovesKeys says that an update can change a key in one of Arbiters, and so
	// whether a later row conflicts.
	MovesKeys bool
	// Repeats lets the statement update a row that it has itself written.
	Repeats bool
}

func (b *binder) bindConflict(clause *ast.OnConflict, c changeBinding) (_ *Conflict, err error) {
	relation := c.write.Relation
	if relation.Kind == catalog.Stream {
		return nil, sql.Errorf(sql.WrongObjectType, "ON CONFLICT cannot be used with stream \"%s\"", relation.Name).
			WithDetail("A stream keeps no rows for a new one to conflict with.").At(clause.Position())
	}
	if clause.Constraint != "" || len(clause.Target) > 0 { // Naming a key counts as reading it.
		if err := b.authorize(relation, "SELECT"); err != nil {
			return nil, err
		}
	}
	conflict := &Conflict{Repeats: clause.Overwrites}
	if conflict.Arbiters, err = b.bindArbiters(clause, c); err != nil || len(clause.Set) == 0 {
		return conflict, err
	}
	if err := b.authorize(relation, "UPDATE"); err != nil {
		return nil, err
	}
	ranges := slices.Clip(c.scope.ranges)
	proposed := b.addRelation(c.scope, "excluded", relation, false)
	defer func() { c.scope.ranges, c.scope.unreachable = ranges, c.scope.ranges[len(ranges):] }()

	set, err := b.bindAssignments(clause.Set, c)
	if err != nil {
		return nil, err
	}
	conflict.Layout, conflict.Shared, conflict.Values = slices.Concat(c.row, proposed, set.sharedVars), set.shared, set.values
	conflict.MovesKeys = movesKeys(relation, conflict, proposed)
	if conflict.Where, err = b.bindCondition(clause.Where, c.scope, "WHERE", "WHERE"); err != nil {
		return nil, err
	}
	if conflict.Where, err = expr.Fold(conflict.Where); err != nil {
		return nil, err
	}
	return conflict, expr.FoldAll(conflict.Values)
}

// movesKeys reports whether a key column becomes anything but the stored or the
// proposed value, which are equal.
func movesKeys(relation *catalog.Relation, conflict *Conflict, proposed []Var) bool {
	for _, index := range conflict.Arbiters {
		for _, position := range relation.Positions(index.Columns) {
			column, ok := conflict.Values[position].(*expr.Column)
			if !ok || column.Index != conflict.Layout[position].ID && column.Index != proposed[position].ID {
				return true
			}
		}
	}
	return false
}

func (b *binder) bindArbiters(clause *ast.OnConflict, c changeBinding) ([]*catalog.Index, error) {
	relation := c.write.Relation
	unique := slices.DeleteFunc(slices.Clone(relation.Indexes), func(index *catalog.Index) bool { return !index.Unique })
	switch {
	case clause.Constraint != "":
		return constraintIndex(relation, clause.Constraint)
	case len(clause.Target) > 0:
		return b.inferArbiters(clause, c, unique)
	case len(clause.Set) > 0:
		return nil, sql.Errorf(sql.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name).").At(clause.Position())
	}
	return unique, nil
}

func constraintIndex(relation *catalog.Relation, name string) ([]*catalog.Index, error) {
	if index := relation.IndexNamed(name); index != nil && index.Constraint != 0 {
		return []*catalog.Index{index}, nil
	}
	if slices.ContainsFunc(relation.Checks, func(check catalog.Check) bool { return check.Name == name }) ||
		slices.ContainsFunc(relation.Columns, func(column catalog.Column) bool { return column.NotNullName == name }) {
		return nil, sql.Errorf(sql.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	}
	return nil, sql.Errorf(sql.UndefinedObject, "constraint \"%s\" for table \"%s\" does not exist", name, relation.Name)
}

// inferArbiters picks the unique indexes that have exactly the named columns.
func (b *binder) inferArbiters(clause *ast.OnConflict, c changeBinding, unique []*catalog.Index) ([]*catalog.Index, error) {
	named := make([]catalog.ColumnID, len(clause.Target))
	for i, element := range clause.Target {
		if element.Descending {
			return nil, sql.Errorf(sql.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause").At(clause.TargetPos.Position())
		}
		// An expression stays column 0, which is in no index.
		if element.Expr != nil {
			continue
		}
		out, err := b.bindColumn(&ast.ColumnRef{Pos: clause.TargetPos, Name: element.Column}, c.scope)
		if err != nil {
			return nil, err
		}
		named[i] = out.origin.Number
	}
	// No index is partial, so every one covers the rows of any predicate.
	if _, err := b.bindCondition(clause.TargetWhere, c.scope, "WHERE", "index predicates"); err != nil {
		return nil, err
	}
	unique = slices.DeleteFunc(unique, func(index *catalog.Index) bool { return !slices.Equal(columnSet(index.Columns), columnSet(named)) })
	if len(unique) == 0 {
		return nil, sql.Errorf(sql.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification")
	}
	return unique, nil
}

func columnSet(columns []catalog.ColumnID) []catalog.ColumnID {
	return slices.Compact(slices.Sorted(slices.Values(columns)))
}
