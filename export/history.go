package export

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A History reads back all that a stream has committed for a file target, from
// the files and then from the outboxes, while delivery goes on.
type History struct {
	manager *Manager
	route   Route
	archive archive
	// given has the last row of each outbox that is in a part, and pinned the outboxes that are not to be freed.
	given  map[*outbox]int64
	pinned []*outbox
}

// A Part is consecutive rows of one shape.
type Part struct {
	// Era is that of the stream when the rows were inserted, or -1 if that is forgotten.
	Era     int
	Columns []types.Column
	// First and Last are row numbers.
	First, Last int64
	// Keeps reports whether the values of a type come back as they were.
	Keeps func(types.Type) bool
	// Read visits the rows, with some of the columns. After the rows that there are, it may fail with a *Gap.
	Read func(columns []types.Column, visit func(*types.Batch) error) error

	inOutbox bool
}

// A Gap says why some rows of a history cannot be had.
type Gap struct {
	Reason string
	// Cause, which may be nil, can quote rows.
	Cause error
}

func (g *Gap) Error() string { return g.Reason }

// OpenHistory returns the history of a route's stream, under whatever names it has had. The caller closes it.
func (m *Manager) OpenHistory(route Route) (*History, error) {
	route = route.normal()
	h := &History{manager: m, route: route, given: map[*outbox]int64{}, archive: noArchive{}}
	if declared := m.findDeclaration(route.Target); declared != nil {
		if h.archive = archiveOf(declared.Destination); h.archive == nil {
			return nil, sql.Errorf(sql.WrongObjectType, `export target "%s" does not write files`, route.Target).
				WithHint("A view can be rebuilt from a target of type csv, tsv, jsonl or parquet.")
		}
	}
	return h, nil
}

// Lossy reports whether the target writes Volt's files, which do not keep every value.
func (h *History) Lossy() bool {
	_, lossy := h.archive.(voltArchive)
	return lossy
}

// HasRows reports whether any row has ever been committed for a route's stream, for any target.
func (m *Manager) HasRows(route Route) bool {
	return slices.ContainsFunc(m.outboxesOf(nil), func(o *outbox) bool { return o.Generation == route.Generation && o.committed.Load() > 0 })
}

// Delivered returns the first parts, as far as they are in files. The outboxes are freed as usual while they are read.
func (h *History) Delivered() ([]Part, error) {
	// Volt's files do not say which rows they hold, so it takes the outbox to go on from them.
	if h.Lossy() {
		return nil, nil
	}
	return h.next(false)
}

// Rest returns the parts of all the rows that are committed and were in no part
// before. From the first call until Close, nothing leaves the outboxes.
func (h *History) Rest() ([]Part, error) { return h.next(true) }

func (h *History) next(all bool) (parts []Part, err error) {
	type owned struct {
		Part
		owner *outbox
	}
	var found []owned
	for _, o := range h.manager.outboxesOf(nil) {
		if o.Generation != h.route.Generation || o.Target != h.route.Target {
			continue
		}
		if all && !slices.Contains(h.pinned, o) {
			o.pin()
			h.pinned = append(h.pinned, o)
		}
		own, err := h.partsOf(o)
		if err != nil {
			return nil, err
		}
		for _, part := range own {
			found = append(found, owned{part, o})
		}
	}
	slices.SortStableFunc(found, func(a, b owned) int {
		return cmp.Or(cmp.Compare(a.Era, b.Era), cmp.Compare(a.owner.id, b.owner.id))
	})
	for _, part := range found {
		if part.inOutbox && !all {
			break
		}
		parts, h.given[part.owner] = append(parts, part.Part), part.Last
	}
	return parts, nil
}

func (h *History) partsOf(o *outbox) (parts []Part, err error) {
	row, committed := h.given[o]+1, o.committed.Load()
	var before int64
	for _, line := range o.lineage() {
		first := before + 1
		if before = max(before, line.Cursor.Row); row > line.Cursor.Row {
			continue
		}
		find, err := h.archive.list(target.Source{Stream: o.Stream, Generation: line.Generation}, first, line.Cursor)
		if err != nil {
			return nil, err
		}
		for row <= line.Cursor.Row {
			part, shape := o.partAt(row, line.Cursor.Row)
			find(&part, shape)
			parts, row = append(parts, part), part.Last+1
		}
	}
	for row <= committed {
		part, _ := o.partAt(row, committed)
		part.inOutbox, part.Read = true, o.reader(part)
		parts, row = append(parts, part), part.Last+1
	}
	return parts, nil
}

// partAt returns the longest part from one row up to another, with no way to read it yet.
func (o *outbox) partAt(first, limit int64) (Part, shape) {
	s, last := o.shapeOf(first)
	if s.Columns == nil {
		s, _ = o.shapeOf(last + 1)
		s.Since, s.Era = 1, -1
	}
	return Part{Era: s.Era, Columns: s.Columns, First: first, Last: min(last, limit), Keeps: func(types.Type) bool { return true }}, s
}

// reader returns the Read of a part that is in the outbox.
func (o *outbox) reader(part Part) func([]types.Column, func(*types.Batch) error) error {
	return func(columns []types.Column, visit func(*types.Batch) error) error {
		scratch, picked := (&target.Rows{Columns: part.Columns}).NewBatch(), new(types.Batch)
		pick := func(batch *types.Batch) error {
			picked.Len, picked.Columns = batch.Len, picked.Columns[:0]
			for _, column := range columns {
				picked.Columns = append(picked.Columns, batch.Columns[slices.Index(part.Columns, column)])
			}
			return visit(picked)
		}
		row := part.First - 1
		skip, err := o.deliveredOfEntry(row)
		for block := new(target.Block); row < part.Last && err == nil; {
			r := &run{ctx: context.Background(), entries: o.log.Read(uint64(row), uint64(part.Last)), skip: skip, row: row - skip, last: part.Last}
			for err = r.next(block); err == nil; err = r.next(block) {
				if err = block.Each(scratch, pick); err != nil {
					break
				}
			}
			if closeErr := r.entries.Close(); errors.Is(err, io.EOF) {
				err = closeErr
			}
			row, skip = r.resume()
		}
		return err
	}
}

// Close lets the outboxes be freed again.
func (h *History) Close() {
	for _, o := range h.pinned {
		if err := o.unpin(); err != nil {
			h.manager.logger.Warn("cannot free an outbox", "stream", o.Stream, "error", err)
		}
	}
	h.pinned = nil
}
