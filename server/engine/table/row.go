package table

import (
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// encodeRow appends a row's stored value: its write number, and then one slot
// for each column id from 1, which is a length and the encoded value.
//
// The slot of a dropped column is skipped by its length, and a row that ends
// before a slot is older than that column. So neither change rewrites a table.
func encodeRow(dst []byte, relation *catalog.Relation, rows *types.Batch, row int, write uint64) []byte {
	dst = binary.AppendUvarint(dst, write)
	slot := catalog.ColumnID(1)
	for i := range relation.Columns {
		for ; slot < relation.Columns[i].ID; slot++ {
			dst = append(dst, 0)
		}
		slot++
		start := len(dst)
		dst = rows.Columns[i].Encode(append(dst, 0), row)
		dst = setLength(dst, start)
	}
	return dst
}

// setLength turns the byte at start into the length of what follows it.
func setLength(dst []byte, start int) []byte {
	size := len(dst) - start - 1
	if size < 0x80 {
		dst[start] = byte(size)
		return dst
	}
	var length [binary.MaxVarintLen64]byte
	return slices.Replace(dst, start, start+1, binary.AppendUvarint(length[:0], uint64(size))...)
}

func writeNumber(value []byte) uint64 {
	write, _ := binary.Uvarint(value)
	return write
}

// decodeRow appends some columns of a stored row, given by ascending position,
// to the first vectors of a batch.
func decodeRow(into *types.Batch, relation *catalog.Relation, columns []int, value []byte) error {
	write, at := binary.Uvarint(value)
	if at <= 0 {
		return damaged(relation)
	}
	slot := catalog.ColumnID(0)
	for i, position := range columns {
		if position == len(relation.Columns) {
			into.Columns[i].AppendInt(int64(write))
			continue
		}
		column := &relation.Columns[position]
		var field []byte
		for ; slot < column.ID && at < len(value); slot++ {
			size, n := uint64(value[at]), 1
			if size >= 0x80 {
				size, n = binary.Uvarint(value[at:])
			}
			if n <= 0 || size > uint64(len(value)-at-n) {
				return damaged(relation)
			}
			at += n + int(size)
			field = value[at-int(size) : at]
		}
		if slot < column.ID {
			if field = column.Missing; field == nil {
				into.Columns[i].AppendNull()
				continue
			}
		}
		if _, err := into.Columns[i].AppendEncoded(field); err != nil {
			return damaged(relation)
		}
	}
	into.Len++
	return nil
}

// writeColumn stands for the write number, with an id that no column has.
var writeColumn = catalog.Column{Type: types.Int8.Type()}

// columnAt returns the column that a scan reads at a position.
func columnAt(relation *catalog.Relation, position int) *catalog.Column {
	if position == len(relation.Columns) {
		return &writeColumn
	}
	return &relation.Columns[position]
}

// allColumns returns the position of every column.
func allColumns(relation *catalog.Relation) []int {
	columns := make([]int, len(relation.Columns))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func damaged(relation *catalog.Relation) error {
	return sql.Errorf(sql.DataCorrupted, "stored data of table \"%s\" is damaged", relation.Name)
}
