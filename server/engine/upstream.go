package engine

import (
	"context"
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
)

// holdBack waits for the transactions that may add rows to a stream, and keeps out new ones until t ends.
// A derived stream has no writers of its own, so it takes the locks of all that feeds it, from the top.
func (t *Txn) holdBack(ctx context.Context, definitions *catalog.Catalog, stream catalog.ID) error {
	relation := definitions.Relation(stream)
	if relation == nil || relation.Derivation == nil {
		return t.db.locks.acquire(ctx, &t.locks, stream, true)
	}
	upstream := definitions.Upstream(relation)
	if err := t.lock(ctx, Access{Writes: slices.ContainsFunc(upstream, isTable)}); err != nil {
		return err
	}
	for _, feeder := range slices.DeleteFunc(upstream, isTable) {
		if err := t.db.locks.acquire(ctx, &t.locks, feeder.ID, true); err != nil {
			return err
		}
	}
	return nil
}

func isTable(relation *catalog.Relation) bool { return relation.Kind == catalog.Table }

// noteReadOfDerived records that a repeatable transaction depends on whatever makes the rows of a view's
// streams at commit: when a proposal is accepted, it is not known yet which such rows those before it make.
func (t *Txn) noteReadOfDerived(view *catalog.Relation) {
	definitions := t.Catalog()
	for _, stream := range definitions.Feeders(view) {
		switch {
		case stream.Derivation == nil:
		case stream.Derivation.Follows != 0:
			t.noteRead(definitions.Relation(stream.Derivation.Follows))
		case !slices.Contains(t.read, stream.ID):
			t.read = append(t.read, stream.ID)
			t.noteReadOfDerived(stream)
		}
	}
}

// admitBelow fails if a target has no room for what a change of a table may add to derived streams.
func (s *Statement) admitBelow(table *catalog.Relation) error {
	routes, _ := cached(&s.definitions.routesBelow, table.ID, func() (*[]export.Route, error) {
		var routes []export.Route
		for _, relation := range s.Catalog().Downstream(table.ID) {
			if relation.Derivation != nil && relation.Target != "" {
				routes = append(routes, routeOf(relation, s.Catalog()))
			}
		}
		return &routes, nil
	})
	for _, route := range *routes {
		if err := s.txn.db.exports.Admit(route); err != nil {
			return err
		}
	}
	return nil
}
