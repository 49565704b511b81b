package export

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// EachPiece visits a batch in pieces that are small enough to encode. Rows that
// share one long value, such as a default, take far more room once each has its copy.
func EachPiece(batch *types.Batch, visit func(*types.Batch) error) error {
	if valueBytes(batch, 0, batch.Len) <= pieceBytes {
		return visit(batch)
	}
	piece, bytes := types.NewBatch(batch.Types()...), 0
	for row := range batch.Len {
		if bytes += valueBytes(batch, row, row+1); bytes > sql.MaxResultRowBytes {
			return sql.Errorf(sql.ProgramLimitExceeded, "row is too big to export").
				WithDetail("A row may hold %d bytes at most.", sql.MaxResultRowBytes)
		}
		piece.AppendRange(batch, row, row+1)
		if bytes >= pieceBytes || row == batch.Len-1 {
			if err := visit(piece); err != nil {
				return err
			}
			piece.Reset()
			bytes = 0
		}
	}
	return nil
}

// valueBytes returns about the size of the values of no fixed width in some rows.
func valueBytes(batch *types.Batch, first, end int) (bytes int) {
	for _, column := range batch.Columns {
		switch column.Type.Class() {
		case types.Strings:
			for _, value := range column.Strings[first:end] {
				bytes += len(value)
			}
		case types.Decimals:
			for _, value := range column.Decimals[first:end] {
				if _, small := value.Small(); !small && value.IsFinite() {
					bytes += value.Coefficient().BitLen() / 8
				}
			}
		}
	}
	return bytes
}
