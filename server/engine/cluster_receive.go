package engine

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

var errNewerProposal = errors.New("the journal has a proposal from a newer version of weir; upgrade this node")

// A Source is the bytes of a serialised proposal.
type Source interface {
	io.Reader
	io.ByteReader
}

// received is what a proposal has if it comes from a cluster's journal.
type received struct {
	heading
	place Place
	// refusal is why it is rejected before it has been read to its end.
	refusal error
	// changed caches changedData.
	changed []catalog.ID
	// The cascade adds to the proposal's deltas and exports, so these are the ones to release.
	deltas  []*views.Delta
	exports []*export.Rows
}

// receive reads a proposal, which the caller releases. It has no workspace: nothing
// of it spills, so no node's memory has a say in its verdict or in the order of its rows.
func (db *Database) receive(source Source, size int64) *proposal {
	p := &proposal{received: &received{}, entry: db.store.NewSpool()}
	p.received.refusal = db.decode(p, &sectionReader{source: source, left: size})
	return p
}

func (p *proposal) release() {
	p.releaseCascade()
	p.entry.Discard()
	for _, delta := range p.received.deltas {
		delta.Release()
	}
	for _, rows := range p.received.exports {
		rows.Discard()
	}
	for _, queue := range p.queues {
		queue.Discard()
	}
}

func (db *Database) decode(p *proposal, r *sectionReader) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = sql.Errorf(sql.InternalError, "internal error: %v", cause)
		}
	}()
	if version, err := r.source.ReadByte(); err != nil {
		return err
	} else if version > wireVersion {
		return errNewerProposal
	}
	h := &p.received.heading
	if err := r.section(func(chunk []byte) error { return json.Unmarshal(chunk, h) }); err != nil {
		return err
	}
	if err := db.committer.checkPremises(h.Premises); err != nil {
		return err
	}
	p.inserted, p.latecomers, p.moves, p.discards, p.editedAt, p.written = h.Inserted, h.Latecomers, h.Moves, h.Discards, h.EditedAt, h.Written
	if h.Dedup != nil {
		p.dedup = dedup{key: dedupKey{h.Dedup.Role, h.Dedup.Name}, rows: h.Dedup.Rows}
	}
	under := db.state.definitions.Load()
	if len(h.Records)+len(h.Dropped) > 0 {
		if p.redefined, err = db.decodeRedefinition(h); err != nil {
			return err
		}
		under = p.redefined.definitions
	}
	if err := p.decodeDeltas(r, under); err != nil {
		return err
	}
	if err := p.decodeTables(r); err != nil {
		return err
	}
	if err := db.decodeRows(p, r); err != nil {
		return err
	}
	return p.writeJournal(p.deltas)
}

func (db *Database) decodeRedefinition(h *heading) (*redefinition, error) {
	after, err := db.Catalog().Apply(h.Records)
	if err != nil {
		return nil, err
	}
	change := &redefinition{definitions: db.newDefinitions(after), records: h.Records, dropped: h.Dropped}
	for relation := range after.Relations() {
		if !relation.HasGroups() || db.isCommitted(relation) {
			continue
		}
		view, err := change.definitions.view(relation.ID)
		if err != nil {
			return nil, err
		}
		change.created = append(change.created, view)
	}
	return change, nil
}

func (p *proposal) decodeDeltas(r *sectionReader, under *definitions) error {
	for _, h := range p.received.Deltas {
		if relation := under.catalog.Relation(h.View); relation == nil || relation.Storage != h.Storage {
			return errConcurrentDefinition
		}
		view, err := under.view(h.View)
		if err != nil {
			return err
		}
		delta := view.NewDelta()
		delta.Replaces, delta.Rebuilds, delta.Unmatched = h.Replaces, h.Rebuilds, h.Unmatched
		p.received.deltas = append(p.received.deltas, delta)
		if err := r.section(delta.Decode); err != nil {
			return err
		}
	}
	p.deltas = slices.Clip(p.received.deltas)
	return nil
}

func (p *proposal) decodeTables(r *sectionReader) error {
	if p.received.Changes {
		p.changes = new(storage.Changes)
		if err := r.section(p.changes.Decode); err != nil {
			return err
		}
	}
	for _, h := range p.received.Rows {
		for i := range h.Columns {
			h.Columns[i].Type = h.Types[i]
		}
		rows := views.Rows{Relation: h.Relation, Batch: types.NewBatch(h.Types...), Removed: h.Removed, Expired: h.Expired, Columns: h.Columns}
		// A batch borrows its strings.
		if err := r.section(func(chunk []byte) error { return rows.Batch.Decode(slices.Clone(chunk)) }); err != nil {
			return err
		}
		p.rows = append(p.rows, rows)
	}
	return nil
}

// decodeRows reads the rows for windows and targets, which go to files if they are many.
func (db *Database) decodeRows(p *proposal, r *sectionReader) error {
	for _, stream := range p.received.Queues {
		queue := streams.NewQueue(stream, db.store)
		p.queues = append(p.queues, queue)
		if err := r.section(func(chunk []byte) error { return queue.AddEncoded(chunk, 0) }); err != nil {
			return err
		}
	}
	for _, h := range p.received.Exports {
		rows := db.exports.RowsUnder(h)
		p.received.exports = append(p.received.exports, rows)
		if err := r.section(rows.Decode); err != nil {
			return err
		}
		if err := rows.Finish(); err != nil {
			return err
		}
	}
	p.exports = slices.Clip(p.received.exports)
	return nil
}

type sectionReader struct {
	source Source
	// left bounds the bytes that are yet to come.
	left  int64
	chunk []byte
}

// section visits the chunks of the next section. Each is valid during the call.
func (r *sectionReader) section(visit func(chunk []byte) error) error {
	for {
		length, err := binary.ReadUvarint(r.source)
		if err != nil || length == 0 {
			return err
		}
		if length > uint64(r.left) {
			return fmt.Errorf("a proposal has a chunk of %d bytes, which runs past its end", length)
		}
		r.left, r.chunk = r.left-int64(length), types.Resized(r.chunk[:0], int(length))
		if _, err := io.ReadFull(r.source, r.chunk); err != nil {
			return err
		}
		if err := visit(r.chunk); err != nil && sql.AsError(err).Code == sql.DataCorrupted {
			// Every node has these bytes, so this is no damage to its own disk, which would stop it.
			return sql.Errorf(sql.InternalError, "a proposal is malformed: %v", err)
		} else if err != nil {
			return err
		}
	}
}
