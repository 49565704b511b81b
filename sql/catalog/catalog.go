package catalog

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// An ID names an object, or the data of one. It is also the OID that clients
// see. An ID is never given out again.
type ID uint32

// The fixed IDs are PostgreSQL's, because some clients have them built in.
const (
	DatabaseID        ID = 5
	BootstrapRole     ID = 10
	SystemSchema      ID = 11
	PublicSchema      ID = 2200
	InformationSchema ID = 13000
	// FirstID is the lowest ID of an object that a user creates.
	FirstID ID = 16384
)

// DatabaseName is the name of the one database, and of its first role.
const DatabaseName = "weir"

// An Object is a definition that is stored on its own: a *Schema, *Relation, *Role,
// *Procedure or *Database. Once in a catalog it is never changed; edit a copy and Put that.
type Object interface {
	// ObjectID returns the ID under which the object is stored.
	ObjectID() ID
	// names returns the names that the object occupies.
	names() []qualifiedName
}

// A qualifiedName is a name within a schema, or within one of the spaces below.
type qualifiedName struct {
	space ID
	name  string
}

// These spaces cannot be mistaken for a schema's ID.
const (
	schemaSpace ID = iota + 1
	roleSpace
)

type nameEntry struct {
	qualifiedName
	object Object
}

// A Catalog is an immutable set of definitions. An edit copies two slices of
// pointers and shares the objects, so equal pointers mean equal definitions.
type Catalog struct {
	counters counters
	// lastID is shared by all catalogs that descend from one, so that an ID is
	// not used again even after its transaction rolls back.
	lastID *atomic.Uint32
	// unstored marks the catalog of a new database, of which nothing is on disk.
	unstored bool
	objects  []Object     // by ID
	names    []*nameEntry // by space, then name

	// These are computed when first asked for.
	viewsOnce, holdersOnce sync.Once
	holders                map[ID]*Relation
	views                  map[ID][]*Relation
	memberships            memberships
	derivedOnce            sync.Once
	derived                map[ID][]*Relation
}

// counters outlive the objects that drew from them.
type counters struct {
	NextID      ID    `json:"next_id"`
	LastCreated int64 `json:"last_created"`
}

// New returns the catalog of a new database.
func New() *Catalog {
	c := &Catalog{counters: counters{NextID: FirstID}}
	c.startIDs()
	c = c.Put(bootstrapRole()).
		Put(&Schema{ID: PublicSchema, Name: "public", Owner: BootstrapRole, Comment: "standard public schema"})
	c.unstored = true
	return c
}

func (c *Catalog) startIDs() {
	c.lastID = new(atomic.Uint32)
	c.lastID.Store(uint32(c.counters.NextID - 1))
}

func (c *Catalog) withCounters(next counters) *Catalog {
	return &Catalog{counters: next, lastID: c.lastID, objects: c.objects, names: c.names}
}

// NewID returns an unused ID, and the catalog that knows it is taken.
func (c *Catalog) NewID() (ID, *Catalog) {
	id, next := ID(c.lastID.Add(1)), c.counters
	next.NextID = id + 1
	return id, c.withCounters(next)
}

// NewCreated returns a value for Relation.Created: now, or just after the last
// one given out if the clock has stood still or gone back.
func (c *Catalog) NewCreated(now time.Time) (int64, *Catalog) {
	next := c.counters
	next.LastCreated = max(now.UnixMicro(), next.LastCreated+1)
	return next.LastCreated, c.withCounters(next)
}

// Put returns a catalog in which object is added, or replaces the one with its
// ID. The caller has checked that its names are free.
func (c *Catalog) Put(object Object) *Catalog {
	next := c.Remove(object.ObjectID())
	at, _ := next.findID(object.ObjectID())
	next.objects = slices.Insert(next.objects, at, object)
	for _, name := range object.names() {
		at, _ := next.findName(name)
		next.names = slices.Insert(next.names, at, &nameEntry{name, object})
	}
	return next
}

// Remove returns a catalog without the object that has this ID.
func (c *Catalog) Remove(id ID) *Catalog {
	next := c.withCounters(c.counters)
	next.objects, next.names = slices.Clone(c.objects), slices.Clone(c.names)
	at, found := c.findID(id)
	if !found {
		return next
	}
	next.objects = slices.Delete(next.objects, at, at+1)
	for _, name := range c.objects[at].names() {
		if at, found := next.findName(name); found {
			next.names = slices.Delete(next.names, at, at+1)
		}
	}
	return next
}

func (c *Catalog) findID(id ID) (int, bool) {
	return slices.BinarySearchFunc(c.objects, id, func(o Object, id ID) int { return cmp.Compare(o.ObjectID(), id) })
}

func (c *Catalog) findName(name qualifiedName) (int, bool) {
	return slices.BinarySearchFunc(c.names, name, (*nameEntry).compare)
}

func (e *nameEntry) compare(name qualifiedName) int {
	return cmp.Or(cmp.Compare(e.space, name.space), strings.Compare(e.name, name.name))
}

// byID returns the stored or built-in object of type T with this ID, or nil.
func byID[T Object](c *Catalog, id ID) (object T) {
	for _, from := range [...]*Catalog{c, builtin} {
		if at, found := from.findID(id); found {
			object, _ = from.objects[at].(T)
			break
		}
	}
	return object
}

// byName returns the stored or built-in object that occupies a name, or nil.
func byName[T Object](c *Catalog, space ID, name string) (object T) {
	for _, from := range [...]*Catalog{c, builtin} {
		if at, found := from.findName(qualifiedName{space, name}); found {
			object, _ = from.names[at].object.(T)
			break
		}
	}
	return object
}

// all yields the stored objects of type T, oldest first.
func all[T Object](c *Catalog) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, object := range c.objects {
			if match, ok := object.(T); ok && !yield(match) {
				return
			}
		}
	}
}

// Relation returns the relation with this ID, or nil.
func (c *Catalog) Relation(id ID) *Relation { return byID[*Relation](c, id) }

// Relations yields the relations that users made, oldest first.
func (c *Catalog) Relations() iter.Seq[*Relation] { return all[*Relation](c) }

// Named returns what has this name in a schema: a relation, or an index and its
// relation. The two share one name space. Both are nil if the name is free.
func (c *Catalog) Named(schema ID, name string) (*Relation, *Index) {
	relation := byName[*Relation](c, schema, name)
	if relation == nil {
		return nil, nil
	}
	return relation, relation.IndexNamed(name)
}

// Index returns the index with this ID and its relation, or nils.
func (c *Catalog) Index(id ID) (*Relation, *Index) {
	if relation := c.Holder(id); relation != nil {
		for _, index := range relation.Indexes {
			if index.ID == id {
				return relation, index
			}
		}
	}
	return nil, nil
}

// Holder returns the relation that has the index or constraint with this ID, or nil.
func (c *Catalog) Holder(part ID) *Relation {
	c.holdersOnce.Do(func() {
		c.holders = map[ID]*Relation{}
		for relation := range c.Relations() {
			for i := range relation.Columns {
				c.holders[relation.Columns[i].NotNullID] = relation
			}
			for _, check := range relation.Checks {
				c.holders[check.ID] = relation
			}
			for _, index := range relation.Indexes {
				c.holders[index.ID], c.holders[index.Constraint] = relation, relation
			}
		}
		delete(c.holders, 0)
	})
	return c.holders[part]
}

// ViewsOn returns the materialized views that a change of a relation's rows reaches directly, oldest first.
func (c *Catalog) ViewsOn(source ID) []*Relation {
	c.viewsOnce.Do(func() {
		c.views = map[ID][]*Relation{}
		for relation := range c.Relations() {
			if relation.Kind != MaterializedView {
				continue
			}
			for _, source := range c.Sources(relation) {
				if source.Kind == Stream || len(relation.Streams) == 0 {
					c.views[source.ID] = append(c.views[source.ID], relation)
				}
			}
		}
	})
	return c.views[source]
}

// Sources returns the relations that a view reads, itself or through ordinary views, each once.
func (c *Catalog) Sources(view *Relation) (sources []*Relation) {
	seen := map[ID]bool{}
	var visit func(*Relation)
	visit = func(reader *Relation) {
		for _, binding := range reader.Query.Bindings {
			source := c.Relation(binding.Relation)
			if source == nil || seen[source.ID] {
				continue
			}
			if seen[source.ID], sources = true, append(sources, source); source.Kind == View {
				visit(source)
			}
		}
	}
	visit(view)
	return sources
}

// StorageIDs returns, in order, the IDs of all data that a definition names.
func (c *Catalog) StorageIDs() []ID {
	var ids []ID
	for relation := range c.Relations() {
		ids = append(ids, relation.Storage)
		for _, index := range relation.Indexes {
			ids = append(ids, index.Storage)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id ID) bool { return id == 0 })
}
