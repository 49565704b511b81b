package views

import (
	"sync/atomic"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A State is all tables and views at one moment. It never changes, and is safe for concurrent use.
type State struct {
	// Tables scans a table, and View returns a compiled view.
	Tables func(exec.Scan) (exec.Rows, error)
	View   func(catalog.ID) (*View, error)
	// Versions has the committed groups by storage id, Disk those that are not
	// cached, and Layers what has been done to them since.
	Versions map[catalog.ID]*Version
	Disk     storage.Reader
	Layers   Layers
	// Ordered has whole views read in the order of their keys, so that all nodes of a cluster make the same of them.
	Ordered bool

	// whole and now are set by Unexpired.
	whole *State
	now   int64

	id atomic.Uint64
}

var lastStateID atomic.Uint64

// identity tells states apart without keeping them alive, for what is remembered of them.
func (s *State) identity() uint64 {
	if s.id.Load() == 0 {
		s.id.CompareAndSwap(0, lastStateID.Add(1))
	}
	return s.id.Load()
}

// with returns s with other layers and tables.
func (s *State) with(layers Layers, tables func(exec.Scan) (exec.Rows, error)) *State {
	return &State{Tables: tables, View: s.View, Versions: s.Versions, Disk: s.Disk, Layers: layers, Ordered: s.Ordered}
}

// Plus returns s with further layers on top.
func (s *State) Plus(layers Layers) *State { return s.with(s.Layers.plus(layers), s.Tables) }

// Scan reads a table, or the keys and aggregates of a view.
func (s *State) Scan(request exec.Scan) (exec.Rows, error) {
	if s.whole != nil && request.Relation.TTL != nil {
		return s.scanUnexpired(request)
	}
	if request.Relation.Kind == catalog.Table {
		return s.Tables(request)
	}
	view, err := s.View(request.Relation.ID)
	if err != nil {
		return nil, err
	}
	return view.scan(s, request, nil), nil
}

// Rows is a batch that enters or leaves a stream or a table. It has all the
// columns and, if any view reads those, a table's write numbers after them.
type Rows struct {
	Relation catalog.ID
	Batch    *types.Batch
	Removed  bool
	// Columns, if set, are those that the table had when the rows changed.
	Columns []catalog.Column
	// Expired marks rows that a TTL removes, which a view that keeps such rows
	// ignores, and rows that come too late to be stored, which only such a view counts.
	Expired bool
	// spilled is set if Workspace.Keep has put the rows in a file. Batch is then empty.
	spilled *spilledRows
}

// A Change is the step from one state to the next.
type Change struct {
	Before, After *State
	Rows          []Rows
	// Now is the time of the change. If it is 0, a view that needs it reads its clock.
	Now int64
	// layers are those that After has on top of Before's.
	layers Layers
}

// drain gives each batch of a scan to visit, and closes it.
func drain(rows exec.Rows, visit func(*types.Batch) error) error {
	defer rows.Close()
	for {
		batch, err := rows.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
}
