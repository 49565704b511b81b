package views

import (
	"cmp"
	"sync"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

const oneGroup = "The state of one group"

// spillCost is the memory that groups take at the most, which is as their keys are sorted to spill them.
func spillCost(size int) int { return size + size/2 }

// relieve spills the groups unless they fit.
func (d *Delta) relieve() error {
	switch {
	case d.failure != nil || d.workspace == nil:
		return d.failure
	case d.Groups.Len() <= 1:
		return d.memory.Need(d.Groups.Size(), oneGroup)
	case d.memory.Fits(spillCost(d.Groups.Size())):
		return nil
	}
	return d.spill()
}

// SetAside counts a delta that a savepoint or an edit has ended, and spills it unless it fits.
// Each may be too small for its own account to count, but a transaction can have any number.
func (d *Delta) SetAside() error {
	const overhead = 1 << 10
	w := d.workspace
	if w == nil || d.failure != nil {
		return nil
	}
	d.releaseFolding()
	size := d.Groups.Size()
	if size > spill.Allowance {
		size = 0
	}
	if d.countAside(overhead + size); size > 0 && d.View.keyed() && !w.aside.Fits(w.asideBytes) {
		if err := d.spill(); err != nil {
			return err
		}
		d.Groups = d.Groups.Emptied()
		d.countAside(overhead)
	}
	return w.aside.Need(w.asideBytes, "What many open savepoints can roll back to")
}

func (d *Delta) countAside(bytes int) {
	if bytes != d.asideBytes {
		d.workspace.asideBytes += bytes - d.asideBytes
		d.asideBytes = bytes
	}
}

// spill moves the groups in memory to a run, under the keys of their aggregate rows.
func (d *Delta) spill() error {
	if d.Groups.Len() == 0 {
		return nil
	}
	out := d.workspace.file.NewRun(d.Groups.Len())
	for groups := d.View.cursorOf(d.Groups, aggregate.Span(nil, 0, d.Groups.Len())); groups.Next(); {
		value, _ := groups.Value()
		out.Add(groups.Key(), value, false)
	}
	sorted, err := out.Finish()
	if err == nil {
		err = d.addRun(sorted)
	}
	if err == nil {
		d.Groups = d.Groups.Emptied()
	}
	return err
}

func (d *Delta) addRun(sorted *storage.Run) error {
	runs, err := d.spilled.Plus(sorted, d.combiner())
	if err == nil {
		d.spilled = runs
	}
	return err
}

// combiner returns the means to merge the states that several runs have for one group.
func (d *Delta) combiner() storage.Combiner {
	decoded, merged := d.View.Layout.NewTable(), d.Groups.Emptied()
	var from, group []int32
	var encoded []byte
	return func(runs []storage.Cursor) ([]byte, error) {
		merged.Reset()
		for _, cursor := range runs {
			value, _ := cursor.Value()
			decoded.Reset()
			if err := decoded.Decode(value); err != nil {
				return nil, err
			}
			from = append(from[:0], 0)
			group = merged.Match(decoded, from, group, true)
			merged.MergeGroups(group, decoded, from)
			if err := d.memory.Need(merged.Size(), oneGroup); err != nil {
				return nil, err
			}
		}
		encoded = merged.Encode(encoded[:0], 0, 1)
		return encoded, nil
	}
}

// takeSpilled puts the runs of a later delta after all that d has.
func (d *Delta) takeSpilled(later *Delta) {
	if d.failure = cmp.Or(d.failure, later.failure); d.failure == nil && later.IsSpilled() {
		d.failure = d.spill()
	}
	for i := 0; i < len(later.spilled) && d.failure == nil; i++ {
		d.failure = d.addRun(later.spilled[i])
	}
}

// consolidate makes one run of a spilled delta, which leaves the committer less to do.
func (d *Delta) consolidate() error {
	if err := d.spill(); err != nil {
		return err
	}
	merged, err := d.spilled.Merge(d.combiner())
	if d.memory.Release(); err == nil {
		d.spilled = storage.Runs{merged}
	}
	return err
}

// An overflow lets the parts of a split delta fold into its groups side by side.
type overflow struct {
	whole *Delta
	// folding is shared by those who fold into table, and held alone to replace it.
	folding sync.RWMutex
	table   *aggregate.SharedTable
	// measuring guards the whole delta's account.
	measuring sync.Mutex
}

// overflows reports whether so many more rows go to the overflow. Before the first do, the delta's own groups move there.
func (d *Delta) overflows(rows int) bool {
	if o := d.overflow; o != nil && !d.overflowed && d.Groups.OutgrowsCache() && !d.hasHotGroups() {
		o.merge(d.Groups)
		d.Groups, d.overflowed = d.Groups.Emptied(), true
		d.memory.Release()
	}
	d.folded += rows
	return d.overflowed
}

// passOn empties the delta into the overflow, and leaves it to take further rows itself.
func (d *Delta) passOn() error {
	d.overflow.merge(d.Groups)
	d.Groups.Reset()
	d.folded = 0
	return d.overflow.relieve()
}

// hasHotGroups reports whether rows often meet a group again, as those of skewed keys do.
// In a shared table such groups would keep passing from one core's cache to another's.
func (d *Delta) hasHotGroups() bool {
	const mostGroups = 1 << 18
	return d.View.Query.Sliding == nil && d.Groups.Len() < mostGroups && 5*d.Groups.Len() < 4*d.folded
}

func (o *overflow) fold(folder *aggregate.Folder, rows *types.Batch) error {
	if err := o.foldShared(folder, rows); err != nil {
		return err
	}
	return o.relieve()
}

func (o *overflow) merge(groups *aggregate.Table) {
	o.folding.RLock()
	defer o.folding.RUnlock()
	o.table.Merge(groups)
}

// relieve spills the shared groups unless they fit.
func (o *overflow) relieve() error {
	o.measuring.Lock()
	defer o.measuring.Unlock()
	if o.whole.memory.Fits(spillCost(o.table.Size())) {
		return nil
	}
	o.folding.Lock()
	defer o.folding.Unlock()
	err := o.whole.spill()
	o.table = o.whole.Groups.Share()
	return err
}

func (o *overflow) size() int {
	o.measuring.Lock()
	defer o.measuring.Unlock()
	return o.table.Size()
}

func (o *overflow) foldShared(folder *aggregate.Folder, rows *types.Batch) error {
	o.folding.RLock()
	defer o.folding.RUnlock()
	return folder.FoldShared(o.table, rows)
}
