package types

import (
	"time"
)

func appendInfinity(dst []byte, negative bool) []byte {
	if negative {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

func appendDate(dst []byte, date int64) []byte {
	if IsInfiniteDate(date) {
		return appendInfinity(dst, date < 0)
	}
	return appendEra(appendCivil(dst, date), date)
}

// firstDateAD is 0001-01-01.
const firstDateAD = -730119

func appendEra(dst []byte, date int64) []byte {
	if date < firstDateAD {
		return append(dst, " BC"...)
	}
	return dst
}

func appendCivil(dst []byte, date int64) []byte {
	year, month, day := DateToCivil(date)
	if year <= 0 {
		year = 1 - year
	}
	short := uint64(year)
	if short >= 1e4 {
		dst, short = appendUnsigned(dst, short/1e4), short%1e4
	}
	chars := splitPairs(short/100|short%100<<16|uint64(month)<<32|uint64(day)<<48) | zeroChars
	dst = appendWord(dst, chars&0xffffffff|'-'<<32|chars>>32&0xffff<<40|'-'<<56, 8)
	return append(dst, byte(chars>>48), byte(chars>>56))
}

// appendClock appends HH:MM:SS and any fraction. An interval's hours may have more digits.
func appendClock(dst []byte, micros int64) []byte {
	seconds, fraction := magnitude(micros)/MicrosPerSecond, magnitude(micros)%MicrosPerSecond
	minutes := seconds / 60
	hours := minutes / 60
	seconds, minutes = seconds-60*minutes, minutes-60*hours
	if hours >= 100 {
		dst, hours = appendUnsigned(dst, hours/100), hours%100
	}
	digits := splitPairs(hours | minutes<<16 | seconds<<32)
	dst = appendWord(dst, digits&0xffff|digits&0xffff0000<<8|digits&0xffff00000000<<16|clockPattern, 8)
	return appendMillionths(dst, uint32(fraction))
}

// appendTimestamp appends a Timestamp, or a Timestamptz as the clocks of zone show it.
func appendTimestamp(dst []byte, timestamp int64, k Kind, zone *time.Location) []byte {
	if IsInfinite(timestamp) {
		return appendInfinity(dst, timestamp < 0)
	}
	offset := 0
	if k == Timestamptz && zone != nil && zone != time.UTC {
		_, offset = ToTime(timestamp).In(zone).Zone()
	}
	date, micros := SplitTimestamp(timestamp + int64(offset)*MicrosPerSecond)
	dst = appendClock(append(appendCivil(dst, date), ' '), micros)
	if k == Timestamptz {
		dst = appendOffset(dst, offset)
	}
	return appendEra(dst, date)
}

// appendOffset appends a sign and hours, and minutes and seconds as far as they are needed.
func appendOffset(dst []byte, seconds int) []byte {
	dst = appendClock(append(dst, "+-"[BoolInt(seconds < 0)]), int64(seconds)*MicrosPerSecond)
	switch {
	case seconds%3600 == 0:
		return dst[:len(dst)-len(":00:00")]
	case seconds%60 == 0:
		return dst[:len(dst)-len(":00")]
	default:
		return dst
	}
}

func (s Span) String() string { return string(s.Append(nil)) }

// Append appends s in the style that PostgreSQL calls postgres.
func (s Span) Append(dst []byte) []byte {
	if s.IsInf() {
		return appendInfinity(dst, s.Micros < 0)
	}
	first, afterNegative := len(dst), false
	begin := func(amount int64) {
		if len(dst) > first {
			dst = append(dst, ' ')
		}
		if amount < 0 {
			dst = append(dst, '-')
		} else if afterNegative {
			dst = append(dst, '+')
		}
		afterNegative = amount < 0
	}
	units := [...]string{" year", " mon", " day"}
	for i, amount := range [...]int32{s.Months / 12, s.Months % 12, s.Days} {
		if amount == 0 {
			continue
		}
		begin(int64(amount))
		if dst = append(appendUnsigned(dst, magnitude(int64(amount))), units[i]...); amount != 1 {
			dst = append(dst, 's')
		}
	}
	if s.Micros != 0 || len(dst) == first {
		begin(s.Micros)
		dst = appendClock(dst, s.Micros)
	}
	return dst
}
