package types

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"time"
)

// CellBytes is the size of a Cell.
const CellBytes = 32

// A Cell is the text of a short value, with its length in the last byte. A
// column is printed into cells in one tight loop, and rows are then put together
// by copies of one size, with no call for each value.
type Cell [CellBytes]byte

// Len returns the length of the text. It is 0 for a value that is left to Vector.Text, and for NULL.
func (c *Cell) Len() int { return int(c[CellBytes-1]) }

// SetLen sets the length of the text, which is less than CellBytes.
func (c *Cell) SetLen(n int) { c[CellBytes-1] = byte(n) }

func (c *Cell) put(offset int, word uint64) { binary.LittleEndian.PutUint64(c[offset&15:], word) }

// AppendTo appends the text. It may overwrite spare capacity.
func (c *Cell) AppendTo(dst []byte) []byte {
	n := len(dst)
	dst = slices.Grow(dst, CellBytes)
	*(*Cell)(dst[n : n+CellBytes]) = *c
	return dst[:n+c.Len()]
}

// HasCells reports whether Cells prints the usual values of a type.
func HasCells(t Type, f *Format) bool {
	f = f.orDefault()
	return t.Is(Int2) || t.Is(Int4) || t.Is(Int8) || t.Is(Float8) && f.ExtraFloatDigits > 0 ||
		t.Is(Timestamp) || t.Is(Timestamptz) && (f.Zone == nil || f.Zone == time.UTC)
}

// Cells prints n values from first on, into every so many cells. The type must be one that HasCells.
func (v *Vector) Cells(cells []Cell, stride, first, n int) {
	switch v.Type.Kind {
	case Float8:
		floatCells(cells, stride, v.Floats[first:first+n])
	case Timestamp, Timestamptz:
		timestampCells(cells, stride, v.Ints[first:first+n], v.Type.Kind)
	default:
		intCells(cells, stride, v.Ints[first:first+n])
	}
	for i := 0; v.MayHaveNulls() && i < n; i++ {
		if v.Nulls[first+i] {
			cells[i*stride].SetLen(0)
		}
	}
}

// fourDigits has the digit values of each number below 10,000.
var fourDigits = func() (table [10000]uint32) {
	for x := range table {
		table[x] = uint32(eightDigits(uint32(x)) >> 32)
	}
	return table
}()

// lookUpDigits is eightDigits in half the steps, for loops that keep the table in the cache.
func lookUpDigits(x uint32) uint64 { return uint64(fourDigits[x/1e4]) | uint64(fourDigits[x%1e4])<<32 }

// putUnsigned writes a number below 1e8 at an offset, and returns the offset after it.
func (c *Cell) putUnsigned(offset int, digits uint64) int {
	zeros := bits.TrailingZeros64(digits|1<<56) & 56
	c.put(offset, (digits|zeroChars)>>zeros)
	return offset + 8 - zeros/8
}

func intCells(cells []Cell, stride int, values []int64) {
	for i, x := range values {
		if cell := &cells[i*stride]; uint64(x) < 1e8 {
			cell.SetLen(cell.putUnsigned(0, lookUpDigits(uint32(x))))
		} else {
			cell.SetLen(len(appendInt(cell[:0], x)))
		}
	}
}

// floatCells prints the floats that have at most six decimals, by the reasoning of appendFloat.
func floatCells(cells []Cell, stride int, values []float64) {
	for i, x := range values {
		cell, size := &cells[i*stride], math.Abs(x)
		millionths := int64(size*1e6 + 0.5)
		if !(size >= 1e-4 && size < 1e8) || float64(millionths)/1e6 != size {
			cell.SetLen(0)
			continue
		}
		whole := uint32(size)
		cell[0] = '-'
		point := cell.putUnsigned(int(math.Float64bits(x)>>63), lookUpDigits(whole))
		fraction := lookUpDigits(uint32(millionths)-whole*1e6) >> 8
		cell.put(point, fraction^zeroChars^('0'^'.'))
		cell.SetLen(point + (bits.Len64(fraction)+7)/8)
	}
}

// timestampCells prints the years 1 to 9999. Neighbours mostly share their day, and often their second.
func timestampCells(cells []Cell, stride int, values []int64, k Kind) {
	const dateBytes, secondBytes, lastDate = len("2000-01-01 "), len("2000-01-01 00:00:00"), 2921939
	// whole is the text of the second that starts at second, on the day that starts at day.
	var whole Cell
	day, second, zone := int64(TimestampInfinity), int64(TimestampInfinity), 0
	if k == Timestamptz {
		zone = len("+00")
	}
	for i, x := range values {
		cell := &cells[i*stride]
		if x < firstDateAD*MicrosPerDay || x >= (lastDate+1)*MicrosPerDay {
			cell.SetLen(0)
			continue
		}
		if uint64(x-second) >= MicrosPerSecond {
			if uint64(x-day) >= MicrosPerDay {
				date, micros := SplitTimestamp(x)
				day, whole[len(appendCivil(whole[:0], date))] = x-micros, ' '
			}
			second = x - (x-day)%MicrosPerSecond
			copy(appendClock(whole[:dateBytes], second-day)[:CellBytes][secondBytes:], "+00")
			whole.SetLen(secondBytes + zone)
		}
		if *cell = whole; x != second {
			text := appendMillionths(cell[:secondBytes], uint32(x-second))
			cell.SetLen(len(append(text, "+00"[:zone]...)))
		}
	}
}
