package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// personalFunctions answer for the subscriber. Their values change only with the catalog, and then the query is bound again.
var personalFunctions = []string{
	"current_user", "current_role", "user", "session_user", "current_setting", "current_schema", "current_schemas",
	"visible", "pg_has_role", "has_table_privilege", "has_schema_privilege",
}

// settle gives the parameters under root their values, and lets personal functions pass as repeatable.
func (s *Subscription) settle(root Node, params []*types.Vector) {
	var replace func(expr.Expr) expr.Expr
	replace = func(node expr.Expr) expr.Expr {
		if param, ok := node.(*expr.Param); ok {
			return &expr.Const{Value: params[param.Index]}
		}
		call, ok := node.(*expr.Call)
		if !ok || !slices.Contains(personalFunctions, call.Func.Name) {
			return nil
		}
		// Zoned is the lowest volatility at which a call is left to an evaluator that has the environment.
		settled := &expr.Call{Func: new(*call.Func).Zoned(), T: call.T}
		for _, arg := range call.Args {
			settled.Args = append(settled.Args, expr.Rewrite(arg, replace))
		}
		s.Personal = true
		return settled
	}
	anyNode(root, func(node Node) bool {
		for _, place := range exprPlaces(node) {
			*place = expr.Rewrite(*place, replace)
		}
		return false
	})
}

// checkPolicies collects what the policies' subqueries read, and refuses a policy that could hide a row with no commit.
func (b *binder) checkPolicies(s *Subscription) (err error) {
	check := func(node Node) bool {
		for _, place := range exprPlaces(node) {
			expr.Walk(*place, func(e expr.Expr) bool {
				if call, ok := e.(*expr.Call); ok && err == nil && expr.OwnVolatility(call) > expr.Zoned {
					err = sql.Unsupported("a subscription under a policy that uses %s", call.Func.Name)
				}
				return err == nil
			})
		}
		return err != nil
	}
	anyNode(s.View.Input, func(node Node) bool {
		_, guards := node.(*Barrier)
		return guards && check(node)
	})
	for _, sub := range b.subplans {
		anyNode(sub.Node, func(node Node) bool {
			if scan, ok := node.(*Scan); ok {
				if kind := scan.Relation.Kind; kind != catalog.Table && kind != catalog.MaterializedView {
					err = sql.Unsupported("a subscription under a policy that reads a %s", kind)
				}
				s.Consulted = append(s.Consulted, scan.Relation)
			}
			return check(node)
		})
	}
	return err
}

// signature describes what the optimized query computes, and under which policies and roles.
func (b *binder) signature(s *Subscription) string {
	view, rights := s.View, b.reader.Rights
	var text strings.Builder
	fmt.Fprint(&text, view.History, new(historian).list(view.Outputs...), expr.TypesOf(view.Keys), expr.TypesOf(view.Outputs))
	if view.Having != nil {
		text.WriteString(new(historian).list(view.Having))
	}
	anyNode(view.Input, func(node Node) bool {
		switch node := node.(type) {
		case *Scan:
			fmt.Fprint(&text, " scan ", node.Relation.ID, TypesOf(node.Columns))
		case *Barrier:
			for _, policy := range rights.PoliciesFor(b.reader.Role, node.Relation) {
				fmt.Fprintf(&text, " policy %q", policy.Using.SQL)
			}
		}
		return false
	})
	if s.Personal {
		fmt.Fprint(&text, " superuser ", rights.IsSuperuser(b.reader.Role))
		for _, id := range slices.Sorted(slices.Values(rights.RolesOf(b.reader.Role, catalog.Inherit))) {
			if role := rights.Role(id); role != nil {
				fmt.Fprintf(&text, " role %q", role.Name)
			}
		}
	}
	return text.String()
}
