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
	return s.deparse(column.Default, nil, column.Type.Plain()).String()
}

func (s *State) checkText(relation *catalog.Relation, check catalog.Check) string {
	return s.deparse(check.Expr, relation, types.Bool.Type()).String()
}

// verbatim returns a node that prints as text. A column does, whatever its name.
func verbatim(text string, t types.Type) expr.Expr { return &expr.Column{T: t, Name: text} }

// prettyText prints a condition without the parentheses that psql's users are spared.
func prettyText(e expr.Expr) string {
	return withoutOuterParentheses(expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		switch node := node.(type) {
		case *expr.Cast:
			if len(node.Arg.Children()) == 0 && !strings.HasPrefix(node.Arg.String(), "-") {
				return verbatim(node.Arg.String()+"::"+node.T.String(), node.T)
			}
		case *expr.Logic:
			var args []expr.Expr
			for _, arg := range node.Args {
				_, isCall := arg.(*expr.Call)
				text := prettyText(arg)
				args = append(args, verbatim(pick(isCall || len(arg.Children()) == 0, text, "("+text+")"), arg.Type()))
			}
			return node.WithChildren(args)
		}
		return nil
	}).String())
}

// deparse returns a stored expression for printing, with the names that things have now. A bare
// literal is shown as of type t. What cannot be bound is shown as it was written.
func (s *State) deparse(source *catalog.Source, relation *catalog.Relation, t types.Type) expr.Expr {
	bound, err := plan.BindStoredExpr(source, relation, t, &plan.Context{Scope: s.scope(), Format: &types.Format{ExtraFloatDigits: 1, Names: s}})
	if err != nil {
		return verbatim(source.SQL, t)
	}
	return expr.Rewrite(bound, func(node expr.Expr) expr.Expr {
		switch node := node.(type) {
		case *expr.Column:
			return verbatim(parser.QuoteIdent(relation.Columns[node.Index].Name), node.T)
		case *expr.Const:
			if node.Type().Is(types.RegClass) && !node.IsNull() {
				return verbatim(s.classLiteral(catalog.ID(node.Value.Ints[0])), node.Type())
			}
		}
		return nil
	})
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
