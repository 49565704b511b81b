package engine

import (
	"sync"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// definitions is a catalog, with its streams and views compiled on first use.
type definitions struct {
	catalog *catalog.Catalog
	streams sync.Map // catalog.ID to *streams.Stream
	views   sync.Map // catalog.ID to *views.View
	graph   func() (*views.Graph, error)
	// compile is the method view, bound once.
	compile func(catalog.ID) (*views.View, error)
}

func newDefinitions(c *catalog.Catalog) *definitions {
	d := &definitions{catalog: c}
	d.compile = d.view
	d.graph = sync.OnceValues(func() (*views.Graph, error) { return views.NewGraph(c, d.compile) })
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

func (d *definitions) view(id catalog.ID) (*views.View, error) {
	return cached(&d.views, id, func() (*views.View, error) { return views.Compile(d.catalog.Relation(id), d.catalog) })
}

func (d *definitions) stream(id catalog.ID) (*streams.Stream, error) {
	return cached(&d.streams, id, func() (*streams.Stream, error) {
		stream := &streams.Stream{Relation: d.catalog.Relation(id)}
		stream.Route = routeOf(stream.Relation, d.catalog)
		for _, relation := range d.catalog.ViewsOn(id) {
			view, err := d.view(relation.ID)
			if err != nil {
				return nil, err
			}
			stream.Views, stream.Joins = append(stream.Views, view), stream.Joins || view.Query.HasJoin()
			if relation.Target != "" {
				stream.Migrations = append(stream.Migrations, routeOf(relation, d.catalog))
			}
		}
		return stream, nil
	})
}
