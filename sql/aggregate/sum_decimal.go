package aggregate

import (
	"math/big"
	"unsafe"

	"github.com/weirdb/weir/sql/types"
)

type decimalTotal struct{ types.Decimal }

func (t *decimalTotal) clone() object { return &decimalTotal{t.Decimal} }

func (t *decimalTotal) encode(dst []byte) []byte { return t.Encode(dst) }

func (t *decimalTotal) size() int {
	if _, small := t.Small(); small {
		return int(unsafe.Sizeof(*t))
	}
	return int(unsafe.Sizeof(*t)+unsafe.Sizeof(big.Int{})) + t.Coefficient().BitLen()/8
}

// A decimalSum adds up numerics, or their squares.
type decimalSum struct {
	place
	squares bool
}

// decimalSum returns the means to read such a sum.
func (r *request) decimalSum(kind string, squares bool) func(c *cells, i int) types.Decimal {
	if r.use == Retractable {
		a := scaledSum{counters{n: nonFiniteWords}, squares}
		a.place = r.state("scaled "+kind, a.n, func(at place) accumulator { a.place = at; return a })
		return a.total
	}
	return decimalSum{place: r.state(kind, 0, func(at place) accumulator { return decimalSum{at, squares} })}.total
}

func (a decimalSum) add(c *cells, args []*types.Vector) error {
	for i, value := range args[0].Decimals[:len(c.entries)] {
		if a.squares {
			value = value.Mul(value)
		}
		total := change[decimalTotal](c, i, a.place)
		total.Decimal = total.Add(value)
	}
	return nil
}

func (a decimalSum) merge(c, from *cells) {
	for i := range c.entries {
		if addend := peek[decimalTotal](from, i, a.place); addend != nil {
			total := change[decimalTotal](c, i, a.place)
			total.Decimal = total.Add(addend.Decimal)
		}
	}
}

func (decimalSum) decode(data []byte) (object, error) {
	value, _, err := types.DecodeDecimal(data)
	return &decimalTotal{value}, err
}

func (a decimalSum) total(c *cells, i int) types.Decimal {
	if total := peek[decimalTotal](c, i, a.place); total != nil {
		return total.Decimal
	}
	return types.Decimal{}
}
