package calendar

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

// An Amount is the value of a field: whole + parts/per. It is kept apart like this
// since date_part rounds the two terms separately.
type Amount struct {
	whole, parts, per int64
	// float, unless it is zero, is the value for date_part. It may be infinite.
	float float64
	// Undefined marks a field that has no limit at infinity, such as the month.
	Undefined bool
}

func whole[T int | int64](n T) Amount { return Amount{whole: int64(n)} }

// Decimal returns the amount as extract does.
func (a Amount) Decimal() types.Decimal {
	whole := types.DecimalFromInt(a.whole)
	switch {
	case math.IsInf(a.float, 0):
		return types.DecimalFromFloat(a.float, 64)
	case a.per == 0:
		return whole
	case a.per == 1000:
		return whole.Add(types.NewDecimal(a.parts, 3))
	case a.per == types.MicrosPerSecond:
		return whole.Add(types.NewDecimal(a.parts, 6))
	}
	fraction, _ := types.DecimalFromInt(a.parts).Div(types.DecimalFromInt(a.per)) // per is not zero.
	return whole.Add(fraction)
}

// Float returns the amount as date_part does.
func (a Amount) Float() float64 {
	switch {
	case a.float != 0:
		return a.float
	case a.per == 0:
		return float64(a.whole)
	}
	return float64(a.whole) + float64(a.parts)/float64(a.per)
}

func atInfinity(sign int64, grows bool) Amount {
	return Amount{float: math.Inf(int(sign >> 63)), Undefined: !grows}
}

func (u Unit) growsWithTime() bool {
	return u >= Year && u <= Millennium || u == Epoch || u >= ISOYear
}

const secondsPerDay = types.MicrosPerDay / types.MicrosPerSecond

// OfTime returns a field of a time of day, or of the time part of an interval.
func OfTime(micros int64, unit Unit) Amount {
	inMinute := micros % types.MicrosPerMinute
	seconds, fraction := inMinute/types.MicrosPerSecond, inMinute%types.MicrosPerSecond
	switch unit {
	case Microsecond:
		return whole(inMinute)
	case Millisecond:
		return Amount{whole: 1000 * seconds, parts: fraction, per: 1000}
	case Second:
		return Amount{whole: seconds, parts: fraction, per: types.MicrosPerSecond}
	case Minute:
		return whole(micros / types.MicrosPerMinute % 60)
	case Hour:
		return whole(micros / types.MicrosPerHour)
	default:
		return Amount{parts: micros, per: types.MicrosPerSecond}
	}
}

// OfDate returns a field of a date.
func OfDate(date int64, unit Unit) Amount {
	if types.IsInfiniteDate(date) {
		return atInfinity(date, unit.growsWithTime())
	}
	switch year, month, day := types.DateToCivil(date); unit {
	case Day:
		return whole(day)
	case Month:
		return whole(month)
	case Quarter:
		return whole((month + 2) / 3)
	case Year, Century, Millennium:
		return whole(Ordinal(year, int(monthsIn[unit]/12)))
	case Decade:
		decade, _ := types.FloorDiv(int64(year), 10)
		return whole(decade)
	case DayOfYear:
		return whole(date - types.CivilToDate(year, 1, 1) + 1)
	case DayOfWeek:
		return whole(types.Weekday(date))
	case ISODayOfWeek:
		return whole(ISOWeekday(date))
	case Week:
		_, week := ISOWeek(date)
		return whole(week)
	case ISOYear:
		year, _ = ISOWeek(date)
		return whole(Ordinal(year, 1))
	case Julian:
		return whole(date - types.MinDate)
	default:
		return whole((date - types.UnixEpochDate) * secondsPerDay)
	}
}

// OfTimestamp returns a field of a timestamp as clock shows it.
func OfTimestamp(timestamp int64, unit Unit, clock *types.WallClock) Amount {
	switch {
	case types.IsInfinite(timestamp):
		return atInfinity(timestamp, unit.growsWithTime())
	case unit == Epoch && timestamp < math.MaxInt64+types.UnixEpoch:
		return OfTime(timestamp-types.UnixEpoch, Epoch)
	case unit == Epoch:
		return Amount{whole: -types.UnixEpochDate * secondsPerDay, parts: timestamp, per: types.MicrosPerSecond}
	}
	offset := clock.Offset(timestamp)
	switch date, micros := types.SplitTimestamp(timestamp + offset); {
	case unit <= Hour:
		return OfTime(micros, unit)
	case unit == Julian:
		return Amount{whole: date - types.MinDate, parts: micros, per: types.MicrosPerDay}
	case unit == Timezone:
		return whole(offset / types.MicrosPerSecond)
	case unit == TimezoneHour:
		return OfTime(offset, Hour)
	case unit == TimezoneMinute:
		return OfTime(offset, Minute)
	default:
		return OfDate(date, unit)
	}
}

// OfSpan returns a field of an interval.
func OfSpan(s types.Span, unit Unit) Amount {
	months, days := int64(s.Months), int64(s.Days)
	switch {
	case s.IsInf():
		return atInfinity(months, unit == Hour || unit == Day || unit.growsWithTime())
	case unit <= Hour:
		return OfTime(s.Micros, unit)
	case unit == Day:
		return whole(days)
	case unit == Week:
		return whole(days / 7)
	case unit == Month:
		return whole(months % 12)
	case unit == Quarter:
		return whole(months%12/3 + (months>>63 | 1))
	case unit == Epoch:
		// A year counts as 365.25 days.
		amount := OfTime(s.Micros, Epoch)
		sum := amount.Float()
		for _, seconds := range [...]int64{months / 12 * (365.25 * secondsPerDay), months % 12 * types.DaysPerMonth * secondsPerDay, days * secondsPerDay} {
			amount.whole, sum = amount.whole+seconds, sum+float64(seconds)
		}
		amount.float = sum
		return amount
	}
	return whole(months / monthsIn[unit])
}

// Ordinal returns which run of so many years a year lies in. There is no run 0:
// year 0 is 1 BC, and lies in run -1.
func Ordinal(year, years int) int {
	if year > 0 {
		return (year + years - 1) / years
	}
	return -((years - year) / years)
}

// ISOWeekday returns the day of the week, from 1 for Monday to 7 for Sunday.
func ISOWeekday(date int64) int { return (types.Weekday(date)+6)%7 + 1 }

// ISOWeek returns the ISO 8601 year and week, which are those of the week's Thursday.
func ISOWeek(date int64) (year, week int) {
	thursday := date + 4 - int64(ISOWeekday(date))
	year, _, _ = types.DateToCivil(thursday)
	return year, int(thursday-types.CivilToDate(year, 1, 1))/7 + 1
}

// ISOYearStart returns the Monday that an ISO 8601 year starts on.
func ISOYearStart(year int) int64 {
	fourth := types.CivilToDate(year, 1, 4)
	return fourth - int64(ISOWeekday(fourth)-1)
}
