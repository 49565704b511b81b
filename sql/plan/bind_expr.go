package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// bindExpr binds an expression of the clause that sc is in. It gives nil for nil.
func (b *binder) bindExpr(e ast.Expr, sc *scope) (expr.Expr, error) {
	if e == nil {
		return nil, nil
	}
	bound, err := b.bindNode(e, sc)
	if err != nil {
		return nil, sql.Locate(err, e.Position())
	}
	return bound, nil
}

func (b *binder) bindExprs(list []ast.Expr, sc *scope) (bound []expr.Expr, err error) {
	bound = make([]expr.Expr, len(list))
	for i, e := range list {
		if bound[i], err = b.bindExpr(e, sc); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func (b *binder) bindBoolean(e ast.Expr, sc *scope, construct string) (expr.Expr, error) {
	bound, err := b.bindExpr(e, sc)
	if err == nil {
		bound, err = b.typer.Condition(construct, bound)
	}
	return bound, locate(err, e)
}

func (b *binder) bindNode(e ast.Expr, sc *scope) (expr.Expr, error) {
	switch e := e.(type) {
	case *ast.Literal:
		return bindLiteral(e)
	case *ast.Param:
		if sc.standsAlone && len(b.ctx.Params) == 0 && sc.clause != inCall {
			return nil, sql.Errorf(sql.UndefinedParameter, "there is no parameter $%d", e.Number)
		}
		return b.typer.Param(e.Number)
	case *ast.ColumnRef:
		out, err := b.bindColumn(e, sc)
		return out.value, err
	case *ast.Star:
		return b.bindStar(e, sc)
	case *ast.And:
		return b.bindLogic(e.Args, sc, "AND", expr.And)
	case *ast.Or:
		return b.bindLogic(e.Args, sc, "OR", expr.Or)
	case *ast.Not:
		return b.bindLogic([]ast.Expr{e.Arg}, sc, "NOT", func(args ...expr.Expr) expr.Expr { return expr.Not(args[0]) })
	case *ast.Case:
		return b.bindCase(e, sc)
	case *ast.Cast:
		return b.bindCast(e, sc)
	case *ast.Call:
		return b.bindCall(e, sc)
	case *ast.Row:
		return b.bindRow(e, sc)
	case *ast.Field:
		return b.bindField(e, sc)
	case *ast.Subquery:
		return b.bindSubquery(e, sc)
	case *ast.Default:
		return nil, sql.Errorf(sql.SyntaxError, "DEFAULT is not allowed in this context")
	case *ast.Quantified:
		if e.Query != nil {
			return b.bindAny(e, sc)
		}
	case *ast.Operator:
		if sub, ok := e.Right.(*ast.Subquery); ok && sub.Kind == ast.ScalarSubquery {
			if _, ok := e.Left.(*ast.Row); ok {
				return b.bindRowComparison(e, sub, sc)
			}
		}
	}
	return b.bindOperation(e, sc)
}

// bindOperation binds the forms whose operands need nothing special.
func (b *binder) bindOperation(e ast.Expr, sc *scope) (expr.Expr, error) {
	var args []expr.Expr
	var err error
	operands := func(list ...ast.Expr) bool {
		args, err = b.bindExprs(list, sc)
		return err == nil
	}
	switch e := e.(type) {
	case *ast.Operator:
		if operands(e.Left, e.Right) {
			return b.typer.Operator(e.Name, args[0], args[1])
		}
	case *ast.Is:
		if operands(e.Arg) {
			return b.bindIs(e, args[0])
		}
	case *ast.IsDistinct:
		if operands(e.Left, e.Right) {
			return b.typer.IsDistinct(args[0], args[1], e.Not)
		}
	case *ast.Between:
		if operands(e.Arg, e.Low, e.High) {
			return b.bindBetween(e, args)
		}
	case *ast.In:
		if operands(append([]ast.Expr{e.Arg}, e.List...)...) {
			return b.typer.In(args[0], args[1:], e.Not)
		}
	case *ast.Quantified:
		if operands(e.Left, e.Array) {
			return b.typer.Quantify(e.Operator, args[0], args[1], e.All)
		}
	case *ast.Array:
		if operands(e.Elements...) {
			array, err := b.typer.Array(args, types.Type{})
			return array, locateMismatch(err, args, e.Elements)
		}
	case *ast.Subscript:
		if operands(e.Arg, e.Index) {
			if e.Chained && !args[0].Type().Is(types.JSONB) {
				return nil, secondDimension()
			}
			return b.typer.Subscript(args[0], args[1])
		}
	case *ast.Slice:
		if operands(e.Arg, e.Low, e.High) {
			if e.Chained && !args[0].Type().Is(types.JSONB) {
				return nil, secondDimension()
			}
			return b.typer.Slice(args[0], args[1], args[2])
		}
	case *ast.Collate:
		if operands(e.Arg) {
			return args[0], CheckCollation(args[0].Type(), e.Collation)
		}
	default:
		err = sql.Errorf(sql.SyntaxError, "a grouping set is allowed only in GROUP BY")
	}
	return nil, err
}

func secondDimension() error { return sql.Unsupported("a subscript of a second dimension") }

func bindLiteral(literal *ast.Literal) (expr.Expr, error) {
	switch literal.Kind {
	case ast.Null:
		return expr.Null(types.Type{}), nil
	case ast.Boolean:
		return expr.Bool(literal.Text == "true"), nil
	case ast.String:
		return expr.Literal(literal.Text, literal.Position()), nil
	}
	return expr.Number(literal.Text)
}

func (b *binder) bindLogic(args []ast.Expr, sc *scope, word string, combine func(...expr.Expr) expr.Expr) (_ expr.Expr, err error) {
	bound := make([]expr.Expr, len(args))
	for i, arg := range args {
		if bound[i], err = b.bindBoolean(arg, sc, word); err != nil {
			return nil, err
		}
		if containsSet(bound[i]) {
			return nil, setInLogic(word, arg)
		}
	}
	return combine(bound...), nil
}

func (b *binder) bindBetween(e *ast.Between, args []expr.Expr) (expr.Expr, error) {
	bound, err := b.typer.Between(args[0], args[1], args[2], e.Not, e.Symmetric)
	if err != nil || !containsSet(bound) {
		return bound, err
	}
	word := "AND"
	if e.Not {
		word = "OR"
	}
	return nil, setInLogic(word, e.Arg)
}

func setInLogic(word string, arg ast.Expr) error {
	return sql.Errorf(sql.DatatypeMismatch, "argument of %s must not return a set", word).At(ast.Start(arg))
}

func (b *binder) bindIs(e *ast.Is, arg expr.Expr) (expr.Expr, error) {
	if e.Test == ast.IsNull {
		return expr.IsNull(arg, e.Not), nil
	}
	bound, err := b.typer.IsTruth(arg, [...]string{ast.IsTrue: "TRUE", ast.IsFalse: "FALSE", ast.IsUnknown: "UNKNOWN"}[e.Test], e.Not)
	return bound, locate(err, e.Arg)
}

func (b *binder) bindCase(e *ast.Case, sc *scope) (expr.Expr, error) {
	operand, err := b.bindExpr(e.Arg, sc)
	if err != nil {
		return nil, err
	}
	whens := make([]expr.When, len(e.Whens))
	for i, when := range e.Whens {
		if operand == nil {
			whens[i].Condition, err = b.bindBoolean(when.Condition, sc, "CASE/WHEN")
		} else {
			whens[i].Condition, err = b.bindExpr(when.Condition, sc)
		}
		if err != nil {
			return nil, err
		}
		if whens[i].Result, err = b.bindExpr(when.Result, sc); err != nil {
			return nil, err
		}
	}
	otherwise, err := b.bindExpr(e.Else, sc)
	if err != nil {
		return nil, err
	}
	bound, err := b.typer.Case(operand, whens, otherwise)
	if err != nil {
		results, written := []expr.Expr{otherwise}, []ast.Expr{e.Else}
		for i, when := range e.Whens {
			results, written = append(results, whens[i].Result), append(written, when.Result)
		}
		return nil, locateMismatch(err, results, written)
	}
	if containsSet(bound) {
		return nil, b.nestedSet("set-returning functions are not allowed in CASE")
	}
	return bound, nil
}

// locateMismatch points an error about a common type at the first of values
// that has none with those before it.
func locateMismatch(err error, values []expr.Expr, written []ast.Expr) error {
	if err == nil || sql.AsError(err).Code != sql.DatatypeMismatch {
		return err
	}
	var first *types.Type
	for i, value := range values {
		if value == nil || isUntyped(value) {
			continue
		}
		first = cmp.Or(first, new(value.Type()))
		if _, mismatch := expr.CommonType("", []types.Type{*first, value.Type()}); mismatch != nil {
			return locate(err, written[i])
		}
	}
	return err
}

func (b *binder) bindCast(e *ast.Cast, sc *scope) (expr.Expr, error) {
	to, err := ResolveType(e.Type)
	if err != nil {
		return nil, err
	}
	var arg expr.Expr
	if array, ok := e.Arg.(*ast.Array); ok && to.Array {
		var elements []expr.Expr
		if elements, err = b.bindExprs(array.Elements, sc); err == nil {
			arg, err = b.typer.Array(elements, to)
		}
	} else {
		arg, err = b.bindExpr(e.Arg, sc)
	}
	if err != nil {
		return nil, err
	}
	return b.typer.Coerce(arg, to, expr.Explicit)
}

// CheckCollation accepts the collations that order text by its bytes.
func CheckCollation(t types.Type, name ast.Name) error {
	if !slices.Contains([]types.Kind{types.Unknown, types.Text, types.Varchar, types.Char, types.Name}, t.Kind) {
		return sql.Errorf(sql.DatatypeMismatch, "collations are not supported by type %s", t.Plain())
	}
	if !slices.Contains([]string{"default", "C", "POSIX", "ucs_basic"}, name.Name) {
		return sql.Unsupported("collation \"%s\"", name.Name).WithHint("Text sorts by its bytes, as in collation \"C\".")
	}
	return nil
}
