package plan

import (
	"fmt"
	"time"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A moving is now() with constants added to it and casts applied.
type moving struct {
	// value reads the time as column 0.
	value expr.Expr
	// offset is what it adds, if a day has 24 hours and a month 30 days.
	offset int64
	// The offset is not exact if uneven is set, nor outside UTC if zoned is.
	uneven, zoned bool
}

// A turn is the first moment at which a moving time has reached another time, or
// with strict has passed it. Any comparison of the two changes then and only then.
type turn struct {
	time   expr.Expr
	bound  moving
	strict bool
	// step, unless it is 0, is for a turn of rows. It is rounded up to a multiple of
	// step, and is Always once the statement's time has reached it.
	step int64
	// retracts is set if the row may be taken out later. It must then find the same
	// slice, so only the rounded turn can count as reached.
	retracts bool
}

func (t *turn) Type() types.Type { return types.Timestamptz.Type() }

func (t *turn) Children() []expr.Expr { return []expr.Expr{t.time} }

func (t *turn) WithChildren(children []expr.Expr) expr.Expr {
	changed := *t
	changed.time = children[0]
	return &changed
}

func (t *turn) Same(other expr.Expr) bool {
	o, ok := other.(*turn)
	return ok && o.strict == t.strict && o.step == t.step && expr.Equal(o.bound.value, t.bound.value)
}

// Volatility keeps a turn from being folded, since it reads its environment.
func (t *turn) Volatility() expr.Volatility { return expr.Zoned }

func (t *turn) String() string {
	verb := "reaches"
	if t.strict {
		verb = "passes"
	}
	return fmt.Sprintf("when(%s %s %s)", t.bound.value, verb, t.time)
}

func (t *turn) Evaluator(env *expr.Env) expr.Evaluator {
	inUTC, value := env.Format.Zone == nil || env.Format.Zone.String() == time.UTC.String(), t.time
	// There a date or a timestamp is already the moment that it would be cast to.
	if cast, ok := value.(*expr.Cast); ok && inUTC && cast.T == t.Type() && isTime(cast.Arg.Type()) {
		value = cast.Arg
	}
	input, out := expr.Compile(value, env), types.NewVector(t.Type())
	var search *turnSearch
	if t.bound.uneven || t.bound.zoned && !inUTC {
		search = newTurnSearch(t.bound, env)
	}
	return expr.EvaluatorFunc(func(rows *types.Batch) (*types.Vector, error) {
		times, err := input.Eval(rows)
		if err != nil {
			return nil, err
		}
		out.Resize(rows.Len)
		toMicros(out.Ints, times, types.BoolInt(t.strict))
		for i := 0; i < rows.Len && times.MayHaveNulls(); i++ {
			if times.Nulls[i] {
				out.SetNull(i)
				out.Ints[i] = aggregate.Never
			}
		}
		if search == nil {
			shift(out.Ints, -t.bound.offset)
		} else if err := search.invert(out.Ints); err != nil {
			return nil, err
		}
		if t.step > 0 {
			t.round(out.Ints, env.StatementTime)
		}
		return out, nil
	})
}

// farthest is about 100,000 years from now. No clock gets there, so a time beyond it is as good as infinite.
const farthest = 100_000 * 365 * types.MicrosPerDay

// toMicros sets dst to dates or timestamps in microseconds, plus extra.
func toMicros(dst []int64, times *types.Vector, extra int64) {
	unit, limit := int64(1), int64(farthest)
	if times.Type.Is(types.Date) {
		unit, limit = types.MicrosPerDay, farthest/types.MicrosPerDay
	}
	for i, value := range times.Ints[:len(dst)] {
		switch {
		case value > limit:
			dst[i] = aggregate.Never
		case value < -limit:
			dst[i] = aggregate.Always
		default:
			dst[i] = value*unit + extra
		}
	}
}

func shift(times []int64, by int64) {
	for i, value := range times {
		if !types.IsInfinite(value) {
			times[i] = value + by
		}
	}
}

func (t *turn) round(times []int64, now int64) {
	// Rows mostly come in order of time, and then share a step without a division.
	var low, high int64
	step, reached := t.step, now
	if t.retracts {
		reached, _ = types.FloorDiv(now, step)
		reached *= step
	}
	for i, value := range times {
		switch {
		case value <= reached:
			times[i] = aggregate.Always
		case value == aggregate.Never:
		case value > low && value <= high:
			times[i] = high
		default:
			steps, _ := types.FloorDiv(value-1, step)
			low, high = steps*step, (steps+1)*step
			times[i] = high
		}
	}
}

// A turnSearch finds turns where the calendar or a time zone has a say.
type turnSearch struct {
	bound          expr.Evaluator
	offset         int64
	moments        *types.Batch
	guesses, found []int64
	known          map[int64]int64
}

func newTurnSearch(bound moving, env *expr.Env) *turnSearch {
	return &turnSearch{
		bound: expr.Compile(bound.value, env), offset: bound.offset,
		moments: types.NewBatch(types.Timestamptz.Type()), known: map[int64]int64{},
	}
}

// at returns the bound at some moments, each moved by delta. It is valid until the next call.
func (s *turnSearch) at(delta int64, moments ...int64) ([]int64, error) {
	column := s.moments.Columns[0]
	column.Resize(len(moments))
	for i, moment := range moments {
		column.Ints[i] = moment + delta
	}
	s.moments.Len, s.found = len(moments), types.Resized(s.found, len(moments))
	values, err := s.bound.Eval(s.moments)
	if err == nil {
		toMicros(s.found, values, 0)
	}
	return s.found, err
}

// invert replaces each time by the moment at which the bound reaches it. That follows from the time alone.
func (s *turnSearch) invert(times []int64) error {
	// A bound mostly keeps pace with the clock, so one correction of a guess is enough.
	const unsettled = aggregate.Never
	s.guesses = types.Resized(s.guesses, len(times))
	for i, target := range times {
		if s.guesses[i] = 0; target > earliestSearched && target != aggregate.Never {
			s.guesses[i] = target - s.offset
		}
	}
	values, err := s.at(0, s.guesses...)
	if err != nil {
		return err
	}
	for i, target := range times {
		if target > earliestSearched && target != aggregate.Never {
			s.guesses[i] += target - values[i]
		}
	}
	reached, err := s.at(0, s.guesses...)
	if err != nil {
		return err
	}
	reached = append([]int64(nil), reached...)
	before, err := s.at(-1, s.guesses...)
	if err != nil {
		return err
	}
	for i, target := range times {
		if before[i] >= target || reached[i] < target {
			s.guesses[i] = unsettled
		}
	}
	for i, target := range times {
		switch {
		case target <= earliestSearched:
			times[i] = aggregate.Always
		case target == aggregate.Never:
		case s.guesses[i] != unsettled:
			times[i] = s.guesses[i]
		default:
			if times[i], err = s.bisect(target); err != nil {
				return err
			}
		}
	}
	return nil
}

// earliestSearched keeps a search within the range of timestamps. No bound is ever that early: see maxOffset.
const earliestSearched = -3000 * 365 * types.MicrosPerDay

func (s *turnSearch) bisect(target int64) (int64, error) {
	if moment, ok := s.known[target]; ok {
		return moment, nil
	}
	// A month is up to a thirtieth longer than the offset takes it to be, and casts lose up to a day each.
	slack := max(s.offset, -s.offset)/25 + 40*types.MicrosPerDay
	low, high := target-s.offset-slack, target-s.offset+slack
	for low < high {
		middle := low + (high-low)/2
		values, err := s.at(0, middle)
		if err != nil {
			return 0, err
		}
		if values[0] >= target {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if len(s.known) >= types.BatchRows {
		clear(s.known)
	}
	s.known[target] = low
	return low, nil
}
