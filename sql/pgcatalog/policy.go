package pgcatalog

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/label"
	"github.com/weirdb/weir/sql/types"
)

const pgPolicy = 3256

func init() {
	define(pgPolicy, "pg_policy", `oid:oid polname:name polrelid:oid polcmd:char=* polpermissive:bool=t polroles:oid[]
		polqual:pg_node_tree polwithcheck:pg_node_tree`, eachPolicy(func(s *State, relation *catalog.Relation, policy catalog.Policy) row {
		return row{"oid": policy.ID, "polname": policy.Name, "polrelid": relation.ID, "polroles": policy.Roles, "polqual": s.policyText(relation, policy)}
	}))
	define(12018, "pg_policies", `schemaname:name tablename:name policyname:name permissive:text=PERMISSIVE roles:name[]
		cmd:text=ALL qual:text with_check:text`, eachPolicy(listedPolicy))
	family.Define("visible(text) bool", visible).Stable().WithNulls()
	function("row_security_active(regclass) bool", func(s *State, r *expr.Row) (int64, error) {
		relation := s.Catalog.Relation(id(r))
		return types.BoolInt(relation != nil && s.isRestricted(relation)), nil
	})
}

func eachPolicy(describe func(*State, *catalog.Relation, catalog.Policy) row) generator {
	return eachRelation(func(s *State, relation *catalog.Relation, emit func(row)) {
		for _, policy := range relation.Policies {
			emit(describe(s, relation, policy))
		}
	})
}

func listedPolicy(s *State, relation *catalog.Relation, policy catalog.Policy) row {
	var roles []string
	for _, role := range policy.Roles {
		roles = append(roles, pick(role == catalog.Public, "public", s.roleName(role)))
	}
	slices.Sort(roles)
	return row{
		"schemaname": s.schemaName(relation), "tablename": relation.Name, "policyname": policy.Name,
		"roles": roles, "qual": s.policyText(relation, policy),
	}
}

func (s *State) policyText(relation *catalog.Relation, policy catalog.Policy) func() any {
	return func() any { return s.deparse(policy.Using, relation, types.Bool.Type()).String() }
}

// visible tests labels for the current role. In a policy, the planner puts a fixed role in its place.
func visible(_ *expr.Call, env *expr.Env) expr.Kernel {
	var reader *label.Reader
	var definitions *catalog.Catalog
	var user catalog.ID
	return func(args []*types.Vector, out *types.Vector) error {
		s, ok := env.Format.Names.(*State)
		if !ok {
			return sql.Unsupported("visible outside a session")
		}
		if definitions != s.Catalog || user != s.user() {
			definitions, user = s.Catalog, s.user()
			reader = label.NewReader(definitions, user)
		}
		reader.Test(args[0], out.Ints)
		return nil
	}
}

func (s *State) isRestricted(relation *catalog.Relation) bool {
	return s.Catalog.Sight(s.user(), relation) != catalog.SeesAll
}

// hidesCounts reports whether the size of a relation would tell the user of
// hidden rows: its own, or those of a view that is made of it.
func (s *State) hidesCounts(relation *catalog.Relation) bool {
	return s.isRestricted(relation) || !s.owns(relation.Owner) && slices.ContainsFunc(s.Catalog.Downstream(relation.ID), s.isRestricted)
}

// rowCount is RelationStats.Rows as the user may know it.
func (s *State) rowCount(relation *catalog.Relation) int64 {
	if s.hidesCounts(relation) {
		return -1
	}
	return s.Engine.Stats(relation).Rows
}

// hidesExport is hidesCounts for the relation that weir_exports knows by a name.
func (s *State) hidesExport(name string) bool {
	for relation := range s.Catalog.NamedRelations() {
		if name == pick(relation.Schema == catalog.PublicSchema, "", s.schemaName(relation)+".")+relation.Name && s.hidesCounts(relation) {
			return true
		}
	}
	return false
}

func (s *State) policyComment(id catalog.ID) string {
	for relation := range s.Catalog.NamedRelations() {
		for _, policy := range relation.Policies {
			if policy.ID == id {
				return policy.Comment
			}
		}
	}
	return ""
}
