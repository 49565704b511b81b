package plan

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// BindArguments binds the arguments of a CALL, one for each of the wanted types. It
// also returns the types of the statement's own parameters.
func BindArguments(call *ast.CallProcedure, wanted []types.Type, ctx *Context) (args []expr.Expr, params []types.Type, err error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, nil, err
	}
	sc := b.newScope(nil)
	sc.standsAlone, sc.clause = true, inCall
	args = make([]expr.Expr, len(wanted))
	for i, arg := range call.Args {
		if args[i], err = b.bindArgument(arg, i, wanted[i], sc); err != nil {
			return nil, nil, locate(err, arg)
		}
	}
	return args, b.typer.Params, b.typer.CheckParams()
}

const inCall = "CALL arguments"

func (b *binder) bindArgument(arg ast.Expr, i int, wanted types.Type, sc *scope) (expr.Expr, error) {
	isTime := wanted.Is(types.Timestamp) || wanted.Is(types.Timestamptz)
	if literal, ok := arg.(*ast.Literal); ok && literal.Kind != ast.Null && literal.Kind != ast.Boolean && (!isTime || literal.Kind != ast.Integer) {
		// A script does not quote what needs no quotes, so 007 may be meant as text.
		text := literal.Text
		if wanted.Is(types.Bytea) && !strings.HasPrefix(text, `\x`) {
			text = `\x` + text
		}
		return b.typer.Coerce(expr.Literal(text, literal.Position()), wanted, expr.Assignment)
	}
	value, err := b.bindExpr(arg, sc)
	if err == nil && isTime && (value.Type().Is(types.Int2) || value.Type().Is(types.Int4) || value.Type().Is(types.Int8)) {
		value, err = b.sinceEpoch(value, wanted)
	}
	switch {
	case err != nil:
		return nil, err
	case !expr.CanCoerce(value.Type(), wanted, expr.Assignment):
		return nil, sql.Errorf(sql.DatatypeMismatch, "argument %d must be type %s, not type %s", i+1, wanted, value.Type().Plain()).
			WithHint("You will need to rewrite or cast the expression.")
	}
	return b.typer.Coerce(value, wanted, expr.Assignment)
}

// sinceEpoch reads an integer as microseconds since 1970 in UTC.
func (b *binder) sinceEpoch(micros expr.Expr, wanted types.Type) (expr.Expr, error) {
	moment, err := b.typer.Call("from_epoch", []expr.Expr{expr.Text("microsecond"), micros})
	if err != nil || wanted.Is(types.Timestamp) {
		return moment, err
	}
	return b.typer.Call("timezone", []expr.Expr{expr.Text("UTC"), moment})
}
