package exec

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// maxShownBytes is where a value in the detail of a failing row is cut.
const maxShownBytes = 64

// explain words an error from a Writer for the session, and returns the row that
// caused it, or -1.
func (b *RowBuilder) explain(err error) (int, error) {
	if duplicate, ok := errors.AsType[*DuplicateError](err); ok {
		return duplicate.Row, duplicate.Explain(b.target.Schema, &b.env.Format)
	}
	return -1, err
}

func (b *RowBuilder) nullViolation(rows *types.Batch, row, column int) error {
	relation := b.target.Relation
	err := sql.Errorf(sql.NotNullViolation, "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
		relation.Columns[column].Name, relation.Name)
	err.Column = relation.Columns[column].Name
	return b.withRow(err, rows, row)
}

func (b *RowBuilder) checkViolation(rows *types.Batch, row, check int) error {
	relation := b.target.Relation
	err := sql.Errorf(sql.CheckViolation, "new row for relation \"%s\" violates check constraint \"%s\"",
		relation.Name, relation.Checks[check].Name)
	err.Constraint = relation.Checks[check].Name
	return b.withRow(err, rows, row)
}

func (b *RowBuilder) withRow(err *sql.Error, rows *types.Batch, row int) error {
	values := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		values[i] = shorten(showValue(column, row, &b.env.Format))
	}
	err.Schema, err.Table = b.target.Schema, b.target.Relation.Name
	return err.WithDetail("Failing row contains (%s).", strings.Join(values, ", "))
}

func shorten(text string) string {
	if len(text) <= maxShownBytes {
		return text
	}
	end := maxShownBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}
