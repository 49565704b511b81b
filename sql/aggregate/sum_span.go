package aggregate

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// The words of a spanSum. The infinities are counted apart from the finite values.
const (
	spanMicros = iota // two words
	_
	spanDays
	spanMonths
	spanPlusInfinities
	spanMinusInfinities
	spanWords
)

type spanSum place

func (r *request) spanSum() spanSum {
	return spanSum(r.state("interval sum", spanWords, func(at place) accumulator { return spanSum(at) }))
}

func (a spanSum) add(c *cells, args []*types.Vector) error {
	for i, e := range c.entries {
		switch value := args[0].Spans[i]; {
		case !value.IsInf():
			e.addInt128(a.word+spanMicros, widen(value.Micros))
			*e.word(a.word + spanDays) += uint64(value.Days)
			*e.word(a.word + spanMonths) += uint64(value.Months)
		case value.Sign() > 0:
			*e.word(a.word + spanPlusInfinities)++
		default:
			*e.word(a.word + spanMinusInfinities)++
		}
	}
	return nil
}

func (a spanSum) merge(c, from *cells) {
	for i, e := range c.entries {
		e.addInt128(a.word+spanMicros, from.entries[i].int128(a.word+spanMicros))
		for word := a.word + spanDays; word < a.word+spanWords; word++ {
			*e.word(word) += *from.entries[i].word(word)
		}
	}
}

func (a spanSum) total(e entry) (types.Span, error) {
	plus, minus := *e.word(a.word + spanPlusInfinities) != 0, *e.word(a.word + spanMinusInfinities) != 0
	micros, fits := e.int128(a.word + spanMicros).int64()
	switch {
	case plus && minus || !fits:
		return types.Span{}, sql.Errorf(sql.DatetimeFieldOverflow, "interval out of range")
	case plus:
		return types.SpanInf(1), nil
	case minus:
		return types.SpanInf(-1), nil
	}
	return types.NewSpan(int64(*e.word(a.word + spanMonths)), int64(*e.word(a.word + spanDays)), micros)
}
