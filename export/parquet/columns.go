package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/sql/types"
)

// Rows returns the number of rows that the footer claims.
func (f *File) Rows() int64 { return f.file.NumRows() }

// Columns returns the file's columns, with the types that its values come in.
func (f *File) Columns() (columns []types.Column, err error) {
	defer guard(&err)
	for _, node := range f.file.Root().Columns() {
		reader, err := newColumnReader(node, types.Column{Name: node.Name(), Type: types.Type{Array: true}}, nil)
		if err != nil {
			return nil, err
		}
		t := types.Type{Kind: reader.stored.Type.Kind, Array: reader.isList}
		if annotation := node.Type().LogicalType(); annotation != nil {
			if _, isJSON := annotation.Value.(*format.JsonType); isJSON {
				t.Kind = types.JSON
			}
		}
		columns = append(columns, types.Column{Name: node.Name(), Type: t})
	}
	return columns, nil
}
