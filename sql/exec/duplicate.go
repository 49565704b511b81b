package exec

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// A DuplicateError is a row that breaks a unique index. It keeps the key as
// values, since only the session knows how to print them.
type DuplicateError struct {
	// Row is the position of the row in its batch.
	Row int
	// Building says that the index is new, and both rows were there before it.
	Building bool

	relation *catalog.Relation
	index    *catalog.Index
	key      []*types.Vector
}

// NewDuplicateError returns the error for one of rows, which have all the
// columns of the relation.
func NewDuplicateError(relation *catalog.Relation, index *catalog.Index, rows *types.Batch, row int) *DuplicateError {
	e := &DuplicateError{Row: row, relation: relation, index: index}
	for _, position := range relation.Positions(index.Columns) {
		value := types.NewVector(rows.Columns[position].Type)
		value.AppendFrom(rows.Columns[position], row)
		e.key = append(e.key, value)
	}
	return e
}

func (e *DuplicateError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a session in UTC would see it.
func (e *DuplicateError) Unwrap() error {
	return e.Explain("", new(types.DefaultFormat()))
}

// Explain returns the error for a client, given the name of the table's schema.
func (e *DuplicateError) Explain(schema string, format *types.Format) *sql.Error {
	var names, values []string
	for i, position := range e.relation.Positions(e.index.Columns) {
		names = append(names, parser.QuoteIdent(e.relation.Columns[position].Name))
		values = append(values, showValue(e.key[i], 0, format))
	}
	message, detail := "duplicate key value violates unique constraint", "already exists"
	if e.Building {
		message, detail = "could not create unique index", "is duplicated"
	}
	err := sql.Errorf(sql.UniqueViolation, "%s \"%s\"", message, e.index.Name).
		WithDetail("Key (%s)=(%s) %s.", strings.Join(names, ", "), strings.Join(values, ", "), detail)
	err.Schema, err.Table, err.Constraint = schema, e.relation.Name, e.index.Name
	return err
}

func showValue(v *types.Vector, i int, format *types.Format) string {
	if v.IsNull(i) {
		return "null"
	}
	return string(v.Text(nil, i, format))
}
