package types

import "math"

func appendTwoDigits(dst []byte, x uint64) []byte { return append(dst, byte('0'+x/10), byte('0'+x%10)) }

func appendInfinity(dst []byte, negative bool) []byte {
	if negative {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

// appendDay appends a finite date without its era, which it returns.
func appendDay(dst []byte, date int64) (_ []byte, era string) {
	year, month, day := DateToCivil(date)
	if year <= 0 {
		year, era = 1-year, " BC"
	}
	if year > 9999 {
		dst = appendUint(dst, uint64(year/10000))
	}
	digits := digitsOf(uint64(year%10000*10000 + month*100 + day))
	dst = appendWord(dst, digits&math.MaxUint32|digits>>32&math.MaxUint16<<40|yearMonthPattern, 8)
	return appendWord(dst, digits>>48|zeroChars, 2), era
}

func appendDate(dst []byte, date int64) []byte {
	if IsInfiniteDate(date) {
		return appendInfinity(dst, date < 0)
	}
	dst, era := appendDay(dst, date)
	return append(dst, era...)
}

// appendClock appends HH:MM:SS and any fraction. An interval may have more digits of hours.
func appendClock(dst []byte, micros uint64) []byte {
	seconds := micros / MicrosPerSecond
	hours := seconds / 3600
	if hours > 99 {
		dst = appendUint(dst, hours/100)
	}
	twos := hours%100 | seconds/60%60<<24 | seconds%60<<48
	tens := twos * 103 >> 10 & 0x000f_0000_0f00_000f
	return appendMillionths(appendWord(dst, tens|(twos-10*tens)<<8|clockPattern, 8), micros%MicrosPerSecond)
}

func appendTimestamp(dst []byte, timestamp int64, zoned bool, f *Format) []byte {
	if IsInfinite(timestamp) {
		return appendInfinity(dst, timestamp < 0)
	}
	var offset int64
	if zoned {
		offset = (&WallClock{Zone: f.orDefault().Zone}).Offset(timestamp)
	}
	date, micros := SplitTimestamp(timestamp + offset)
	dst, era := appendDay(dst, date)
	dst = appendClock(append(dst, ' '), uint64(micros))
	if zoned {
		dst = appendOffset(dst, offset/MicrosPerSecond)
	}
	if era != "" {
		dst = append(dst, era...)
	}
	return dst
}

func appendOffset(dst []byte, seconds int64) []byte {
	size := uint64(max(seconds, -seconds))
	dst = appendTwoDigits(append(dst, "+-"[BoolInt(seconds < 0)]), size/3600%100)
	if size%3600 != 0 {
		dst = appendTwoDigits(append(dst, ':'), size/60%60)
	}
	if size%60 != 0 {
		dst = appendTwoDigits(append(dst, ':'), size%60)
	}
	return dst
}

// appendSpan writes IntervalStyle postgres, in which a positive part after a negative one has a plus.
func appendSpan(dst []byte, s Span) []byte {
	if s.IsInf() {
		return appendInfinity(dst, s.Months < 0)
	}
	start, afterNegative := len(dst), false
	begin := func(value int64) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		if value < 0 {
			dst = append(dst, '-')
		} else if afterNegative {
			dst = append(dst, '+')
		}
		afterNegative = value < 0
	}
	for i, value := range [...]int64{int64(s.Months / 12), int64(s.Months % 12), int64(s.Days)} {
		if value == 0 {
			continue
		}
		begin(value)
		dst = append(appendInt(dst, max(value, -value)), [...]string{" year", " mon", " day"}[i]...)
		if value != 1 {
			dst = append(dst, 's')
		}
	}
	if s.Micros != 0 || len(dst) == start {
		begin(s.Micros)
		dst = appendClock(dst, uint64(s.Micros*int64(signOf(s.Micros < 0))))
	}
	return dst
}
