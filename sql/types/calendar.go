package types

import (
	"math"
	"time"

	"github.com/weirdb/weir/sql"
)

// Units of time.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
	secondsPerDay   = MicrosPerDay / MicrosPerSecond
)

// Landmarks among dates and timestamps, which count from 2000-01-01.
const (
	UnixEpochDate = -10957
	UnixEpoch     = UnixEpochDate * MicrosPerDay

	MinDate      = -2451545   // 4714-11-24 BC, which is Julian day 0
	MaxDate      = 2145031948 // 5874897-12-31
	MinTimestamp = MinDate * MicrosPerDay
	MaxTimestamp = 106751983*MicrosPerDay - 1 // the end of 294276

	DateInfinity           = math.MaxInt32
	DateMinusInfinity      = math.MinInt32
	TimestampInfinity      = math.MaxInt64
	TimestampMinusInfinity = math.MinInt64
)

// Errors of date and time arithmetic.
var (
	ErrDateRange      = sql.Errorf(sql.DatetimeFieldOverflow, "date out of range")
	ErrTimestampRange = sql.Errorf(sql.DatetimeFieldOverflow, "timestamp out of range")
)

// IsInfinite reports whether a timestamp is one of the infinities.
func IsInfinite(timestamp int64) bool {
	return timestamp == TimestampInfinity || timestamp == TimestampMinusInfinity
}

// IsInfiniteDate reports whether a date is one of the infinities.
func IsInfiniteDate(date int64) bool { return date == DateInfinity || date == DateMinusInfinity }

// FromTime returns t as a timestamptz.
func FromTime(t time.Time) int64 { return t.UnixMicro() + UnixEpoch }

// ToTime returns a finite timestamptz as a time in UTC.
func ToTime(timestamp int64) time.Time {
	seconds, micros := FloorDiv(timestamp, MicrosPerSecond)
	return time.Unix(seconds-UnixEpochDate*secondsPerDay, micros*1000).UTC()
}

// The calendar repeats every 400 years. The conversions below count from a
// 1 March many such eras ago, so that a leap day ends its year and nothing is negative.
const (
	daysPerEra = 146097
	originYear = 2000 - 400*originEras
	originDate = 31 + 29 - daysPerEra*originEras
	originEras = 1 << 23
)

// CivilToDate returns the date of a day in the Gregorian calendar, in which
// year 0 is 1 BC. The month is from 1 to 12.
func CivilToDate(year, month, day int) int64 {
	years, months := uint64(year-originYear), uint64(month-3)
	if month < 3 {
		years, months = years-1, months+12
	}
	centuries := years / 100
	return int64(years*1461/4-centuries+centuries/4+(153*months+2)/5) + int64(day-1) + originDate
}

// DateToCivil is the inverse of CivilToDate.
func DateToCivil(date int64) (year, month, day int) {
	quarterDays := 4*uint64(date-originDate) + 3
	centuries, inCentury := quarterDays/daysPerEra, uint32(quarterDays%daysPerEra)|3
	years, dayOfYear := inCentury/1461, inCentury%1461/4
	months := (5*dayOfYear + 2) / 153
	year, month, day = int(100*centuries)+int(years)+originYear, int(months)+3, int(dayOfYear-(153*months+2)/5)+1
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// DaysInMonth returns the length of a month, which is from 1 to 12.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// Weekday returns the day of the week, with 0 for Sunday.
func Weekday(date int64) int {
	_, day := FloorDiv(date+int64(time.Saturday), 7)
	return int(day)
}

// SplitTimestamp returns the date and the time of day of a finite timestamp.
func SplitTimestamp(timestamp int64) (date, micros int64) { return FloorDiv(timestamp, MicrosPerDay) }

// JoinTimestamp returns the timestamp that lies micros after the start of a finite date.
func JoinTimestamp(date, micros int64) (int64, error) {
	start, fits := MulInt64(date, MicrosPerDay)
	timestamp, alsoFits := AddInt64(start, micros)
	if !fits || !alsoFits {
		return 0, ErrTimestampRange
	}
	return CheckTimestamp(timestamp)
}

// CheckTimestamp returns timestamp if it is finite and in range.
func CheckTimestamp(timestamp int64) (int64, error) {
	if timestamp < MinTimestamp || timestamp > MaxTimestamp {
		return 0, ErrTimestampRange
	}
	return timestamp, nil
}

// AddMonths moves a finite date, and stops at the end of a shorter month.
func AddMonths(date, months int64) int64 {
	year, month, day := DateToCivil(date)
	years, months := FloorDiv(int64(month-1)+months, 12)
	year, month = year+int(years), int(months)+1
	return CivilToDate(year, month, min(day, DaysInMonth(year, month)))
}

// AddSpan returns timestamp + s. Months and days are counted on the clocks of
// zone; for a timestamp without time zone it is nil.
func AddSpan(timestamp int64, s Span, zone *time.Location) (_ int64, err error) {
	if s.IsInf() {
		if IsInfinite(timestamp) && timestamp != s.Micros {
			return 0, ErrTimestampRange
		}
		return s.Micros, nil
	}
	if IsInfinite(timestamp) {
		return timestamp, nil
	}
	clock := WallClock{Zone: zone}
	if s.Months != 0 {
		date, micros := SplitTimestamp(clock.Local(timestamp))
		if timestamp, err = clock.Join(AddMonths(date, int64(s.Months)), micros); err != nil {
			return 0, err
		}
	}
	if s.Days != 0 {
		date, micros := SplitTimestamp(clock.Local(timestamp))
		if timestamp, err = clock.Join(date+int64(s.Days), micros); err != nil {
			return 0, err
		}
	}
	if sum, ok := AddInt64(timestamp, s.Micros); ok {
		return CheckTimestamp(sum)
	}
	return 0, ErrTimestampRange
}

// SubtractTimestamps returns a - b, in days and time.
func SubtractTimestamps(a, b int64) (Span, error) {
	micros, ok := SubInt64(a, b)
	switch {
	case a != b && (IsInfinite(a) || IsInfinite(b)):
		return SpanInf(signOf(a < b)), nil
	case IsInfinite(a) || !ok:
		return Span{}, ErrIntervalRange
	}
	return Span{Micros: micros}.JustifyHours()
}
