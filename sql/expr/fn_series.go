package expr

import (
	"cmp"
	"time"

	"github.com/weirdb/weir/sql/types"
)

const series Family = "Series"

var errZeroStep = invalidParameter("step size cannot equal zero")

func init() {
	for _, n := range []string{"int4", "int8"} {
		series.DefineSet("generate_series("+n+", "+n+", "+n+"=1) setof "+n, func(r *Row) (Filler, error) {
			if r.Int(2) == 0 {
				return nil, errZeroStep
			}
			return integerSeries(r.Int(0), r.Int(1), r.Int(2)), nil
		})
	}
	series.DefineSet("generate_series(numeric, numeric, numeric=1) setof numeric", numericSeries)
	series.DefineSet("generate_series(timestamp, timestamp, interval) setof timestamp", timeSeries)
	series.DefineSet("generate_series(timestamptz, timestamptz, interval) setof timestamptz", timeSeries).Zoned()
	series.DefineSet("generate_series(timestamptz, timestamptz, interval, text) setof timestamptz", timeSeries).Zoned()
}

func integerSeries(next, last, step int64) Filler {
	// Distances are unsigned, since they may exceed the greatest integer.
	distance, stride := uint64(last-next), uint64(step)
	if step < 0 {
		distance, stride = -distance, -stride
	}
	steps, done := distance/stride, cmp.Compare(next, last) == cmp.Compare(step, 0)
	return func(out []*types.Vector) error {
		if done {
			return nil
		}
		n := min(steps, types.BatchRows-1) + 1
		out[0].Resize(int(n))
		for i := range out[0].Ints {
			out[0].Ints[i] = next
			next += step
		}
		steps, done = steps-n, n > steps
		return nil
	}
}

func numericSeries(r *Row) (Filler, error) {
	for k, name := range []string{"start value", "stop value", "step size"} {
		if d := r.Decimal(k); d.IsNaN() {
			return nil, invalidParameter("%s cannot be NaN", name)
		} else if d.IsInf() {
			return nil, invalidParameter("%s cannot be infinity", name)
		}
	}
	next, last, step := r.Decimal(0), r.Decimal(1), r.Decimal(2)
	if step.IsZero() {
		return nil, errZeroStep
	}
	return func(out []*types.Vector) error {
		for ; out[0].Len() < types.BatchRows && next.Cmp(last) != step.Sign(); next = next.Add(step) {
			out[0].AppendDecimal(next)
		}
		return nil
	}, nil
}

func timeSeries(r *Row) (Filler, error) {
	next, last, step := r.Int(0), r.Int(1), r.Span(2)
	var zone *time.Location
	var err error
	if r.Args[0].Type.Kind == types.Timestamptz {
		zone, err = r.zone(3)
	}
	switch {
	case err != nil:
		return nil, err
	case step.Sign() == 0:
		return nil, errZeroStep
	case step.IsInf():
		return nil, invalidParameter("step size cannot be infinite")
	}
	return func(out []*types.Vector) error {
		// An overflow waits for the next call, since a reader may stop before it.
		if err != nil {
			return err
		}
		for err == nil && out[0].Len() < types.BatchRows && cmp.Compare(next, last) != step.Sign() {
			out[0].AppendInt(next)
			next, err = types.AddSpan(next, step, zone)
		}
		return nil
	}, nil
}
