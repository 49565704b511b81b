package aggregate

import (
	"encoding/binary"
	"runtime"

	"github.com/weirdb/weir/sql/types"
)

// A tallied is the part that all accumulators of a tally share.
type tallied place

func (a tallied) of(c *cells, i int) *tally { return peek[tally](c, i, place(a)) }

// addEach gives add the tally and the item of each row.
func (a tallied) addEach(c *cells, itemOf func(i int) item, add func(i int, into *tally, value item)) {
	const run = 64
	var touched int64
	for first := 0; first < len(c.entries); first += run {
		end := min(first+run, len(c.entries))
		var tallies [run]*tally
		var words [run]uint64
		for i := first; i < end; i++ {
			tallies[i-first], words[i-first] = change[tally](c, i, place(a)), itemOf(i).word
		}
		for k, into := range tallies[:end-first] {
			touched += into.touch(words[k])
		}
		for i := first; i < end; i++ {
			value := item{word: words[i-first]}
			if value.word&longText == longText {
				value = itemOf(i)
			}
			add(i, tallies[i-first], value)
		}
	}
	runtime.KeepAlive(touched)
}

func addOnce(_ int, into *tally, value item) { into.add(value, 1) }

func (a tallied) merge(c, from *cells) { a.mergeFrom(c, from, a) }

func (a tallied) mergeFrom(c, from *cells, source tallied) {
	for i := range c.entries {
		switch later := source.of(from, i); {
		case later == nil:
		case a.of(c, i) == nil:
			c.put(i, place(a), later.clone())
		default:
			into := change[tally](c, i, place(a))
			into.settle(later.len + len(later.pending))
			for counted, count := range later.all {
				into.add(counted, count)
			}
		}
	}
}

func (a tallied) negate(c *cells) {
	for i := range c.entries {
		if old := a.of(c, i); old != nil {
			negated := new(tally)
			for counted, count := range old.all {
				negated.add(counted, -count)
			}
			c.put(i, place(a), negated)
		}
	}
}

func (tallied) decode(data []byte) (object, error) {
	t := new(tally)
	for len(data) > 0 {
		head, n := binary.Varint(data)
		if n <= 0 || head>>1 == 0 {
			return nil, errDamaged
		}
		text, rest, hasText := cutSized(data[n:])
		switch {
		case head&1 == 1 && hasText:
			t.add(textItem(string(text), hashSeed), head>>1)
			data = rest
		case head&1 == 0 && len(data) >= n+wordBytes:
			t.add(item{word: binary.LittleEndian.Uint64(data[n:])}, head>>1)
			data = data[n+wordBytes:]
		default:
			return nil, errDamaged
		}
	}
	return t, nil
}

// A valueTally counts how often each value occurs.
type valueTally struct{ tallied }

func (a valueTally) add(c *cells, args []*types.Vector) error {
	values := itemizer{values: args[0], seed: hashSeed}
	if !fitsWord(args[0].Type) {
		a.addEach(c, values.item, addOnce)
		return nil
	}
	for i := range c.entries {
		change[tally](c, i, place(a.tallied)).addLater(values.item(i).word)
	}
	return nil
}

// distinct returns the number of different values in group i.
func (a valueTally) distinct(c *cells, i int) int {
	switch seen := a.of(c, i); {
	case seen == nil:
		return 0
	case len(seen.pending) > 0:
		return seen.clone().(*tally).len
	default:
		return seen.len
	}
}
