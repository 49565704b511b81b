package load

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/text/unicode/norm"

	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// A relation is the stream or table that takes the rows.
type relation struct {
	// name is quoted as SQL needs it.
	name    string
	columns []column
	// renamed has what --map says, by the mapKey of a file's name.
	renamed map[string]int
	// exact and loose find a column by its name. A loose form that two share finds neither.
	exact, loose map[string]int
}

type column struct {
	types.Column
	hasDefault bool
}

// The places of a file's columns that go nowhere.
const (
	unknown = -1
	ignored = -2
)

const columnsQuery = `SELECT attrelid::regclass::text, attname, atttypid, atthasdef OR attidentity <> '' FROM pg_catalog.pg_attribute
	WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`

func describe(ctx context.Context, conn *pgconn.PgConn, name string, renames []string) (*relation, error) {
	result := conn.ExecParams(ctx, columnsQuery, [][]byte{[]byte(name)}, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	var columns []column
	for _, row := range result.Rows {
		oid, _ := strconv.ParseUint(string(row[2]), 10, 32) // The server printed it.
		t, _ := types.FromOID(uint32(oid))
		name, columns = string(row[0]), append(columns, column{types.Column{Name: string(row[1]), Type: t}, string(row[3]) == "t"})
	}
	return newRelation(name, columns, renames)
}

func newRelation(name string, columns []column, renames []string) (*relation, error) {
	r := &relation{name, columns, map[string]int{}, map[string]int{}, map[string]int{}}
	for i, c := range columns {
		r.exact[c.Name] = i
		if _, shared := r.loose[looseName(c.Name)]; shared {
			i = unknown
		}
		r.loose[looseName(c.Name)] = i
	}
	for _, entry := range renames {
		cut := strings.LastIndexByte(entry, '=')
		place := r.column(entry[cut+1:])
		if place == unknown {
			return nil, fmt.Errorf("--map %s: %s has no such column; its columns are %s", entry, name, strings.Join(r.names(), ", "))
		}
		r.renamed[mapKey(entry[:cut])] = place
	}
	return r, nil
}

// looseName keeps the letters and digits of a name, in lower case, so that "Item ID" is item_id.
func looseName(name string) string { return strings.Join(words(name), "") }

// mapKey also keeps a name's symbols, so that --map can tell "Price %" from "Price".
func mapKey(name string) string {
	return looseName(name) + strings.Map(func(r rune) rune {
		if unicode.IsSymbol(r) || r == '%' || r == '#' {
			return r
		}
		return -1
	}, name)
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

func (r *relation) column(name string) int {
	if place, found := r.exact[name]; found {
		return place
	}
	if name == "" {
		return ignored
	}
	if place, found := r.loose[looseName(name)]; found {
		return place
	}
	return unknown
}

// place returns the column that a file's name stands for, or unknown or ignored.
func (r *relation) place(name string) int {
	if place, found := r.renamed[mapKey(name)]; found {
		return place
	}
	return r.column(name)
}

// score rates a row as a header by the columns that it names, and then by its width.
func (r *relation) score(header []types.Column) int {
	named := map[int]bool{}
	for _, c := range header {
		if place := r.place(c.Name); place >= 0 {
			named[place] = true
		}
	}
	return len(named)<<16 + min(len(named), 1)*min(len(header), 1<<16-1)
}

func (r *relation) shape() (shape []types.Column) {
	for _, c := range r.columns {
		shape = append(shape, c.Column)
	}
	return shape
}

func (r *relation) names() (names []string) {
	for _, c := range r.columns {
		names = append(names, c.Name)
	}
	return names
}

// copyInto returns the COPY statement for some of the columns.
func (r *relation) copyInto(places []int, options string) string {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = parser.QuoteIdent(r.columns[place].Name)
	}
	return fmt.Sprintf("COPY %s (%s) FROM STDIN (%s)", r.name, strings.Join(names, ", "), options)
}

// leftOver says which of a file's columns go nowhere, and which of the relation's
// it lacks. Both at once are an error, since a name is then most likely misspelled.
func (r *relation) leftOver(header []types.Column) (notes []string, err error) {
	var extra []string
	missing := r.names()
	for _, c := range header {
		if place := r.place(c.Name); place == unknown {
			extra = append(extra, strconv.Quote(c.Name))
		} else if place >= 0 {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == r.columns[place].Name })
		}
	}
	if len(extra) > 0 {
		notes = append(notes, fmt.Sprintf("%s has no column for %s", r.name, strings.Join(extra, ", ")))
	}
	if len(missing) > 0 {
		notes = append(notes, "the file has nothing for "+strings.Join(missing, ", "))
	}
	if len(notes) == 2 {
		return nil, fmt.Errorf("%s, and %s; add --map NAME=COLUMN to pair them, or --map NAME= to leave one out", notes[0], notes[1])
	}
	return notes, nil
}
