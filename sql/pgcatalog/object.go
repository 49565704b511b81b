package pgcatalog

import (
	"iter"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
)

// The OIDs that other rows refer to. They are PostgreSQL's.
const (
	pgClass      catalog.ID = 1259
	pgNamespace  catalog.ID = 2615
	pgConstraint catalog.ID = 2606
	pgRewrite    catalog.ID = 2618
	pgAuthID     catalog.ID = 1260
	// firstSystemView is the lowest OID of a system relation that is a view in PostgreSQL.
	firstSystemView catalog.ID = 12000

	heapMethod  = 2
	btreeMethod = 403
)

// relations yields the system relations and then the users'.
func (s *State) relations() iter.Seq[*catalog.Relation] {
	return slices.Values(slices.AppendSeq(slices.Collect(catalog.SystemRelations()), s.Catalog.NamedRelations()))
}

// eachRelation makes a generator of one that describes a single relation.
func eachRelation(rows func(s *State, relation *catalog.Relation, emit func(row))) generator {
	return func(s *State, emit func(row)) {
		for relation := range s.relations() {
			rows(s, relation, emit)
		}
	}
}

// ofKind makes a generator with one row for each relation of a relkind.
func ofKind(kind string, describe func(s *State, relation *catalog.Relation) row) generator {
	return eachRelation(func(s *State, relation *catalog.Relation, emit func(row)) {
		if relkind(relation) == kind {
			emit(describe(s, relation))
		}
	})
}

// fixed makes a generator of rows that never change.
func fixed(rows ...row) generator {
	return func(_ *State, emit func(row)) {
		for _, r := range rows {
			emit(r)
		}
	}
}

// relkind uses only letters that clients know, since they hide the others. So a
// stream is listed as a table.
func relkind(relation *catalog.Relation) string {
	switch {
	case relation.Kind == catalog.MaterializedView:
		return "m"
	case relation.Kind == catalog.Sequence:
		return "S"
	case relation.Kind == catalog.View, relation.Kind == catalog.System && relation.ID >= firstSystemView:
		return "v"
	default:
		return "r"
	}
}

// class returns the relation with an OID, or the index with it and its relation.
func (s *State) class(id catalog.ID) (*catalog.Relation, *catalog.Index) {
	if relation := s.Catalog.Relation(id); relation != nil {
		return relation, nil
	}
	return s.Catalog.Index(id)
}

func className(relation *catalog.Relation, index *catalog.Index) string {
	if index != nil {
		return index.Name
	}
	return relation.Name
}

// qualifiedName quotes the name of a relation, or of one of its indexes, with its schema.
func (s *State) qualifiedName(relation *catalog.Relation, name string) string {
	return parser.QuoteIdent(s.schemaName(relation)) + "." + parser.QuoteIdent(name)
}

// shortName is qualifiedName without the schema, if the search path finds it.
func (s *State) shortName(relation *catalog.Relation, name string) string {
	if s.scope().IsVisible(relation.Schema, name) {
		return parser.QuoteIdent(name)
	}
	return s.qualifiedName(relation, name)
}

// A constraint is a NOT NULL, a CHECK or a key, as pg_constraint sees it.
type constraint struct {
	id            catalog.ID
	name, comment string
	// kind is its contype: n, c, p or u.
	kind     string
	relation *catalog.Relation
	columns  []catalog.ColumnID
	check    catalog.Check
	index    *catalog.Index
}

func constraintsOf(relation *catalog.Relation) (list []constraint) {
	for _, column := range relation.Columns {
		if column.NotNull {
			list = append(list, constraint{
				id: column.NotNullID, name: column.NotNullName, comment: column.NotNullComment,
				kind: "n", relation: relation, columns: []catalog.ColumnID{column.ID},
			})
		}
	}
	for _, check := range relation.Checks {
		list = append(list, constraint{
			id: check.ID, name: check.Name, comment: check.Comment,
			kind: "c", relation: relation, columns: check.UsedColumns(), check: check,
		})
	}
	for _, index := range relation.Indexes {
		if index.Constraint != 0 {
			list = append(list, constraint{
				id: index.Constraint, name: index.Name, comment: index.ConstraintComment,
				kind: pick(index.Primary, "p", "u"), relation: relation, columns: index.Columns, index: index,
			})
		}
	}
	return list
}

// eachConstraint makes a generator of one that describes a single constraint.
func eachConstraint(rows func(s *State, c constraint, emit func(row))) generator {
	return eachRelation(func(s *State, relation *catalog.Relation, emit func(row)) {
		for _, c := range constraintsOf(relation) {
			rows(s, c, emit)
		}
	})
}

func (s *State) constraint(id catalog.ID) (constraint, bool) {
	relation := s.Catalog.Holder(id)
	if relation == nil {
		return constraint{}, false
	}
	list := constraintsOf(relation)
	if at := slices.IndexFunc(list, func(c constraint) bool { return c.id == id }); at >= 0 {
		return list[at], true
	}
	return constraint{}, false
}

func columnOf(relation *catalog.Relation, id catalog.ColumnID) *catalog.Column {
	return &relation.Columns[relation.Position(id)]
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
