package parser

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weirdb/weir/sql/parser/ast"
)

// show prints a tree on one line, without positions and fields that are zero.
func show(node any) string {
	switch n := node.(type) {
	case *ast.Literal:
		return showLiteral(n)
	case *ast.Param:
		return fmt.Sprintf("$%d", n.Number)
	case *ast.ColumnRef:
		return strings.TrimLeft(n.Schema+"."+n.Relation+"."+n.Name, ".")
	case ast.Ident:
		return n.Name
	case ast.Name:
		return n.String()
	case *ast.Operator:
		if n.Left == nil {
			return fmt.Sprintf("(%s %s)", n.Name, show(n.Right))
		}
		return fmt.Sprintf("(%s %s %s)", show(n.Left), n.Name, show(n.Right))
	case *ast.LiteralRows:
		return show(n.Values().Rows)
	case ast.Target:
		return strings.TrimSuffix(show(n.Expr)+" AS "+n.Alias, " AS ")
	case fmt.Stringer:
		if reflect.TypeOf(n).Kind() == reflect.Uint8 {
			return n.String()
		}
	}
	return showValue(reflect.ValueOf(node))
}

func showLiteral(n *ast.Literal) string {
	switch n.Kind {
	case ast.Null:
		return "NULL"
	case ast.String:
		return "'" + strings.ReplaceAll(n.Text, "'", "''") + "'"
	case ast.Numeric:
		return n.Text + "n"
	}
	return n.Text
}

func showValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return showValue(v.Elem())
	case reflect.String:
		return fmt.Sprintf("%q", v)
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() && !strings.HasSuffix(field.Name, "Pos") && field.Name != "Source" {
				parts = append(parts, strings.TrimSuffix(field.Name+":"+show(value.Interface()), ":true"))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(v)
}

// depth returns the number of nodes on the longest path down from node.
func depth(node ast.Node) int {
	deepest := 0
	ast.Walk(node, func(child ast.Node) bool {
		if child != node {
			deepest = max(deepest, depth(child))
		}
		return child == node
	})
	return deepest + 1
}
