package expr

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

// Volt is the family of the functions that come from Volt's dialect. Those of time count in UTC.
const Volt Family = "Volt's functions"

func init() {
	f := Volt
	f.defineAs("nvl(anycompatible, anycompatible) anycompatible", func(t *Typer, args []Expr) (Expr, error) { return t.Call("coalesce", args) })
	f.defineAs("decode(any, any, ...any) any", decodeMatch).WithNulls()
	for _, kind := range []types.Kind{types.Timestamp, types.Timestamptz} {
		name := kind.Type().InternalName()
		f.defineAs("truncate(text, "+name+") "+name, truncateInUTC)
		f.defineAs("dateadd(text, int8, "+name+") "+name, dateAdd)
		f.Define("add_months(int8, "+name+") "+name, Try2(addMonthsKeepingEnd))
		f.defineWithUnit("since_epoch(text, "+name+") int8", epochUnits, func(u voltUnit) Impl { return Try2(u.sinceEpoch) })
		f.defineWithUnit("time_window(text, int8, "+name+", text=start) "+name, windowUnits, func(u voltUnit) Impl { return PerRow(u.window) })
	}
	f.defineWithUnit("from_epoch(text, int8) timestamp", epochUnits, func(u voltUnit) Impl { return Try2(u.fromEpoch) })
}

// A voltUnit is a length of time, in microseconds or else in months.
type voltUnit struct {
	name           string
	micros, months int64
}

var (
	voltUnits = []voltUnit{
		{"microsecond", 1, 0}, {"millisecond", 1000, 0}, {"second", types.MicrosPerSecond, 0}, {"minute", types.MicrosPerMinute, 0},
		{"hour", types.MicrosPerHour, 0}, {"day", types.MicrosPerDay, 0}, {"week", 7 * types.MicrosPerDay, 0},
		{"month", 0, 1}, {"quarter", 0, 3}, {"year", 0, 12},
	}
	epochUnits, windowUnits = voltUnits[:3], voltUnits[1:]
	shortUnits              = map[string]string{"micros": "microsecond", "millis": "millisecond"}
)

// IsEpochUnit reports whether a word is a unit that from_epoch takes.
func IsEpochUnit(word string) bool {
	_, err := unitOf(Text(word), epochUnits)
	return err == nil
}

// unitOf reads a call's first argument, which must be a constant.
func unitOf(arg Expr, allowed []voltUnit) (voltUnit, error) {
	name, ok := arg.(*Const)
	if !ok || name.IsNull() {
		return voltUnit{}, invalidParameter("the unit of time must be a keyword such as SECOND")
	}
	word := strings.ToLower(name.Value.Strings[0])
	var names []string
	for _, unit := range allowed {
		if unit.name == word || unit.name == shortUnits[word] {
			return unit, nil
		}
		names = append(names, strings.ToUpper(unit.name))
	}
	return voltUnit{}, sql.Errorf(sql.InvalidParameterValue, `unit "%s" is not one that this function takes`, word).
		WithHint("Use one of %s.", strings.Join(names, ", "))
}

// defineWithUnit registers a function whose unit is checked, and picks its kernel, when a call is typed.
func (family Family) defineWithUnit(signature string, allowed []voltUnit, impl func(voltUnit) Impl) {
	byUnit := map[voltUnit]*Function{}
	for _, unit := range allowed {
		byUnit[unit] = &Function{Signature: MustParseSignature(signature), Family: family, Impl: impl(unit)}
	}
	family.defineAs(signature, func(_ *Typer, args []Expr) (Expr, error) {
		unit, err := unitOf(args[0], allowed)
		if err != nil {
			return nil, err
		}
		f := byUnit[unit]
		return &Call{Func: f, Args: slices.Concat([]Expr{Text(unit.name)}, args[1:]), T: f.Result.Type}, nil
	})
}

// decodeMatch expands decode(x, a, r1, b, r2, .. [, else]), in which NULL matches NULL.
func decodeMatch(t *Typer, args []Expr) (Expr, error) {
	pairs, otherwise := args[1:], Expr(nil)
	if len(pairs)%2 == 1 {
		pairs, otherwise = pairs[:len(pairs)-1], pairs[len(pairs)-1]
	}
	return share(args[0], func(x Expr) (Expr, error) {
		var whens []When
		for pair := range slices.Chunk(pairs, 2) {
			matches, err := t.IsDistinct(x, pair[0], true)
			if err != nil {
				return nil, err
			}
			whens = append(whens, When{matches, pair[1]})
		}
		return t.Case(nil, whens, otherwise)
	})
}

func truncateInUTC(t *Typer, args []Expr) (Expr, error) {
	unit, err := unitOf(args[0], voltUnits)
	if err != nil {
		return nil, err
	}
	if args = []Expr{Text(unit.name), args[1]}; args[1].Type().Is(types.Timestamptz) {
		args = append(args, Text("UTC"))
	}
	return t.Call("date_trunc", args)
}

// dateAdd adds an interval where it can, which is the form that makes a sliding window.
func dateAdd(t *Typer, args []Expr) (Expr, error) {
	unit, err := unitOf(args[0], voltUnits)
	if err != nil {
		return nil, err
	}
	if unit.months != 0 {
		months, err := t.Operator("*", args[1], Int(types.Int8, unit.months))
		if err != nil {
			return nil, err
		}
		return t.Call("add_months", []Expr{months, args[2]})
	}
	one := types.NewVector(types.Interval.Type())
	one.Spans = append(one.Spans, types.Span{Micros: unit.micros})
	span, err := t.Operator("*", &Const{Value: one}, args[1])
	if err != nil {
		return nil, err
	}
	return t.Operator("+", args[2], span)
}

// maxMonths is more than lies between any two timestamps.
const maxMonths = 12 * 400_000

// addMonthsKeepingEnd takes the last day of a month to the last day of another.
func addMonthsKeepingEnd(months, timestamp int64) (int64, error) {
	if types.IsInfinite(timestamp) {
		return timestamp, nil
	}
	if months < -maxMonths || months > maxMonths {
		return 0, types.ErrTimestampRange
	}
	date, micros := types.SplitTimestamp(timestamp)
	if _, _, tomorrow := types.DateToCivil(date + 1); tomorrow == 1 {
		return types.JoinTimestamp(types.AddMonths(date+1, months)-1, micros)
	}
	return types.JoinTimestamp(types.AddMonths(date, months), micros)
}

func (u voltUnit) sinceEpoch(_ string, timestamp int64) (int64, error) {
	micros, fits := types.SubInt64(timestamp, types.UnixEpoch)
	if !fits || types.IsInfinite(timestamp) {
		return 0, types.ErrTimestampRange
	}
	return micros / u.micros, nil
}

func (u voltUnit) fromEpoch(_ string, count int64) (int64, error) {
	micros, fits := types.MulInt64(count, u.micros)
	timestamp, alsoFits := types.AddInt64(micros, types.UnixEpoch)
	if !fits || !alsoFits {
		return 0, types.ErrTimestampRange
	}
	return types.CheckTimestamp(timestamp)
}

// window returns an edge of the bucket of so many units that a timestamp lies in.
func (u voltUnit) window(r *Row) (int64, error) {
	count, timestamp, edge := r.Int(1), r.Int(2), r.Text(3)
	width, fits := types.MulInt64(count, u.micros)
	switch {
	case edge != "start" && edge != "end":
		return 0, invalidParameter("the edge of a time window must be START or END")
	case count < 1:
		return 0, invalidParameter("the size of a time window must be greater than zero")
	case !fits || u.months != 0 && count > maxMonths:
		return 0, types.ErrIntervalRange
	case types.IsInfinite(timestamp):
		return timestamp, nil
	case u.months != 0:
		return monthWindow(count*u.months, timestamp, edge == "end")
	}
	origin := int64(types.UnixEpoch)
	if u.name == "week" {
		origin -= 3 * types.MicrosPerDay // the Monday before
	}
	start, err := calendar.Bin(types.Span{Micros: width}, timestamp, origin)
	if err != nil || edge == "start" {
		return start, err
	}
	return types.AddSpan(start, types.Span{Micros: width}, nil)
}

func monthWindow(width, timestamp int64, end bool) (int64, error) {
	date, _ := types.SplitTimestamp(timestamp)
	year, month, _ := types.DateToCivil(date)
	bucket, _ := types.FloorDiv(int64(12*(year-1970)+month-1), width)
	return types.JoinTimestamp(types.AddMonths(types.UnixEpochDate, (bucket+types.BoolInt(end))*width), 0)
}
