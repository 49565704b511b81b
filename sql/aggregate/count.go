package aggregate

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define("count() int8", buildCount)
	define("count(any) int8", buildCount)
}

func buildCount(r *request) finisher {
	at := r.count()
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i, e := range c.entries {
			out.Ints[i] = countIn(*e.word(at.word))
		}
		return nil
	}
}

// count returns the place of the number of rows in r's input.
func (r *request) count() place {
	return r.state("count", 1, func(at place) accumulator { return counter(at) })
}

// unlessEmpty returns a finisher that gives NULL to a group with no input, and
// otherwise calls finish with the number of its rows. Inlining it would keep calls within its loop.
//
//go:noinline
func (r *request) unlessEmpty(finish func(c *cells, i int, rows int64, out *types.Vector) error) finisher {
	count := r.count()
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i, e := range c.entries {
			if word := *e.word(count.word); word == 0 {
				out.SetNull(i)
			} else if err := finish(c, i, countIn(word), out); err != nil {
				return err
			}
		}
		return nil
	}
}

// average is unlessEmpty for a quotient, which is also NULL once its count has been set to zero.
func (r *request) average(finish func(c *cells, i int, rows int64, out *types.Vector) error) finisher {
	return r.unlessEmpty(func(c *cells, i int, rows int64, out *types.Vector) error {
		if rows == 0 {
			out.SetNull(i)
			return nil
		}
		return finish(c, i, rows, out)
	})
}

type counter place

func (a counter) add(c *cells, _ []*types.Vector) error {
	for _, e := range c.entries {
		*e.word(a.word)++
	}
	return nil
}

func (a counter) merge(c, from *cells) {
	sources := from.entries[:len(c.entries)]
	for i, e := range c.entries {
		*e.word(a.word) += *sources[i].word(a.word)
	}
}

func buildDistinctCount(r *request) finisher {
	r.input.distinct, r.input.order = false, nil
	values := valueTally{tallied(r.state("value tally", 0, func(at place) accumulator { return valueTally{tallied(at)} }))}
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i := range c.entries {
			out.Ints[i] = int64(values.distinct(c, i))
		}
		return nil
	}
}
