package postgres

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

const (
	maxNameBytes = 63
	// mark is the comment on the columns that weir has made. It alters no others.
	mark = "Follows the type of a column in weir."
)

// errUnfit says that a table has to be altered first. No row has been taken by then.
var errUnfit = errors.New("the table does not fit the stream's columns")

// A table is where the rows of one shape go.
type table struct {
	schema, name string
	// columns has the names and types that the stream's columns are created with.
	columns   []types.Column
	mayChange bool
}

// A column is what PostgreSQL has under a name.
type column struct {
	Name string
	OID  uint32
	Mod  int32
	Ours bool
}

var systemColumns = []string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}

func (t *tableTarget) tableFor(rows *target.Rows) (*table, error) {
	generation := strconv.FormatInt(t.source.ShapeGeneration(rows.ShapeSince), 10)
	name := strings.NewReplacer("{stream}", t.source.Stream, "{generation}", generation).Replace(t.config.Table)
	if name == cursorTable {
		return nil, fmt.Errorf("the table %s holds the cursors; give the target another table", cursorTable)
	}
	into := &table{schema: t.schema, name: shorten(name), mayChange: t.config.CreateTables}
	for _, c := range rows.Columns {
		if slices.Contains(systemColumns, c.Name) {
			for taken := true; taken; {
				c.Name += "_"
				taken = slices.ContainsFunc(rows.Columns, func(other types.Column) bool { return other.Name == c.Name })
			}
		}
		// The kinds from Record on mean something only within one database.
		if c.Type.Kind >= types.Record {
			c.Type = types.Text.Type()
		}
		into.columns = append(into.columns, types.Column{Name: shorten(c.Name), Type: c.Type})
	}
	return into, nil
}

// shorten keeps long names apart, which PostgreSQL would cut to the same.
func shorten(name string) string {
	if len(name) <= maxNameBytes {
		return name
	}
	return fmt.Sprintf("%s~%08x", strings.ToValidUTF8(name[:maxNameBytes-9], ""), crc32.ChecksumIEEE([]byte(name)))
}

func (t *table) String() string { return quote(t.schema, t.name) }

// describe returns what PostgreSQL has for each column, which is zero if it has nothing.
func (t *table) describe(tx *transaction) ([]column, error) {
	rows, _ := tx.conn.Query(tx.ctx, `
		SELECT attname::text, atttypid, atttypmod, col_description(attrelid, attnum) IS NOT DISTINCT FROM $2
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped`, t.String(), mark)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[column])
	found := make([]column, len(t.columns))
	for _, c := range all {
		if i := slices.IndexFunc(t.columns, func(wanted types.Column) bool { return wanted.Name == c.Name }); i >= 0 {
			found[i] = c
		}
	}
	return found, err
}

// changes returns the statements that make the table hold every value of the stream.
func (t *table) changes(found []column) (statements []string) {
	if !t.mayChange {
		return nil
	}
	for i, wanted := range t.columns {
		name := quote(wanted.Name)
		present, known := types.FromOID(found[i].OID)
		present.Mod = found[i].Mod + 1
		if found[i].OID == 0 {
			statements = append(statements,
				fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", t, name, typeName(wanted.Type)),
				fmt.Sprintf("COMMENT ON COLUMN %s.%s IS '%s'", t, name, mark))
		} else if wide := widen(present, wanted.Type); found[i].Ours && known && wide != present {
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %[2]s::%[3]s", t, name, typeName(wide)))
		}
	}
	return statements
}

func (t *table) alter(tx *transaction) error {
	if err := tx.exec(lockDefinitions); err != nil {
		return err
	}
	var exists bool
	if err := tx.conn.QueryRow(tx.ctx, "SELECT to_regclass($1) IS NOT NULL", t.String()).Scan(&exists); err != nil {
		return err
	}
	found, err := t.describe(tx)
	if err != nil {
		return err
	}
	statements := t.changes(found)
	if !exists {
		statements = slices.Insert(statements, 0, fmt.Sprintf("CREATE TABLE %s ()", t))
	}
	return tx.exec(strings.Join(statements, ";"))
}

// typeName spells a type for a definition, where a bare "character" would mean one character.
func typeName(t types.Type) string {
	if t.Mod == 0 {
		return t.InternalName()
	}
	return t.String()
}

// ladders list kinds that each hold all values of those before them.
var ladders = [][]types.Kind{
	{types.Int2, types.Int4, types.Int8, types.Numeric},
	{types.Date, types.Timestamp, types.Timestamptz},
	{types.Float4, types.Float8},
}

// widen returns a type that holds all values of two. In the end that is text.
func widen(a, b types.Type) types.Type {
	if a == b {
		return a
	}
	if a.Array == b.Array {
		if a.Kind == b.Kind {
			return a.Plain()
		}
		for _, ladder := range ladders {
			if i, j := slices.Index(ladder, a.Kind), slices.Index(ladder, b.Kind); i >= 0 && j >= 0 {
				return types.Type{Kind: ladder[max(i, j)], Array: a.Array}
			}
		}
	}
	return types.Text.Type()
}
