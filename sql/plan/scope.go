package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A scope holds the names that one level of a query can use.
type scope struct {
	outer  *scope
	ranges []*rangeVar
	// unreachable are ranges of the same FROM that this part of it may not name.
	unreachable []*rangeVar
	ctes        map[string]*cteBinding

	// clause is the part of the statement that is being bound.
	clause string
	// selection collects aggregates and window functions. Only SELECT has one.
	selection *selection
	// standsAlone is set for an expression that is not part of a query.
	standsAlone bool
	// expandsSets allows set-returning functions in a clause that otherwise refuses them.
	expandsSets bool
}

// The clauses that may hold more than plain expressions.
const (
	inSelect  = "SELECT"
	inHaving  = "HAVING"
	inGroupBy = "GROUP BY"
	inWindow  = "window definitions"
	inFrom    = "functions in FROM"
)

// A rangeVar is an item of FROM, as expressions see it.
type rangeVar struct {
	name    string
	columns []rangeColumn
	// qualifiedOnly hides the columns from bare names and from a bare star.
	qualifiedOnly bool
	// relation is set if the item is a relation, and aliased if it was renamed.
	relation *catalog.Relation
	aliased  bool
	// present, under an outer join, is NULL where the join padded the item.
	present *Var
	// members are the ranges that the alias of a join hides.
	members []*rangeVar
	// scalar is set for a function whose one column is also its whole row.
	scalar bool
	// shielded is set for the target of UPDATE or DELETE while the FROM beside it is bound.
	shielded bool
}

type rangeColumn struct {
	// name is empty for a column that has been dropped since the text was stored.
	name   string
	value  Var
	origin Origin
	// reference, if set, is told that its column at index is used.
	reference *catalog.Reference
	index     int
}

func (c *rangeColumn) use() {
	if c.reference != nil {
		c.reference.Use(c.index)
	}
}

func (b *binder) newScope(outer *scope) *scope { return &scope{outer: outer} }

// enter starts a clause, and returns a function that ends it.
func (sc *scope) enter(clause string) func() {
	before := sc.clause
	sc.clause = clause
	return func() { sc.clause = before }
}

// owner returns the range of this level that has the Var with the given ID, or nil.
func (sc *scope) owner(id int) *rangeVar {
	for _, r := range sc.ranges {
		if r.present != nil && r.present.ID == id || slices.ContainsFunc(r.columns, func(c rangeColumn) bool { return c.name != "" && c.value.ID == id }) {
			return r
		}
	}
	return nil
}

// column finds a column of r by name, or returns nil.
func (r *rangeVar) column(name string) (found *rangeColumn, err error) {
	for i := range r.columns {
		if r.columns[i].name != name {
			continue
		}
		if found != nil {
			return nil, ambiguousColumn(name)
		}
		found = &r.columns[i]
	}
	return found, nil
}

func ambiguousColumn(name string) error {
	return sql.Errorf(sql.AmbiguousColumn, "column reference \"%s\" is ambiguous", name)
}

// localColumn finds a bare name at this level, or returns nil.
func (sc *scope) localColumn(name string) (owner *rangeVar, found *rangeColumn, err error) {
	for _, r := range sc.ranges {
		if r.qualifiedOnly {
			continue
		}
		switch column, err := r.column(name); {
		case err != nil:
			return nil, nil, err
		case column != nil && found != nil:
			return nil, nil, ambiguousColumn(name)
		case column != nil:
			owner, found = r, column
		}
	}
	return owner, found, nil
}

// findColumn resolves a reference. It returns no column if that means a whole row.
func (b *binder) findColumn(ref *ast.ColumnRef, sc *scope) (*rangeVar, *rangeColumn, error) {
	if ref.Relation != "" {
		r, err := b.findRange(ref.Schema, ref.Relation, sc)
		if err != nil {
			return nil, nil, err
		}
		column, err := r.column(ref.Name)
		if column == nil && err == nil {
			err = suggestColumn(sql.Errorf(sql.UndefinedColumn, "column %s.%s does not exist", ref.Relation, ref.Name), ref, sc)
		}
		return r, column, err
	}
	for level := sc; level != nil; level = level.outer {
		if r, column, err := level.localColumn(ref.Name); err != nil {
			return nil, nil, err
		} else if column != nil {
			return r, column, r.checkReachable()
		}
	}
	if r, err := b.findRange("", ref.Name, sc); r != nil {
		return r, nil, err
	}
	return nil, nil, suggestColumn(sql.Errorf(sql.UndefinedColumn, "column \"%s\" does not exist", ref.Name), ref, sc)
}

// findRange resolves the qualifier of a column.
func (b *binder) findRange(schema, name string, sc *scope) (found *rangeVar, err error) {
	for level := sc; level != nil && found == nil; level = level.outer {
		for _, r := range level.ranges {
			if r.name != name || schema != "" && (r.relation == nil || r.aliased || !b.inSchema(r.relation, schema)) {
				continue
			}
			if found != nil {
				return nil, sql.Errorf(sql.AmbiguousAlias, "table reference \"%s\" is ambiguous", name)
			}
			found = r
		}
	}
	if found == nil {
		return nil, missingRange(name, sc)
	}
	return found, found.checkReachable()
}

func (r *rangeVar) checkReachable() error {
	if !r.shielded {
		return nil
	}
	return sql.Errorf(sql.InvalidColumnReference, "invalid reference to FROM-clause entry for table \"%s\"", r.name).
		WithHint("There is an entry for table \"%s\", but it cannot be referenced from this part of the query.", r.name)
}

// inSchema trusts stored text, since the relation may have moved since.
func (b *binder) inSchema(relation *catalog.Relation, schema string) bool {
	return b.view != nil || b.ctx.Scope.Catalog.Schema(relation.Schema).Name == schema
}

func missingRange(name string, sc *scope) error {
	invalid := sql.Errorf(sql.UndefinedTable, "invalid reference to FROM-clause entry for table \"%s\"", name)
	for level := sc; level != nil; level = level.outer {
		for _, r := range slices.Concat(level.ranges, level.unreachable) {
			switch {
			case r.name == name || slices.ContainsFunc(r.members, func(member *rangeVar) bool { return member.name == name }):
				invalid = invalid.WithDetail("There is an entry for table \"%s\", but it cannot be referenced from this part of the query.", name)
				if level != sc && level.clause == inDerivedTable {
					return invalid.WithHint("To reference that table, you must mark this subquery with LATERAL.")
				}
				return invalid
			case r.relation != nil && r.relation.Name == name:
				return invalid.WithHint("Perhaps you meant to reference the table alias \"%s\".", r.name)
			}
		}
	}
	return sql.Errorf(sql.UndefinedTable, "missing FROM-clause entry for table \"%s\"", name)
}

// checkNames fails if a range of added has the name of one that is there already.
func checkNames(ranges, added []*rangeVar) error {
	for _, a := range added {
		for _, r := range ranges {
			namesakes := a.relation != nil && r.relation != nil && !a.aliased && !r.aliased && a.relation != r.relation
			if a.name != "" && a.name == r.name && !namesakes {
				return sql.Errorf(sql.DuplicateAlias, "table name \"%s\" specified more than once", a.name)
			}
		}
	}
	return nil
}

// rename gives r an alias, which may be empty. kind names r in an error.
func (r *rangeVar) rename(alias ast.Alias, kind string) error {
	if alias.Name != "" {
		r.name, r.aliased = alias.Name, true
	}
	if len(alias.Columns) > len(r.columns) {
		return sql.Errorf(sql.InvalidColumnReference, "%s \"%s\" has %d columns available but %d columns specified",
			kind, r.name, len(r.columns), len(alias.Columns))
	}
	for i, column := range alias.Columns {
		if r.columns[i].name != "" {
			r.columns[i].name = column.Name
		}
	}
	return nil
}
