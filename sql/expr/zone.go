package expr

import (
	"slices"
	"time"

	"github.com/weirdb/weir/sql/types"
)

// InZone returns e as it is in one time zone, whatever the zone of the session that evaluates it.
func InZone(e Expr, zone *time.Location) Expr {
	if VolatilityOf(e) != Zoned {
		return e
	}
	z := &zoned{zone: zone}
	z.body = Rewrite(e, func(node Expr) Expr {
		if !is[*Column](node) {
			return nil
		}
		z.args = append(z.args, node)
		return &Column{Index: len(z.args) - 1, T: node.Type()}
	})
	return z
}

// A zoned computes body over its args. The body is no child, so that nothing folds a part of it in another zone.
type zoned struct {
	body Expr
	args []Expr
	zone *time.Location
}

func (z *zoned) Type() types.Type { return z.body.Type() }

func (z *zoned) Children() []Expr { return z.args }

func (z *zoned) WithChildren(args []Expr) Expr { return &zoned{z.body, slices.Clone(args), z.zone} }

func (z *zoned) Same(other Expr) bool {
	o, ok := other.(*zoned)
	return ok && o.zone.String() == z.zone.String() && Equal(o.body, z.body)
}

func (z *zoned) String() string {
	return Rewrite(z.body, func(node Expr) Expr {
		if column, ok := node.(*Column); ok {
			return z.args[column.Index]
		}
		return nil
	}).String()
}

func (z *zoned) Evaluator(env *Env) Evaluator {
	format := types.DefaultFormat()
	format.Zone = z.zone
	args, body := CompileAll(z.args, env), Compile(z.body, &Env{Format: format})
	values := &types.Batch{Columns: make([]*types.Vector, len(args))}
	return EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		if err := EvalAll(args, batch, values.Columns); err != nil {
			return nil, err
		}
		values.Len = batch.Len
		return body.Eval(values)
	})
}
