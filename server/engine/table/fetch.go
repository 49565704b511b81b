package table

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// Fetch returns the rows that some row ids still name: all their columns, and then their ids.
func Fetch(reader storage.Reader, relation *catalog.Relation, ids []string) (*types.Batch, error) {
	found, columns := types.NewBatch(append(relation.Types(), types.Bytea.Type())...), allColumns(relation)
	rows := probe{reader: reader, prefix: keyPrefix(nil, relation, nil)}
	defer rows.release()
	var key []byte
	for _, id := range ids {
		key = append(append(key[:0], rows.prefix...), id...)
		value, exists, err := rows.get(key)
		if exists {
			rowIDs(found).AppendString(id)
			err = decodeRow(found, relation, columns, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
