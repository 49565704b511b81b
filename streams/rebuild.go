package streams

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

const (
	// A rebuild gains on the writers in rounds, and holds them back only for the
	// last. That is due after a round of closeRows or fewer, or after maxRounds.
	closeRows = 1 << 16
	maxRounds = 16
	// maxDoubts bounds the warnings of a forced rebuild.
	maxDoubts = 20
)

// A Rebuild folds all the rows that a view's streams have exported to one target into new groups.
type Rebuild struct {
	View *views.View
	// Force goes on where the result cannot be exact.
	Force bool
	// Confide lets errors quote what is in the files.
	Confide   bool
	Env       *expr.Env
	Workspace *views.Workspace
	// State is what the view joins its rows to, if it does.
	State *views.State

	// Groups is the result so far, and Doubts has the reasons why a forced one may be wrong.
	Groups *views.Delta
	Doubts []string

	sources []source
	mu      sync.Mutex
}

type source struct {
	stream  *catalog.Relation
	history *export.History
}

// Open finds the histories of the view's streams, whose routes to the target are given in order. Close follows, also after an error.
func (r *Rebuild) Open(manager *export.Manager, streams []*catalog.Relation, routes []export.Route) error {
	r.Groups = r.Workspace.NewDelta(r.View)
	for i, stream := range streams {
		history, err := manager.OpenHistory(routes[i])
		if err != nil {
			return err
		}
		r.sources = append(r.sources, source{stream, history})
		if err := r.checkStream(stream, routes[i].Target, history); err != nil {
			return err
		}
	}
	for _, joined := range r.View.Query.Sources {
		if joined.Kind == catalog.Stream {
			continue
		}
		if err := r.Doubt(fmt.Sprintf(`it joins "%s", whose rows may have been others when each row arrived`, joined.Name), nil); err != nil {
			return err
		}
	}
	if len(streams) > 1 && r.View.Layout.NeedsOrder() {
		return r.Doubt("its aggregates depend on the order of rows, which the files do not keep across streams", nil)
	}
	return nil
}

func (r *Rebuild) checkStream(stream *catalog.Relation, target string, history *export.History) error {
	eras, known := stream.ErasSince(0)
	switch {
	case !slices.ContainsFunc(eras, func(era catalog.Era) bool { return era.Target == target }):
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, `stream "%s" does not export to target "%s"`, stream.Name, target)
	case history.Lossy():
		return r.Doubt(fmt.Sprintf(`target "%s" writes Volt's format, which loses microseconds and cannot tell NULL from the text "NULL"`, target), nil)
	case slices.ContainsFunc(eras, func(era catalog.Era) bool { return era.Target != target }):
		return r.Doubt(fmt.Sprintf(`stream "%s" has not exported to target "%s" all the time`, stream.Name, target), nil)
	case !stream.History.Whole:
		return r.Doubt(fmt.Sprintf(`stream "%s" is from storage format 1, which kept no record of its earlier targets and columns, or of edits to its views`, stream.Name), nil)
	case !known:
		return r.Doubt(fmt.Sprintf(`stream "%s" has been altered more than %d times`, stream.Name, sql.MaxStreamEras), nil)
	}
	return nil
}

// Doubt notes a reason why the result may be wrong, which is an error unless the rebuild is forced. The cause may be nil.
func (r *Rebuild) Doubt(reason string, cause error) error {
	if !r.Force {
		err := sql.Errorf(sql.ObjectNotInPrerequisiteState, `materialized view "%s" cannot be rebuilt exactly, because %s`, r.View.Relation.Name, reason).
			WithHint("Add FORCE to replace its groups with what the target has.")
		if cause != nil && r.Confide {
			err = err.WithDetail("%s", sql.AsError(cause).Message)
			err.Where = sql.AsError(cause).Where
		}
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.Doubts) < maxDoubts && !slices.Contains(r.Doubts, reason) {
		r.Doubts = append(r.Doubts, reason)
	}
	return nil
}

// CatchUp folds what is there, while writers go on, until little is left.
func (r *Rebuild) CatchUp() error {
	_, err := r.round((*export.History).Delivered)
	for round, rows := 0, int64(closeRows+1); round < maxRounds && rows > closeRows && err == nil; round++ {
		rows, err = r.round((*export.History).Rest)
	}
	return err
}

// Finish folds the rest. The streams must have no writer.
func (r *Rebuild) Finish() error {
	_, err := r.round((*export.History).Rest)
	return err
}

// Close frees what the rebuild holds.
func (r *Rebuild) Close() {
	for _, s := range r.sources {
		s.history.Close()
	}
	if r.Groups != nil {
		r.Groups.Release()
	}
}

func (r *Rebuild) round(next func(*export.History) ([]export.Part, error)) (rows int64, err error) {
	for _, s := range r.sources {
		parts, err := next(s.history)
		if err != nil {
			return 0, err
		}
		for _, part := range parts {
			rows += part.Last - part.First + 1
		}
		for some := range slices.Chunk(parts, min(runtime.GOMAXPROCS(0), runtime.NumCPU(), maxWorkers)) {
			if err := r.foldTogether(s.stream, some); err != nil {
				return 0, err
			}
		}
	}
	return rows, nil
}

// foldTogether folds parts side by side, and merges them in order.
func (r *Rebuild) foldTogether(stream *catalog.Relation, parts []export.Part) error {
	deltas, failures := []*views.Delta{r.Groups}, make([]error, len(parts))
	for range parts[1:] {
		deltas = append(deltas, r.Workspace.NewDelta(r.View))
	}
	var workers sync.WaitGroup
	for i, part := range parts {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failures[i] = fmt.Errorf("reading exported rows: %v", cause)
				}
			}()
			failures[i] = r.fold(deltas[i], stream, part)
		})
	}
	workers.Wait()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for _, later := range deltas[1:] {
		r.Groups.Absorb(later)
	}
	return nil
}

func (r *Rebuild) fold(into *views.Delta, stream *catalog.Relation, part export.Part) error {
	adapter, err := r.newAdapter(stream, part)
	if err != nil {
		return err
	}
	change := &views.Change{Before: r.State, After: r.State, Rows: []views.Rows{{Relation: stream.ID}}}
	err = part.Read(adapter.read, func(rows *types.Batch) (err error) {
		if err := r.Env.Canceled(); err != nil {
			return err
		}
		if change.Rows[0].Batch, err = adapter.adapt(rows); err != nil {
			return err
		}
		return into.Follow(change)
	})
	if gap, ok := errors.AsType[*export.Gap](err); ok {
		return r.Doubt(gap.Reason, gap.Cause)
	}
	return err
}
