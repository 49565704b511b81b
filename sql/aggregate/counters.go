package aggregate

import "math"

// counters is a run of n words that each add up on their own, for an accumulator to embed.
type counters struct {
	place
	n int
}

func (a counters) of(e entry) []uint64 { return e.words(a.word + a.n)[a.word:] }

func (a counters) merge(c, from *cells) {
	for i, e := range c.entries {
		words := a.of(e)
		for k, count := range a.of(from.entries[i]) {
			words[k] += count
		}
	}
}

func (a counters) negate(c *cells) {
	for _, e := range c.entries {
		for word := range a.n {
			e.negateWord(a.word + word)
		}
	}
}

// The words of nonFinite.
const (
	notNumbers = iota
	plusInfinities
	minusInfinities
	nonFiniteWords
)

// nonFinite counts the values that a sum has to keep apart if they are to leave it again.
type nonFinite []uint64

func (n nonFinite) add(notNumber, positive bool) {
	switch {
	case notNumber:
		n[notNumbers]++
	case positive:
		n[plusInfinities]++
	default:
		n[minusInfinities]++
	}
}

func (n nonFinite) any() bool { return n[notNumbers]|n[plusInfinities]|n[minusInfinities] != 0 }

// sum returns what any sum with these values in it comes to.
func (n nonFinite) sum() float64 {
	switch {
	case n[notNumbers] != 0 || n[plusInfinities] != 0 && n[minusInfinities] != 0:
		return math.NaN()
	case n[plusInfinities] != 0:
		return math.Inf(1)
	default:
		return math.Inf(-1)
	}
}
