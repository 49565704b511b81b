package engine

import (
	"sync"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// definitions is a catalog, with its streams and views compiled on first use.
type definitions struct {
	catalog *catalog.Catalog
	streams sync.Map // catalog.ID to *streams.Stream
	views   sync.Map // catalog.ID to *views.View
	taps    sync.Map // catalog.ID to tappedStream
	graph   func() (*views.Graph, error)
	// derivedStreams maps a catalog.ID to a *views.Derived, and spareWindows to a *streams.Windows.
	derivedStreams, spareWindows sync.Map
	routesBelow                  sync.Map // a table's catalog.ID to a *[]export.Route
	orderedStreams               func() []*catalog.Relation
	// timeSources maps a view's catalog.ID to what timeSourcesOf returns.
	timeSources sync.Map
	clock       func() int64
	// compile is the method view, bound once.
	compile func(catalog.ID) (*views.View, error)
}

func (db *Database) newDefinitions(c *catalog.Catalog) *definitions {
	d := &definitions{catalog: c, clock: db.now}
	d.compile = d.view
	d.graph = sync.OnceValues(func() (*views.Graph, error) { return views.NewGraph(c, d.compile) })
	d.orderedStreams = sync.OnceValue(func() []*catalog.Relation { return orderStreams(c) })
	return d
}

func cached[T any](cache *sync.Map, id catalog.ID, create func() (*T, error)) (*T, error) {
	known, ok := cache.Load(id)
	if !ok {
		created, err := create()
		if err != nil {
			return nil, err
		}
		known, _ = cache.LoadOrStore(id, created)
	}
	return known.(*T), nil
}

// view returns what describes the groups of a relation.
func (d *definitions) view(id catalog.ID) (*views.View, error) {
	return cached(&d.views, id, func() (*views.View, error) {
		if relation := d.catalog.Relation(id); relation.Derivation == nil {
			view, err := views.Compile(relation, d.catalog)
			if err == nil {
				view.Clock = d.clock
			}
			return view, err
		}
		derived, err := d.derived(id)
		if err != nil {
			return nil, err
		}
		return derived.View, nil
	})
}

func (d *definitions) stream(id catalog.ID) (*streams.Stream, error) {
	return cached(&d.streams, id, func() (*streams.Stream, error) {
		route := func(relation *catalog.Relation) export.Route { return routeOf(relation, d.catalog) }
		return streams.Compile(id, &streams.Definitions{Catalog: d.catalog, View: d.view, Derived: d.derived, Route: route})
	})
}
