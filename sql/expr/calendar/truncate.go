package calendar

import (
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// Truncate returns the start of the unit, on clock, that a timestamp lies in.
func Truncate(timestamp int64, unit Unit, clock *types.WallClock) (int64, error) {
	if types.IsInfinite(timestamp) {
		return timestamp, nil
	}
	date, micros := types.SplitTimestamp(clock.Local(timestamp))
	switch {
	case unit < Day:
		// The offset stays, so the two hours that share a name remain apart.
		return types.CheckTimestamp(timestamp - micros%lengths[unit])
	case unit == Week:
		date -= int64(ISOWeekday(date) - 1)
	case unit > Week:
		// Centuries and millennia start in their year 1.
		date = floorMonths(date, monthsIn[unit], 12*types.BoolInt(unit >= Century))
	}
	return clock.Join(date, 0)
}

// floorMonths returns the first day of the run of months that date lies in, where
// runs of the given length start origin months after the start of year 0.
func floorMonths(date, length, origin int64) int64 {
	year, month, _ := types.DateToCivil(date)
	months := int64(12*year + month - 1)
	_, past := types.FloorDiv(months-origin, length)
	years, months := types.FloorDiv(months-past, 12)
	return types.CivilToDate(int(years), int(months)+1, 1)
}

// TruncateAll is Truncate as a tight loop. It reports false, with out undefined,
// for what needs more care: a zone, a unit of months, or an infinite value.
func TruncateAll(in, out []int64, unit Unit, zone *time.Location) bool {
	if zone != nil && zone != time.UTC {
		return false
	}
	// Each call is inlined, and so divides by a constant.
	switch unit {
	case Second:
		return floorAll(in, out, types.MicrosPerSecond)
	case Minute:
		return floorAll(in, out, types.MicrosPerMinute)
	case Hour:
		return floorAll(in, out, types.MicrosPerHour)
	case Day:
		return floorAll(in, out, types.MicrosPerDay)
	}
	return unit <= Week && floorAll(in, out, uint64(lengths[unit]))
}

// floorAll counts from the least timestamp, which is the start of a Monday.
func floorAll(in, out []int64, length uint64) bool {
	for i, timestamp := range in {
		since := uint64(timestamp - types.MinTimestamp)
		if since > types.MaxTimestamp-types.MinTimestamp {
			return false
		}
		out[i] = timestamp - int64(since%length)
	}
	return true
}

// TruncateSpan drops the parts of an interval that are smaller than unit.
func TruncateSpan(s types.Span, unit Unit) types.Span {
	switch {
	case s.IsInf():
	case unit < Day:
		s.Micros -= s.Micros % lengths[unit]
	case unit == Day:
		s.Micros = 0
	default:
		s = types.Span{Months: s.Months - s.Months%int32(monthsIn[unit])}
	}
	return s
}

// Bin returns the start of the stride, counted from origin, that a timestamp lies in.
func Bin(stride types.Span, timestamp, origin int64) (int64, error) {
	switch {
	case types.IsInfinite(timestamp):
		return timestamp, nil
	case types.IsInfinite(origin):
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "origin out of range")
	case stride.IsInf():
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "timestamps cannot be binned into infinite intervals")
	case stride.Months != 0:
		return 0, sql.Errorf(sql.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	}
	days, daysFit := types.MulInt64(int64(stride.Days), types.MicrosPerDay)
	length, lengthFits := types.AddInt64(days, stride.Micros)
	since, sinceFits := types.SubInt64(timestamp, origin)
	switch {
	case daysFit && lengthFits && length <= 0:
		return 0, errStride
	case !daysFit || !lengthFits || !sinceFits:
		return 0, types.ErrIntervalRange
	}
	_, past := types.FloorDiv(since, length)
	if start, fits := types.SubInt64(timestamp, past); fits {
		return types.CheckTimestamp(start)
	}
	return 0, types.ErrTimestampRange
}

var errStride = sql.Errorf(sql.DatetimeFieldOverflow, "stride must be greater than zero")

// Bucket is Bin with a fixed origin, and with widths of whole months too. Months
// count from January 2000, and other widths from Monday 3 January 2000.
func Bucket(width types.Span, timestamp int64) (int64, error) {
	const firstMonday = 2 * types.MicrosPerDay
	switch {
	case width.Months == 0 || width.IsInf() || types.IsInfinite(timestamp):
		return Bin(width, timestamp, firstMonday)
	case width.Days != 0 || width.Micros != 0:
		return 0, sql.Unsupported("a bucket width that has both months and smaller parts")
	case width.Months < 0:
		return 0, errStride
	}
	date, _ := types.SplitTimestamp(timestamp)
	return types.JoinTimestamp(floorMonths(date, int64(width.Months), 12*2000), 0)
}

// Age returns a - b, two local timestamps, in years, months, days and time.
func Age(a, b int64) (types.Span, error) {
	if types.IsInfinite(a) || types.IsInfinite(b) {
		return types.SubtractTimestamps(a, b)
	}
	sign := int64(1)
	if a < b {
		a, b, sign = b, a, -1
	}
	lateDate, lateTime := types.SplitTimestamp(a)
	earlyDate, earlyTime := types.SplitTimestamp(b)
	lateYear, lateMonth, lateDay := types.DateToCivil(lateDate)
	year, month, day := types.DateToCivil(earlyDate)
	months, days, micros := 12*(lateYear-year)+lateMonth-month, lateDay-day, lateTime-earlyTime
	if micros < 0 {
		days, micros = days-1, micros+types.MicrosPerDay
	}
	if days < 0 {
		months, days = months-1, days+types.DaysInMonth(year, month)
	}
	return types.NewSpan(sign*int64(months), sign*int64(days), sign*micros)
}
