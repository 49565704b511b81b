package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	const ordered = "int2 int4 int8 float4 float8 numeric text bpchar bytea date time timestamp timestamptz interval oid record anyarray"
	defineIdempotent(ordered, "min($) $", func(r *request) finisher { return buildExtreme(r, "min", -1) })
	defineIdempotent(ordered, "max($) $", func(r *request) finisher { return buildExtreme(r, "max", +1) })
}

// buildExtreme keeps the value that compares to all others with the given sign.
func buildExtreme(r *request, kind string, sign int) finisher {
	if r.use == Retractable {
		return readBagEnd(r.bag(), sign > 0)
	}
	t := r.argType()
	// Of equal values PostgreSQL keeps the later, except for char(n).
	if class := t.Class(); class == types.Decimals {
		return decimalExtreme{place: r.state(kind, 0, func(at place) accumulator { return decimalExtreme{place: at, sign: sign} })}.finish
	} else if class != types.Ints && class != types.Floats {
		keepsFirst := t.Is(types.Char) || t.Array
		return r.keep(kind, func(candidate *types.Vector, i int, old *kept) bool {
			order := sign * types.Compare(candidate, i, &old.Vector, 0)
			return order > 0 || order == 0 && !keepsFirst
		})
	}
	a := wordExtreme{floats: t.Class() == types.Floats}
	if sign < 0 {
		a.flip = math.MaxUint64
	}
	a.place = r.state(kind, 1, func(at place) accumulator { return wordExtreme{at, a.floats, a.flip} })
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
		rank := *c.entries[i].word(a.word) ^ a.flip
		if a.floats {
			out.Floats[i] = floatOfRank(rank)
		} else {
			out.Ints[i] = int64(rank ^ signBit)
		}
		return nil
	})
}

// A wordExtreme keeps the greatest rank: an unsigned word that sorts as the
// value does, or for min the other way. So zero loses to anything, and no step branches.
type wordExtreme struct {
	place
	floats bool
	flip   uint64
}

// rankOfFloat puts NaN above all numbers, as PostgreSQL does.
func rankOfFloat(x float64) uint64 {
	bits := canonicalBits(x)
	return bits ^ (uint64(int64(bits)>>63) | signBit)
}

func floatOfRank(rank uint64) float64 {
	return math.Float64frombits(rank ^ (uint64(int64(^rank)>>63) | signBit))
}

func (a wordExtreme) add(c *cells, args []*types.Vector) error {
	if a.floats {
		values := args[0].Floats[:len(c.entries)]
		for i, e := range c.entries {
			*e.word(a.word) = max(*e.word(a.word), rankOfFloat(values[i])^a.flip)
		}
		return nil
	}
	values := args[0].Ints[:len(c.entries)]
	for i, e := range c.entries {
		*e.word(a.word) = max(*e.word(a.word), uint64(values[i])^signBit^a.flip)
	}
	return nil
}

func (a wordExtreme) merge(c, from *cells) {
	sources := from.entries[:len(c.entries)]
	for i, e := range c.entries {
		*e.word(a.word) = max(*e.word(a.word), *sources[i].word(a.word))
	}
}

// A decimalExtreme keeps a numeric in an object that is small, so that many stay in the cache.
type decimalExtreme struct {
	place
	decimalDecoder
	sign int
}

func (a decimalExtreme) add(c *cells, args []*types.Vector) error {
	values := args[0].Decimals[:len(c.entries)]
	for i := 0; i < len(values); i++ {
		if i += a.losers(c.objects, c.groups[i:], values[i:]); i < len(values) {
			a.offer(c, i, values[i])
		}
	}
	return nil
}

// losers returns how many values, from the first on, plainly leave their groups as they are.
func (a decimalExtreme) losers(objects *objectPages, groups []int32, values []types.Decimal) int {
	groups = groups[:len(values)]
	for i, group := range groups {
		old, ok := objects.slot(group, a.object).value.(*decimalTotal)
		if !ok || !old.ExceedsAtScale(&values[i], a.sign) {
			return i
		}
	}
	return len(groups)
}

func (a decimalExtreme) offer(c *cells, i int, value types.Decimal) {
	if old := peek[decimalTotal](c, i, a.place); old == nil || a.sign*value.Cmp(old.Decimal) >= 0 {
		change[decimalTotal](c, i, a.place).Decimal = value
	}
}

func (a decimalExtreme) merge(c, from *cells) {
	for i := range c.entries {
		if later := peek[decimalTotal](from, i, a.place); later != nil {
			a.offer(c, i, later.Decimal)
		}
	}
}

func (a decimalExtreme) finish(c *cells, out *types.Vector, _ *expr.Env) error {
	for i := range c.entries {
		if value := peek[decimalTotal](c, i, a.place); value != nil {
			out.Decimals[i] = value.Decimal
		} else {
			out.SetNull(i)
		}
	}
	return nil
}
