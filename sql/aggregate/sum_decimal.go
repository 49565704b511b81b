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

type decimalDecoder struct{}

func (decimalDecoder) decode(data []byte) (object, error) {
	value, _, err := types.DecodeDecimal(data)
	return &decimalTotal{value}, err
}

// A decimalSum adds up numerics, or their squares.
type decimalSum struct {
	place
	decimalDecoder
	squares bool
}

// decimalSum returns the means to read such a sum.
func (r *request) decimalSum(kind string, squares bool) func(c *cells, i int) types.Decimal {
	if r.use == Retractable {
		a := scaledSum{counters{n: nonFiniteWords}, squares}
		a.place = r.state("scaled "+kind, a.n, func(at place) accumulator { a.place = at; return a })
		return a.total
	}
	return decimalSum{place: r.state(kind, 0, func(at place) accumulator { return decimalSum{place: at, squares: squares} })}.total
}

func (a decimalSum) add(c *cells, args []*types.Vector) error {
	values := args[0].Decimals[:len(c.entries)]
	for i := 0; i < len(values); i++ {
		if !a.squares {
			if i += addAtScale(c.objects, c.groups[i:], values[i:], a.object); i == len(values) {
				break
			}
		}
		value := values[i]
		if a.squares {
			value = value.Mul(value)
		}
		total := change[decimalTotal](c, i, a.place)
		total.Decimal = total.Add(value)
	}
	return nil
}

// addAtScale adds values until one would change more than its total's coefficient, and returns how many it added.
func addAtScale(objects *objectPages, groups []int32, values []types.Decimal, object int) int {
	groups = groups[:len(values)]
	for i, group := range groups {
		slot := objects.slot(group, object)
		if total, ok := slot.value.(*decimalTotal); !ok || slot.borrowed || !total.AddAtScale(&values[i]) {
			return i
		}
	}
	return len(groups)
}

func (a decimalSum) merge(c, from *cells) {
	for i := range c.entries {
		if addend := peek[decimalTotal](from, i, a.place); addend != nil {
			total := change[decimalTotal](c, i, a.place)
			total.Decimal = total.Add(addend.Decimal)
		}
	}
}

func (a decimalSum) total(c *cells, i int) types.Decimal {
	if total := peek[decimalTotal](c, i, a.place); total != nil {
		return total.Decimal
	}
	return types.Decimal{}
}
