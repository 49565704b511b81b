package expr

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const (
	mathematical Family = "Mathematical"

	minInt4, maxInt4 = math.MinInt32, math.MaxInt32
)

// An integer is one of the integer types, all of which a vector holds in 64 bits.
type integer struct {
	kind     types.Kind
	bits     uint
	overflow error
}

var (
	smallint = integer{types.Int2, 16, sql.Errorf(sql.NumericValueOutOfRange, "smallint out of range")}
	int4     = integer{types.Int4, 32, sql.Errorf(sql.NumericValueOutOfRange, "integer out of range")}
	bigint   = integer{types.Int8, 64, sql.Errorf(sql.NumericValueOutOfRange, "bigint out of range")}
	integers = []*integer{&smallint, &int4, &bigint}
)

func (n *integer) name() string { return n.kind.Type().InternalName() }

func integerOf(kind types.Kind) *integer { return integers[kind-types.Int2] }

func init() {
	for i, left := range integers {
		for j, right := range integers {
			n := integers[max(i, j)]
			operands := "(" + left.name() + ", " + right.name() + ") " + n.name()
			mathematical.Define("+"+operands, checked(n.addAll, n.add))
			mathematical.Define("-"+operands, checked(n.subtractAll, n.subtract))
			mathematical.Define("*"+operands, checked(n.multiplyAll, n.multiply))
			mathematical.Define("/"+operands, checked(n.divideAll, n.divide))
		}
		left.defineOwn()
	}
	for _, n := range integers[1:] {
		mathematical.defineEach(n.name(), "gcd($, $) $", Try2(n.gcd))
		mathematical.defineEach(n.name(), "lcm($, $) $", Try2(n.lcm))
		for name, base := range map[string]int{"to_bin": 2, "to_oct": 8, "to_hex": 16} {
			mask := ^uint64(0) >> (64 - n.bits)
			stringFunctions.defineEach(n.name(), name+"($) text", Fn1(func(x int64) string { return strconv.FormatUint(uint64(x)&mask, base) }))
		}
	}
}

// defineOwn defines the functions whose arguments are all of type n.
func (n *integer) defineOwn() {
	define := func(signatures string, impl Impl) {
		for signature := range strings.SplitSeq(signatures, "; ") {
			mathematical.defineEach(n.name(), signature, impl)
		}
	}
	// A smallint shifts as an integer does, and is then cut down.
	shiftMask := int64(max(n.bits, 32) - 1)
	define("%($, $) $; mod($, $) $", checked(remainderAll, remainder))
	define("-($) $", Try1(n.negate))
	define("+($) $", Fn1(identity[int64]))
	define("@($) $; abs($) $", Try1(n.abs))
	define("&($, $) $", Fn2(func(a, b int64) int64 { return a & b }))
	define("|($, $) $", Fn2(func(a, b int64) int64 { return a | b }))
	define("#($, $) $", Fn2(func(a, b int64) int64 { return a ^ b }))
	define("~($) $", Fn1(func(a int64) int64 { return ^a }))
	define("<<($, int4) $", Fn2(func(a, b int64) int64 { return n.wrap(a << (b & shiftMask)) }))
	define(">>($, int4) $", Fn2(func(a, b int64) int64 { return a >> (b & shiftMask) }))
}

func identity[T any](x T) T { return x }

// checked runs a tight loop that ignores NULLs and only notices that some result
// may be wrong. Only then are the rows computed again, one by one, to find the error.
func checked[T Value](all func(a, b, out []T) (ok bool), one func(a, b T) (T, error)) Impl {
	careful := Try2(one)(nil, nil)
	return stateless(func(args []*types.Vector, out *types.Vector) error {
		if all(Values[T](args[0]), Values[T](args[1]), Values[T](out)) {
			return nil
		}
		return careful(args, out)
	})
}

// wrap cuts x down to n's width.
func (n *integer) wrap(x int64) int64 { return x << (64 - n.bits) >> (64 - n.bits) }

func (n *integer) check(x int64) (int64, error) { return n.checkIf(x, true) }

func (n *integer) checkIf(x int64, exact bool) (int64, error) {
	if !exact || n.wrap(x) != x {
		return 0, n.overflow
	}
	return x, nil
}

// fitAll reports whether all values fit in n's width.
func (n *integer) fitAll(values []int64) bool {
	if n.bits == 64 {
		return true
	}
	var magnitudes int64
	for _, x := range values {
		magnitudes |= x ^ x>>63
	}
	return magnitudes>>(n.bits-1) == 0
}

func (n *integer) addAll(a, b, out []int64) bool {
	var signs int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		sum := a[i] + b[i]
		signs |= (a[i] ^ sum) & (b[i] ^ sum)
		out[i] = sum
	}
	return signs >= 0 && n.fitAll(out)
}

func (n *integer) subtractAll(a, b, out []int64) bool {
	var signs int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		difference := a[i] - b[i]
		signs |= (a[i] ^ b[i]) & (a[i] ^ difference)
		out[i] = difference
	}
	return signs >= 0 && n.fitAll(out)
}

func (n *integer) multiplyAll(a, b, out []int64) bool {
	var left, right int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		left, right = left|(a[i]^a[i]>>63), right|(b[i]^b[i]>>63)
		out[i] = a[i] * b[i]
	}
	return bits.Len64(uint64(left))+bits.Len64(uint64(right)) < 63 && n.fitAll(out)
}

// divideAllByOne multiplies by a reciprocal, which is exact for 32 bits. It
// reports whether all numbers are that small, and all divisors the same.
func divideAllByOne(a, b, out []int64) bool {
	if len(out) < 8 || b[0] < 2 || b[0] > math.MaxUint32 || b[0] != b[1] || uint64(a[0]) > math.MaxUint32 {
		return false
	}
	a, b = a[:len(out)], b[:len(out)]
	divisor, reciprocal := b[0], math.MaxUint64/uint64(b[0])+1
	var strays int64
	for i := range out {
		quotient, _ := bits.Mul64(reciprocal, uint64(a[i]))
		out[i], strays = int64(quotient), strays|a[i]>>32|(b[i]^divisor)
	}
	return strays == 0
}

func (n *integer) divideAll(a, b, out []int64) bool {
	if divideAllByOne(a, b, out) {
		return true
	}
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		switch x, y := a[i], b[i]; {
		case y == 0 || y == -1:
			return false
		case uint64(x|y) <= math.MaxUint32: // Narrow division is much faster on many processors.
			out[i] = int64(uint32(x) / uint32(y))
		default:
			out[i] = x / y
		}
	}
	return true
}

func remainderAll(a, b, out []int64) bool {
	ok := bigint.divideAll(a, b, out)
	for i, quotient := range out {
		out[i] = a[i] - quotient*b[i]
	}
	return ok
}

func (n *integer) add(a, b int64) (int64, error)      { return n.checkIf(types.AddInt64(a, b)) }
func (n *integer) subtract(a, b int64) (int64, error) { return n.checkIf(types.SubInt64(a, b)) }
func (n *integer) multiply(a, b int64) (int64, error) { return n.checkIf(types.MulInt64(a, b)) }

func (n *integer) divide(a, b int64) (int64, error) {
	switch b {
	case 0:
		return 0, types.ErrDivisionByZero
	case -1:
		return n.negate(a)
	}
	return a / b, nil
}

func remainder(a, b int64) (int64, error) {
	if b == 0 {
		return 0, types.ErrDivisionByZero
	}
	return a % b, nil
}

func (n *integer) negate(a int64) (int64, error) { return n.subtract(0, a) }

func (n *integer) abs(a int64) (int64, error) {
	if a < 0 {
		return n.negate(a)
	}
	return a, nil
}

func signedGCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (n *integer) gcd(a, b int64) (int64, error) { return n.abs(signedGCD(a, b)) }

func (n *integer) lcm(a, b int64) (int64, error) {
	if a == 0 || b == 0 {
		return 0, nil
	}
	product, err := n.multiply(a/signedGCD(a, b), b)
	if err != nil {
		return 0, err
	}
	return n.abs(product)
}
