package plan

import (
	"math"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// maxOffset bounds what may be added to now(), and so keeps the arithmetic on turns from overflow.
const maxOffset = 1000 * 366 * types.MicrosPerDay

// clock stands for the present in an expression that compares it with turns.
var clock = Var{ID: -1, Type: types.Timestamptz.Type(), Name: "now()"}

func isNow(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && slices.Contains([]string{"now", "transaction_timestamp", "statement_timestamp"}, call.Func.Name)
}

func mentionsNow(e expr.Expr) bool { return expr.Contains(e, isNow) }

func isTime(t types.Type) bool {
	return t.Is(types.Timestamptz) || t.Is(types.Timestamp) || t.Is(types.Date)
}

// withTurns makes each comparison of a time with now() plus or minus a constant
// into `turn <= clock` or `turn > clock`. Any other now() stays, to be refused.
func withTurns(e expr.Expr) expr.Expr {
	if !mentionsNow(e) {
		return e
	}
	return expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		if !mentionsNow(node) {
			return node
		}
		if plain := expr.Unshared(node); plain != nil {
			return withTurns(plain)
		}
		operator, left, right, ok := expr.AsComparison(node)
		if !ok {
			return nil
		}
		if operator != "<>" && mentionsNow(left) {
			operator = mirrored[operator]
		}
		if mentionsNow(left) {
			left, right = right, left
		}
		if mentionsNow(left) {
			return nil
		}
		if left.Type().Is(types.Interval) {
			return compareAge(operator, left, right)
		}
		if bound, ok := movingOf(right); ok {
			return compareTurns(operator, left, bound)
		}
		return nil
	})
}

// compareTurns returns `time operator bound`.
func compareTurns(operator string, time expr.Expr, bound moving) expr.Expr {
	switch operator {
	case "=":
		return expr.And(compareTurns("<=", time, bound), compareTurns(">=", time, bound))
	case "<>":
		return expr.Or(compareTurns("<", time, bound), compareTurns(">", time, bound))
	}
	at := &turn{time: time, bound: bound, strict: operator == "<" || operator == ">="}
	// Two timestamps always compare.
	comparison, _ := new(expr.Typer).Operator(map[byte]string{'<': "<=", '>': ">"}[operator[0]], at, clock.Ref())
	return comparison
}

// asTurn returns the turn of a comparison that withTurns has made, and whether it comes true then.
func asTurn(e expr.Expr) (at *turn, comesTrue bool) {
	operator, left, _, _ := expr.AsComparison(e)
	at, _ = left.(*turn)
	return at, operator == "<="
}

// compareAge returns `length operator age`, where age is the difference of a time and a moving one, or nil.
func compareAge(operator string, length, age expr.Expr) expr.Expr {
	difference, ok := age.(*expr.Call)
	offset, _, isConstant := offsetOf(length)
	if !ok || !isConstant || difference.Func.Name != "-" || len(difference.Args) != 2 {
		return nil
	}
	time, present := difference.Args[0], difference.Args[1]
	if mentionsNow(time) {
		time, present, offset = present, time, -offset
	} else if operator != "<>" {
		operator = mirrored[operator]
	}
	// Intervals compare as if each day had 24 hours, and each month 30 days.
	fixed := &expr.Const{Value: &types.Vector{Type: types.Interval.Type(), Spans: []types.Span{{Micros: offset}}}}
	sum, err := new(expr.Typer).Operator("+", present, fixed)
	if err != nil || mentionsNow(time) {
		return nil
	}
	if bound, ok := movingOf(sum); ok {
		return compareTurns(operator, time, bound)
	}
	return nil
}

// movingOf returns e as a moving time, if it is one.
func movingOf(e expr.Expr) (m moving, ok bool) {
	if isNow(e) {
		return moving{value: &expr.Column{T: e.Type(), Name: clock.Name}}, true
	}
	operands := slices.Clone(e.Children())
	at := slices.IndexFunc(operands, mentionsNow)
	if at < 0 || !isTime(e.Type()) {
		return m, false
	}
	if m, ok = movingOf(operands[at]); !ok {
		return m, false
	}
	from := operands[at].Type()
	switch e := e.(type) {
	case *expr.Cast:
		m.uneven = m.uneven || e.T.Is(types.Date) || e.T != e.T.Plain()
		m.zoned = m.zoned || e.T.Is(types.Timestamptz) != from.Is(types.Timestamptz)
	case *expr.Call:
		ok = len(operands) == 2 && m.apply(e.Func.Name, operands, at)
	default:
		ok = false
	}
	if operands[at] = m.value; !ok || max(m.offset, -m.offset) > maxOffset {
		return m, false
	}
	m.value = e.WithChildren(operands)
	return m, true
}

// apply takes in a function of the moving time, which is operands[at], and a constant. It reports whether that is allowed.
func (m *moving) apply(function string, operands []expr.Expr, at int) bool {
	other := operands[1-at]
	if function == "timezone" && at == 1 {
		m.uneven = true
		return len(expr.ColumnsOf(other)) == 0 && expr.VolatilityOf(other) == expr.Immutable
	}
	offset, span, ok := offsetOf(other)
	switch {
	case function == "-" && at == 0:
		offset = -offset
	case function != "+":
		return false
	}
	m.offset, m.uneven = m.offset+offset, m.uneven || span.Months != 0
	m.zoned = m.zoned || span.Days != 0 && operands[at].Type().Is(types.Timestamptz)
	return ok
}

// offsetOf returns the length of a constant interval, or of a number of days.
func offsetOf(e expr.Expr) (micros int64, span types.Span, ok bool) {
	folded, _ := expr.Fold(e)
	constant, ok := folded.(*expr.Const)
	switch {
	case !ok || constant.IsNull():
		return 0, span, false
	case e.Type().Is(types.Interval):
		span = constant.Value.Spans[0]
	case e.Type().Is(types.Int4):
		span.Days = int32(constant.Value.Ints[0])
	default:
		return 0, span, false
	}
	days := int64(span.Days) + 30*int64(span.Months)
	return span.Micros + days*types.MicrosPerDay, span, math.Abs(float64(span.Micros))+math.Abs(float64(days))*types.MicrosPerDay <= maxOffset
}

// LengthOf returns the microseconds in a constant interval, unless it is too long to add to now().
func LengthOf(interval expr.Expr) (micros int64, ok bool) {
	micros, _, ok = offsetOf(interval)
	return micros, ok
}
