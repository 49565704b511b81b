package expr

import (
	"time"

	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	f := datetimes
	f.Define("date_trunc(text, timestamp) timestamp", truncate)
	f.Define("date_trunc(text, timestamptz) timestamptz", truncate).Zoned()
	f.Define("date_trunc(text, timestamptz, text) timestamptz", truncate).Zoned()
	f.Define("date_trunc(text, interval) interval", PerRow(truncateSpan))
	f.defineEach("timestamp timestamptz", "date_bin(interval, $, $) $", bin)
	f.defineEach("timestamp timestamptz", "time_bucket(interval, $) $", Try2(calendar.Bucket))
	f.Define("time_bucket(interval, timestamptz, text) timestamptz", PerRow(bucketInZone)).Zoned()
	f.Define("time_bucket(interval, date) date", Try2(bucketDate))
	f.defineEach("date time timestamp interval", "extract(text, $) numeric", extract(calendar.Amount.Decimal))
	f.defineEach("time timestamp interval", "date_part(text, $) float8", extract(calendar.Amount.Float))
	f.Define("extract(text, timestamptz) numeric", extract(calendar.Amount.Decimal)).Zoned()
	f.Define("date_part(text, timestamptz) float8", extract(calendar.Amount.Float)).Zoned()
	f.defineAs("date_part(text, date) float8", func(t *Typer, args []Expr) (Expr, error) {
		return t.Call("date_part", []Expr{args[0], &Cast{Arg: args[1], T: types.Timestamp.Type()}})
	})
}

// zoneFor returns the zone in which a value of the given kind is read.
func (env *Env) zoneFor(kind types.Kind) *time.Location {
	if kind == types.Timestamptz {
		return env.Format.Zone
	}
	return nil
}

// zone returns the zone that argument k names, or the session's if there is none.
func (r *Row) zone(k int) (*time.Location, error) {
	if !r.Has(k) {
		return r.Env.Format.Zone, nil
	}
	if r.zonesOf != r.Env.Format.Zone {
		r.zones, r.zonesOf = memo[*time.Location]{}, r.Env.Format.Zone
	}
	return r.zones.get(r.Text(k), func(name string) (*time.Location, error) { return types.LoadZoneOrAbbreviation(name, r.zonesOf) })
}

// clock returns a clock for a zone, which remembers its period from row to row.
func (r *Row) clock(zone *time.Location) *types.WallClock {
	if r.wallClock.Zone != zone {
		r.wallClock = types.WallClock{Zone: zone}
	}
	return &r.wallClock
}

// byUnit returns a kernel for a function whose first argument names a unit. If that
// is uniform, it is read once and run covers the whole batch, and otherwise one row.
func byUnit(call *Call, env *Env, parse func(string, types.Kind) (calendar.Unit, error),
	run func(r *Row, unit calendar.Unit, out *types.Vector, end int) error,
) Kernel {
	kind, r := call.Args[1].Type().Kind, &Row{Env: env}
	uniform := IsUniform(call.Args[0]) && (len(call.Args) < 3 || IsUniform(call.Args[2]))
	var units memo[calendar.Unit]
	return func(args []*types.Vector, out *types.Vector) error {
		n := out.Len()
		for r.Args, r.Index = args, 0; r.Index < n; {
			if out.IsNull(r.Index) {
				r.Index++
				continue
			}
			end := r.Index + 1
			if uniform {
				end = n
			}
			unit, err := units.get(r.Text(0), func(name string) (calendar.Unit, error) { return parse(name, kind) })
			if err == nil {
				err = run(r, unit, out, end)
			}
			if err != nil {
				return err
			}
			r.Index = end
		}
		return nil
	}
}

func truncate(call *Call, env *Env) Kernel {
	return byUnit(call, env, calendar.TruncationUnit, func(r *Row, unit calendar.Unit, out *types.Vector, end int) (err error) {
		in, zone := r.Args[1].Ints, env.zoneFor(call.T.Kind)
		if r.Has(2) {
			zone, err = r.zone(2)
		}
		if err != nil || calendar.TruncateAll(in[r.Index:end], out.Ints[r.Index:end], unit, zone) {
			return err
		}
		for i, clock := r.Index, r.clock(zone); i < end && err == nil; i++ {
			if !out.IsNull(i) {
				out.Ints[i], err = calendar.Truncate(in[i], unit, clock)
			}
		}
		return err
	})
}

func truncateSpan(r *Row) (types.Span, error) {
	unit, err := recall(r, r.Text(0), func(name string) (calendar.Unit, error) { return calendar.TruncationUnit(name, types.Interval) })
	return calendar.TruncateSpan(r.Span(1), unit), err
}

func extract[R Value](convert func(calendar.Amount) R) Impl {
	return func(call *Call, env *Env) Kernel {
		return byUnit(call, env, calendar.FieldUnit, func(r *Row, unit calendar.Unit, out *types.Vector, end int) error {
			in, results := r.Args[1], Values[R](out)
			refusal := calendar.CheckField(r.Text(0), unit, in.Type.Kind)
			for i, clock := r.Index, r.clock(env.zoneFor(in.Type.Kind)); i < end; i++ {
				if out.IsNull(i) {
					continue
				}
				if refusal != nil && !types.IsInfinite(in.Ints[i]) {
					return refusal
				}
				if amount := fieldOf(in, i, unit, clock); amount.Undefined {
					out.SetNull(i)
				} else {
					results[i] = convert(amount)
				}
			}
			return nil
		})
	}
}

func fieldOf(in *types.Vector, i int, unit calendar.Unit, clock *types.WallClock) calendar.Amount {
	switch in.Type.Kind {
	case types.Date:
		return calendar.OfDate(in.Ints[i], unit)
	case types.Time:
		return calendar.OfTime(in.Ints[i], unit)
	case types.Interval:
		return calendar.OfSpan(in.Spans[i], unit)
	default:
		return calendar.OfTimestamp(in.Ints[i], unit, clock)
	}
}

func bin(*Call, *Env) Kernel {
	return func(args []*types.Vector, out *types.Vector) (err error) {
		for i := 0; i < len(out.Ints) && err == nil; i++ {
			if !out.IsNull(i) {
				out.Ints[i], err = calendar.Bin(args[0].Spans[i], args[1].Ints[i], args[2].Ints[i])
			}
		}
		return err
	}
}

func bucketInZone(r *Row) (int64, error) {
	zone, err := r.zone(2)
	if err != nil {
		return 0, err
	}
	clock, timestamp := r.clock(zone), r.Int(1)
	local, err := calendar.Bucket(r.Span(0), clock.Local(timestamp))
	if start := clock.UTC(local); start <= timestamp {
		return start, err
	}
	// The clock shows the bucket's start twice, and the timestamp precedes the second time.
	return local - clock.Offset(timestamp), err
}

func bucketDate(width types.Span, date int64) (int64, error) {
	if width.Micros%types.MicrosPerDay != 0 {
		return 0, invalidParameter("the bucket width for a date must be whole days")
	}
	start, err := dateToTimestamp(date, new(types.WallClock))
	if err == nil {
		start, err = calendar.Bucket(width, start)
	}
	return timestampToDate(start), err
}
