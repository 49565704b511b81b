package views

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// An Editor is the exec.TableWriter of UPDATE and DELETE on a view of a stream.
// It fills a delta whose groups replace those that the statement read.
type Editor struct {
	delta *Delta
	read  *aggregate.Table
	// since is Cascade.EditedAt of the view.
	since int64
}

// Edit returns the editor of one statement, for a delta that is empty. It
// leaves alone the groups that had expired at the time since.
func (d *Delta) Edit(since int64) *Editor {
	d.Replaces = true
	return &Editor{delta: d, read: d.View.Layout.NewTable(), since: since}
}

// decode makes e.read the groups that row ids hold, and returns their numbers.
func (e *Editor) decode(ids *types.Vector) ([]int32, error) {
	e.read.Reset()
	for _, id := range ids.Strings {
		if err := e.read.Decode(types.Bytes(id)); err != nil {
			return nil, err
		}
	}
	return aggregate.Span(nil, 0, e.read.Len()), nil
}

// Untouched implements exec.TableWriter.
func (e *Editor) Untouched(dst []int32, ids *types.Vector) []int32 {
	groups, _ := e.decode(ids) // A scan has just encoded them.
	if view := e.delta.View; view.Relation.TTL != nil {
		_, groups = view.byAge(run{e.read, groups}, e.since)
	}
	// The delta has the groups that are done, and Apply is about to give it these.
	seen, batch := e.read.Emptied(), e.delta.Groups.Match(e.read, groups, nil, false)
	groups = absent(nil, groups, batch)
	groups = firstOfEach(groups, seen.Match(e.read, groups, nil, true))
	key, runs := e.delta.View.keyPrefix(nil), make([]*storage.RunCursor, len(e.delta.spilled))
	for i, sorted := range e.delta.spilled {
		runs[i] = sorted.Cursor()
	}
	e.read.EachKey(groups, func(row int32, groupKey []byte) {
		key = append(key[:storage.DataKeyLen], groupKey...)
		if !slices.ContainsFunc(runs, func(cursor *storage.RunCursor) bool { return cursor.Find(key) }) {
			dst = append(dst, row)
		}
	})
	for _, cursor := range runs {
		e.delta.failure = cmp.Or(e.delta.failure, cursor.Err())
	}
	return dst
}

// firstOfEach keeps those of rows that brought a group into an empty index.
func firstOfEach(rows, groups []int32) []int32 {
	kept := firstSeen(nil, groups, 0, nil)
	for i, at := range kept {
		kept[i] = rows[at]
	}
	return kept
}

// Apply implements exec.TableWriter.
func (e *Editor) Apply(change *exec.Change) error {
	if err := e.apply(change); err != nil {
		return err
	}
	return e.delta.relieve()
}

func (e *Editor) apply(change *exec.Change) error {
	from, err := e.decode(change.Old.Columns[len(change.Old.Columns)-1])
	if err != nil {
		return err
	}
	edited := e.delta.Groups
	groups := edited.Match(e.read, from, nil, true)
	edited.Stamp(groups, e.since)
	if change.New == nil {
		// The statement has not read the rows that have yet to count. With turns, those cannot be told from later phases of the others.
		if sliding := e.delta.View.Query.Sliding; sliding != nil && len(sliding.Turns) == 0 {
			edited.KeepWaiting(groups, e.read, from)
		}
		return nil
	}
	edited.MergeGroups(groups, e.read, from)
	for c, values := range change.New.Columns {
		for row, group := range groups {
			// The planner lets SET name only the columns that show one settable call.
			if !bytes.Equal(values.Encode(nil, row), change.Old.Columns[c].Encode(nil, row)) {
				if err := edited.Set(group, e.delta.View.Query.Outputs[c].(*expr.Column).Index, values, row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// FindConflicts implements exec.TableWriter. Nothing inserts into a view.
func (*Editor) FindConflicts(*types.Batch, int, int, []*catalog.Index, *exec.Conflicts) error {
	return sql.Unsupported("ON CONFLICT on a materialized view")
}

// Adopt adds the groups that an earlier definition of the view has in a state.
// origins gives, for each call, the earlier one whose history it keeps, or -1.
func (d *Delta) Adopt(earlier *View, state *State, origins []int) error {
	return earlier.scan(state, exec.Scan{}, nil).eachRun(func(found run) error {
		if d.Groups.Adopt(found.table, found.groups, origins); d.View.Layout.IsTimed() {
			d.Groups.Stamp(d.Groups.Match(found.table, found.groups, nil, false), d.View.Clock())
		}
		return d.relieve()
	})
}
