package expr

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A conversion is how values of one type become values of another.
type conversion struct {
	context Context
	// build is nil if the values stay as they are.
	build      Impl
	volatility Volatility
	harmless   bool
}

// conversions holds those between scalar kinds that do not go through text.
var conversions = map[[2]types.Kind]conversion{}

// comparedConversions holds those that a Cast uses in their place if it is compared.
var comparedConversions = map[[2]types.Kind]conversion{}

func conversionOf(from, to types.Type) conversion {
	if from == to {
		return conversion{}
	}
	if c, ok := conversions[[2]types.Kind{from.Kind, to.Kind}]; ok && !from.Array && !to.Array {
		return c
	}
	switch {
	case from.IsList() && to.Array:
		return arrayConversion(conversionOf(from.Element(), to.Element()), from.Element(), to.Element())
	case to.Category() == stringCategory:
		return conversion{context: Assignment, build: printValues, volatility: outputVolatility(from)}
	case from.Category() == stringCategory || isUnknown(from):
		return conversion{context: Explicit, build: readValues, volatility: inputVolatility(to)}
	}
	return conversion{context: never}
}

// outputVolatility says what the text form of a type's values depends on.
func outputVolatility(t types.Type) Volatility {
	switch {
	case t.Kind == types.Timestamptz || t.Kind == types.Record:
		return Zoned
	case isOID(t.Kind) && t.Kind != types.OID:
		return Stable
	}
	return Immutable
}

// inputVolatility counts reading a date or a time as depending on the zone alone,
// so that views may parse them. A view has no clock, so there a word such as 'now' fails.
func inputVolatility(t types.Type) Volatility {
	if t.Element().Category() == 'D' {
		return Zoned
	}
	return outputVolatility(t)
}

func printValues(call *Call, env *Env) Kernel {
	kernel := Builds(func(dst []byte, r *Row) ([]byte, error) { return r.AppendOutput(dst, 0), nil })(call, env)
	if call.T.Kind != types.Name {
		return kernel
	}
	return func(args []*types.Vector, out *types.Vector) error {
		err := kernel(args, out)
		for i, text := range out.Strings {
			out.Strings[i] = clipName(text)
		}
		return err
	}
}

func readValues(_ *Call, env *Env) Kernel {
	return func(args []*types.Vector, out *types.Vector) error {
		out.Reset()
		for i, text := range args[0].Strings {
			if args[0].IsNull(i) {
				out.AppendNull()
			} else if err := out.AppendText(text, &env.Format); err != nil {
				return err
			}
		}
		return nil
	}
}

// arrayConversion applies c, a conversion between two types, to each element.
func arrayConversion(c conversion, from, to types.Type) conversion {
	if convert := c.build; convert != nil {
		c.harmless = false
		c.build = func(call *Call, env *Env) Kernel {
			kernel := convert(&Call{Args: []Expr{&Column{T: from}}, T: to}, env)
			elements, converted := []*types.Vector{types.NewVector(from)}, types.NewVector(to)
			return Try1(func(array string) (string, error) {
				types.UnpackArray(array, elements[0])
				if err := kernel.apply(elements, converted, elements[0].Len()); err != nil {
					return "", err
				}
				return types.PackArray(converted), nil
			})(call, env)
		}
	}
	return c
}

func applyModifier(explicit bool) Impl {
	return stateless(func(args []*types.Vector, out *types.Vector) (err error) {
		n := out.Len()
		out.Reset()
		out.AppendRange(args[0], 0, n)
		for i := 0; i < n && err == nil; i++ {
			if !out.IsNull(i) {
				err = out.ApplyModifier(i, explicit)
			}
		}
		return err
	})
}

func allow(context Context, from, to types.Kind, build Impl) {
	conversions[[2]types.Kind{from, to}] = conversion{context: context, build: build}
}

func init() {
	for from := types.Int2; from <= types.Numeric; from++ {
		for to := types.Int2; to <= types.Numeric; to++ {
			conversions[[2]types.Kind{from, to}] = numberConversion(from, to)
		}
		allow(Explicit, types.JSONB, from, jsonbToNumber(from))
	}
	allowStrings()
	allowOIDs()
	allow(Explicit, types.Int4, types.Bool, Fn1(func(x int64) int64 { return types.BoolInt(x != 0) }))
	allow(Explicit, types.Bool, types.Int4, Fn1(identity[int64]))
	allow(Explicit, types.JSONB, types.Bool, Try1(jsonbToBool))
	allow(Assignment, types.JSON, types.JSONB, readValues)
	allow(Assignment, types.JSONB, types.JSON, nil)
	for kind := types.Int2; kind <= types.Int8; kind++ {
		allow(Explicit, kind, types.Bytea, Fn1(integerOf(kind).toBytes))
		allow(Explicit, types.Bytea, kind, Try1(integerOf(kind).fromBytes))
	}
}

func numberConversion(from, to types.Kind) conversion {
	c := conversion{context: Assignment}
	// Numbers widen towards numeric, and from there to the floats.
	if rank := map[types.Kind]types.Kind{types.Float4: 10, types.Float8: 11}; max(rank[from], from) < max(rank[to], to) {
		c.context, c.harmless = Implicit, from != types.Numeric
	}
	switch {
	case c.context == Implicit && (isInteger(to) || from == types.Float4):
	case isInteger(from) && isInteger(to):
		c.build = checkedCast(func(in, out []int64) bool { copy(out, in); return integerOf(to).fitAll(out) }, integerOf(to).check)
	case isInteger(from) && to == types.Float4:
		c.build = stateless(integersToFloats[float32])
	case isInteger(from) && to == types.Float8:
		c.build = stateless(integersToFloats[float64])
	case isInteger(from):
		c.build = Fn1(types.DecimalFromInt)
	case isFloat(from) && isInteger(to):
		c.build = checkedCast(integerOf(to).fromAllFloats, integerOf(to).fromFloat)
	case isFloat(from) && to == types.Numeric:
		c.build = Fn1(func(x float64) types.Decimal { return types.DecimalFromFloat(x, 8*int(from.Type().Size())) })
	case isFloat(from):
		c.build = Try1(func(x float64) (float64, error) { return checkFloat(float64(float32(x)), isInf(x), x == 0) })
	case isInteger(to):
		c.build = Try1(integerOf(to).fromDecimal)
	default:
		c.build = Try1(func(d types.Decimal) (float64, error) { return decimalToFloat(d, to) })
	}
	return c
}

// checkedCast is like checked, for one argument.
func checkedCast[A, R Value](all func(in []A, out []R) (ok bool), one func(A) (R, error)) Impl {
	careful := Try1(one)(nil, nil)
	return stateless(func(args []*types.Vector, out *types.Vector) error {
		if all(Values[A](args[0]), Values[R](out)) {
			return nil
		}
		return careful(args, out)
	})
}

func integersToFloats[F float32 | float64](args []*types.Vector, out *types.Vector) error {
	for i, x := range args[0].Ints {
		out.Floats[i] = float64(F(x))
	}
	return nil
}

func (n *integer) fromAllFloats(in []float64, out []int64) bool {
	for i, x := range in {
		if !(math.Abs(x) < 1<<62) {
			return false
		}
		out[i] = int64(math.RoundToEven(x))
	}
	return n.fitAll(out)
}

func (n *integer) fromFloat(x float64) (int64, error) {
	x = math.RoundToEven(x)
	return n.checkIf(int64(x), x >= -1<<63 && x < 1<<63)
}

func (n *integer) fromDecimal(d types.Decimal) (int64, error) {
	if d.IsFinite() {
		return n.checkIf(d.Int64())
	}
	what := "infinity"
	if d.IsNaN() {
		what = "NaN"
	}
	return 0, sql.Errorf(sql.FeatureNotSupported, "cannot convert %s to %s", what, n.kind)
}

func (n *integer) toBytes(x int64) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(x))[8-n.bits/8:])
}

func (n *integer) fromBytes(s string) (x int64, _ error) {
	if 8*uint(len(s)) > n.bits {
		return 0, n.overflow
	}
	for i := range len(s) {
		x = x<<8 | int64(s[i])
	}
	return n.wrap(x), nil
}

func decimalToFloat(d types.Decimal, to types.Kind) (float64, error) {
	if x := d.Float64(); to == types.Float8 && x != 0 && isFinite(x) || d.IsZero() {
		return x, nil
	}
	// Reading the text rounds only once, and reports a value that is out of range.
	value := types.Vector{Type: to.Type()}
	if err := value.AppendText(d.String(), nil); err != nil {
		return 0, err
	}
	return value.Floats[0], nil
}

func boolText(x int64) string { return strconv.FormatBool(x != 0) }

func clipName(s string) string { return types.Clip(s, sql.MaxNameBytes) }

func allowStrings() {
	for _, kind := range []types.Kind{types.Text, types.Varchar, types.Char} {
		allow(Implicit, types.Text, kind, nil)
		allow(Implicit, types.Varchar, kind, nil)
		allow(Implicit, types.Char, kind, Fn1(types.TrimPadding))
		allow(Implicit, kind, types.Name, Fn1(clipName))
		allow(Assignment, types.Name, kind, nil)
		allow(Assignment, types.Bool, kind, Fn1(boolText))
		allow(Assignment, kind, types.InternalChar, readValues)
	}
	allow(Implicit, types.Char, types.Name, Fn1(func(s string) string { return types.TrimPadding(clipName(s)) }))
	allow(Implicit, types.Name, types.Text, nil)
	allow(Implicit, types.NodeTree, types.Text, nil)
	allow(Implicit, types.InternalChar, types.Text, printValues)
	allow(Explicit, types.InternalChar, types.Int4, Fn1(func(s string) int64 { return int64(int8((s + "\x00")[0])) }))
	allow(Explicit, types.Int4, types.InternalChar, Try1(func(x int64) (string, error) {
		if x != int64(int8(x)) {
			return "", sql.Errorf(sql.NumericValueOutOfRange, `"char" out of range`)
		}
		return trimRightBytes(string([]byte{byte(x)}), "\x00"), nil
	}))
}

func allowOIDs() {
	unsigned := Fn1(func(x int64) int64 { return int64(uint32(x)) })
	for _, kind := range []types.Kind{types.OID, types.RegClass, types.RegType, types.RegProc, types.RegNamespace, types.RegRole} {
		allow(Implicit, types.OID, kind, nil)
		allow(Implicit, kind, types.OID, nil)
		allow(Implicit, types.Int2, kind, unsigned)
		allow(Implicit, types.Int4, kind, unsigned)
		allow(Implicit, types.Int8, kind, Try1(func(x int64) (int64, error) {
			if x != int64(uint32(x)) {
				return 0, sql.Errorf(sql.NumericValueOutOfRange, "OID out of range")
			}
			return x, nil
		}))
		allow(Assignment, kind, types.Int4, Fn1(int4.wrap))
		allow(Assignment, kind, types.Int8, nil)
	}
	for _, kind := range []types.Kind{types.Text, types.Varchar} {
		conversions[[2]types.Kind{kind, types.RegClass}] = conversion{context: Implicit, build: readValues, volatility: Stable}
	}
}

// jsonbScalar parses a jsonb that is cast to a type, and so must be of the given kind.
func jsonbScalar(text string, kind types.JSONKind, to types.Kind) (types.JSONValue, error) {
	value, err := types.ParseJSON(text)
	switch {
	case err != nil || value.Kind == kind:
		return value, err
	case value.Kind == types.JSONNull:
		return value, ErrNull
	case value.Kind == types.JSONNumber:
		return value, invalidParameter("cannot cast jsonb numeric to type %s", to)
	}
	return value, invalidParameter("cannot cast jsonb %s to type %s", value.Kind, to)
}

func jsonbToBool(text string) (int64, error) {
	value, err := jsonbScalar(text, types.JSONBool, types.Bool)
	return types.BoolInt(value.Text == "true"), err
}

func jsonbToNumber(to types.Kind) Impl {
	return intoRow(func(r *Row, out *types.Vector) error {
		switch value, err := jsonbScalar(r.Text(0), types.JSONNumber, to); {
		case err != nil:
			return err
		case isInteger(to):
			out.Ints[r.Index], err = integerOf(to).fromDecimal(value.Number())
			return err
		case isFloat(to):
			out.Floats[r.Index], err = decimalToFloat(value.Number(), to)
			return err
		default:
			out.Decimals[r.Index] = value.Number()
			return nil
		}
	})
}
