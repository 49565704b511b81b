package expr

import (
	"math"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	f := datetimes
	const date, time = "year int4, month int4, mday int4", "hour int4, min int4, sec float8"
	f.Define("make_date(year int4, month int4, day int4) date", Try3(makeDate))
	f.Define("make_time("+time+") time", Try3(makeTime))
	f.Define("make_timestamp("+date+", "+time+") timestamp", PerRow(makeTimestamp))
	f.Define("make_timestamptz("+date+", "+time+") timestamptz", PerRow(makeTimestamp)).Zoned()
	f.Define("make_timestamptz("+date+", "+time+", timezone text) timestamptz", PerRow(makeTimestamp)).Zoned()
	f.Define("make_interval(years int4=0, months int4=0, weeks int4=0, days int4=0, hours int4=0, mins int4=0, secs float8=0) interval", PerRow(makeInterval))
	f.Define("to_timestamp(float8) timestamptz", Try1(fromEpoch))
}

func makeDate(year, month, day int64) (int64, error) {
	// There is no year 0: -1 is 1 BC.
	y := int(year + types.BoolInt(year < 0))
	if year == 0 || month < 1 || month > 12 || day < 1 || day > int64(types.DaysInMonth(y, int(month))) {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", y, month, day)
	}
	date := types.CivilToDate(y, int(month), int(day))
	if date < types.MinDate || date > types.MaxDate {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "date out of range: %d-%02d-%02d", y, month, day)
	}
	return date, nil
}

func makeTime(hour, minute int64, second float64) (int64, error) {
	inMinute := math.RoundToEven(second * types.MicrosPerSecond)
	if hour >= 0 && minute >= 0 && minute < 60 && inMinute >= 0 && inMinute <= types.MicrosPerMinute {
		if micros := hour*types.MicrosPerHour + minute*types.MicrosPerMinute + int64(inMinute); micros <= types.MicrosPerDay {
			return micros, nil
		}
	}
	return 0, sql.Errorf(sql.DatetimeFieldOverflow, "time field value out of range: %d:%02d:%02g", hour, minute, second)
}

func makeTimestamp(r *Row) (int64, error) {
	date, err := makeDate(r.Int(0), r.Int(1), r.Int(2))
	if err != nil {
		return 0, err
	}
	micros, err := makeTime(r.Int(3), r.Int(4), r.Float(5))
	if err != nil {
		return 0, err
	}
	switch {
	case !r.Has(6):
		return r.clock(r.Env.zoneFor(r.result.Kind)).Join(date, micros)
	case strings.HasPrefix(r.Text(6), "+") || strings.HasPrefix(r.Text(6), "-"):
		// A bare offset counts eastwards here, as it does in a timestamp's text.
		midnight := types.Vector{Type: r.result}
		if err := midnight.AppendText("2000-01-01 00:00"+r.Text(6), nil); err != nil {
			return 0, invalidParameter("numeric time zone \"%s\" out of range", r.Text(6))
		}
		return types.JoinTimestamp(date, micros+midnight.Ints[0])
	}
	zone, err := r.zone(6)
	if err != nil {
		return 0, err
	}
	return r.clock(zone).Join(date, micros)
}

func makeInterval(r *Row) (types.Span, error) {
	months, days := 12*r.Int(0)+r.Int(1), 7*r.Int(2)+r.Int(3)
	if _, err := types.NewSpan(months, days, 0); err != nil {
		return types.Span{}, err
	}
	scaled, err := multiplyFloats[float64](r.Float(6), types.MicrosPerSecond)
	if err != nil {
		return types.Span{}, err
	}
	seconds, err := bigint.fromFloat(scaled)
	micros, fits := types.AddInt64(seconds, r.Int(4)*types.MicrosPerHour+r.Int(5)*types.MicrosPerMinute)
	if err != nil || !fits {
		return types.Span{}, types.ErrIntervalRange
	}
	return types.NewSpan(months, days, micros)
}

func fromEpoch(seconds float64) (int64, error) {
	switch {
	case math.IsNaN(seconds):
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "timestamp cannot be NaN")
	case math.IsInf(seconds, 1):
		return types.TimestampInfinity, nil
	case math.IsInf(seconds, -1):
		return types.TimestampMinusInfinity, nil
	}
	micros, err := bigint.fromFloat((seconds + types.UnixEpoch/types.MicrosPerSecond) * types.MicrosPerSecond)
	if err != nil || micros < types.MinTimestamp || micros > types.MaxTimestamp {
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "timestamp out of range: \"%.6g\"", seconds)
	}
	return micros, nil
}
