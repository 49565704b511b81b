package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A LiteralBatch is some rows of a VALUES list, in the types of their columns.
type LiteralBatch struct {
	// Rows has the constants, and a NULL in the place of each of Computed.
	Rows     *types.Batch
	Computed []ComputedCell
}

// A ComputedCell is a value that is known only when the statement runs, such as
// a parameter. It reads no columns.
type ComputedCell struct {
	Row, Column int
	Value       expr.Expr
}

// A literalBinder decodes the cells of a VALUES list. Most go straight from text
// into a vector, and only the others become expressions.
type literalBinder struct {
	*rowBinder
	list  *ast.LiteralRows
	casts []types.Type
}

func (r *rowBinder) bindLiterals(list *ast.LiteralRows) ([]LiteralBatch, error) {
	l := literalBinder{rowBinder: r, list: list}
	for _, name := range list.Casts {
		cast, err := ResolveType(name)
		if err != nil {
			return nil, err
		}
		l.casts = append(l.casts, cast)
	}
	var batches []LiteralBatch
	for cells := range slices.Chunk(list.Cells, types.BatchRows*list.Width) {
		batch, err := l.bindBatch(cells)
		if err != nil {
			return nil, err
		}
		batches = append(batches, batch)
	}
	return batches, nil
}

func (l *literalBinder) bindBatch(cells []ast.Cell) (LiteralBatch, error) {
	batch := LiteralBatch{Rows: types.NewBatch(l.types()...)}
	batch.Rows.Len = len(cells) / l.list.Width
	for _, values := range batch.Rows.Columns {
		values.Resize(batch.Rows.Len)
		values.Reset()
	}
	for row := range batch.Rows.Len {
		for column, values := range batch.Rows.Columns {
			cell := &cells[row*l.list.Width+column]
			if l.appendPlain(values, cell) {
				l.supplied[column] = true
				continue
			}
			values.Truncate(row)
			value, err := l.bindValue(l.list.Expr(*cell), column)
			if err == nil {
				value, err = expr.Fold(value)
			}
			if err != nil {
				return batch, err
			}
			if constant, ok := value.(*expr.Const); ok {
				values.AppendFrom(constant.Value, 0)
				continue
			}
			values.AppendNull()
			batch.Computed = append(batch.Computed, ComputedCell{row, column, value})
		}
	}
	return batch, nil
}

// appendPlain appends a cell if reading its text in the column's type gives what
// typing and casting it would. A bad value is left to those, for their errors.
func (l *literalBinder) appendPlain(values *types.Vector, cell *ast.Cell) bool {
	to := values.Type
	if cell.Cast != 0 && (l.casts[cell.Cast-1] != to.Plain() || to.Is(types.Interval) || to.Kind == types.Char) {
		return false
	}
	switch cell.Kind {
	case ast.Null:
		values.AppendNull()
		return true
	case ast.String:
	case ast.Boolean:
		if !to.Is(types.Bool) {
			return false
		}
	case ast.Integer, ast.Numeric:
		// A number passes through numeric, which has no negative zero.
		if to.Array || !readsNumbers(to.Kind) || len(cell.Text) > 1 && cell.Text[0] == '-' && isZero(cell.Text[1:]) {
			return false
		}
	default:
		return false
	}
	return values.AppendText(cell.Text, l.b.typer.Format) == nil
}

func readsNumbers(kind types.Kind) bool {
	switch kind {
	case types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric:
		return true
	default:
		return false
	}
}

// isZero reports whether an unsigned number has only zeros before its exponent.
func isZero(number string) bool {
	for _, c := range []byte(number) {
		if c != '0' && c != '.' {
			return c == 'e' || c == 'E'
		}
	}
	return true
}
