package aggregate

import (
	"math/big"
	"math/bits"

	"github.com/weirdb/weir/sql/types"
)

// An int128 is a two's complement sum that 2^64 rows cannot overflow.
type int128 struct{ low, high uint64 }

func widen(x int64) int128 { return int128{uint64(x), uint64(x >> 63)} }

func (e entry) int128(offset int) int128 { return int128{*e.word(offset), *e.word(offset + 1)} }

func (e entry) addInt128(offset int, x int128) {
	low, carry := bits.Add64(*e.word(offset), x.low, 0)
	high, _ := bits.Add64(*e.word(offset + 1), x.high, carry)
	*e.word(offset), *e.word(offset + 1) = low, high
}

func (x int128) int64() (value int64, fits bool) { return int64(x.low), widen(int64(x.low)) == x }

func (x int128) decimal() types.Decimal {
	if small, fits := x.int64(); fits {
		return types.DecimalFromInt(small)
	}
	whole := big.NewInt(int64(x.high))
	return types.DecimalFromBig(whole.Add(whole.Lsh(whole, 64), new(big.Int).SetUint64(x.low)), 0)
}

type intSum place

func (r *request) intSum() intSum {
	return intSum(r.state("integer sum", 2, func(at place) accumulator { return intSum(at) }))
}

func (a intSum) add(c *cells, args []*types.Vector) error {
	values := args[0].Ints[:len(c.entries)]
	for i, e := range c.entries {
		e.addInt128(a.word, widen(values[i]))
	}
	return nil
}

func (a intSum) merge(c, from *cells) {
	for i, e := range c.entries {
		e.addInt128(a.word, from.entries[i].int128(a.word))
	}
}

func (a intSum) total(e entry) int128 { return e.int128(a.word) }
