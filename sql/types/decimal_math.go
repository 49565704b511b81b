package types

import (
	"math"
	"math/big"
	"math/bits"
)

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	switch {
	case d.IsInf():
		d.form = -d.form
	case d.large != nil:
		d.large = new(big.Int).Neg(d.large)
	default:
		d.coefficient = -d.coefficient
	}
	return d
}

// Abs returns d without its sign.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// Add returns d + e, at the larger of their scales. See Checked.
func (d Decimal) Add(e Decimal) Decimal {
	scale := max(d.Scale(), e.Scale())
	if x, y, ok := alignSmall(d, e); ok {
		if sum, ok := AddInt64(x, y); ok {
			return NewDecimal(sum, scale)
		}
	}
	switch {
	case d.form == finite && e.form == finite:
		return DecimalFromBig(new(big.Int).Add(alignBig(d, e)), scale)
	case d.form == finite:
		return e
	case e.form == finite || e.form == d.form:
		return d
	default:
		return DecimalNaN()
	}
}

// Sub returns d - e, at the larger of their scales. See Checked.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d × e, at the sum of their scales. See Checked.
func (d Decimal) Mul(e Decimal) Decimal {
	scale := d.Scale() + e.Scale()
	if product, ok := MulInt64(d.coefficient, e.coefficient); ok && d.isSmall() && e.isSmall() && scale <= MaxScale {
		return NewDecimal(product, scale)
	}
	switch {
	case d.form == finite && e.form == finite:
		return DecimalFromBig(new(big.Int).Mul(d.Coefficient(), e.Coefficient()), scale).Round(scale)
	case d.IsNaN() || e.IsNaN() || d.IsZero() || e.IsZero():
		return DecimalNaN()
	default:
		return DecimalInf(d.Sign() * e.Sign())
	}
}

// Div returns d / e, rounded at the scale that PostgreSQL picks.
func (d Decimal) Div(e Decimal) (Decimal, error) { return d.divide(e, d.QuotientScale(e), true) }

// DivRound returns d / e, rounded at the given scale, which is not negative.
func (d Decimal) DivRound(e Decimal, scale int) (Decimal, error) { return d.divide(e, scale, true) }

// DivTrunc returns the integer part of d / e.
func (d Decimal) DivTrunc(e Decimal) (Decimal, error) { return d.divide(e, 0, false) }

// QuotientScale returns the scale of d / e: enough for 16 significant digits,
// as estimated in base 10000, and no less than either operand's.
func (d Decimal) QuotientScale(e Decimal) int {
	dividendWeight, dividendLead := d.leadingGroup()
	divisorWeight, divisorLead := e.leadingGroup()
	weight := dividendWeight - divisorWeight
	if dividendLead <= divisorLead {
		weight--
	}
	return min(max(16-groupDigits*weight, d.Scale(), e.Scale()), maxPrecision)
}

// groupDigits is the width of one digit of PostgreSQL's base 10000, which
// shows in its scale rules and its binary format.
const groupDigits = 4

// Weight returns the power of 10000 of d's leading digit in that base, or 0 for 0.
func (d Decimal) Weight() int {
	if d.IsZero() {
		return 0
	}
	return (d.Digits() - 1) >> 2
}

func (d Decimal) leadingGroup() (weight int, lead uint64) {
	if d.IsZero() || d.form != finite {
		return 0, 0
	}
	weight = d.Weight()
	below := d.Scale() + groupDigits*weight
	switch {
	case d.large != nil:
		return weight, magnitude(new(big.Int).Quo(d.large, bigPowerOfTen(below)).Int64())
	case below < 0:
		return weight, magnitude(d.coefficient * powersOfTen[-below])
	default:
		return weight, magnitude(d.coefficient / powersOfTen[below])
	}
}

func (d Decimal) divide(e Decimal, scale int, round bool) (Decimal, error) {
	switch {
	case d.IsNaN() || e.IsNaN() || d.IsInf() && e.IsInf():
		return DecimalNaN(), nil
	case e.IsZero():
		return Decimal{}, ErrDivisionByZero
	case d.IsInf():
		return DecimalInf(d.Sign() * e.Sign()), nil
	case e.IsInf():
		return Decimal{}, nil
	}
	shift := scale + e.Scale() - d.Scale()
	if d.isSmall() && e.isSmall() {
		if quotient, ok := divideSmall(d.coefficient, e.coefficient, shift, round); ok {
			return NewDecimal(quotient, scale), nil
		}
	}
	x, y := shiftedBig(d.Coefficient(), max(shift, 0)), shiftedBig(e.Coefficient(), max(-shift, 0))
	return DecimalFromBig(divideBig(x, y, round), scale).Checked()
}

// divideSmall returns x × 10^shift / y, if 128 bits are enough to find it.
func divideSmall(x, y int64, shift int, round bool) (int64, bool) {
	if shift < 0 || shift >= len(powersOfTen) {
		return 0, false
	}
	divisor := magnitude(y)
	high, low := bits.Mul64(magnitude(x), uint64(powersOfTen[shift]))
	if high >= divisor {
		return 0, false
	}
	quotient, remainder := bits.Div64(high, low, divisor)
	if quotient >= math.MaxInt64 {
		return 0, false
	}
	if round && remainder >= divisor-remainder {
		quotient++
	}
	if (x < 0) != (y < 0) {
		quotient = -quotient
	}
	return int64(quotient), true
}

func divideBig(x, y *big.Int, round bool) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
	if round && remainder.Lsh(remainder, 1).CmpAbs(y) >= 0 {
		quotient.Add(quotient, remainder.SetInt64(int64(x.Sign()*y.Sign())))
	}
	return quotient
}

// Mod returns the remainder of d / e, which has d's sign.
func (d Decimal) Mod(e Decimal) (Decimal, error) {
	switch {
	case d.IsNaN() || e.IsNaN():
		return DecimalNaN(), nil
	case e.IsZero():
		return Decimal{}, ErrDivisionByZero
	case d.IsInf():
		return DecimalNaN(), nil
	case e.IsInf():
		return d, nil
	}
	scale := max(d.Scale(), e.Scale())
	if x, y, ok := alignSmall(d, e); ok {
		return NewDecimal(x%y, scale), nil
	}
	return DecimalFromBig(new(big.Int).Rem(alignBig(d, e)), scale), nil
}

// Sqrt returns the square root of d, which is finite and not negative, rounded at the given scale.
func (d Decimal) Sqrt(scale int) Decimal {
	working := max(scale, d.Scale()) + 1
	root := new(big.Int).Sqrt(shiftedBig(d.Coefficient(), 2*working-d.Scale()))
	return DecimalFromBig(root, working).Round(scale)
}

// Round returns d at the given scale, with halves rounded away from zero. A
// negative scale rounds to tens, hundreds and so on. See Checked.
func (d Decimal) Round(scale int) Decimal { return d.rescale(scale, true) }

// Trunc is like Round, but rounds towards zero.
func (d Decimal) Trunc(scale int) Decimal { return d.rescale(scale, false) }

func (d Decimal) rescale(scale int, round bool) Decimal {
	scale = min(max(scale, -MaxIntegerDigits-1), MaxScale)
	dropped := d.Scale() - scale
	switch {
	case d.form != finite || dropped == 0:
		return d
	case dropped < 0:
		if x, ok := shiftedSmall(d.coefficient, -dropped); ok && d.isSmall() {
			return NewDecimal(x, scale)
		}
		return DecimalFromBig(shiftedBig(d.Coefficient(), -dropped), scale)
	case d.isSmall() && dropped < len(powersOfTen):
		quotient, _ := divideSmall(d.coefficient, powersOfTen[dropped], 0, round) // It only shrinks.
		return NewDecimal(quotient, scale)
	default:
		return DecimalFromBig(divideBig(d.Coefficient(), bigPowerOfTen(dropped), round), scale)
	}
}

// Floor returns the greatest integer that is not above d.
func (d Decimal) Floor() Decimal {
	whole := d.Trunc(0)
	if whole.Cmp(d) > 0 {
		return whole.Add(DecimalFromInt(-1))
	}
	return whole
}

// Ceil returns the least integer that is not below d.
func (d Decimal) Ceil() Decimal { return d.Neg().Floor().Neg() }

// Trim returns d at the least scale that holds it: 1.5 for 1.50.
func (d Decimal) Trim() Decimal {
	if d.large != nil {
		digits := d.appendDigits(nil)
		return d.Trunc(max(d.Scale()-len(digits)+len(trimZeros(digits)), 0))
	}
	for d.scale > 0 && d.coefficient%10 == 0 {
		d.coefficient /= 10
		d.scale--
	}
	return d
}
