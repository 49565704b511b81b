package engine

import (
	"context"

	"github.com/weirdb/weir/server/engine/ddl"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/views"
)

// SetCatalog implements ddl.Txn.
func (s *Statement) SetCatalog(changed *catalog.Catalog) {
	t := s.txn
	t.rely(definitionBit)
	t.retired = append(t.retired, missingFrom(changed.StorageIDs(), s.Catalog().StorageIDs())...)
	t.definitions = t.db.newDefinitions(changed)
	s.definitions, s.state = t.definitions, nil
}

// LockStream implements ddl.Txn.
func (s *Statement) LockStream(ctx context.Context, stream catalog.ID) error {
	return s.txn.holdBack(ctx, s.Catalog(), stream)
}

// BuildIndex implements ddl.Txn.
func (s *Statement) BuildIndex(ctx context.Context, table *catalog.Relation, index *catalog.Index) error {
	if err := s.txn.noteWrite(table); err != nil {
		return err
	}
	return s.tableWriter().BuildIndex(ctx, table, index)
}

// BuildView implements ddl.Txn. A view in the cascade is built at the commit, or when it is read.
func (s *Statement) BuildView(relation *catalog.Relation) error {
	view, err := s.definitions.view(relation.ID)
	if err != nil || view.InCascade() {
		return err
	}
	for _, source := range view.Query.Sources {
		s.txn.noteRead(source)
	}
	return s.txn.inserts.Delta(view).Build(s.stateOf(s.writtenTables(), nil))
}

// AdoptView implements ddl.Txn. The view's streams are locked, so it waits only for commits that are under way.
func (s *Statement) AdoptView(relation, earlier *catalog.Relation, then *catalog.Catalog, origins []int) error {
	view, err := s.definitions.view(relation.ID)
	if err != nil {
		return err
	}
	old, err := views.Compile(earlier, then)
	if err != nil {
		return err
	}
	t := s.txn
	t.rely(earlier.Storage)
	t.db.committer.awaitAccepted()
	latest := t.db.state.pin()
	defer t.db.state.unpin(latest)
	state := &views.State{Versions: latest.views, Disk: latest.disk.Snapshot, Layers: t.inserts.Freeze()}
	return t.inserts.Delta(view).Adopt(old, state, origins)
}

// TargetWarning implements ddl.Txn.
func (s *Statement) TargetWarning(target string, confide bool) string {
	return s.txn.db.exports.Warning(target, confide)
}

// DiscardBacklog implements ddl.Txn.
func (s *Statement) DiscardBacklog(stream *catalog.Relation) error {
	s.txn.rely(definitionBit)
	s.txn.discards = append(s.txn.discards, routeOf(stream, s.Catalog()))
	return nil
}

var _ ddl.Txn = (*Statement)(nil)
