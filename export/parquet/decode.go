package parquet

import (
	"encoding/binary"
	"math"
	"math/big"
	"time"

	lib "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A decoder appends a value that is not NULL.
type decoder func(into *types.Vector, value *lib.Value) error

// decoderOf returns the kind that holds the values of a Parquet type, and how they get there.
// Text is not checked, nor is JSON, which comes as text.
func decoderOf(t lib.Type) (types.Kind, decoder) {
	var logical format.LogicalTypeValue
	if annotation := t.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch logical := logical.(type) {
	case *format.StringType, *format.JsonType, *format.EnumType:
		return types.Text, decodeBytes
	case *format.UUIDType:
		return types.UUID, decodeUUID
	case *format.DateType:
		return types.Date, decodeDate
	case *format.TimeType:
		return types.Time, timeDecoder(logical.Unit.Value.Duration())
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return types.Timestamptz, timestampDecoder(logical.Unit.Value.Duration())
		}
		return types.Timestamp, timestampDecoder(logical.Unit.Value.Duration())
	case *format.DecimalType:
		return types.Numeric, decimalDecoder(int(logical.Scale))
	case *format.IntType:
		if !logical.IsSigned {
			return types.Numeric, decodeUnsigned
		}
		if logical.BitWidth <= 16 {
			return types.Int2, decodeInt16
		}
	}
	return physicalDecoder(t.Kind())
}

func physicalDecoder(kind lib.Kind) (types.Kind, decoder) {
	switch kind {
	case lib.Boolean:
		return types.Bool, func(into *types.Vector, value *lib.Value) error { into.AppendBool(value.Boolean()); return nil }
	case lib.Int32:
		return types.Int4, func(into *types.Vector, value *lib.Value) error { into.AppendInt(int64(value.Int32())); return nil }
	case lib.Int64:
		return types.Int8, func(into *types.Vector, value *lib.Value) error { into.AppendInt(value.Int64()); return nil }
	case lib.Float:
		return types.Float4, func(into *types.Vector, value *lib.Value) error { into.AppendFloat(float64(value.Float())); return nil }
	case lib.Double:
		return types.Float8, func(into *types.Vector, value *lib.Value) error { into.AppendFloat(value.Double()); return nil }
	case lib.Int96:
		return types.Timestamp, decodeInt96
	default:
		return types.Bytea, decodeBytes
	}
}

func integer(value *lib.Value) int64 {
	if value.Kind() == lib.Int32 {
		return int64(value.Int32())
	}
	return value.Int64()
}

func errRange(kind types.Kind) error {
	return sql.Errorf(sql.NumericValueOutOfRange, "%s out of range", kind)
}

func decodeInt16(into *types.Vector, value *lib.Value) error {
	x := integer(value)
	if into.AppendInt(x); x != int64(int16(x)) {
		return errRange(types.Int2)
	}
	return nil
}

func decodeUnsigned(into *types.Vector, value *lib.Value) error {
	if value.Kind() == lib.Int32 {
		into.AppendDecimal(types.DecimalFromInt(int64(value.Uint32())))
	} else {
		into.AppendDecimal(types.DecimalFromBig(new(big.Int).SetUint64(value.Uint64()), 0))
	}
	return nil
}

func decodeBytes(into *types.Vector, value *lib.Value) error {
	into.AppendString(string(value.ByteArray()))
	return nil
}

func decodeUUID(into *types.Vector, value *lib.Value) error {
	if len(value.ByteArray()) != wideBytes {
		return errRange(types.UUID)
	}
	return decodeBytes(into, value)
}

func decodeDate(into *types.Vector, value *lib.Value) error {
	switch days := integer(value); {
	case days == math.MaxInt32:
		into.AppendInt(types.DateInfinity)
	case days == -math.MaxInt32:
		into.AppendInt(types.DateMinusInfinity)
	case days < types.MinDate-types.UnixEpochDate || days > types.MaxDate-types.UnixEpochDate:
		return types.ErrDateRange
	default:
		into.AppendInt(days + types.UnixEpochDate)
	}
	return nil
}

// toMicros converts a count of milliseconds, microseconds or nanoseconds, rounding down.
func toMicros(count int64, unit time.Duration) (int64, bool) {
	if unit < time.Microsecond {
		micros, _ := types.FloorDiv(count, 1000)
		return micros, true
	}
	return types.MulInt64(count, unit.Microseconds())
}

func timeDecoder(unit time.Duration) decoder {
	return func(into *types.Vector, value *lib.Value) error {
		micros, ok := toMicros(integer(value), unit)
		if into.AppendInt(micros); !ok || micros < 0 || micros > types.MicrosPerDay {
			return errRange(types.Time)
		}
		return nil
	}
}

func timestampDecoder(unit time.Duration) decoder {
	return func(into *types.Vector, value *lib.Value) error {
		switch micros, ok := toMicros(value.Int64(), unit); {
		case value.Int64() == math.MaxInt64:
			into.AppendInt(types.TimestampInfinity)
		case value.Int64() == -math.MaxInt64:
			into.AppendInt(types.TimestampMinusInfinity)
		case !ok || micros < types.MinTimestamp-types.UnixEpoch:
			return types.ErrTimestampRange
		default:
			into.AppendInt(micros + types.UnixEpoch)
		}
		return nil
	}
}

// decodeInt96 reads the timestamps of Spark and Hive: nanoseconds of the day, and a Julian day.
func decodeInt96(into *types.Vector, value *lib.Value) error {
	words := value.Int96()
	nanos := uint64(words[1])<<32 | uint64(words[0])
	timestamp, err := types.JoinTimestamp(int64(int32(words[2]))+types.MinDate, int64(nanos/1000))
	into.AppendInt(timestamp)
	return err
}

func decimalDecoder(scale int) decoder {
	return func(into *types.Vector, value *lib.Value) error {
		if scale < 0 || scale > types.MaxScale {
			return types.ErrNumericOverflow
		}
		if kind := value.Kind(); kind == lib.Int32 || kind == lib.Int64 {
			into.AppendDecimal(types.NewDecimal(integer(value), scale))
			return nil
		}
		d, err := wideDecimal(value.ByteArray(), scale).Checked()
		into.AppendDecimal(d)
		return err
	}
}

// wideDecimal reads a big-endian coefficient in two's complement.
func wideDecimal(data []byte, scale int) types.Decimal {
	if len(data) == wideBytes {
		if low := int64(binary.BigEndian.Uint64(data[8:])); int64(binary.BigEndian.Uint64(data)) == low>>63 {
			return types.NewDecimal(low, scale)
		}
	}
	coefficient := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		coefficient.Sub(coefficient, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return types.DecimalFromBig(coefficient, scale)
}
