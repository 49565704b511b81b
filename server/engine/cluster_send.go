package engine

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/streams"
)

// wireVersion is the first byte of a serialised proposal. Then come sections, each of them chunks
// with their lengths in front and an empty one at the end: the heading in JSON, each delta, the
// changes of tables, each batch of rows, each queue and each route's exported rows.
const wireVersion = 1

// A heading is all of a serialised proposal that is small.
type heading struct {
	shared
	Now        int64
	Inserted   []streams.Count      `json:",omitempty"`
	Latecomers []streams.Count      `json:",omitempty"`
	Dedup      *dedupHeading        `json:",omitzero"`
	Moves      []move               `json:",omitempty"`
	Discards   []export.Route       `json:",omitempty"`
	EditedAt   map[catalog.ID]int64 `json:",omitempty"`
	Written    []catalog.ID         `json:",omitempty"`
	Records    []catalog.Record     `json:",omitempty"`
	Dropped    []catalog.ID         `json:",omitempty"`

	// These describe the sections that follow.
	Deltas  []deltaHeading   `json:",omitempty"`
	Changes bool             `json:",omitzero"`
	Rows    []rowsHeading    `json:",omitempty"`
	Queues  []catalog.ID     `json:",omitempty"`
	Exports []export.Heading `json:",omitempty"`
}

type dedupHeading struct {
	Role catalog.ID
	Name string
	Rows int64
}

type deltaHeading struct {
	View, Storage      catalog.ID
	Replaces, Rebuilds bool  `json:",omitzero"`
	Unmatched          int64 `json:",omitzero"`
}

type rowsHeading struct {
	Relation         catalog.ID
	Removed, Expired bool `json:",omitzero"`
	// Columns are the table's, whose JSON has no types. Types has those, and that of a write number.
	Columns []catalog.Column
	Types   []types.Type
}

// commitShared is the rest of Commit in a cluster. The transaction keeps its locks until
// its proposal has come back, so the next writer on this node starts from it.
func (t *Txn) commitShared(ctx context.Context, started time.Time) (err error) {
	p := &t.proposal
	if p.exports, err = t.inserts.FinishExports(p.exports); err != nil {
		return storageError(err)
	}
	h := t.heading()
	if err := t.db.committer.checkPremises(h.Premises); err != nil {
		return err
	}
	t.unpin()
	defer func() { t.db.commitSeconds.Observe(time.Since(started).Seconds()) }()
	return storageError(t.db.replica.Append(ctx, func(out io.Writer) error { return p.encode(h, out) }))
}

func (t *Txn) heading() *heading {
	p := &t.proposal
	h := &heading{
		Now: t.db.now(), Inserted: p.inserted, Latecomers: p.latecomers, Moves: slices.Concat(p.moves, t.draftMoves()),
		Discards: p.discards, EditedAt: p.editedAt, Written: p.written, Changes: p.changes != nil,
	}
	if h.shared = t.shared; p.dedup.key.name != "" {
		h.Dedup = &dedupHeading{p.dedup.key.role, p.dedup.key.name, p.dedup.rows}
	}
	for _, id := range p.read {
		h.Premises = append(h.Premises, premise{id, p.readAt})
	}
	if p.redefined != nil {
		h.Records, h.Dropped = p.redefined.records, p.redefined.dropped
	}
	for _, d := range p.deltas {
		h.Deltas = append(h.Deltas, deltaHeading{d.View.Relation.ID, d.View.Relation.Storage, d.Replaces, d.Rebuilds, d.Unmatched})
	}
	for _, rows := range p.rows {
		h.Rows = append(h.Rows, rowsHeading{rows.Relation, rows.Removed, rows.Expired, rows.Columns, rows.Batch.Types()})
	}
	for _, queue := range p.queues {
		h.Queues = append(h.Queues, queue.Stream)
	}
	for _, rows := range p.exports {
		h.Exports = append(h.Exports, rows.Heading())
	}
	return h
}

func (p *proposal) encode(h *heading, out io.Writer) error {
	w := &sectionWriter{out: out}
	_, w.err = out.Write([]byte{wireVersion})
	w.section(w.held, oneChunk(func() ([]byte, error) { return json.Marshal(h) }))
	for _, delta := range p.deltas {
		w.section(w.held, delta.Encode)
	}
	if p.changes != nil {
		w.section(w.held, p.changes.Encode)
	}
	for _, rows := range p.rows {
		w.section(w.held, oneChunk(rows.Encode))
	}
	for _, queue := range p.queues {
		w.section(w.chunk, queue.Encode)
	}
	for _, rows := range p.exports {
		w.section(w.chunk, rows.Encode)
	}
	return w.err
}

func oneChunk(encode func() ([]byte, error)) func(func([]byte) error) error {
	return func(out func([]byte) error) error {
		chunk, err := encode()
		if err != nil {
			return err
		}
		return out(chunk)
	}
}

// A sectionWriter does nothing after its first failure.
type sectionWriter struct {
	out       io.Writer
	length    [binary.MaxVarintLen64]byte
	heldBytes int
	err       error
}

func (w *sectionWriter) section(write func([]byte) error, encode func(func([]byte) error) error) {
	if w.err == nil {
		w.err = encode(write)
	}
	if w.err == nil {
		w.err = w.chunk(nil)
	}
}

func (w *sectionWriter) chunk(data []byte) error {
	if _, err := w.out.Write(binary.AppendUvarint(w.length[:0], uint64(len(data)))); err != nil {
		return err
	}
	_, err := w.out.Write(data)
	return err
}

// held is chunk for what every node has in memory as it applies the proposal.
func (w *sectionWriter) held(data []byte) error {
	if w.heldBytes += len(data); w.heldBytes > sql.MaxClusterChangeBytes {
		return sql.Errorf(sql.ProgramLimitExceeded, "in a cluster, a transaction may change %d MiB of groups and table rows at most", sql.MaxClusterChangeBytes>>20).
			WithHint("Commit the rows in smaller parts.")
	}
	return w.chunk(data)
}
