package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

func init() {
	const integers = "int2 int4 int8"
	defineEach(integers, "bit_and($) $", func(r *request) finisher { return buildBits(r, "bit and", bitwise{flip: math.MaxUint64}) })
	defineEach(integers, "bit_or($) $", func(r *request) finisher { return buildBits(r, "bit or", bitwise{}) })
	defineEach(integers, "bit_xor($) $", func(r *request) finisher { return buildBits(r, "bit xor", bitwise{exclusive: true}) })
}

// A bitwise keeps the OR or the XOR of its input. AND is the OR of the flipped bits, which starts from zero too.
type bitwise struct {
	place
	flip      uint64
	exclusive bool
}

func buildBits(r *request, kind string, a bitwise) finisher {
	a.place = r.state(kind, 1, func(at place) accumulator { return bitwise{at, a.flip, a.exclusive} })
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
		out.Ints[i] = int64(*c.entries[i].word(a.word) ^ a.flip)
		return nil
	})
}

func (a bitwise) combine(e entry, bits uint64) {
	if a.exclusive {
		*e.word(a.word) ^= bits
	} else {
		*e.word(a.word) |= bits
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
