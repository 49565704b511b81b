package aggregate

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A scaledTotal is a sum of finite numerics, with how many have each scale. The
// sum shows the greatest scale among the values that are still in it.
type scaledTotal struct {
	decimalTotal
	// scales is in ascending order.
	scales []scaleCount
}

type scaleCount struct {
	scale int
	count int64
}

func (t *scaledTotal) clone() object { return &scaledTotal{t.decimalTotal, slices.Clone(t.scales)} }

func (t *scaledTotal) size() int { return t.decimalTotal.size() + wordBytes*(3+2*cap(t.scales)) }

func (t *scaledTotal) encode(dst []byte) []byte {
	dst = t.Encode(dst)
	for _, s := range t.scales {
		dst = binary.AppendVarint(binary.AppendUvarint(dst, uint64(s.scale)), s.count)
	}
	return dst
}

func (t *scaledTotal) count(added scaleCount) {
	at, found := slices.BinarySearchFunc(t.scales, added.scale, func(s scaleCount, scale int) int { return cmp.Compare(s.scale, scale) })
	if !found {
		t.scales = slices.Insert(t.scales, at, added)
	} else if t.scales[at].count += added.count; t.scales[at].count == 0 {
		t.scales = slices.Delete(t.scales, at, at+1)
	}
}

// A scaledSum is a decimalSum from which values can leave. Its words are nonFinite.
type scaledSum struct {
	counters
	squares bool
}

func (a scaledSum) addValue(c *cells, i int, value types.Decimal) {
	if !value.IsFinite() {
		nonFinite(a.of(c.entries[i])).add(value.IsNaN(), value.Sign() > 0)
		return
	}
	total := change[scaledTotal](c, i, a.place)
	total.Decimal = total.Add(value)
	total.count(scaleCount{value.Scale(), 1})
}

func (a scaledSum) add(c *cells, args []*types.Vector) error {
	for i, value := range args[0].Decimals[:len(c.entries)] {
		if a.squares {
			value = value.Mul(value)
		}
		a.addValue(c, i, value)
	}
	return nil
}

func (a scaledSum) merge(c, from *cells) {
	a.counters.merge(c, from)
	for i := range c.entries {
		if later := peek[scaledTotal](from, i, a.place); later != nil {
			total := change[scaledTotal](c, i, a.place)
			total.Decimal = total.Add(later.Decimal)
			for _, s := range later.scales {
				total.count(s)
			}
		}
	}
}

func (a scaledSum) negate(c *cells) {
	a.counters.negate(c)
	for i := range c.entries {
		total := change[scaledTotal](c, i, a.place)
		total.Decimal = total.Neg()
		for k := range total.scales {
			total.scales[k].count *= -1
		}
	}
}

func (a scaledSum) lift(c, from *cells, source state) {
	for i := range c.entries {
		a.addValue(c, i, source.accumulator.(decimalSum).total(from, i))
	}
}

func (scaledSum) decode(data []byte) (_ object, err error) {
	total := new(scaledTotal)
	for total.Decimal, data, err = types.DecodeDecimal(data); len(data) > 0; {
		scale, first := binary.Uvarint(data)
		count, second := binary.Varint(data[max(first, 0):])
		if first <= 0 || second <= 0 || scale > uint64(total.Scale()) {
			return nil, errDamaged
		}
		total.count(scaleCount{int(scale), count})
		data = data[first+second:]
	}
	return total, err
}

func (a scaledSum) total(c *cells, i int) types.Decimal {
	if odd := nonFinite(a.of(c.entries[i])); odd.any() {
		return types.DecimalFromFloat(odd.sum(), 64)
	}
	if total := peek[scaledTotal](c, i, a.place); total != nil && len(total.scales) > 0 {
		return total.Round(total.scales[len(total.scales)-1].scale)
	}
	return types.Decimal{}
}
