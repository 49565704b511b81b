package procedure

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
)

// defaults write the statement of each default procedure. All but insert need a primary key.
var defaults = map[string]func(*catalog.Relation) string{
	"insert": func(r *catalog.Relation) string { return "INSERT" + intoAllColumns(r) },
	"upsert": func(r *catalog.Relation) string { return "UPSERT" + intoAllColumns(r) },
	"select": func(r *catalog.Relation) string { return "SELECT * FROM " + parser.QuoteIdent(r.Name) + whereKey(r, 1) },
	"delete": func(r *catalog.Relation) string { return "DELETE FROM " + parser.QuoteIdent(r.Name) + whereKey(r, 1) },
	"update": func(r *catalog.Relation) string {
		set := make([]string, len(r.Columns))
		for i, column := range r.Columns {
			set[i] = equals(column, i+1)
		}
		return "UPDATE " + parser.QuoteIdent(r.Name) + " SET " + strings.Join(set, ", ") + whereKey(r, len(set)+1)
	},
}

func intoAllColumns(r *catalog.Relation) string {
	values := make([]string, len(r.Columns))
	for i := range values {
		values[i] = fmt.Sprintf("$%d", i+1)
	}
	return " INTO " + parser.QuoteIdent(r.Name) + " VALUES (" + strings.Join(values, ", ") + ")"
}

// whereKey compares the primary key with the parameters from first on.
func whereKey(r *catalog.Relation, first int) string {
	var terms []string
	for i, at := range r.Positions(r.PrimaryKey().Columns) {
		terms = append(terms, equals(r.Columns[at], first+i))
	}
	return " WHERE " + strings.Join(terms, " AND ")
}

func equals(column catalog.Column, parameter int) string {
	return fmt.Sprintf("%s = $%d", parser.QuoteIdent(column.Name), parameter)
}
