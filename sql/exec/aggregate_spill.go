package exec

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

const groupStates = "The state of an aggregate for one group"

// errStatesGrow makes a grouping start again, with all its rows on their way to disk.
var errStatesGrow = errors.New("the states of the groups in memory keep growing")

// An overflow takes the rows of a grouping set whose keys come after its table is full.
// They are kept with their keys, which might not compute the same twice.
type overflow struct {
	rows *clusters
	keys *exprList
	// fullAt is the size of the table when it took its last key.
	fullAt                 int
	groups, known, unknown []int32
	subset, subsetKeys     *types.Batch
	// held are rows that were read, but belong in the next table.
	held *types.Batch
}

func (g *grouping) overflow(set *groupingSet) {
	keyTypes := expr.TypesOf(set.keys)
	set.overflow = &overflow{
		rows: g.run.newClusters(slices.Concat(g.inputTypes, keyTypes)...),
		keys: newExprList(set.keys, g.run.env), fullAt: set.table.Size(),
		subset: types.NewBatch(g.inputTypes...), subsetKeys: types.NewBatch(keyTypes...),
	}
}

// foldKnown folds the rows whose groups the full table has, and sets the others aside.
func (g *grouping) foldKnown(set *groupingSet, batch *types.Batch) error {
	o := set.overflow
	keys, err := o.keys.eval(batch)
	if err != nil {
		return err
	}
	o.groups = set.table.Find(keys.Columns, keys.Len, o.groups)
	o.known, o.unknown = splitFound(o.groups, o.known[:0], o.unknown[:0])
	o.subset.Gather(batch, o.unknown)
	o.subsetKeys.Gather(keys, o.unknown)
	if err := o.rows.add(o.subsetKeys, o.subset, o.subsetKeys.Columns...); err != nil || len(o.known) == 0 {
		return err
	}
	o.subset.Gather(batch, o.known)
	for i, row := range o.known {
		o.groups[i] = o.groups[row]
	}
	if err := set.folder.FoldInto(set.table, o.groups[:len(o.known)], o.subset); err != nil {
		return err
	}
	// States such as those of count(DISTINCT x) grow with the rows, and cannot be moved to disk.
	switch size := set.table.Size(); {
	case size <= o.fullAt+o.fullAt/8:
		return nil
	case g.repeatable:
		return errStatesGrow
	default:
		return g.run.need(&set.memory, size, "The states of aggregates over volatile functions")
	}
}

// refill makes the set's table the next groups of its overflow, which are none at the end.
func (g *grouping) refill(set *groupingSet) error {
	o := set.overflow
	if set.table.Size() > retainedBytes {
		set.free()
	}
	set.table.Reset()
	rows, fresh, first, err := o.held, false, 0, error(nil)
	for o.held = nil; err == nil; rows = nil {
		if rows == nil {
			if rows, fresh, err = o.rows.next(); rows == nil || fresh && set.table.Len() > 0 {
				o.held = rows
				break
			}
		}
		o.groups = set.table.Insert(rows.Columns[len(g.inputTypes):], rows.Len, o.groups)
		if err = set.folder.FoldInto(set.table, o.groups, rows); err == nil {
			// Like the batch itself, the groups of one batch are not counted.
			first = cmp.Or(first, set.table.Size())
			err = g.run.need(&set.memory, set.table.Size()-first, groupStates)
		}
	}
	return err
}
