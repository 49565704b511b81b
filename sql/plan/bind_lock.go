package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// bindLocking checks clauses such as FOR UPDATE. There are no row locks: each
// takes the writer lock, which keeps every other writer from every table.
func (b *binder) bindLocking(s *selection, q *ast.Select) error {
	for _, lock := range q.Locking {
		if what := s.unlockable(q); what != "" {
			return sql.Errorf(sql.FeatureNotSupported, "FOR %s is not allowed with %s", lock.Strength, what)
		}
		if lock.NoWait || lock.SkipLocked {
			return sql.Unsupported("FOR %s with NOWAIT or SKIP LOCKED", lock.Strength).
				WithHint("One transaction at a time writes tables. Set lock_timeout to bound the wait.").At(lock.Position())
		}
		for _, name := range lock.Of {
			if !slices.ContainsFunc(s.scope.ranges, func(r *rangeVar) bool { return r.name == name.Name }) {
				return sql.Errorf(sql.UndefinedTable, "relation \"%s\" in FOR %s clause not found in FROM clause", name.Name, lock.Strength).At(name.Position())
			}
		}
		for _, r := range s.scope.ranges {
			locked := len(lock.Of) == 0 || slices.Contains(ast.Names(lock.Of), r.name)
			if locked && r.relation != nil && r.present != nil {
				return sql.Errorf(sql.FeatureNotSupported, "FOR %s cannot be applied to the nullable side of an outer join", lock.Strength)
			}
			if locked && r.relation != nil && r.relation.Kind == catalog.Sequence {
				return sql.Errorf(sql.WrongObjectType, "cannot lock rows in sequence \"%s\"", r.relation.Name)
			}
			if locked && r.relation != nil {
				if err := b.authorize(r.relation, "UPDATE"); err != nil {
					return err
				}
			}
		}
		b.plan.Locks, b.plan.Writes = true, b.plan.Writes || b.plan.Reads
	}
	return nil
}

// unlockable names the part of a query, if any, whose rows are not those of a table.
func (s *selection) unlockable(q *ast.Select) string {
	_, isSet := q.Body.(*ast.SetOperation)
	switch {
	case isSet:
		return "UNION/INTERSECT/EXCEPT"
	case len(s.distinctOn) > 0:
		return "DISTINCT clause"
	case len(s.keys) > 0:
		return "GROUP BY clause"
	case s.having != nil:
		return "HAVING clause"
	case s.grouped:
		return "aggregate functions"
	case len(s.windows) > 0:
		return "window functions"
	case slices.ContainsFunc(valuesAt(s.targetPlaces()), containsSet):
		return "set-returning functions in the target list"
	}
	return ""
}
