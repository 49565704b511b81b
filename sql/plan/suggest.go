package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// maxTypos is the most edits by which a suggested column differs from the name given.
const maxTypos = 3

// systemColumns are those that every table of PostgreSQL has, and none here.
var systemColumns = []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}

// suggestColumn adds to err what the user may have meant by ref.
func suggestColumn(err *sql.Error, ref *ast.ColumnRef, sc *scope) error {
	if slices.Contains(systemColumns, ref.Name) && slices.ContainsFunc(sc.ranges, func(r *rangeVar) bool { return r.relation != nil }) {
		return sql.Unsupported("the system column %s", ref.Name)
	}
	var best []string
	least := maxTypos
	for level := sc; level != nil; level = level.outer {
		for _, r := range level.unreachable {
			if column, _ := r.column(ref.Name); column != nil && r.name != "" && ref.Relation == "" {
				return unreachableColumn(err, r, ref.Name, level)
			}
		}
		for _, r := range level.ranges {
			for _, column := range r.columns {
				typos := editDistance(column.name, ref.Name)
				if r.name == "" || column.name == "" || typos > len(ref.Name)/2 {
					continue
				}
				if ref.Relation != "" {
					typos += editDistance(r.name, ref.Relation)
				}
				if typos < least {
					least, best = typos, nil
				}
				if typos == least {
					best = append(best, r.name+"."+column.name)
				}
			}
		}
	}
	switch len(best) {
	case 1:
		return err.WithHint("Perhaps you meant to reference the column \"%s\".", best[0])
	case 2:
		return err.WithHint("Perhaps you meant to reference the column \"%s\" or the column \"%s\".", best[0], best[1])
	}
	return err
}

func unreachableColumn(err *sql.Error, r *rangeVar, name string, level *scope) error {
	err = err.WithDetail("There is a column named \"%s\" in table \"%s\", but it cannot be referenced from this part of the query.", name, r.name)
	if level.clause == inDerivedTable {
		return err.WithHint("To reference that column, you must mark this subquery with LATERAL.")
	}
	return err
}

// editDistance counts the bytes to insert, delete or replace to make a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
