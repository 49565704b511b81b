package types

import (
	"cmp"
	"math"

	"github.com/weirdb/weir/sql"
)

// DaysPerMonth is the length of a month where no date is at hand.
const DaysPerMonth = 30

// ErrIntervalRange reports an interval that overflows.
var ErrIntervalRange = sql.Errorf(sql.DatetimeFieldOverflow, "interval out of range")

// A Span is an interval value. Its three parts are kept apart because the
// lengths of a month and a day depend on the date that they are added to.
// The infinities have all three at their extremes.
type Span struct {
	Micros int64
	Days   int32
	Months int32
}

// SpanInf returns the infinity that has the sign of sign.
func SpanInf(sign int) Span {
	if sign < 0 {
		return Span{math.MinInt64, math.MinInt32, math.MinInt32}
	}
	return Span{math.MaxInt64, math.MaxInt32, math.MaxInt32}
}

// NewSpan returns a finite interval, if the parts fit.
func NewSpan(months, days, micros int64) (Span, error) {
	s := Span{Micros: micros, Days: int32(days), Months: int32(months)}
	if !fitsInt32(months) || !fitsInt32(days) || s.IsInf() {
		return Span{}, ErrIntervalRange
	}
	return s, nil
}

// IsInf reports whether s is one of the infinities.
func (s Span) IsInf() bool { return s == SpanInf(1) || s == SpanInf(-1) }

// Length returns s as whole days and the microseconds beyond them, which are
// not negative. Intervals compare by it, so '1 mon' equals '720 hours'.
func (s Span) Length() (days, micros int64) {
	days, micros = FloorDiv(s.Micros, MicrosPerDay)
	return days + int64(s.Days) + int64(s.Months)*DaysPerMonth, micros
}

// Cmp returns -1, 0 or 1 as s is shorter than, as long as or longer than t.
func (s Span) Cmp(t Span) int {
	sDays, sMicros := s.Length()
	tDays, tMicros := t.Length()
	return cmp.Or(cmp.Compare(sDays, tDays), cmp.Compare(sMicros, tMicros))
}

// Sign returns -1, 0 or 1.
func (s Span) Sign() int { return s.Cmp(Span{}) }

// Neg returns -s.
func (s Span) Neg() (Span, error) { return Span{}.Sub(s) }

// Add returns s + t.
func (s Span) Add(t Span) (Span, error) {
	micros, ok := AddInt64(s.Micros, t.Micros)
	switch {
	case s.IsInf() && (s == t || !t.IsInf()):
		return s, nil
	case t.IsInf() && !s.IsInf():
		return t, nil
	case s.IsInf() || !ok:
		return Span{}, ErrIntervalRange
	}
	return NewSpan(int64(s.Months)+int64(t.Months), int64(s.Days)+int64(t.Days), micros)
}

// Sub returns s - t.
func (s Span) Sub(t Span) (Span, error) {
	micros, ok := SubInt64(s.Micros, t.Micros)
	switch {
	case t.IsInf():
		return s.Add(SpanInf(-t.Sign()))
	case s.IsInf():
		return s, nil
	case !ok:
		return Span{}, ErrIntervalRange
	}
	return NewSpan(int64(s.Months)-int64(t.Months), int64(s.Days)-int64(t.Days), micros)
}

// Mul returns s × factor. Fractions of months become days, and those of days time.
func (s Span) Mul(factor float64) (Span, error) {
	if !s.IsInf() && !math.IsInf(factor, 0) {
		return s.scaled(func(part float64) float64 { return float64(part * factor) })
	}
	sign := s.Sign() * cmp.Compare(factor, 0)
	if sign == 0 || math.IsNaN(factor) {
		return Span{}, ErrIntervalRange
	}
	return SpanInf(sign), nil
}

// Div returns s / divisor, with fractions treated as by Mul.
func (s Span) Div(divisor float64) (Span, error) {
	switch {
	case divisor == 0:
		return Span{}, ErrDivisionByZero
	case !s.IsInf():
		return s.scaled(func(part float64) float64 { return part / divisor })
	case math.IsInf(divisor, 0):
		return Span{}, ErrIntervalRange
	}
	return s.Mul(divisor)
}

// scaled applies scale to each part. The conversions to float64 keep a
// compiler from fusing a product with a sum, which would round differently.
func (s Span) scaled(scale func(float64) float64) (Span, error) {
	toMicrosecond := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	months, monthFraction := math.Modf(scale(float64(s.Months)))
	days, dayFraction := math.Modf(scale(float64(s.Days)))
	spilled := toMicrosecond(monthFraction * DaysPerMonth)
	seconds := toMicrosecond((dayFraction + spilled - math.Trunc(spilled)) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	seconds -= carried * secondsPerDay
	micros := math.RoundToEven(scale(float64(s.Micros)) + float64(seconds*MicrosPerSecond))
	if !(math.Abs(months) <= 1<<31 && math.Abs(days) <= 1<<31 && micros >= -(1<<63) && micros < 1<<63) {
		return Span{}, ErrIntervalRange
	}
	return NewSpan(int64(months), int64(days)+int64(carried)+int64(spilled), int64(micros))
}

// JustifyHours turns each 24 hours into a day.
func (s Span) JustifyHours() (Span, error) {
	if s.IsInf() {
		return s, nil
	}
	days, micros := carry(int64(s.Days), s.Micros, MicrosPerDay)
	return NewSpan(int64(s.Months), days, micros)
}

// JustifyDays turns each 30 days into a month.
func (s Span) JustifyDays() (Span, error) {
	if s.IsInf() {
		return s, nil
	}
	months, days := carry(int64(s.Months), int64(s.Days), DaysPerMonth)
	return NewSpan(months, days, s.Micros)
}

// Justify does both, and gives all parts one sign.
func (s Span) Justify() (Span, error) {
	if s.IsInf() {
		return s, nil
	}
	days, micros := s.Length()
	days, micros = carry(days, micros, MicrosPerDay)
	return NewSpan(days/DaysPerMonth, days%DaysPerMonth, micros)
}

// carry moves whole units from low to high, and leaves both with one sign.
func carry(high, low, unit int64) (int64, int64) {
	whole, low := FloorDiv(low, unit)
	if high += whole; high < 0 && low > 0 {
		return high + 1, low - unit
	}
	return high, low
}
