package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/sql/types"
)

// The most digits that a decimal of 8 and of 16 bytes holds.
const (
	maxInt64Digits = 18
	maxDigits      = 38
	wideBytes      = 16
)

// A leaf is how the values of a column, or the elements of an array column, are stored.
type leaf struct {
	physical format.Type
	logical  format.LogicalTypeValue
	// converted says the same as logical, to older readers.
	converted thrift.Null[deprecated.ConvertedType]
	// write appends the values that are not NULL, in the plain encoding.
	write func(p *page, v *types.Vector)
}

var micros = format.TimeUnit{Value: &format.MicroSeconds{}}

var (
	textLeaf    = leaf{format.ByteArray, &format.StringType{}, thrift.New(deprecated.UTF8), writeBytes}
	jsonLeaf    = leaf{format.ByteArray, &format.JsonType{}, thrift.New(deprecated.Json), writeBytes}
	printedLeaf = leaf{format.ByteArray, &format.StringType{}, thrift.New(deprecated.UTF8), writePrinted}
)

var leaves = map[types.Kind]leaf{
	types.Bool:        {physical: format.Boolean, write: writeBools},
	types.Int2:        {format.Int32, &format.IntType{BitWidth: 16, IsSigned: true}, thrift.New(deprecated.Int16), writeInt32s},
	types.Int4:        {physical: format.Int32, write: writeInt32s},
	types.Int8:        {physical: format.Int64, write: writeInt64s},
	types.Float4:      {physical: format.Float, write: writeFloats},
	types.Float8:      {physical: format.Double, write: writeFloats},
	types.Text:        textLeaf,
	types.Varchar:     textLeaf,
	types.Char:        textLeaf,
	types.JSON:        jsonLeaf,
	types.JSONB:       jsonLeaf,
	types.Bytea:       {physical: format.ByteArray, write: writeBytes},
	types.UUID:        {physical: format.FixedLenByteArray, logical: &format.UUIDType{}, write: writeUUIDs},
	types.Date:        {format.Int32, &format.DateType{}, thrift.New(deprecated.Date), writeDates},
	types.Time:        {physical: format.Int64, logical: &format.TimeType{Unit: micros}, write: writeInt64s},
	types.Timestamp:   {physical: format.Int64, logical: &format.TimestampType{Unit: micros}, write: writeTimestamps},
	types.Timestamptz: {format.Int64, &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}, thrift.New(deprecated.TimestampMicros), writeTimestamps},
}

// leafOf returns the leaf of a type. Where no type of Parquet's holds all its
// values, it is text: Parquet's interval has neither signs nor microseconds.
func leafOf(t types.Type) leaf {
	if known, ok := leaves[t.Kind]; ok {
		return known
	}
	if t.Kind != types.Numeric || t.Mod == 0 {
		return printedLeaf
	}
	precision, scale := t.PrecisionAndScale()
	decimal := &format.DecimalType{Precision: int32(precision), Scale: int32(scale)}
	switch {
	case scale < 0 || scale > precision || precision > maxDigits:
		return printedLeaf
	case precision > maxInt64Digits:
		return leaf{format.FixedLenByteArray, decimal, thrift.New(deprecated.Decimal), writeWideDecimals}
	default:
		return leaf{format.Int64, decimal, thrift.New(deprecated.Decimal), writeDecimals}
	}
}

// An array is a group, a repeated group within it, and the leaf. These are the
// definition levels of its entries.
const (
	nullList = iota
	emptyList
	nullElement
	presentElement
)

func pathOf(column types.Column) []string {
	if column.Type.Array {
		return []string{column.Name, "list", "element"}
	}
	return []string{column.Name}
}

func schemaOf(columns []types.Column) []format.SchemaElement {
	optional, one := thrift.New(format.Optional), thrift.New[int32](1)
	schema := []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}}
	for _, column := range columns {
		path, l := pathOf(column), leafOf(column.Type)
		if column.Type.Array {
			schema = append(schema, format.SchemaElement{
				Name: path[0], RepetitionType: optional, NumChildren: one,
				ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: &format.ListType{}},
			}, format.SchemaElement{Name: path[1], RepetitionType: thrift.New(format.Repeated), NumChildren: one})
		}
		element := format.SchemaElement{
			Name: path[len(path)-1], RepetitionType: optional, Type: thrift.New(l.physical),
			ConvertedType: l.converted, LogicalType: format.LogicalType{Value: l.logical},
		}
		if l.physical == format.FixedLenByteArray {
			element.TypeLength.Set(wideBytes)
		}
		if decimal, ok := l.logical.(*format.DecimalType); ok {
			element.Precision, element.Scale = thrift.New(decimal.Precision), thrift.New(decimal.Scale)
		}
		schema = append(schema, element)
	}
	return schema
}
