package pgcatalog

import (
	"fmt"
	"testing"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
)

// busy is an engine and a session with one of everything.
type busy struct{ *catalog.Catalog }

func (busy) Exports() []Export                                { return []Export{{Stream: "s", Target: "t"}} }
func (busy) SequencePosition(*catalog.Relation) (int64, bool) { return 1, true }

func (busy) Stats(*catalog.Relation) RelationStats { return RelationStats{Rows: 3} }
func (busy) Size(catalog.ID) int64                 { return 1 }
func (b busy) Scope() *catalog.Scope               { return b.Catalog.Scope([]string{"public"}) }
func (busy) User() catalog.ID                      { return catalog.BootstrapRole }
func (busy) Settings() []Setting                   { return []Setting{{Name: "s", Choices: []string{"a"}}} }
func (busy) Activity() []Activity {
	return []Activity{{Role: catalog.BootstrapRole, Address: "[::1]:5"}}
}
func (busy) Cursors() []Cursor { return []Cursor{{Name: "c"}} }
func (busy) PreparedStatements() []Prepared {
	return []Prepared{{Params: []types.Type{types.Int4.Type()}}}
}

// sampleState has a relation of every kind, each with a column of every type.
func sampleState() *State {
	c := catalog.New()
	for kind := catalog.Table; kind < catalog.System; kind++ {
		id := catalog.FirstID + 10*catalog.ID(kind)
		r := &catalog.Relation{ID: id, Kind: kind, Schema: catalog.PublicSchema, Name: fmt.Sprint("r", id), Owner: catalog.BootstrapRole, Comment: "c"}
		for _, t := range types.All() {
			r.LastColumn++
			r.Columns = append(r.Columns, catalog.Column{ID: r.LastColumn, Name: t.InternalName(), Type: t})
		}
		switch kind {
		case catalog.Table:
			r.Columns[2].NotNull, r.Columns[2].Default = true, &catalog.Source{SQL: "NULL"}
			r.Checks = []catalog.Check{{ID: id + 1, Name: "check", Expr: &catalog.Source{SQL: "true"}}}
			r.Indexes = []*catalog.Index{{ID: id + 2, Constraint: id + 3, Name: "key", Unique: true, Columns: []catalog.ColumnID{3}}}
		case catalog.Stream:
			r.PartitionColumn = 1
		case catalog.Sequence:
			r.Sequence = &catalog.SequenceOptions{Kind: types.Int4}
		default:
			r.Query = &catalog.Source{SQL: "SELECT"}
		}
		c = c.Put(r)
	}
	return &State{Catalog: c, Engine: busy{c}, Session: busy{c}}
}

func TestEveryValueFitsItsColumn(t *testing.T) {
	state := sampleState()
	for relation := range catalog.SystemRelations() {
		scan := exec.Scan{Relation: relation}
		for i := range relation.Columns {
			scan.Columns = append(scan.Columns, i)
		}
		rows, err := Scan(scan, state)
		if err != nil {
			t.Fatal(err)
		}
		for batch, _ := rows.Next(); batch != nil; batch, _ = rows.Next() {
			for i, column := range batch.Columns {
				if column.Len() != batch.Len || batch.Len > types.BatchRows {
					t.Errorf("%s.%s has %d values in %d rows", relation.Name, relation.Columns[i].Name, column.Len(), batch.Len)
				}
			}
		}
	}
}

// A misspelled name in a row would silently leave its column at the default.
func TestRowsNameOnlyTheirColumns(t *testing.T) {
	state := sampleState()
	sharesRows := map[string]bool{"check_constraints": true, "constraint_column_usage": true}
	for _, table := range tables {
		if table.rows == nil || sharesRows[table.relation.Name] {
			continue
		}
		table.rows(state, func(r row) {
			for name := range r {
				if table.relation.ColumnNamed(name) < 0 {
					t.Fatalf("%s has no column %s", table.relation.Name, name)
				}
			}
		})
	}
}

func TestWithoutOuterParentheses(t *testing.T) {
	for text, want := range map[string]string{
		"(a > 0)": "a > 0", "(a)::text": "(a)::text", "(a = ')')": "a = ')'", `("(" > 0)`: `"(" > 0`, "now()": "now()", "(": "(", "": "",
	} {
		if got := withoutOuterParentheses(text); got != want {
			t.Errorf("withoutOuterParentheses(%q) = %q, want %q", text, got, want)
		}
	}
}
