package expr

import (
	"cmp"
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

const datetimes Family = "Date and time"

func init() {
	defineTimeCasts()
	defineTimeArithmetic()
	defineIntervalArithmetic()
	defineCurrentTime()
	f := datetimes
	f.Define("age(timestamp, timestamp) interval", Try2(calendar.Age))
	f.Define("age(timestamptz, timestamptz) interval", PerRow(ageInZone)).Zoned()
	f.defineAs("age(timestamp) interval", ageToday).Stable()
	f.defineAs("age(timestamptz) interval", ageToday).Stable()
	f.Define("isfinite(date) bool", Fn1(func(date int64) int64 { return types.BoolInt(!types.IsInfiniteDate(date)) }))
	f.defineEach("timestamp timestamptz", "isfinite($) bool", Fn1(func(t int64) int64 { return types.BoolInt(!types.IsInfinite(t)) }))
	f.Define("isfinite(interval) bool", Fn1(func(s types.Span) int64 { return types.BoolInt(!s.IsInf()) }))
	f.defineEach("text interval", "timezone($, timestamptz) timestamp", atTimeZone((*types.WallClock).Local), (*Function).Zoned)
	f.defineEach("text interval", "timezone($, timestamp) timestamptz", atTimeZone((*types.WallClock).UTC), (*Function).Zoned)
	f.defineAs("timezone(timestamptz) timestamp", castTo(types.Timestamp)).Zoned()
	f.defineAs("timezone(timestamp) timestamptz", castTo(types.Timestamptz)).Zoned()
	for _, kind := range []string{"time", "timestamp", "timestamptz"} {
		f.defineEach(kind, "overlaps($, $, $, $) bool", PerRow(overlaps), (*Function).WithNulls)
		for _, ends := range []string{"interval, $, interval", "interval, $, $", "$, $, interval"} {
			f.defineAs(strings.ReplaceAll("overlaps($, "+ends+") bool", "$", kind), overlapsWithLengths)
		}
	}
}

func castTo(kind types.Kind) func(*Typer, []Expr) (Expr, error) {
	return func(t *Typer, args []Expr) (Expr, error) { return t.Coerce(args[0], kind.Type(), Explicit) }
}

// A timeConverter turns a value of one date or time type into another's.
type timeConverter func(int64, *types.WallClock) (int64, error)

// onClock applies convert with the clock that values of a kind are read on.
func onClock(kind types.Kind, convert timeConverter) Impl {
	return func(call *Call, env *Env) Kernel {
		r := new(Row)
		return Try1(func(x int64) (int64, error) { return convert(x, r.clock(env.zoneFor(kind))) })(call, env)
	}
}

// saturating gives a timestamp just outside the finite range where convert fails.
func saturating(convert timeConverter) timeConverter {
	return func(x int64, clock *types.WallClock) (int64, error) {
		switch timestamp, err := convert(x, clock); {
		case err == nil:
			return timestamp, nil
		case x < 0:
			return types.MinTimestamp - 1, nil
		}
		return types.MaxTimestamp + 1, nil
	}
}

func defineTimeCasts() {
	cast := func(context Context, from, to types.Kind, convert timeConverter) {
		c, zoned := conversion{context: context}, types.Timestamp
		if from == types.Timestamptz || to == types.Timestamptz {
			c.volatility, zoned = Zoned, types.Timestamptz
		}
		c.build = onClock(zoned, convert)
		conversions[[2]types.Kind{from, to}] = c
		if context == Implicit {
			c.build, c.harmless = onClock(zoned, saturating(convert)), true
			comparedConversions[[2]types.Kind{from, to}] = c
		}
	}
	for _, kind := range []types.Kind{types.Timestamp, types.Timestamptz} {
		cast(Implicit, types.Date, kind, dateToTimestamp)
		cast(Assignment, kind, types.Date, func(t int64, clock *types.WallClock) (int64, error) { return timestampToDate(clock.Local(t)), nil })
		cast(Assignment, kind, types.Time, timestampToTime)
	}
	cast(Implicit, types.Timestamp, types.Timestamptz, func(t int64, clock *types.WallClock) (int64, error) { return checkShifted(clock.UTC(t)) })
	cast(Assignment, types.Timestamptz, types.Timestamp, func(t int64, clock *types.WallClock) (int64, error) { return checkShifted(clock.Local(t)) })
	allow(Implicit, types.Time, types.Interval, Fn1(func(micros int64) types.Span { return types.Span{Micros: micros} }))
	allow(Assignment, types.Interval, types.Time, Try1(func(s types.Span) (int64, error) { return shiftTime(0, s, 1, "convert infinite interval to") }))
}

// checkShifted checks the range of a timestamp that may be infinite.
func checkShifted(timestamp int64) (int64, error) {
	if types.IsInfinite(timestamp) {
		return timestamp, nil
	}
	return types.CheckTimestamp(timestamp)
}

var errDateForTimestamp = sql.Errorf(sql.DatetimeFieldOverflow, "date out of range for timestamp")

func dateToTimestamp(date int64, clock *types.WallClock) (int64, error) {
	switch date {
	case types.DateInfinity:
		return types.TimestampInfinity, nil
	case types.DateMinusInfinity:
		return types.TimestampMinusInfinity, nil
	}
	// The date itself must be in range, even if the zone's offset would bring it back.
	timestamp, err := clock.Join(date, 0)
	if err != nil || date > types.MaxTimestamp/types.MicrosPerDay {
		return 0, errDateForTimestamp
	}
	return timestamp, nil
}

func timestampToDate(timestamp int64) int64 {
	switch timestamp {
	case types.TimestampInfinity:
		return types.DateInfinity
	case types.TimestampMinusInfinity:
		return types.DateMinusInfinity
	}
	date, _ := types.SplitTimestamp(timestamp)
	return date
}

func timestampToTime(timestamp int64, clock *types.WallClock) (int64, error) {
	if types.IsInfinite(timestamp) {
		return 0, ErrNull
	}
	_, micros := types.SplitTimestamp(clock.Local(timestamp))
	return micros, nil
}

// commutative defines left + right, and right + left.
func commutative(op, left, right, result string, impl Impl, options ...func(*Function) *Function) {
	datetimes.defineEach(op, "$("+left+", "+right+") "+result, impl, options...)
	datetimes.defineEach(op, "$("+right+", "+left+") "+result, swapped(impl), options...)
}

func defineTimeArithmetic() {
	f := datetimes
	commutative("+", "date", "int4", "date", Try2(addDays))
	f.Define("-(date, int4) date", Try2(func(date, days int64) (int64, error) { return addDays(date, -days) }))
	f.Define("-(date, date) int4", Try2(subtractDates))
	commutative("+", "date", "time", "timestamp", Try2(func(date, micros int64) (int64, error) {
		return shiftDate(1)(date, types.Span{Micros: micros})
	}))
	commutative("+", "date", "interval", "timestamp", Try2(shiftDate(1)))
	f.Define("-(date, interval) timestamp", Try2(shiftDate(-1)))
	commutative("+", "time", "interval", "time", Try2(func(t int64, s types.Span) (int64, error) { return shiftTime(t, s, 1, "add infinite interval to") }))
	f.Define("-(time, interval) time", Try2(func(t int64, s types.Span) (int64, error) {
		return shiftTime(t, s, -1, "subtract infinite interval from")
	}))
	f.Define("-(time, time) interval", Fn2(func(a, b int64) types.Span { return types.Span{Micros: a - b} }))
	commutative("+", "timestamp", "interval", "timestamp", shiftTimestamps(1))
	commutative("+", "timestamptz", "interval", "timestamptz", shiftTimestamps(1), (*Function).Zoned)
	f.Define("-(timestamp, interval) timestamp", shiftTimestamps(-1))
	f.Define("-(timestamptz, interval) timestamptz", shiftTimestamps(-1)).Zoned()
	f.defineEach("timestamp timestamptz", "-($, $) interval", Try2(types.SubtractTimestamps))
	for name, sign := range map[string]int{"date_add": 1, "date_subtract": -1} {
		f.Define(name+"(timestamptz, interval) timestamptz", shiftTimestamps(sign)).Zoned()
		f.Define(name+"(timestamptz, interval, text) timestamptz", PerRow(func(r *Row) (int64, error) {
			zone, err := r.zone(2)
			if err != nil {
				return 0, err
			}
			return shiftTimestamp(r.Int(0), r.Span(1), sign, zone)
		})).Zoned()
	}
}

func defineIntervalArithmetic() {
	f := datetimes
	f.Define("+(interval, interval) interval", Try2(types.Span.Add))
	f.Define("-(interval, interval) interval", Try2(types.Span.Sub))
	f.Define("-(interval) interval", Try1(types.Span.Neg))
	commutative("*", "interval", "float8", "interval", Try2(types.Span.Mul))
	f.Define("/(interval, float8) interval", Try2(types.Span.Div))
	f.Define("justify_days(interval) interval", Try1(types.Span.JustifyDays))
	f.Define("justify_hours(interval) interval", Try1(types.Span.JustifyHours))
	f.Define("justify_interval(interval) interval", Try1(types.Span.Justify))
}

// TimePart returns an interval without its months and days, which a time of day ignores.
func TimePart(interval Expr) Expr {
	return &Call{Func: timePartFunction, Args: []Expr{interval}, T: types.Interval.Type()}
}

var timePartFunction = syntax("time_part", Fn1(func(s types.Span) types.Span {
	if s.IsInf() {
		return s
	}
	return types.Span{Micros: s.Micros}
}), nil)

func defineCurrentTime() {
	f := datetimes
	now := PerRow(func(r *Row) (int64, error) { return r.Env.Format.Now, nil })
	f.defineEach("now transaction_timestamp", "$() timestamptz", now, (*Function).Stable)
	f.Define("statement_timestamp() timestamptz", PerRow(func(r *Row) (int64, error) { return r.Env.StatementTime, nil })).Stable()
	f.Define("clock_timestamp() timestamptz", PerRow(func(*Row) (int64, error) { return types.FromTime(time.Now()), nil })).Volatile()
	f.Define("timeofday() text", PerRow(func(r *Row) (string, error) {
		return time.Now().In(cmp.Or(r.Env.Format.Zone, time.UTC)).Format("Mon Jan 02 15:04:05.000000 2006 MST"), nil
	})).Volatile()
	f.defineAs("current_date() date", currentTime(types.Date)).Stable()
	for name, kind := range map[string]types.Kind{"current_timestamp": types.Timestamptz, "localtimestamp": types.Timestamp, "localtime": types.Time} {
		f.defineAs(name+"() "+kind.Type().InternalName(), currentTime(kind)).Stable()
		f.defineAs(name+"(int4) "+kind.Type().InternalName(), currentTime(kind)).Stable()
	}
}

// currentTime casts now() to a kind, with the precision that an argument may give.
func currentTime(kind types.Kind) func(*Typer, []Expr) (Expr, error) {
	return func(t *Typer, args []Expr) (Expr, error) {
		var precision []int32
		for _, arg := range args {
			digits, ok := arg.(*Const)
			if !ok || digits.IsNull() {
				return nil, sql.Errorf(sql.SyntaxError, "the precision of the current time must be an integer constant")
			}
			precision = append(precision, int32(digits.Value.Ints[0]))
		}
		to, err := types.Lookup(kind.Type().InternalName(), precision, false)
		if err != nil {
			return nil, err
		}
		return t.Coerce(&Call{Func: registry["now"][0], T: types.Timestamptz.Type()}, to, Explicit)
	}
}

func addDays(date, days int64) (int64, error) {
	switch sum := date + days; {
	case types.IsInfiniteDate(date):
		return date, nil
	case sum < types.MinDate || sum > types.MaxDate:
		return 0, types.ErrDateRange
	default:
		return sum, nil
	}
}

func subtractDates(a, b int64) (int64, error) {
	if types.IsInfiniteDate(a) || types.IsInfiniteDate(b) {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "cannot subtract infinite dates")
	}
	return a - b, nil
}

func shiftTimestamp(timestamp int64, s types.Span, sign int, zone *time.Location) (_ int64, err error) {
	if sign < 0 {
		if s, err = s.Neg(); err != nil {
			return 0, err
		}
	}
	return types.AddSpan(timestamp, s, zone)
}

func shiftTimestamps(sign int) Impl {
	return func(call *Call, env *Env) Kernel {
		return Try2(func(timestamp int64, s types.Span) (int64, error) {
			return shiftTimestamp(timestamp, s, sign, env.zoneFor(call.T.Kind))
		})(call, env)
	}
}

func shiftDate(sign int) func(date int64, s types.Span) (int64, error) {
	return func(date int64, s types.Span) (int64, error) {
		timestamp, err := dateToTimestamp(date, new(types.WallClock))
		if err != nil {
			return 0, err
		}
		return shiftTimestamp(timestamp, s, sign, nil)
	}
}

// shiftTime wraps around midnight. The action is for the error about an infinite interval.
func shiftTime(micros int64, s types.Span, sign int64, action string) (int64, error) {
	if s.IsInf() {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "cannot %s time", action)
	}
	_, micros = types.SplitTimestamp(micros + sign*s.Micros)
	return micros, nil
}

func ageInZone(r *Row) (types.Span, error) {
	clock := r.clock(r.Env.Format.Zone)
	return calendar.Age(clock.Local(r.Int(0)), clock.Local(r.Int(1)))
}

func ageToday(t *Typer, args []Expr) (Expr, error) {
	today, err := t.Call("current_date", nil)
	if err != nil {
		return nil, err
	}
	return t.Call("age", []Expr{&Cast{Arg: today, T: args[0].Type().Plain()}, args[0]})
}

// atTimeZone converts a timestamp on the clock of a named zone, or of a fixed offset.
func atTimeZone(convert func(*types.WallClock, int64) int64) Impl {
	return PerRow(func(r *Row) (_ int64, err error) {
		var zone *time.Location
		switch {
		case types.IsInfinite(r.Int(1)):
		case r.Args[0].Type.Kind == types.Interval:
			zone, err = fixedZone(r)
		default:
			zone, err = r.zone(0)
		}
		if err != nil {
			return 0, err
		}
		return checkShifted(convert(r.clock(zone), r.Int(1)))
	})
}

func fixedZone(r *Row) (*time.Location, error) {
	switch offset := r.Span(0); {
	case offset.IsInf():
		return nil, invalidParameter("interval time zone \"%s\" must be finite", r.AppendOutput(nil, 0))
	case offset.Months != 0 || offset.Days != 0:
		return nil, invalidParameter("interval time zone \"%s\" must not include months or days", r.AppendOutput(nil, 0))
	default:
		return time.FixedZone("", int(int32(offset.Micros/types.MicrosPerSecond))), nil
	}
}

// A period has a start, and an end unless it is open.
type period struct {
	start, end int64
	open       bool
}

// periodAt orders arguments k and k+1. It reports false if both are NULL.
func periodAt(r *Row, k int) (period, bool) {
	switch a, b := r.Int(k), r.Int(k+1); {
	case r.IsNull(k):
		return period{start: b, open: true}, !r.IsNull(k + 1)
	case r.IsNull(k + 1):
		return period{start: a, open: true}, true
	default:
		return period{start: min(a, b), end: max(a, b)}, true
	}
}

func overlaps(r *Row) (int64, error) {
	first, firstKnown := periodAt(r, 0)
	second, secondKnown := periodAt(r, 2)
	if first.start > second.start {
		first, second = second, first
	}
	switch {
	case !firstKnown || !secondKnown || first.open:
		return 0, ErrNull
	case first.start < second.start && second.start < first.end:
		return 1, nil
	case second.open:
		return 0, ErrNull
	}
	return types.BoolInt(first.start == second.start), nil
}

func overlapsWithLengths(t *Typer, args []Expr) (_ Expr, err error) {
	for k := 1; k < len(args) && err == nil; k += 2 {
		if args[k].Type().Is(types.Interval) {
			args[k], err = t.Operator("+", args[k-1], args[k])
		}
	}
	if err != nil {
		return nil, err
	}
	return t.Call("overlaps", args)
}
