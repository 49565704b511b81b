package pgcatalog

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	function("pg_get_expr(pg_node_tree, oid, bool=false) text", func(_ *State, r *expr.Row) (string, error) {
		return pick(r.Bool(2), withoutOuterParentheses(r.Text(0)), r.Text(0)), nil
	})
	function("pg_get_constraintdef(oid, bool=false) text", func(s *State, r *expr.Row) (string, error) {
		if c, found := s.constraint(id(r)); found {
			return s.constraintText(c, r.Bool(1)), nil
		}
		return "", expr.ErrNull
	})
	function("pg_get_indexdef(oid, int4=0, bool=false) text", indexDefinition)
	for _, rest := range []string{"bool=false", "int4"} {
		function("pg_get_viewdef(oid, "+rest+") text", func(s *State, r *expr.Row) (string, error) {
			return nullIfEmpty(s.viewText(s.Catalog.Relation(id(r))))
		})
	}
	function("pg_get_viewdef(text, bool=false) text", func(s *State, r *expr.Row) (string, error) {
		oid, err := s.OIDOf(types.RegClass, r.Text(0))
		if err != nil {
			return "", err
		}
		return nullIfEmpty(s.viewText(s.Catalog.Relation(catalog.ID(oid))))
	})
	function("pg_get_ruledef(oid, bool=false) text", func(s *State, r *expr.Row) (string, error) {
		view := s.Catalog.Relation(id(r))
		if s.viewText(view) == "" {
			return "", expr.ErrNull
		}
		return fmt.Sprintf("CREATE RULE \"_RETURN\" AS\n    ON SELECT TO %s DO INSTEAD %s", s.shortName(view, view.Name), s.viewText(view)), nil
	})
}

func (s *State) constraintText(c constraint, pretty bool) string {
	var names []string
	for _, id := range c.columns {
		names = append(names, parser.QuoteIdent(columnOf(c.relation, id).Name))
	}
	switch list := strings.Join(names, ", "); c.kind {
	case "n":
		return "NOT NULL " + list
	case "p":
		return "PRIMARY KEY (" + list + ")"
	case "u":
		return "UNIQUE" + nullsClause(c.index) + " (" + list + ")"
	}
	condition := s.deparse(c.check.Expr, c.relation, types.Bool.Type())
	return "CHECK (" + pick(pretty, prettyText, expr.Expr.String)(condition) + ")"
}

func nullsClause(index *catalog.Index) string {
	return pick(index.NullsNotDistinct, " NULLS NOT DISTINCT", "")
}

// indexDefinition gives a whole index, or the one column that the second argument numbers.
func indexDefinition(s *State, r *expr.Row) (string, error) {
	switch relation, index := s.Catalog.Index(id(r)); {
	case index == nil:
		return "", expr.ErrNull
	case r.Int(1) == 0:
		return s.indexText(relation, index, r.Bool(2)), nil
	case r.Int(1) < 0 || r.Int(1) > int64(len(index.Columns)):
		return "", nil
	default:
		return parser.QuoteIdent(columnOf(relation, index.Columns[r.Int(1)-1]).Name), nil
	}
}

func (s *State) indexText(relation *catalog.Relation, index *catalog.Index, pretty bool) string {
	var keys []string
	for i, id := range index.Columns {
		order := orderOf(index, i)
		key := parser.QuoteIdent(columnOf(relation, id).Name) + pick(order.Descending, " DESC", "")
		if order.NullsFirst != order.Descending {
			key += pick(order.NullsFirst, " NULLS FIRST", " NULLS LAST")
		}
		keys = append(keys, key)
	}
	table := pick(pretty, s.shortName, s.qualifiedName)(relation, relation.Name)
	return fmt.Sprintf("CREATE %sINDEX %s ON %s USING btree (%s)%s",
		pick(index.Unique, "UNIQUE ", ""), parser.QuoteIdent(index.Name), table, strings.Join(keys, ", "), nullsClause(index))
}
