package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A leftover takes the rows whose keys come after a keySet is full, each with a number beside it.
type leftover struct {
	rows           *clusters
	numbers        types.Vector
	known, unknown []int32
	// reading is set once the input has ended.
	reading bool
}

func (r *run) newLeftover(columns []types.Type) *leftover {
	number := types.Int8.Type()
	return &leftover{rows: r.newClusters(append(slices.Clone(columns), number)...), numbers: types.Vector{Type: number}}
}

// sift sets set.groups for a batch, and takes the rows that have none.
func (l *leftover) sift(set *keySet, keys, rows *types.Batch, number func() int64) error {
	set.groups = set.Find(keys.Columns, keys.Len, set.groups)
	l.known, l.unknown = splitFound(set.groups, l.known[:0], l.unknown[:0])
	l.numbers.Reset()
	for range l.unknown {
		l.numbers.AppendInt(number())
	}
	return l.rows.add(keys.Subset(l.unknown), rows.Subset(l.unknown), &l.numbers)
}

// next returns the next rows, or nil. It empties set whenever its keys cannot come again.
func (l *leftover) next(set *keySet) (*types.Batch, error) {
	if !l.reading {
		l.reading = true
		set.free()
		if err := l.rows.finish(); err != nil {
			return nil, err
		}
	}
	rows, fresh, err := l.rows.next()
	if fresh {
		set.Reset()
	}
	return rows, err
}

func (l *leftover) close() {
	if l != nil {
		l.rows.close()
	}
}

// sortLeftover puts the first row of each key that was set aside in d.firsts. They
// keep the order in which they came, which DISTINCT ON has to show.
func (d *distinct) sortLeftover() error {
	columns := d.leftover.rows.out.Types()
	number := len(columns) - 2
	d.firsts = d.seen.run.newSorter(columns[:number+1], ordering{{column: number}})
	err := each(func() (*types.Batch, error) { return d.leftover.next(d.seen) }, func(rows *types.Batch) error {
		d.seen.insert(d.keys.all(rows))
		return d.firsts.add(rows.Subset(d.seen.fresh))
	})
	if d.leftover.close(); err != nil {
		return err
	}
	return d.firsts.finish()
}

// The numbers beside the leftover rows of a set operation. Those of the right side come first.
const rightRow, leftRow = 0, 1

// nextLeftover decides on the rows that were set aside.
func (s *setOperation) nextLeftover() (*types.Batch, error) {
	for {
		rows, err := s.leftover.next(s.keys)
		if rows == nil || err != nil {
			return nil, err
		}
		s.counts, s.kept = s.counts[:s.keys.Len()], s.kept[:0]
		s.insert(s.output.all(rows))
		for row, side := range rows.Columns[len(rows.Columns)-1].Ints {
			if count := &s.counts[s.keys.groups[row]]; side == rightRow {
				*count++
			} else if s.keeps(count) {
				s.kept = append(s.kept, int32(row))
			}
		}
		if len(s.kept) > 0 {
			return s.output.subset(rows, s.kept), nil
		}
	}
}
