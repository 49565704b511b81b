package ddl

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// setStep reads the step of a sliding window, and returns the other options.
func (d *draft) setStep(options []ast.Option, view *plan.View) (others []ast.Option, err error) {
	d.Step = 0
	for _, option := range options {
		switch {
		case option.Name != "step":
			others = append(others, option)
			continue
		case d.Step != 0:
			err = sql.Errorf(sql.InvalidParameterValue, `parameter "step" specified more than once`)
		case view.Sliding == nil:
			err = sql.Errorf(sql.InvalidParameterValue, "step is for a view with a sliding window").
				WithHint("Write the window as in WHERE ts > now() - interval '1 minute'. A comparison in HAVING is exact, and needs no step.")
		default:
			if d.Step, err = parseStep(option.Value); err == nil {
				err = view.Sliding.CheckStep(d.Step)
			}
		}
		if err != nil {
			return nil, sql.Locate(err, option.Position())
		}
	}
	return others, nil
}

func parseStep(text string) (int64, error) {
	typer := expr.Typer{Format: new(types.DefaultFormat())}
	value, err := typer.Coerce(expr.Literal(text, 0), types.Interval.Type(), expr.Implicit)
	if err != nil {
		return 0, err
	}
	step, ok := plan.LengthOf(value)
	if !ok || step <= 0 {
		return 0, sql.Errorf(sql.InvalidParameterValue, "step must be an interval above zero, and of at most 1000 years")
	}
	return step, nil
}
