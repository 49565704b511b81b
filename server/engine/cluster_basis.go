package engine

import (
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// definitionBit turns a relation's id into the key of its definition among the committer's
// versions, where the other keys are storage ids. By itself it stands for the whole catalog.
const definitionBit catalog.ID = 1 << 31

// A premise is that some data or a definition has not changed after a commit. Locks hold
// only on their own node, so in a cluster a proposal names what they would have held still.
type premise struct {
	Key catalog.ID
	At  uint64
}

// shared is what a transaction and its proposal have only in a cluster.
type shared struct {
	Premises []premise `json:",omitzero"`
	// Resets are the storage ids of the sequences that setval changes.
	Resets   []catalog.ID     `json:",omitzero"`
	Notices  []Notice         `json:",omitzero"`
	Progress *export.Progress `json:",omitzero"`

	// at is a commit that the present statement has seen.
	at uint64
	// drafts has the sequences that the transaction has created.
	drafts *table.Sequences
}

// rely adds a premise, unless there is an earlier one of the same.
func (t *Txn) rely(key catalog.ID) {
	s := &t.shared
	if t.db.replica != nil && !slices.ContainsFunc(s.Premises, func(p premise) bool { return p.Key == key }) {
		s.Premises = append(s.Premises, premise{key, s.at})
	}
}

// beginShared comes after a statement's locks, and before its snapshot and its definitions.
func (t *Txn) beginShared(access Access) {
	if t.shared.at = t.db.state.commit.Load(); t.pinned != nil {
		t.shared.at = t.pinned.commit
	}
	for _, stream := range access.Streams {
		t.rely(definitionBit | stream)
	}
}

// relyOnTables stands in for the writer lock, under which no table changes, and no view of tables.
func (t *Txn) relyOnTables(read *catalog.Relation) {
	if isTable(read) {
		t.relyOnRelation(read)
		return
	}
	for _, source := range t.Catalog().Upstream(read) {
		if isTable(source) {
			t.relyOnRelation(source)
		}
	}
}

func (t *Txn) relyOnRelation(relation *catalog.Relation) {
	t.rely(definitionBit | relation.ID)
	t.rely(relation.Storage)
}

// checkPremises fails if a commit has broken one. Versions change before a commit is published,
// so a statement that passes after taking its snapshot does not put its own work on top of another node's.
func (c *committer) checkPremises(premises []premise) error {
	if len(premises) == 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range premises {
		switch {
		case c.versions[p.Key] <= p.At:
		case p.Key&definitionBit != 0:
			return errConcurrentDefinition
		default:
			return errConcurrentUpdate
		}
	}
	return nil
}

// checkShared rejects a proposal whose premises are broken by one before it in its group.
// That is never a change of definitions, which ends a group.
func (c *committer) checkShared(p *proposal) error {
	if p.received == nil {
		return nil
	} else if p.received.refusal != nil {
		return p.received.refusal
	}
	for _, premise := range p.received.Premises {
		for i := 0; premise.Key&definitionBit == 0 && i < len(c.applied); i++ {
			if earlier := c.applied[i]; earlier.commit > premise.At && slices.Contains(earlier.changedData(), premise.Key) {
				return errConcurrentUpdate
			}
		}
	}
	return nil
}

// changedData returns the keys of the data that an applied proposal changes.
func (p *proposal) changedData() []catalog.ID {
	r := p.received
	if r.changed == nil {
		r.changed = slices.Concat(p.written, r.Resets, r.Dropped)
		for _, delta := range p.deltas {
			r.changed = append(r.changed, delta.View.Relation.Storage)
		}
		for _, queue := range p.queues {
			r.changed = append(r.changed, queue.Stream)
		}
	}
	return r.changed
}

// changedDefinitions returns the keys of the relations that are redefined, and of all whose rows reach those.
func changedDefinitions(records []catalog.Record, catalogs ...*catalog.Catalog) []catalog.ID {
	keys := []catalog.ID{definitionBit}
	for _, definitions := range catalogs {
		var changed []*catalog.Relation
		for _, record := range records {
			if relation := definitions.Relation(record.ID); relation != nil {
				changed = append(changed, relation)
			}
		}
		for _, relation := range definitions.Upstream(changed...) {
			keys = append(keys, definitionBit|relation.ID)
		}
	}
	return keys
}

// checkSubscribable refuses a subscription that would see only the rows that are inserted on this node.
func (t *Txn) checkSubscribable(streams []catalog.ID) error {
	for i := 0; t.db.replica != nil && i < len(streams); i++ {
		if stream := t.Catalog().Relation(streams[i]); stream != nil && !isMadeAtCommit(t.Catalog(), stream) {
			return sql.Unsupported(`SUBSCRIBE to the stream "%s" in a cluster`, stream.Name).
				WithDetail("Its rows stay on the node that takes them.").
				WithHint("Subscribe to a materialized view of it.")
		}
	}
	return nil
}
