package parquet

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A page is the values of one column of a batch, while they are encoded.
type page struct {
	data []byte
	// present has, for each value, 1 if it is stored and 0 if the file gets a NULL.
	present []uint8
	// ints is room for values on their way to data.
	ints []int64
	summary
	unfit []unfitValue
}

// An unfitValue is one that its column's type in Parquet cannot hold, such as a NaN among decimals.
type unfitValue struct {
	position int
	text     string
}

func (p *page) start(v *types.Vector) {
	p.data, p.unfit = p.data[:0], p.unfit[:0]
	p.summary = summary{Least: math.MaxInt64, Greatest: math.MinInt64}
	p.present = types.Resized(p.present, v.Len())
	if len(p.present) > 0 {
		p.present[0] = 1
		for filled := 1; filled < len(p.present); filled *= 2 {
			copy(p.present[filled:], p.present[:filled])
		}
	}
	for i, null := range v.Nulls {
		if null {
			p.present[i] = 0
		}
	}
}

func (p *page) setUnfit(v *types.Vector, i int) {
	p.present[i], p.unfit = 0, append(p.unfit, unfitValue{i, string(v.Text(nil, i, nil))})
}

// extend lengthens the data by n bytes, and returns those.
func (p *page) extend(n int) []byte {
	start := len(p.data)
	p.data = slices.Grow(p.data, n)[:start+n]
	return p.data[start:]
}

// integers returns the values that are not NULL.
func (p *page) integers(v *types.Vector) []int64 {
	if !v.MayHaveNulls() {
		return v.Ints
	}
	p.ints = p.ints[:0]
	for i, x := range v.Ints {
		if !v.Nulls[i] {
			p.ints = append(p.ints, x)
		}
	}
	return p.ints
}

func (p *page) putInt32s(values []int64) {
	words, least, greatest := p.extend(4*len(values)), p.Least, p.Greatest
	for i, x := range values {
		binary.LittleEndian.PutUint32(words[4*i:], uint32(x))
		least, greatest = min(least, x), max(greatest, x)
	}
	p.Least, p.Greatest = least, greatest
}

func (p *page) putInt64s(values []int64) {
	words, least, greatest := p.extend(8*len(values)), p.Least, p.Greatest
	for i, x := range values {
		binary.LittleEndian.PutUint64(words[8*i:], uint64(x))
		least, greatest = min(least, x), max(greatest, x)
	}
	p.Least, p.Greatest = least, greatest
}

func writeInt32s(p *page, v *types.Vector) { p.putInt32s(p.integers(v)) }

func writeInt64s(p *page, v *types.Vector) { p.putInt64s(p.integers(v)) }

func writeBools(p *page, v *types.Vector) {
	values := p.integers(v)
	bits := p.extend((len(values) + 7) / 8)
	clear(bits)
	for i, x := range values {
		bits[i/8] |= byte(x) << (i % 8)
	}
}

// Parquet has no infinite dates or timestamps. As in DuckDB, the greatest integer and its negative stand for them.

func writeDates(p *page, v *types.Vector) {
	p.ints = append(p.ints[:0], p.integers(v)...)
	for i, date := range p.ints {
		if types.IsInfiniteDate(date) {
			p.ints[i] = max(date, -math.MaxInt32)
		} else {
			p.ints[i] = date - types.UnixEpochDate
		}
	}
	p.putInt32s(p.ints)
}

func writeTimestamps(p *page, v *types.Vector) {
	ints := p.ints[:0]
	for i, timestamp := range v.Ints {
		switch {
		case p.present[i] == 0:
		case types.IsInfinite(timestamp):
			ints = append(ints, max(timestamp, -math.MaxInt64))
		case timestamp >= math.MaxInt64+types.UnixEpoch:
			p.setUnfit(v, i)
		default:
			ints = append(ints, timestamp-types.UnixEpoch)
		}
	}
	p.ints = ints
	p.putInt64s(ints)
}

func writeFloats(p *page, v *types.Vector) {
	data := p.data
	for i, x := range v.Floats {
		if p.present[i] == 0 {
			continue
		}
		if v.Type.Kind == types.Float4 {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		} else {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	p.data = data
}

func writeBytes(p *page, v *types.Vector) {
	data := p.data
	for i, s := range v.Strings {
		if p.present[i] != 0 {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(len(s))), s...)
		}
	}
	p.data = data
}

func writeUUIDs(p *page, v *types.Vector) {
	for i, s := range v.Strings {
		if p.present[i] != 0 {
			p.data = append(p.data, s...)
		}
	}
}

func writePrinted(p *page, v *types.Vector) {
	for i, present := range p.present {
		if start := len(p.data) + 4; present != 0 {
			p.data = v.Text(append(p.data, 0, 0, 0, 0), i, nil)
			binary.LittleEndian.PutUint32(p.data[start-4:], uint32(len(p.data)-start))
		}
	}
}

// eachDecimal visits the finite values, at the scale of their column.
func (p *page) eachDecimal(v *types.Vector, visit func(types.Decimal)) {
	_, scale := v.Type.PrecisionAndScale()
	for i, d := range v.Decimals {
		switch {
		case p.present[i] == 0:
		case !d.IsFinite():
			p.setUnfit(v, i)
		case d.Scale() == scale:
			visit(d)
		default:
			visit(d.Round(scale))
		}
	}
}

func writeDecimals(p *page, v *types.Vector) {
	p.ints = p.ints[:0]
	p.eachDecimal(v, func(d types.Decimal) {
		coefficient, _ := d.Small()
		p.ints = append(p.ints, coefficient)
	})
	p.putInt64s(p.ints)
}

// wideModulus turns a negative number into its two's complement.
var wideModulus = new(big.Int).Lsh(big.NewInt(1), 8*wideBytes)

func writeWideDecimals(p *page, v *types.Vector) {
	p.eachDecimal(v, func(d types.Decimal) {
		if x, small := d.Small(); small {
			p.data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(p.data, uint64(x>>63)), uint64(x))
		} else {
			new(big.Int).Mod(d.Coefficient(), wideModulus).FillBytes(p.extend(wideBytes))
		}
	})
}
