package pgcatalog

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

func init() {
	define(2609, "pg_description", `objoid:oid classoid:oid objsubid:int4 description:text`, descriptionRows)
	define(2396, "pg_shdescription", `objoid:oid classoid:oid description:text`, func(s *State, emit func(row)) {
		for role := range s.Catalog.Roles() {
			if role.Comment != "" {
				emit(row{"objoid": role.ID, "classoid": pgAuthID, "description": role.Comment})
			}
		}
	})

	function("obj_description(oid, name=) text", func(s *State, r *expr.Row) (string, error) {
		return nullIfEmpty(s.objectComment(id(r), r.Text(1)))
	})
	function("col_description(oid, int4) text", func(s *State, r *expr.Row) (string, error) {
		if relation := s.Catalog.Relation(id(r)); relation != nil && r.Int(1) > 0 && r.Int(1) <= int64(relation.LastColumn) {
			if at := relation.Position(catalog.ColumnID(r.Int(1))); at >= 0 {
				return nullIfEmpty(relation.Columns[at].Comment)
			}
		}
		return "", expr.ErrNull
	})
	function("shobj_description(oid, name) text", func(s *State, r *expr.Row) (string, error) {
		if role := s.Catalog.Role(id(r)); role != nil && r.Text(1) == "pg_authid" {
			return nullIfEmpty(role.Comment)
		}
		return "", expr.ErrNull
	})
}

func descriptionRows(s *State, emit func(row)) {
	describe := func(class, id catalog.ID, column catalog.ColumnID, comment string) {
		if comment != "" {
			emit(row{"objoid": id, "classoid": class, "objsubid": column, "description": comment})
		}
	}
	for _, schema := range s.Catalog.Schemas() {
		describe(pgNamespace, schema.ID, 0, schema.Comment)
	}
	for relation := range s.Catalog.NamedRelations() {
		describe(pgClass, relation.ID, 0, relation.Comment)
		for _, column := range relation.Columns {
			describe(pgClass, relation.ID, column.ID, column.Comment)
		}
		for _, index := range relation.Indexes {
			describe(pgClass, index.ID, 0, index.Comment)
		}
		for _, policy := range relation.Policies {
			describe(pgPolicy, policy.ID, 0, policy.Comment)
		}
		for _, c := range constraintsOf(relation) {
			describe(pgConstraint, c.id, 0, c.comment)
		}
	}
}

// objectComment returns the comment on an object in the named catalog, or with no name in any.
func (s *State) objectComment(id catalog.ID, class string) string {
	if class == "" || class == "pg_class" {
		if relation, index := s.class(id); index != nil {
			return index.Comment
		} else if relation != nil {
			return relation.Comment
		}
	}
	if schema := s.Catalog.Schema(id); schema != nil && (class == "" || class == "pg_namespace") {
		return schema.Comment
	}
	if c, found := s.constraint(id); found && (class == "" || class == "pg_constraint") {
		return c.comment
	}
	return pick(class == "" || class == "pg_policy", s.policyComment(id), "")
}
