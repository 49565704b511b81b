package catalog

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/sql/types"
)

// withTable adds a table of integer columns.
func withTable(c *Catalog, schema ID, name string, columns ...string) (*Catalog, *Relation) {
	id, c := c.NewID()
	table := &Relation{ID: id, Storage: id, Schema: schema, Name: name, Kind: Table, Owner: BootstrapRole}
	for _, column := range columns {
		table.LastColumn++
		table.Columns = append(table.Columns, Column{ID: table.LastColumn, Name: column, Type: types.Int4.Type()})
	}
	return c.Put(table), table
}

func TestEditsLeaveOlderCatalogsAlone(t *testing.T) {
	first, table := withTable(New(), PublicSchema, "t", "a")
	renamed := table.Clone()
	renamed.Name, renamed.Indexes = "u", []*Index{{ID: 20000, Storage: 20001, Name: "t", Columns: []ColumnID{1}}}
	second := first.Put(renamed)

	if relation, index := first.Named(PublicSchema, "t"); relation != table || index != nil {
		t.Errorf("before the rename, t is %v, %v", relation, index)
	}
	if relation, index := second.Named(PublicSchema, "t"); relation != renamed || index != renamed.Indexes[0] {
		t.Errorf("after the rename, t is %v, %v", relation, index)
	}
	if got := second.StorageIDs(); !slices.Equal(got, []ID{table.ID, 20001}) {
		t.Errorf("storage IDs are %v", got)
	}
	if relation, _ := second.Remove(table.ID).Named(PublicSchema, "t"); relation != nil {
		t.Error("an index outlives its table")
	}
}

func TestIDsAndGenerationsAreNeverRepeated(t *testing.T) {
	c := New()
	rolledBack, _ := c.NewID()
	if next, _ := c.NewID(); next == rolledBack {
		t.Errorf("ID %d was given out twice", next)
	}
	now := time.Unix(1000, 0)
	first, c := c.NewCreated(now)
	restarted, err := Load(Diff(New(), c))
	if err != nil {
		t.Fatal(err)
	}
	if second, _ := restarted.NewCreated(now.Add(-time.Hour)); second <= first {
		t.Errorf("generation %d follows %d", second, first)
	}
}

func TestDiffsAddUpToTheCatalog(t *testing.T) {
	disk := map[ID]Record{}
	current := New()
	commit := func(next *Catalog, wantWrites int) {
		t.Helper()
		writes := Diff(current, next)
		for _, record := range writes {
			if disk[record.ID] = record; record.Data == nil {
				delete(disk, record.ID)
			}
		}
		loaded, err := Load(slices.Collect(maps.Values(disk)))
		if err != nil {
			t.Fatal(err)
		}
		if len(writes) != wantWrites || loaded.counters != next.counters || !reflect.DeepEqual(loaded.names, next.names) {
			t.Fatalf("%d writes, want %d; loaded %+v, want %+v", len(writes), wantWrites, loaded, next)
		}
		current = loaded
	}
	commit(current, 0)
	next, table := withTable(current, PublicSchema, "t", "a", "b")
	commit(next, 4)
	next, _ = withTable(current, PublicSchema, "u")
	commit(next, 2)
	commit(current.Remove(table.ID), 1)
}

// The fixture pins version 1: a record on each line, after its ID. It never changes.
func format1Records(t testing.TB) (records []Record) {
	data, err := os.ReadFile("testdata/format_v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		number, json, _ := strings.Cut(strings.TrimSpace(line), " ")
		id, _ := strconv.Atoi(number)
		records = append(records, Record{ID(id), []byte(json)})
	}
	return records
}

func TestFormat1StillLoads(t *testing.T) {
	records := format1Records(t)
	c, err := Load(records)
	if err != nil {
		t.Fatal(err)
	}
	if again := Diff(New(), c); !reflect.DeepEqual(again, records) {
		t.Errorf("written again, the records are\n%v", again)
	}
	stream, _ := c.Named(PublicSchema, "bids")
	if views := c.ViewsOn(stream.ID); len(views) != 1 || !views[0].Query.Uses(stream.ID, 1) || stream.Columns[1].Type.String() != "numeric(8,2)" {
		t.Errorf("stream %+v has views %+v", stream, views)
	}
}

func TestLoadRefusesWhatItCannotRead(t *testing.T) {
	for data, want := range map[string]string{
		`{"version":2,"relation":[]}`:                   "format version 2",
		`{"version":1,"relation":`:                      "unexpected end",
		`{"version":1}`:                                 "no object",
		`{"version":1,"relation":{"id":7,"kind":99}}`:   "unknown kind",
		`{"version":1,"schema":{"id":7,"name":"only"}}`: "record 0 is missing",
	} {
		if _, err := Load([]Record{{7, []byte(data)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load(%s) = %v, want %q", data, err, want)
		}
	}
}

// FuzzLoad wants a record that loads to survive being stored again.
func FuzzLoad(f *testing.F) {
	records := format1Records(f)
	for i, record := range records {
		f.Add(uint8(i), record.Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		changed := slices.Clone(records)
		changed[int(which)%len(changed)].Data = data
		loaded, err := Load(changed)
		if err != nil {
			return
		}
		stored := Diff(New(), loaded)
		if again, err := Load(stored); err != nil || !reflect.DeepEqual(Diff(New(), again), stored) {
			t.Errorf("%s does not survive a round trip: %v", data, err)
		}
	})
}
