package pgcatalog

import (
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// defaultText returns the default of the column at a position, as pg_get_expr does.
func (s *State) defaultText(relation *catalog.Relation, at int) string {
	column := &relation.Columns[at]
	if column.Default == nil {
		return "nextval(" + s.classLiteral(column.Sequence) + ")"
	}
	return s.deparse(column.Default, nil, column.Type.Plain())
}

func (s *State) checkText(relation *catalog.Relation, check catalog.Check) string {
	return s.deparse(check.Expr, relation, types.Bool.Type())
}

// deparse prints a stored expression with the names that things have now. A bare
// literal is shown as of type t. What cannot be bound is shown as it was written.
func (s *State) deparse(source *catalog.Source, relation *catalog.Relation, t types.Type) string {
	bound, err := plan.BindStoredExpr(source, relation, t, &plan.Context{Scope: s.scope(), Format: &types.Format{Names: s}})
	if err != nil {
		return source.SQL
	}
	return expr.Rewrite(bound, func(node expr.Expr) expr.Expr {
		switch node := node.(type) {
		case *expr.Column:
			return &expr.Column{Index: node.Index, T: node.T, Name: parser.QuoteIdent(relation.Columns[node.Index].Name)}
		case *expr.Const:
			if node.Type().Is(types.RegClass) && !node.IsNull() {
				// A column prints as its name, whatever that is.
				return &expr.Column{T: node.Type(), Name: s.classLiteral(catalog.ID(node.Value.Ints[0]))}
			}
		}
		return nil
	}).String()
}

func (s *State) classLiteral(id catalog.ID) string {
	name, _ := s.NameOf(types.RegClass, uint32(id))
	return expr.QuoteLiteral(name) + "::regclass"
}

// withoutOuterParentheses removes a pair that encloses the whole of an expression.
func withoutOuterParentheses(text string) string {
	if !strings.HasPrefix(text, "(") {
		return text
	}
	depth, quote := 0, rune(0)
	for i, c := range text {
		switch {
		case quote != 0:
			quote = pick(c == quote, 0, quote)
		case c == '\'' || c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return pick(i == len(text)-1, text[1:i], text)
			}
		}
	}
	return text
}
