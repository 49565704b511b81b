package engine

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// An Isolation is a transaction's isolation level.
type Isolation uint8

// Both higher levels read one snapshot. If they write, they fail when a relation
// that they read has changed, which makes both of them serializable.
const (
	ReadCommitted Isolation = iota
	RepeatableRead
	Serializable
)

var (
	errConcurrentUpdate = sql.Errorf(sql.SerializationFailure, "could not serialize access due to concurrent update").
				WithHint("The transaction might succeed if retried.")
	errConcurrentDefinition = sql.Errorf(sql.SerializationFailure, "could not serialize access due to a concurrent change of definitions").
				WithHint("The transaction might succeed if retried.")
)

// noteRead records that a repeatable transaction depends on a relation's rows.
func (t *Txn) noteRead(relation *catalog.Relation) {
	if t.isWriter && t.db.replica != nil {
		t.relyOnTables(relation)
	}
	if t.pinned == nil || slices.Contains(t.read, relation.Storage) {
		return
	}
	t.read = append(t.read, relation.Storage)
	t.noteReadOfDerived(relation)
	// When a proposal is accepted, it is not known yet which views on views those before it change.
	if relation.Kind == catalog.MaterializedView && len(relation.Streams) == 0 {
		for _, source := range t.Catalog().Sources(relation) {
			if source.Kind == catalog.MaterializedView || source.Kind == catalog.Table {
				t.noteRead(source)
			}
		}
	}
}

// isStale reports whether a table has changed since a repeatable transaction's snapshot.
func (t *Txn) isStale(table *catalog.Relation) bool {
	return t.pinned != nil && t.db.committer.changedAfter(table.Storage, t.pinned.commit)
}

// noteWrite fails if a repeatable transaction is about to change a table that is not as it sees it.
func (t *Txn) noteWrite(table *catalog.Relation) error {
	if !slices.Contains(t.written, table.Storage) {
		t.written = append(t.written, table.Storage)
	}
	if t.relyOnRelation(table); t.pinned == nil {
		return nil
	}
	if t.noteRead(table); t.isStale(table) {
		return errConcurrentUpdate
	}
	return t.checkDefinition(table.ID)
}

// checkDefinition fails if a relation, or the set of views on it, has changed
// since a repeatable transaction's snapshot. The caller's locks hold them still.
func (t *Txn) checkDefinition(id catalog.ID) error {
	seen, latest := t.pinned.definitions.catalog, t.db.Catalog()
	if seen != latest && (seen.Relation(id) != latest.Relation(id) || !slices.Equal(seen.Downstream(id), latest.Downstream(id))) {
		return errConcurrentDefinition
	}
	return nil
}
