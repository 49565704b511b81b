package exec

import (
	"hash/maphash"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

var clusterSeed = maphash.MakeSeed()

// clusters brings the rows with equal keys together, in their order, by sorting
// on a hash of the key. A hash table that does not fit then has to hold only
// the keys of one batch at a time.
type clusters struct {
	*sorter
	hashes types.Vector
	wider  types.Batch
	key    []byte

	// batch is the sorted rows in hand, with the hash last. Those before row are taken.
	batch *types.Batch
	row   int
	view  view
	// last is the hash of the last row taken.
	last int64
}

func (r *run) newClusters(columns ...types.Type) *clusters {
	hash := types.Int8.Type()
	return &clusters{sorter: r.newSorter(append(slices.Clone(columns), hash), ordering{{column: len(columns)}}), hashes: types.Vector{Type: hash}}
}

// add takes rows, with further columns beside them, and their keys.
func (c *clusters) add(keys, rows *types.Batch, further ...*types.Vector) error {
	c.hashes.Resize(rows.Len)
	for row := range rows.Len {
		c.key = c.key[:0]
		for _, column := range keys.Columns {
			c.key = column.Key(c.key, row)
		}
		c.hashes.Ints[row] = int64(maphash.Bytes(clusterSeed, c.key))
	}
	c.wider.Len, c.wider.Columns = rows.Len, append(append(append(c.wider.Columns[:0], rows.Columns...), further...), &c.hashes)
	return c.sorter.add(&c.wider)
}

// peek returns the hashes of the next rows, which are none at the end.
func (c *clusters) peek() (_ []int64, err error) {
	if c.batch == nil || c.row == c.batch.Len {
		c.row = 0
		if c.batch, err = c.sorter.next(); c.batch == nil || err != nil {
			return nil, err
		}
	}
	return c.batch.Columns[len(c.batch.Columns)-1].Ints[c.row:], nil
}

// take returns the first n of the rows that peek has shown, without their hashes.
func (c *clusters) take(n int) *types.Batch {
	hashes := len(c.batch.Columns) - 1
	c.row += n
	c.last = c.batch.Columns[hashes].Ints[c.row-1]
	return c.view.of(&types.Batch{Columns: c.batch.Columns[:hashes]}, c.row-n, c.row)
}

// next returns the next rows, or nil. With fresh, no key of an earlier row comes again.
func (c *clusters) next() (rows *types.Batch, fresh bool, err error) {
	hashes, err := c.peek()
	if len(hashes) == 0 {
		return nil, true, err
	}
	if n := leading(hashes, func(hash int64) bool { return hash == c.last }); n > 0 {
		return c.take(n), false, nil
	}
	return c.take(len(hashes)), true, nil
}

// leading returns how many hashes pass a test before the first that fails it.
func leading(hashes []int64, passes func(int64) bool) (n int) {
	for n < len(hashes) && passes(hashes[n]) {
		n++
	}
	return n
}

// close frees c, which may be nil.
func (c *clusters) close() {
	if c != nil {
		c.reset()
	}
}

// splitFound appends the rows whose group was found to known, and the others to unknown.
func splitFound(groups, known, unknown []int32) (_, _ []int32) {
	for row, group := range groups {
		if group == absent {
			unknown = append(unknown, int32(row))
		} else {
			known = append(known, int32(row))
		}
	}
	return known, unknown
}
