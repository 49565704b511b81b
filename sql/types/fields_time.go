package types

import "math/bits"

// The lengths of the ISO forms, and the words that they match once digits are zeros.
const (
	dateLength    = uint(len("2000-01-01"))
	minutesLength = uint(len("2000-01-01 00:00"))
	secondsLength = uint(len("2000-01-01 00:00:00"))

	yearMonthPattern = 0x2d30302d30303030 // "0000-00-"
	yearMonthDashes  = 0xff0000ff00000000
	clockPattern     = 0x30303a30303a3030 // "00:00:00"
	clockColons      = 0x0000ff0000ff0000
)

// A commonMonth remembers the last year and month read, which most rows share.
type commonMonth struct {
	word       uint64
	start      int64
	daysOrZero uint
}

func (m *commonMonth) set(word uint64) {
	digits := word ^ yearMonthPattern
	pairs := digits*10 + digits>>8
	year, month := int(byte(pairs))*100+int(byte(pairs>>16)), int(byte(pairs>>40))
	*m = commonMonth{word: word}
	if overNine(digits)|digits&yearMonthDashes == 0 && year >= 1 && month >= 1 && month <= 12 {
		m.start, m.daysOrZero = CivilToDate(year, month, 1), uint(DaysInMonth(year, month))
	}
}

func (v *Vector) setCommonTimes(fields *Fields, f *Format, others []int32) []int32 {
	r := commonTimeReader{kind: v.Type.Kind, clock: WallClock{Zone: f.Zone}}
	out := v.Ints
	walk, step := fields.walk()
	// Events come in order of time, so a row often repeats the one before.
	var last [3]uint64
	for i := range out {
		window, n := walk.window(i * step)
		words := [3]uint64{wordAt(window, 0), wordAt(window, 8), wordAt(window, 16)}
		if words[2] = words[2]<<8<<((23-n)*8&63) | uint64(n); words == last && n-minutesLength < 8 {
			out[i] = out[i-1]
			continue
		}
		var ok bool
		if out[i], ok = r.read(window, n); !ok {
			others, words = append(others, int32(i)), [3]uint64{}
		}
		last = words
	}
	return others
}

// commonTime reads one date or timestamp, if it has the ISO form.
func commonTime(k Kind, text string, f *Format) (int64, bool) {
	var window [FieldPadding]byte
	copy(window[:], text)
	r := commonTimeReader{kind: k, clock: WallClock{Zone: f.Zone}}
	value, ok := r.read(&window, uint(len(text)))
	return value, ok && k != Time
}

type commonTimeReader struct {
	kind  Kind
	month commonMonth
	clock WallClock
}

func (r *commonTimeReader) read(window *[FieldPadding]byte, n uint) (int64, bool) {
	if word := wordAt(window, 0); word != r.month.word {
		r.month.set(word)
	}
	tens, ones := uint(window[8]-'0'), uint(window[9]-'0')
	day := tens*10 + ones - 1
	date, ok := r.month.start+int64(day), ones <= 9 && day < r.month.daysOrZero
	if r.kind == Date || !ok {
		return date, ok && n == dateLength
	}
	micros, end := commonClock(window, n)
	switch value := date*MicrosPerDay + micros; {
	case end == 0 || n > FieldPadding:
		return 0, false
	case end < n:
		offset, known := commonOffset(string(window[end:n]))
		return value - offset*BoolInt(r.kind == Timestamptz), known
	case r.kind == Timestamptz:
		return r.clock.UTC(value), true
	default:
		return value, true
	}
}

// commonClock reads " HH:MM[:SS[.ffffff]]" after a date, and returns where it ends, or 0.
func commonClock(window *[FieldPadding]byte, n uint) (micros int64, end uint) {
	digits := wordAt(window, dateLength+1) ^ clockPattern
	end = secondsLength
	if n == minutesLength {
		digits, end = digits&(1<<40-1), minutesLength
	}
	pairs := digits*10 + digits>>8
	hour, minute, second := int64(byte(pairs)), int64(byte(pairs>>24)), int64(byte(pairs>>48))
	if overNine(digits)|digits&clockColons != 0 || n < end || hour > 23 || minute > 59 || second > 59 ||
		window[dateLength] != ' ' && window[dateLength] != 'T' {
		return 0, 0
	}
	micros = ((hour*60+minute)*60 + second) * 1e6
	if n > secondsLength+1 && window[secondsLength] == '.' {
		fraction := wordAt(window, secondsLength+1) ^ zeroChars
		count := min(uint(bits.TrailingZeros64(overNine(fraction)))/8, n-secondsLength-1, 6)
		if count == 0 {
			return 0, 0
		}
		return micros + int64(eightDigits(fraction&(1<<(8*count&63)-1)<<16)), secondsLength + 1 + count
	}
	return micros, end
}

// commonOffset reads "Z", "+HH" or "+HH:MM", in microseconds.
func commonOffset(text string) (offset int64, ok bool) {
	if text == "Z" {
		return 0, true
	}
	rest, negative := cutSign(text)
	hours, after := cutWhile(rest, isDigit)
	minutes := "00"
	if len(after) == 3 && after[0] == ':' {
		minutes, after = after[1:], ""
	}
	ok = len(rest) < len(text) && after == "" && len(hours) == 2 && hours <= "15" && minutes[0]-'0' <= 5 && isDigit(minutes[1])
	if !ok {
		return 0, false
	}
	return int64(signOf(negative)) * (digitsValue(hours)*60 + digitsValue(minutes)) * 60e6, true
}
