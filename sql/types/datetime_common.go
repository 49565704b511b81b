package types

import "math/bits"

// This file reads the usual spelling of dates and times, that of ISO 8601.
// A word of text XORed with a pattern has digit values where the pattern has
// '0', and zeros for the right separators. Adding the matching limits then sets
// the high bit of each byte that is too large.
const (
	datePattern  = zeroChars ^ ('0'^'-')<<32 ^ ('0'^'-')<<56 // 0000-00-
	dateLimits   = 0x7f*eachByte - 0x00_09_01_00_09090909
	clockPattern = zeroChars ^ ('0'^':')<<16 ^ ('0'^':')<<40 // 00:00:00
	clockLimits  = 0x7f*eachByte - 0x09_05_00_09_05_00_09_02

	dateBytes    = uint(len("2000-01-01"))
	clockBytes   = uint(len("00:00:00"))
	minutesBytes = uint(len("00:00"))
)

// monthStarts holds the first day of each month from firstCommonYear on.
var monthStarts = func() (starts [12*commonYears + 1]int32) {
	for i := range starts {
		starts[i] = int32(CivilToDate(firstCommonYear+i/12, i%12+1, 1))
	}
	return starts
}()

const firstCommonYear, commonYears = 1800, 400

// commonDate reads YYYY-MM-DD.
func (w *window) commonDate() (int64, bool) {
	digits := w.word(0) ^ datePattern
	both := pairs(digits)
	month, day := both>>40&0xff-1, uint64(w[8]-'0')*10+uint64(w[9]-'0')-1
	i := (both&0xff*100+both>>16&0xff-firstCommonYear)*12 + month
	if (digits+dateLimits|digits)&highBits != 0 || !isDigit(w[9]) || month >= 12 || i >= uint64(len(monthStarts)-1) {
		return 0, false
	}
	return int64(monthStarts[i]) + int64(day), day < uint64(monthStarts[i+1]-monthStarts[i])
}

// commonClock reads HH:MM[:SS[.ffffff]] from the first n bytes of two words,
// and returns how many it took. The length of the fraction costs no branch.
func commonClock(first, second uint64, n uint) (micros int64, size uint, ok bool) {
	digits := first ^ clockPattern
	// The point counts as a digit 0, and the eighth byte as the end.
	fraction := second ^ zeroChars ^ ('0' ^ '.')
	stops := (fraction + (0x7f-9)*eachByte + 9 | fraction) & highBits
	size = min(uint(bits.TrailingZeros64(stops|1<<63))/8, n-clockBytes)
	fraction, size = fraction&(1<<(8*size&63)-1)<<8, clockBytes+size
	if n < clockBytes {
		digits, fraction, size = digits&(1<<(8*minutesBytes)-1), 0, minutesBytes
	}
	both := pairs(digits)
	seconds := both&0xff*3600 + both>>24&0xff*60 + both>>48&0xff
	ok = (digits+clockLimits|digits)&highBits == 0 && seconds < secondsPerDay && size <= n
	return int64(seconds*MicrosPerSecond + eightDigitsValue(fraction)), size, ok
}

// commonTimestamp reads a date, perhaps a time, and perhaps Z or an offset. The
// offset is ignored if clock is nil, and is otherwise clock's where the text has none.
func (w *window) commonTimestamp(n uint, clock *WallClock) (int64, bool) {
	const start = dateBytes + 1
	date, ok := w.commonDate()
	micros, size, hasClock := commonClock(w.word(start), w.word(start+clockBytes), n-start)
	end := start + size
	if !hasClock || w[dateBytes] != ' ' && w[dateBytes] != 'T' || n < start {
		micros, end, ok = 0, dateBytes, ok && n == dateBytes
	}
	local := date*MicrosPerDay + micros
	switch {
	case end == n && clock == nil || !ok:
		return local, ok
	case end == n:
		return clock.UTC(local), true
	}
	offset, ok := commonOffset(w.word(end), n-end)
	if clock == nil {
		offset = 0
	}
	return local - offset, ok
}

// commonOffset reads Z, ±HH or ±HH:MM from the first n bytes of a word.
func commonOffset(word uint64, n uint) (micros int64, ok bool) {
	sign := byte(word)
	if n != uint(len("+00")) && n != uint(len("+00:00")) {
		return 0, n == 1 && sign == 'Z'
	}
	digits := (word>>8 ^ clockPattern) & (1<<(8*(n-1)) - 1)
	both := pairs(digits)
	hours, minutes := int64(both&0xff), int64(both>>24&0xff)
	ok = (digits+clockLimits|digits)&highBits == 0 && hours <= maxOffsetHours && (sign == '+' || sign == '-')
	return int64(signOf(sign == '-')) * (60*hours + minutes) * MicrosPerMinute, ok
}

// commonDateTime reads a value of kind k from a text of n bytes.
func (w *window) commonDateTime(n uint, k Kind, clock *WallClock) (int64, bool) {
	switch k {
	case Date:
		date, ok := w.commonDate()
		return date, ok && n == dateBytes
	case Time:
		micros, size, ok := commonClock(w.word(0), w.word(clockBytes), n)
		return micros, ok && size == n
	case Timestamp:
		return w.commonTimestamp(n, nil)
	default:
		return w.commonTimestamp(n, clock)
	}
}
