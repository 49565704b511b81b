package aggregate

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

const combineName = "combine"

func init() { define(combineName+"(anyelement) anyelement", buildCombination) }

// IsCombine reports whether c is a call of combine, which needs Combine before it has a meaning.
func (c *Call) IsCombine() bool { return c.Name == combineName }

// Combine makes c, a call of combine, roll up a call of a view whose layout has the
// given use. states is the column that Table.Read gives for the states of that call.
func (c *Call) Combine(source *Call, use Use, states expr.Expr) error {
	if source.IsCombine() {
		source, use = source.origin, max(use, source.stored)
	}
	switch {
	case source.GoesByArrival() && source.TakesArrival():
		return sql.Errorf(sql.FeatureNotSupported, "cannot combine %s of a stream", source.Name).
			WithDetail("A view does not record in which order the rows of different groups arrived.").
			WithHint("Give the view arg_min or arg_max by a time column, and combine that.")
	case source.function.rollsUpItself:
		c.Name, c.function = source.Name, source.function
	default:
		c.Args, c.origin, c.stored = []expr.Expr{states}, source, use
	}
	return nil
}

// A lifter is an accumulator that can be negated, and stands in for one that cannot.
type lifter interface {
	// lift adds from's states of that other accumulator. It adds the same for the same state.
	lift(c, from *cells, source state)
}

// A combiner takes encoded states as its input, and merges them into states of its
// own layout, which have no other input. It keeps nothing itself.
type combiner struct {
	// sources are the states as they are encoded, and targets those that each goes into.
	sources, targets []state
	scratch          sync.Pool
}

// A combinerScratch holds decoded states: where their targets lie, or else, if
// they are to be lifted, where the source's layout has them.
type combinerScratch struct {
	tables [2]*Table
	cells  [2]cells
	groups []int32
}

func buildCombination(r *request) finisher {
	origin := r.call.origin
	source := r.call.stored.NewLayout(nil, []*Call{origin})
	a := &combiner{sources: source.columns[0].states}
	inner := r.layout.request(origin, max(r.use, r.call.stored), r.asked)
	inner.input.fedBy = a
	finish := inner.build()
	a.targets = slices.Clone(*r.asked)
	a.scratch.New = func() any { return &combinerScratch{tables: [2]*Table{r.layout.NewTable(), source.NewTable()}} }
	// Each call has targets of its own, so its combiner is never shared.
	r.asked = new([]state)
	r.state(fmt.Sprint(combineName, " ", len(r.layout.columns)), 0, func(place) accumulator { return a })
	return finish
}

func (a *combiner) add(c *cells, args []*types.Vector) error {
	s := a.scratch.Get().(*combinerScratch)
	defer a.scratch.Put(s)
	s.groups = Span(s.groups, 0, len(c.entries))
	for k, table := range s.tables {
		defer table.Reset()
		table.AddGroups(len(s.groups))
		table.writing(&s.cells[k], s.groups)
	}
	for i, encoded := range args[0].Strings[:len(c.entries)] {
		if err := a.decodeRow(s, i, types.Bytes(encoded)); err != nil {
			return err
		}
	}
	for k, target := range a.targets {
		if target.kind == a.sources[k].kind {
			target.merge(c, &s.cells[0])
		} else {
			target.accumulator.(lifter).lift(c, &s.cells[1], a.sources[k])
		}
	}
	return nil
}

func (a *combiner) decodeRow(s *combinerScratch, i int, data []byte) (err error) {
	for k := 0; k < len(a.targets) && err == nil; k++ {
		if a.targets[k].kind == a.sources[k].kind {
			data, err = a.targets[k].decodeInto(&s.cells[0], i, data)
		} else {
			data, err = a.sources[k].decodeInto(&s.cells[1], i, data)
		}
	}
	return err
}

func (*combiner) merge(_, _ *cells) {}

func (s state) decodeInto(c *cells, i int, data []byte) (rest []byte, err error) {
	if len(data) < s.words*wordBytes {
		return nil, errDamaged
	}
	for k := range s.words {
		*c.entries[i].word(s.at.word + k), data = binary.LittleEndian.Uint64(data), data[wordBytes:]
	}
	decoder, keepsObject := s.accumulator.(objectDecoder)
	if !keepsObject {
		return data, nil
	}
	data, rest, ok := cutSized(data)
	if !ok {
		return nil, errDamaged
	}
	if len(data) > 0 {
		value, err := decoder.decode(data)
		if err != nil {
			return nil, err
		}
		c.put(i, s.at, value)
	}
	return rest, nil
}

// readStates sets out to the encoded states of the column in each group.
func (column *outputColumn) readStates(c *cells, out *types.Vector) {
	var arena []byte
	for i, e := range c.entries {
		start := len(arena)
		for _, s := range column.states {
			for _, word := range e.words(s.at.word + s.words)[s.at.word:] {
				if s.kind == "count" {
					word = column.mergeableCount(word)
				}
				arena = binary.LittleEndian.AppendUint64(arena, word)
			}
			switch a := s.accumulator.(type) {
			case rankedBag:
				arena = appendObject(arena, a.winner(c, i))
			case objectDecoder:
				arena = appendObject(arena, c.objects.slot(c.groups[i], s.at.object).value)
			}
		}
		out.Strings[i] = types.Borrow(arena[start:])
	}
}

// mergeableCount drops the edited bit, since two of those would carry into the
// sign. A sum only asks its count whether it has a value, and an edited one does.
func (column *outputColumn) mergeableCount(word uint64) uint64 {
	if word == edited && column.isSum {
		return 1
	}
	return uint64(countIn(word))
}
