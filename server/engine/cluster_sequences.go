package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// NextValue advances a sequence, which no rollback undoes. Calls of it and of SetValue must not overlap.
func (t *Txn) NextValue(ctx context.Context, sequence *catalog.Relation) (int64, error) {
	if own := t.ownSequences(sequence); own != nil {
		return own.Next(sequence)
	}
	return t.db.replica.sequences.Next(sequence, ledger{ctx, t, sequence})
}

// SetValue makes value the last value of a sequence if called, and otherwise its next.
func (t *Txn) SetValue(ctx context.Context, sequence *catalog.Relation, value int64, called bool) error {
	if own := t.ownSequences(sequence); own != nil {
		return own.Set(sequence, value, called)
	}
	return t.db.replica.sequences.Set(sequence, value, called, ledger{ctx, t, sequence})
}

// ownSequences returns where a sequence is counted, or nil if other nodes count it too.
func (t *Txn) ownSequences(sequence *catalog.Relation) *table.Sequences {
	switch {
	case t.db.replica == nil:
		return t.db.sequences
	case t.definitions == nil || t.db.isCommitted(sequence):
		return nil
	case t.shared.drafts == nil:
		t.shared.drafts = table.NewDrafts()
	}
	return t.shared.drafts
}

func (db *Database) isCommitted(relation *catalog.Relation) bool {
	committed := db.Catalog().Relation(relation.ID)
	return committed != nil && committed.Storage == relation.Storage
}

func sequenceKey(id catalog.ID) []byte {
	return storage.RecordKey(nil, storage.SequenceRecords, uint64(id))
}

// draftMoves stores the positions of the sequences that the transaction has created and used.
func (t *Txn) draftMoves() (moves []move) {
	if t.shared.drafts == nil {
		return nil
	}
	for _, id := range t.Catalog().StorageIDs() {
		if record := t.shared.drafts.Record(id); record != nil {
			moves = append(moves, move{Key: sequenceKey(id), To: record})
		}
	}
	return moves
}

// A ledger is a table.Ledger that commits apart from the transaction that it serves.
type ledger struct {
	ctx      context.Context
	user     *Txn
	sequence *catalog.Relation
}

func (l ledger) Resets() uint64 {
	c := &l.user.db.committer
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.versions[l.sequence.Storage]
}

func (l ledger) Swap(from, to []byte, reset bool) (bool, error) {
	db := l.user.db
	at := db.state.commit.Load()
	if !db.isCommitted(l.sequence) {
		return false, errConcurrentDefinition
	}
	t := db.Begin(TxnOptions{})
	// If another node has changed definitions first, an id of the user's may stand for another sequence there.
	t.shared.Premises = slices.DeleteFunc(slices.Clone(l.user.shared.Premises), func(p premise) bool { return p.Key != definitionBit })
	t.shared.Premises = append(t.shared.Premises, premise{definitionBit | l.sequence.ID, at})
	if t.moves = []move{{sequenceKey(l.sequence.Storage), from, to}}; reset {
		t.shared.Resets = []catalog.ID{l.sequence.Storage}
	}
	err := t.Commit(l.ctx)
	if errors.Is(err, ErrMoved) {
		return false, nil
	}
	return err == nil, err
}
