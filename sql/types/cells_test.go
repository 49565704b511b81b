package types

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

// randomColumn returns values of every size, in runs that lie close together.
func randomColumn(random *rand.Rand, kind Kind, n int) *Vector {
	v := NewVector(kind.Type())
	base, spread := random.Int64()>>random.IntN(64)*int64(1-2*random.IntN(2)), int64(1)<<random.IntN(44)
	divisor, odd := math.Pow10(random.IntN(9)), random.IntN(3) == 0
	for range n {
		switch x := base + random.Int64N(spread); {
		case odd && random.IntN(20) == 0:
			v.AppendNull()
		case kind == Float8 && odd && random.IntN(20) == 0:
			v.AppendFloat([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 0, 1e-4, 1e8, 99999999.999999, 1 << 63}[random.IntN(8)])
		case kind == Float8:
			v.AppendFloat(float64(x) / divisor)
		case kind == Int4:
			v.AppendInt(int64(int32(x)))
		case kind == Int8:
			v.AppendInt(x)
		case odd && random.IntN(20) == 0:
			v.AppendInt([]int64{TimestampInfinity, TimestampMinusInfinity, 0, -1, CivilToDate(10000, 1, 1)*MicrosPerDay - 1, CivilToDate(10000, 1, 1) * MicrosPerDay}[random.IntN(6)])
		default:
			v.AppendInt(max(x/2, MinTimestamp) / int64(divisor) * int64(divisor))
		}
	}
	return v
}

var celledKinds = []Kind{Int4, Int8, Float8, Timestamp, Timestamptz}

func TestCellsAreTheText(t *testing.T) {
	random, cells := rand.New(rand.NewPCG(1, 2)), make([]Cell, 90)
	for _, kind := range celledKinds {
		printed := 0
		for range 2000 {
			v := randomColumn(random, kind, 100)
			v.Cells(cells, 1, 10, len(cells))
			for i, cell := range cells {
				if cell.Len() == 0 {
					continue
				}
				if printed++; v.IsNull(10+i) || !bytes.Equal(cell.AppendTo(nil), v.Text(nil, 10+i, nil)) {
					t.Fatalf("%s: the cell of %s is %q", kind, v.Text(nil, 10+i, nil), cell.AppendTo(nil))
				}
			}
		}
		if printed < 20000 {
			t.Errorf("%s: only %d values have cells", kind, printed)
		}
	}
}

func TestPackedBatchesReadBack(t *testing.T) {
	random, saved := rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		batch := &Batch{Len: 100}
		for _, kind := range celledKinds {
			batch.Columns = append(batch.Columns, randomColumn(random, kind, batch.Len))
		}
		plain, packed, decoded := batch.Encode(nil), batch.Pack(nil), NewBatch(batch.Types()...)
		if err := decoded.Decode(packed); err != nil || !bytes.Equal(decoded.Encode(nil), plain) {
			t.Fatalf("the batch reads back differently: %v", err)
		}
		if decoded.Decode(packed[:random.IntN(len(packed))]) == nil {
			t.Fatal("a batch that is cut short gives no error")
		}
		saved += len(plain) - len(packed)
	}
	if saved < 2000*500 {
		t.Errorf("packing saves only %d bytes", saved)
	}
}
