package aggregate

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"unsafe"

	"github.com/weirdb/weir/sql/types"
)

// A dyadic is mantissa × 2^exponent. Sums and products of floats are exact in it.
type dyadic struct {
	mantissa big.Int
	exponent int
}

// maxExponent is beyond that of any product of two floats.
const maxExponent = 4096

func (d *dyadic) setFloat(x float64) *dyadic {
	fraction, exponent := math.Frexp(x)
	whole := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(whole))
	d.mantissa.SetInt64(whole >> zeros)
	d.exponent = exponent - 53 + zeros
	return d
}

func (d *dyadic) setProduct(x, y *dyadic) *dyadic {
	d.mantissa.Mul(&x.mantissa, &y.mantissa)
	d.exponent = x.exponent + y.exponent
	return d
}

// add adds x to d. It overwrites scratch.
func (d *dyadic) add(x *dyadic, scratch *big.Int) {
	switch {
	case x.mantissa.Sign() == 0:
		return
	case d.mantissa.Sign() == 0:
		d.exponent = x.exponent
	case x.exponent < d.exponent:
		d.mantissa.Lsh(&d.mantissa, uint(d.exponent-x.exponent))
		d.exponent = x.exponent
	}
	d.mantissa.Add(&d.mantissa, scratch.Lsh(&x.mantissa, uint(x.exponent-d.exponent)))
}

// over returns the float nearest to d / n.
func (d *dyadic) over(n int64) float64 {
	exact := new(big.Float).SetInt(&d.mantissa)
	x, _ := new(big.Float).SetPrec(53).Quo(exact.SetMantExp(exact, d.exponent), new(big.Float).SetInt64(n)).Float64()
	return x
}

// exactTerms are the sums that an exactFloats keeps.
type exactTerms struct{ terms []dyadic }

func (t *exactTerms) clone() object {
	copied := &exactTerms{make([]dyadic, len(t.terms))}
	for k := range t.terms {
		copied.terms[k].mantissa.Set(&t.terms[k].mantissa)
		copied.terms[k].exponent = t.terms[k].exponent
	}
	return copied
}

func (t *exactTerms) size() int {
	bytes := int(unsafe.Sizeof(*t))
	for k := range t.terms {
		bytes += int(unsafe.Sizeof(t.terms[k])) + wordBytes*cap(t.terms[k].mantissa.Bits())
	}
	return bytes
}

func (t *exactTerms) encode(dst []byte) []byte {
	for k := range t.terms {
		dst = types.DecimalFromBig(&t.terms[k].mantissa, 0).Encode(binary.AppendVarint(dst, int64(t.terms[k].exponent)))
	}
	return dst
}

// The words of an exactFloats. Each series has its own nonFinite words.
const (
	exactRows = iota
	exactOverflows
	exactNegativeZeros
	exactNonFinite
)

// factors names the two series in each product that moments need.
var factors = [...][2]int{{0, 0}, {1, 1}, {0, 1}}

// An exactFloats keeps sums of floats with no rounding, so that a row which
// leaves takes out just what it put in. Its terms are the sum of each series,
// and then those of the first few factors.
type exactFloats struct {
	counters
	series, products int
}

func (r *request) exactFloats(kind string, series, products int) exactFloats {
	a := exactFloats{counters{n: exactNonFinite + series*nonFiniteWords}, series, products}
	a.place = r.state(kind, a.n, func(at place) accumulator { a.place = at; return a })
	return a
}

func (a exactFloats) nonFinite(e entry, series int) nonFinite {
	return nonFinite(a.of(e)[exactNonFinite+series*nonFiniteWords:])
}

func (a exactFloats) changeTerms(c *cells, i int) []dyadic {
	t := change[exactTerms](c, i, a.place)
	if t.terms == nil {
		t.terms = make([]dyadic, a.series+a.products)
	}
	return t.terms
}

// exactScratch holds the numbers of one step, so that their memory serves the next.
type exactScratch struct {
	values  [2]dyadic
	product dyadic
	shifted big.Int
}

// addValue adds x to the sum of a series, and leaves its finite part in s.
func (a exactFloats) addValue(e entry, terms []dyadic, series int, x float64, s *exactScratch) {
	if !isFinite(x) {
		a.nonFinite(e, series).add(math.IsNaN(x), x > 0)
		x = 0
	} else if math.Float64bits(x) == signBit {
		a.of(e)[exactNegativeZeros]++
	}
	terms[series].add(s.values[series].setFloat(x), &s.shifted)
}

func (a exactFloats) add(c *cells, args []*types.Vector) error {
	var s exactScratch
	for i, e := range c.entries {
		terms := a.changeTerms(c, i)
		a.of(e)[exactRows]++
		for k := range a.series {
			a.addValue(e, terms, k, args[k].Floats[i], &s)
		}
		for k, pair := range factors[:a.products] {
			terms[a.series+k].add(s.product.setProduct(&s.values[pair[0]], &s.values[pair[1]]), &s.shifted)
		}
	}
	return nil
}

func (a exactFloats) merge(c, from *cells) {
	a.counters.merge(c, from)
	var scratch big.Int
	for i := range c.entries {
		if later := peek[exactTerms](from, i, a.place); later != nil {
			terms := a.changeTerms(c, i)
			for k := range terms {
				terms[k].add(&later.terms[k], &scratch)
			}
		}
	}
}

func (a exactFloats) negate(c *cells) {
	a.counters.negate(c)
	for i := range c.entries {
		terms := a.changeTerms(c, i)
		for k := range terms {
			terms[k].mantissa.Neg(&terms[k].mantissa)
		}
	}
}

func (a exactFloats) decode(data []byte) (object, error) {
	t := &exactTerms{make([]dyadic, a.series+a.products)}
	for k := range t.terms {
		exponent, n := binary.Varint(data)
		mantissa, rest, err := types.DecodeDecimal(data[max(n, 0):])
		if n <= 0 || err != nil || exponent < -maxExponent || exponent > maxExponent {
			return nil, errDamaged
		}
		t.terms[k].mantissa.Set(mantissa.Coefficient())
		t.terms[k].exponent, data = int(exponent), rest
	}
	return t, nil
}

func (a exactFloats) lift(c, from *cells, source state) {
	var s exactScratch
	for i, e := range c.entries {
		switch stored := source.accumulator.(type) {
		case floatSum:
			sum, err := stored.total(from, i)
			a.of(e)[exactRows]++
			a.of(e)[exactOverflows] += uint64(types.BoolInt(err != nil))
			a.addValue(e, a.changeTerms(c, i), 0, sum, &s)
		case momentState:
			if m := stored.load(from.entries[i]); m.rows > 0 {
				a.addMoments(e, a.changeTerms(c, i), &m, &s)
			}
		}
	}
}

// addMoments adds the sums that rows with these moments have.
func (a exactFloats) addMoments(e entry, terms []dyadic, m *moments, s *exactScratch) {
	// A quotient with this many more bits is exact to far below a float's last digit.
	const extraBits = 192
	a.of(e)[exactRows] += uint64(m.rows)
	a.of(e)[exactOverflows] += m.overflowed
	for k := range a.series {
		a.addValue(e, terms, k, m.sums[k], s)
	}
	for k, pair := range factors[:a.products] {
		quotient := &s.product.setProduct(&s.values[pair[0]], &s.values[pair[1]]).mantissa
		quotient.Quo(quotient.Lsh(quotient, extraBits), big.NewInt(int64(m.rows)))
		s.product.exponent -= extraBits
		terms[a.series+k].add(&s.product, &s.shifted)
		if centered := *m.product(k); isFinite(centered) {
			terms[a.series+k].add(s.product.setFloat(centered), &s.shifted)
		}
	}
}

// product returns the centered sum for one of factors.
func (m *moments) product(k int) *float64 {
	return [...]*float64{&m.squares[0], &m.squares[1], &m.products}[k]
}

// sum returns the sum of one series, and whether that is in range.
func (a exactFloats) sum(c *cells, i, series int) (float64, bool) {
	words, t := a.of(c.entries[i]), peek[exactTerms](c, i, a.place)
	switch odd := a.nonFinite(c.entries[i], series); {
	case words[exactOverflows] != 0:
		return 0, false
	case odd.any():
		return odd.sum(), true
	case t == nil || a.products == 0 && words[exactNegativeZeros] == words[exactRows]:
		return math.Copysign(0, -1), true
	}
	sum := t.terms[series].over(1)
	return sum, isFinite(sum)
}

// moments rounds only their final values, so nothing cancels out.
func (a exactFloats) moments(c *cells, i int) (m moments, err error) {
	e := c.entries[i]
	rows, t := int64(a.of(e)[exactRows]), peek[exactTerms](c, i, a.place)
	if rows <= 0 || t == nil {
		return m, nil
	}
	m.rows = float64(rows)
	for k := range a.series {
		var inRange bool
		if m.sums[k], inRange = a.sum(c, i, k); !inRange {
			return m, errFloatOverflow
		}
	}
	var s exactScratch
	for k, pair := range factors[:a.products] {
		centered := s.values[1].setProduct(s.values[0].setFloat(m.rows), &t.terms[a.series+k])
		s.product.setProduct(&t.terms[pair[0]], &t.terms[pair[1]]).mantissa.Neg(&s.product.mantissa)
		centered.add(&s.product, &s.shifted)
		switch x := centered.over(rows); {
		case !isFinite(m.sums[pair[0]]) || !isFinite(m.sums[pair[1]]):
			*m.product(k) = math.NaN()
		case !isFinite(x):
			return m, errFloatOverflow
		case x > 0 || pair[0] != pair[1]:
			*m.product(k) = x
		}
	}
	return m, nil
}
