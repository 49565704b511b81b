package aggregate

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	for signature, last := range map[string]bool{
		"firstval(anyelement) anyelement": false, "arg_min(anyelement, by any) anyelement": false,
		"lastval(anyelement) anyelement": true, "arg_max(anyelement, by any) anyelement": true,
	} {
		f := define(signature, func(r *request) finisher { return buildPick(r, last) })
		f.ignoresRepeats, f.picksRow = true, true
	}
}

// TakesArrival reports whether the call's result depends on the order in which
// rows arrive. More Args, never NULL, may then be added to stand for that order.
func (c *Call) TakesArrival() bool {
	return c.function.picksRow && len(c.Order) == 0 && len(c.Args) == len(c.function.signature.Params)
}

// GoesByArrival reports whether nothing but that order picks the call's result.
func (c *Call) GoesByArrival() bool {
	return c.function.picksRow && len(c.Order) == 0 && len(c.function.signature.Params) == 1
}

// A ranking orders rows by their arguments after the first, so that the row to pick is the greatest.
type ranking struct {
	// last picks the greatest arguments and, of equals, the latest row. Otherwise it is the least and the earliest.
	last bool
	// ranks is the number of those arguments if each fits in a word. If not, keyed is set.
	ranks int
	keyed bool
}

func fitsWord(t types.Type) bool { return t.Class() == types.Ints || t.Class() == types.Floats }

func (r ranking) rank(by *types.Vector, i int) (rank uint64) {
	if i < len(by.Ints) {
		rank = uint64(by.Ints[i]) ^ signBit
	} else {
		rank = types.FloatOrder(by.Floats[i])
	}
	if r.last {
		return rank
	}
	return ^rank
}

// appendRank appends bytes that sort as row i does.
func (r ranking) appendRank(dst []byte, by []*types.Vector, i int) []byte {
	for _, v := range by {
		if !r.keyed {
			dst = binary.BigEndian.AppendUint64(dst, r.rank(v, i))
			continue
		}
		at := len(dst)
		for dst = v.Key(dst, i); !r.last && at < len(dst); at++ {
			dst[at] = ^dst[at]
		}
	}
	return dst
}

func buildPick(r *request, last bool) finisher {
	by := r.input.args[1:]
	order, kind := ranking{last: last, ranks: len(by)}, "first row"
	if slices.ContainsFunc(by, func(e expr.Expr) bool { return !fitsWord(e.Type()) }) {
		order.ranks, order.keyed = 0, true
	}
	if last {
		kind = "last row"
	}
	// The value that goes with the best of some other value may be NULL.
	r.input.nullable = len(r.call.function.signature.Params) - 1
	if r.use == Retractable {
		at := r.state(kind+" bag", 0, func(at place) accumulator { return rankedBag{bagKeeper(at), order} })
		return readBagEnd(at, true)
	}
	r.inOrder()
	a := picker{ranking: order, typ: r.argType(), inWord: fitsWord(r.argType()) && !order.keyed, numbered: r.use == Sliced}
	a.place = r.state(kind, a.words(), func(at place) accumulator {
		if a.place = at; a.inWord {
			return a
		}
		return objectPicker{a}
	})
	return a.finish
}

// What the first word of a picker says of its value.
const (
	pickedNothing = iota
	pickedNull
	pickedWord
	// pickedInline is a stored value of at most two words, and pickedObject one in a pickedRow.
	pickedInline
	pickedObject
)

// A picker keeps the first argument of the greatest row. Its words are the form
// of that value, the row's ranks, one or two for the value, and if numbered the row's arrival.
type picker struct {
	place
	ranking
	typ    types.Type
	inWord bool
	// numbered lets states be merged in any order.
	numbered bool
}

// An objectPicker is a picker whose value or rank may not fit in its words.
type objectPicker struct{ picker }

// A pickedRow is a row's rank, if that is keyed, and from split on its stored value. It never changes.
type pickedRow struct {
	data  []byte
	split int
}

func (p *pickedRow) rank() []byte {
	if p == nil {
		return nil
	}
	return p.data[:p.split]
}

func (p *pickedRow) clone() object { return p }

func (p *pickedRow) size() int { return int(unsafe.Sizeof(*p)) + len(p.data) }

func (p *pickedRow) encode(dst []byte) []byte {
	return append(appendSized(dst, p.data[:p.split]), p.data[p.split:]...)
}

func (objectPicker) decode(data []byte) (object, error) {
	rank, value, ok := cutSized(data)
	if !ok {
		return nil, errDamaged
	}
	return &pickedRow{slices.Concat(rank, value), len(rank)}, nil
}

func (a picker) words() int {
	return 3 + a.ranks + int(types.BoolInt(a.numbered)-types.BoolInt(a.inWord))
}

func (a *picker) noteArrival(c *cells, i int) {
	if a.numbered {
		*c.entries[i].word(a.word + a.words() - 1) = c.arrivals[i]
	}
}

func (a picker) valueWord() int { return a.word + 1 + a.ranks }

// wins says whether a later row takes the place of the kept one, given how it compares with it.
func (r ranking) wins(order int) bool { return order > 0 || order == 0 && r.last }

// takeRanks gives e the ranks of row i, and reports true, if that row wins.
func (a *picker) takeRanks(e entry, by []*types.Vector, i int) bool {
	won := *e.word(a.word) == pickedNothing
	for k, v := range by[:a.ranks] {
		rank, kept := a.rank(v, i), e.word(a.word+1+k)
		if !won && rank < *kept {
			return false
		}
		won, *kept = won || rank > *kept, rank
	}
	return won || a.last
}

func (a picker) add(c *cells, args []*types.Vector) error {
	values, by := args[0], args[1:]
	for i, e := range c.entries {
		if !a.takeRanks(e, by, i) {
			continue
		}
		switch a.noteArrival(c, i); {
		case values.IsNull(i):
			*e.word(a.word) = pickedNull
		case i < len(values.Ints):
			*e.word(a.word), *e.word(a.valueWord()) = pickedWord, uint64(values.Ints[i])
		default:
			*e.word(a.word), *e.word(a.valueWord()) = pickedWord, math.Float64bits(values.Floats[i])
		}
	}
	return nil
}

func (a objectPicker) add(c *cells, args []*types.Vector) error {
	row := make([]byte, 0, 64)
	for i, e := range c.entries {
		if row = row[:0]; a.keyed {
			if row = a.appendRank(row, args[1:], i); !a.keyWins(row, peek[pickedRow](c, i, a.place)) {
				continue
			}
		} else if !a.takeRanks(e, args[1:], i) {
			continue
		}
		a.noteArrival(c, i)
		split := len(row)
		if row = args[0].Encode(row, i); a.keyed || len(row) > 2*wordBytes {
			*e.word(a.word) = pickedObject
			c.put(i, a.place, &pickedRow{bytes.Clone(row), split})
			continue
		}
		if *e.word(a.word) == pickedObject {
			c.put(i, a.place, nil)
		}
		var inline [2 * wordBytes]byte
		copy(inline[:], row)
		*e.word(a.word) = pickedInline
		*e.word(a.valueWord()), *e.word(a.valueWord() + 1) = binary.LittleEndian.Uint64(inline[:]), binary.LittleEndian.Uint64(inline[wordBytes:])
	}
	return nil
}

func (r ranking) keyWins(rank []byte, kept *pickedRow) bool {
	return kept == nil || r.wins(bytes.Compare(rank, kept.rank()))
}

func (a picker) merge(c, from *cells) {
	end := a.word + a.words()
	for i, e := range c.entries {
		kept, later := e.words(end)[a.word:], from.entries[i].words(end)[a.word:]
		if later[0] == pickedNothing {
			continue
		}
		last := len(kept) - 1
		if kept[0] != pickedNothing {
			order := slices.Compare(later[1:1+a.ranks], kept[1:1+a.ranks])
			if a.keyed {
				order = bytes.Compare(peek[pickedRow](from, i, a.place).rank(), peek[pickedRow](c, i, a.place).rank())
			}
			// On a tie, a row that in truth came earlier has the opposite luck.
			if cameFirst := a.numbered && order == 0 && later[last]+from.shift < kept[last]; a.wins(order) == cameFirst {
				continue
			}
		}
		if !a.inWord && (kept[0] == pickedObject || later[0] == pickedObject) {
			c.put(i, a.place, from.objects.slot(from.groups[i], a.object).value)
		}
		if copy(kept, later); a.numbered {
			kept[last] += from.shift
		}
	}
}

// appendRow appends group i's rank and then, from split on, its stored value. scratch has the value's type.
func (a picker) appendRow(dst []byte, c *cells, i int, scratch *types.Vector) (_ []byte, split int) {
	e := c.entries[i]
	for k := range a.ranks {
		dst = binary.BigEndian.AppendUint64(dst, *e.word(a.word + 1 + k))
	}
	split = len(dst)
	switch form := *e.word(a.word); {
	case a.inWord:
		scratch.Reset()
		a.appendWord(scratch, e)
		return scratch.Encode(dst, 0), split
	case form == pickedInline:
		dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, *e.word(a.valueWord())), *e.word(a.valueWord() + 1))
	case peek[pickedRow](c, i, a.place) != nil:
		row := peek[pickedRow](c, i, a.place)
		dst, split = append(dst, row.data...), split+row.split
	}
	return dst, split
}

func (a picker) appendWord(out *types.Vector, e entry) {
	if *e.word(a.word) == pickedWord {
		_ = appendItem(out, item{word: *e.word(a.valueWord())}) // A word cannot be malformed.
	} else {
		out.AppendNull()
	}
}

func (a picker) finish(c *cells, out *types.Vector, _ *expr.Env) (err error) {
	out.Reset()
	var row []byte
	for i := 0; i < len(c.entries) && err == nil; i++ {
		if e := c.entries[i]; a.inWord || *e.word(a.word) == pickedNothing {
			a.appendWord(out, e)
			continue
		}
		var split int
		row, split = a.appendRow(row[:0], c, i, nil)
		_, err = out.AppendEncoded(row[split:])
	}
	return err
}
