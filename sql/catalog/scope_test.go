package catalog

import (
	"slices"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

func TestSearchPath(t *testing.T) {
	c, inPublic := withTable(New(), PublicSchema, "t")
	schema, c := c.NewID()
	c, inOther := withTable(c.Put(&Schema{ID: schema, Name: "other"}), schema, "t")
	for _, test := range []struct {
		path   []string
		schema string
		want   *Relation
	}{
		{[]string{"public", "other"}, "", inPublic},
		{[]string{"missing", "other", "public"}, "", inOther},
		{nil, "other", inOther},
		{nil, "", nil},
		{[]string{"public"}, "missing", nil},
	} {
		found, err := c.Scope(test.path).Resolve(test.schema, "t")
		if test.want == nil && (err == nil || sql.AsError(err).Code != sql.UndefinedTable) || test.want != nil && found.Relation != test.want {
			t.Errorf("%q.t on path %q = %+v, %v", test.schema, test.path, found, err)
		}
	}
}

func TestStoredNamesKeepTheirMeaning(t *testing.T) {
	c, table := withTable(New(), PublicSchema, "t", "unused", "a")
	recording := c.RecordingScope([]string{"public"})
	reference, _ := recording.Resolve("", "t")
	reference.Use(1)
	source := recording.Source("SELECT a FROM t", "UTC", 0)
	if !source.Uses(table.ID, 0) || source.Uses(table.ID, 1) || !source.Uses(table.ID, 2) {
		t.Errorf("recorded %+v", source)
	}

	changed := table.Clone()
	changed.Name, changed.Columns = "u", []Column{{ID: 2, Name: "b"}, {ID: 3, Name: "a"}}
	c, _ = withTable(c.Put(changed), PublicSchema, "t", "a")
	reference, err := c.StoredScope(source).Resolve("", "t")
	if err != nil || reference.Relation != changed || !slices.Equal(reference.Columns, []VisibleColumn{{"unused", -1}, {"a", 0}}) {
		t.Errorf("t is now %+v, %v", reference, err)
	}
}

// everyName resolves any name to one OID.
type everyName uint32

func (everyName) NameOf(types.Kind, uint32) (string, bool)   { return "", false }
func (n everyName) OIDOf(types.Kind, string) (uint32, error) { return uint32(n), nil }

func TestStoredLiteralsKeepTheirMeaning(t *testing.T) {
	recording := New().RecordingScope(nil)
	format, _ := recording.Format(&types.Format{Names: everyName(1)})
	if _, err := format.Names.OIDOf(types.RegClass, "s"); err != nil {
		t.Fatal(err)
	}
	source := recording.Source("nextval('s')", "Asia/Tokyo", 42)

	format, err := New().StoredScope(source).Format(&types.Format{Names: everyName(2), Now: 99})
	if err != nil {
		t.Fatal(err)
	}
	if oid, _ := format.Names.OIDOf(types.RegClass, "s"); oid != 1 || format.Now != 42 || format.Zone.String() != "Asia/Tokyo" {
		t.Errorf("s is %d under %+v", oid, format)
	}
}
