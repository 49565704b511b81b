package aggregate

import (
	"math"
	"math/bits"

	"github.com/weirdb/weir/sql/types"
)

func init() {
	const integers = "int2 int4 int8"
	and := func(r *request) finisher { return buildBits(r, "bit and", bitwise{flip: math.MaxUint64}) }
	or := func(r *request) finisher { return buildBits(r, "bit or", bitwise{}) }
	defineIdempotent(integers, "bit_and($) $", and)
	defineIdempotent(integers, "bit_or($) $", or)
	defineEach(integers, "bit_xor($) $", func(r *request) finisher { return buildBits(r, "bit xor", bitwise{exclusive: true}) })

	all := func(r *request) finisher { return buildBits(r, "bit and", bitwise{flip: 1}) }
	defineIdempotent("bool", "bool_and($) $", all)
	defineIdempotent("bool", "every($) $", all)
	defineIdempotent("bool", "bool_or($) $", or)
}

// A bitwise keeps the OR or the XOR of its input. AND is the OR of the flipped bits, which starts from zero too.
type bitwise struct {
	place
	flip      uint64
	exclusive bool
}

func buildBits(r *request, kind string, a bitwise) finisher {
	if r.use == Retractable && !a.exclusive {
		return buildBitCounts(r, kind+" counts", a.flip)
	}
	a.place = r.state(kind, 1, func(at place) accumulator { return bitwise{at, a.flip, a.exclusive} })
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
		out.Ints[i] = int64(*c.entries[i].word(a.word) ^ a.flip)
		return nil
	})
}

func (a bitwise) combine(e entry, value uint64) {
	if a.exclusive {
		*e.word(a.word) ^= value
	} else {
		*e.word(a.word) |= value
	}
}

func (a bitwise) add(c *cells, args []*types.Vector) error {
	for i, e := range c.entries {
		a.combine(e, uint64(args[0].Ints[i])^a.flip)
	}
	return nil
}

func (a bitwise) merge(c, from *cells) {
	for i, e := range c.entries {
		a.combine(e, *from.entries[i].word(a.word))
	}
}

// bitCounts is an OR from which values can leave: it counts the values that have each bit.
type bitCounts struct {
	counters
	flip uint64
}

func buildBitCounts(r *request, kind string, flip uint64) finisher {
	a, isBool := bitCounts{counters{n: 8 * int(r.argType().Size())}, flip}, r.argType().Is(types.Bool)
	if isBool {
		a.n = 1
	}
	a.place = r.state(kind, a.n, func(at place) accumulator { a.place = at; return a })
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
		var union uint64
		for bit, count := range a.of(c.entries[i]) {
			union |= min(count, 1) << bit
		}
		if out.Ints[i] = int64(union ^ a.flip); !isBool {
			out.Ints[i] = out.Ints[i] << (64 - a.n) >> (64 - a.n)
		}
		return nil
	})
}

func (a bitCounts) add(c *cells, args []*types.Vector) error {
	for i, e := range c.entries {
		counts := a.of(e)
		for set := (uint64(args[0].Ints[i]) ^ a.flip) & (1<<a.n - 1); set != 0; set &= set - 1 {
			counts[bits.TrailingZeros64(set)]++
		}
	}
	return nil
}
