package engine

import (
	"context"

	"github.com/weirdb/weir/server/engine/ddl"
	"github.com/weirdb/weir/sql/catalog"
)

// SetCatalog implements ddl.Txn.
func (s *Statement) SetCatalog(changed *catalog.Catalog) {
	t := s.txn
	t.retired = append(t.retired, missingFrom(changed.StorageIDs(), s.Catalog().StorageIDs())...)
	t.definitions = &definitions{catalog: changed}
	s.definitions = t.definitions
}

// LockStream implements ddl.Txn.
func (s *Statement) LockStream(ctx context.Context, stream catalog.ID) error {
	return s.txn.db.locks.acquire(ctx, &s.txn.locks, stream, true)
}

// BuildIndex implements ddl.Txn.
func (s *Statement) BuildIndex(ctx context.Context, table *catalog.Relation, index *catalog.Index) error {
	if err := s.txn.noteWrite(table); err != nil {
		return err
	}
	return s.tableWriter().BuildIndex(ctx, table, index)
}

// TargetWarning implements ddl.Txn.
func (s *Statement) TargetWarning(target string) string { return s.txn.db.exports.Warning(target) }

// DiscardBacklog implements ddl.Txn.
func (s *Statement) DiscardBacklog(stream *catalog.Relation) error {
	s.txn.discards = append(s.txn.discards, routeOf(stream, s.Catalog()))
	return nil
}

var _ ddl.Txn = (*Statement)(nil)
