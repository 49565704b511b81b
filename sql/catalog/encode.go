package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// formatVersion is written into every record. Adding a field that may be absent
// does not change it.
const formatVersion = 1

// countersID is the record that holds the catalog's counters.
const countersID ID = 0

// A Record is the stored form of one object. In a Diff, nil Data deletes it.
type Record struct {
	ID   ID
	Data []byte
}

// An envelope is the JSON of a record: the version and one other field.
type envelope struct {
	Version  int       `json:"version"`
	Counters *counters `json:"counters,omitempty"`
	Schema   *Schema   `json:"schema,omitempty"`
	Relation *Relation `json:"relation,omitempty"`
	Role     *Role     `json:"role,omitempty"`
	Database *Database `json:"database,omitempty"`

	Procedure *Procedure `json:"procedure,omitempty"`
}

func wrap(object Object) (e envelope) {
	e.Schema, _ = object.(*Schema)
	e.Relation, _ = object.(*Relation)
	e.Role, _ = object.(*Role)
	e.Database, _ = object.(*Database)
	e.Procedure, _ = object.(*Procedure)
	return e
}

func (e envelope) object() Object {
	switch {
	case e.Schema != nil:
		return e.Schema
	case e.Relation != nil:
		return e.Relation
	case e.Role != nil:
		return e.Role
	case e.Database != nil:
		return e.Database
	case e.Procedure != nil:
		return e.Procedure
	}
	return nil
}

func (e envelope) record(id ID) Record {
	e.Version = formatVersion
	data, err := json.Marshal(e)
	if err != nil {
		panic(err) // Definitions hold only strings, integers and booleans.
	}
	return Record{id, data}
}

// Diff returns the writes that turn the stored form of before into that of after.
func Diff(before, after *Catalog) []Record {
	if before == after {
		return nil
	}
	if before.unstored {
		before = new(Catalog)
	}
	var records []Record
	if before.counters != after.counters {
		records = append(records, envelope{Counters: &after.counters}.record(countersID))
	}
	for _, object := range before.objects {
		if _, kept := after.findID(object.ObjectID()); !kept {
			records = append(records, Record{ID: object.ObjectID()})
		}
	}
	for _, object := range after.objects {
		if at, found := before.findID(object.ObjectID()); !found || before.objects[at] != object {
			records = append(records, wrap(object).record(object.ObjectID()))
		}
	}
	return records
}

// Load returns the catalog that the stored records describe. With none, that is New().
func Load(records []Record) (*Catalog, error) {
	if len(records) == 0 {
		return New(), nil
	}
	c := new(Catalog)
	for _, record := range records {
		if err := c.load(record); err != nil {
			return nil, fmt.Errorf("catalog record %d: %w", record.ID, err)
		}
	}
	if c.counters.NextID < FirstID {
		return nil, fmt.Errorf("catalog record %d is missing", countersID)
	}
	c.startIDs()
	slices.SortFunc(c.objects, func(a, b Object) int { return cmp.Compare(a.ObjectID(), b.ObjectID()) })
	slices.SortFunc(c.names, func(a, b *nameEntry) int { return a.compare(b.qualifiedName) })
	return c, nil
}

func (c *Catalog) load(record Record) error {
	var e envelope
	err := json.Unmarshal(record.Data, &e)
	object := e.object()
	switch {
	case e.Version != formatVersion && (err == nil || e.Version != 0):
		return fmt.Errorf("it has format version %d, and this build reads version %d", e.Version, formatVersion)
	case err != nil:
		return err
	case e.Counters != nil:
		c.counters = *e.Counters
		return nil
	case object == nil || object.ObjectID() != record.ID:
		return fmt.Errorf("it holds no object with that ID")
	case e.Relation != nil && (e.Relation.Kind < Table || e.Relation.Kind >= System || slices.Contains(e.Relation.Indexes, nil)):
		return fmt.Errorf("relation %q is of an unknown kind or is damaged", e.Relation.Name)
	}
	c.objects = append(c.objects, object)
	for _, name := range object.names() {
		c.names = append(c.names, &nameEntry{name, object})
	}
	return nil
}
