package pgcatalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
)

// viewText returns a view's definition as pg_get_viewdef does, or "" for anything else.
func (s *State) viewText(view *catalog.Relation) string {
	if view == nil || view.Query == nil {
		return ""
	}
	return " " + s.queryText(view.Query) + ";"
}

const identifier = `(?:"(?:[^"]|"")+"|[\w$[:^ascii:]]+)`

var dottedName = regexp.MustCompile(`^` + identifier + `(?:\s*\.\s*` + identifier + `)*`)

// queryText returns a stored query as it was written, except that an item of FROM
// whose names no longer mean what they did is replaced by one that does.
func (s *State) queryText(source *catalog.Source) string {
	text := source.SQL
	for _, table := range slices.Backward(storedTables(text)) {
		at := slices.IndexFunc(source.Bindings, func(b catalog.Binding) bool { return b.Schema == table.Schema && b.Name == table.Name.Name })
		if at < 0 {
			continue
		}
		item := s.standIn(source.Bindings[at])
		if item == "" {
			continue
		}
		if table.Alias.Name == "" {
			item += " " + parser.QuoteIdent(table.Name.Name)
		}
		before, rest := text[:table.Position()-1], text[table.Position()-1:]
		text = before + item + rest[len(dottedName.FindString(rest)):]
	}
	return text
}

// storedTables returns, from left to right, the names in FROM that are not those of a WITH query.
func storedTables(query string) (tables []*ast.Table) {
	statements, err := parser.Parse(query)
	if err != nil || len(statements) != 1 {
		return nil
	}
	common := map[string]bool{}
	ast.Walk(statements[0], func(node ast.Node) bool {
		if with, ok := node.(*ast.CommonTable); ok {
			common[with.Name] = true
		}
		if table, ok := node.(*ast.Table); ok && (table.Schema != "" || !common[table.Name.Name]) {
			tables = append(tables, table)
		}
		return true
	})
	slices.SortFunc(tables, func(a, b *ast.Table) int { return a.Position() - b.Position() })
	return tables
}

// standIn returns an item of FROM that shows a relation as a binding knows it,
// or "" if the name as written still does.
func (s *State) standIn(binding catalog.Binding) string {
	relation := s.Catalog.Relation(binding.Relation)
	name := s.shortName(relation, relation.Name)
	var columns []string
	renamed := false
	for _, column := range binding.Columns {
		at := relation.Position(column.ID)
		if at < 0 {
			continue
		}
		item := parser.QuoteIdent(relation.Columns[at].Name)
		if relation.Columns[at].Name != column.Name {
			item, renamed = item+" AS "+parser.QuoteIdent(column.Name), renamed || column.Used
		}
		columns = append(columns, item)
	}
	if renamed {
		return "(SELECT " + strings.Join(columns, ", ") + " FROM " + name + ")"
	}
	found, index := s.scope().Find(binding.Schema, binding.Name)
	return pick(found != nil && found.ID == relation.ID && index == nil, "", name)
}
