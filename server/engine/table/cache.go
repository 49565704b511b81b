package table

import (
	"container/list"
	"sync"
	"unsafe"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A cache keeps whole columns that scans have decoded, for the scans after them.
// A column serves only readers of the version that it came from (see header), so
// writers never have to touch the cache.
type cache struct {
	budget int64

	mutex   sync.Mutex
	columns map[columnKey]*list.Element
	// recent holds the *cachedColumn values, the last used first.
	recent list.List
	// used counts the columns that are kept, and filling those being decoded.
	used, filling int64
}

// A columnKey is all that decides, given the rows, what a column decodes to.
type columnKey struct {
	storage catalog.ID
	id      catalog.ColumnID
	typ     types.Type
	missing string
}

func keyOf(relation *catalog.Relation, position int) columnKey {
	column := columnAt(relation, position)
	return columnKey{relation.Storage, column.ID, column.Type, string(column.Missing)}
}

// A cachedColumn does not change once it is in the cache. All columns of one
// version are cut into chunks at the same rows.
type cachedColumn struct {
	key     columnKey
	version uint64
	chunks  []*types.Vector
	bytes   int64
}

func newCache(budget int64) *cache {
	return &cache{budget: budget, columns: make(map[columnKey]*list.Element)}
}

// scan reads all the rows of the table that h describes.
func (c *cache) scan(reader storage.Reader, scan exec.Scan, h header) exec.Rows {
	if len(scan.Columns) == 0 || h.rows == 0 {
		return &countedRows{left: h.rows}
	}
	if columns := c.find(scan, h.version); columns != nil {
		return &cachedRows{columns: columns, batch: types.Batch{Columns: make([]*types.Vector, len(columns))}}
	}
	rows := &fillingRows{scanner: newScanner(reader, scan), cache: c, total: h.rows}
	for _, position := range scan.Columns {
		rows.columns = append(rows.columns, &cachedColumn{key: keyOf(scan.Relation, position), version: h.version})
	}
	return rows
}

// find returns the columns of a scan, or nil unless it has them all.
func (c *cache) find(scan exec.Scan, version uint64) []*cachedColumn {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	columns := make([]*cachedColumn, len(scan.Columns))
	for i, position := range scan.Columns {
		element := c.columns[keyOf(scan.Relation, position)]
		if element == nil || element.Value.(*cachedColumn).version != version {
			return nil
		}
		c.recent.MoveToFront(element)
		columns[i] = element.Value.(*cachedColumn)
	}
	return columns
}

// reserve makes room for bytes more of columns being decoded, if it can.
func (c *cache) reserve(bytes int64) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.filling+bytes > c.budget {
		return false
	}
	c.filling += bytes
	for c.used+c.filling > c.budget {
		c.remove(c.recent.Back())
	}
	return true
}

// settle gives back reserved room, and keeps the columns that were decoded in it.
func (c *cache) settle(reserved int64, columns []*cachedColumn) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.filling -= reserved
	for _, column := range columns {
		if old := c.columns[column.key]; old != nil {
			c.remove(old)
		}
		c.columns[column.key] = c.recent.PushFront(column)
		c.used += column.bytes
	}
}

func (c *cache) remove(element *list.Element) {
	column := c.recent.Remove(element).(*cachedColumn)
	delete(c.columns, column.key)
	c.used -= column.bytes
}

// countedRows yields rows that have no columns.
type countedRows struct {
	left  int64
	batch types.Batch
}

func (r *countedRows) Next() (*types.Batch, error) {
	if r.left == 0 {
		return nil, nil
	}
	r.batch.Len = int(min(r.left, types.BatchRows))
	r.left -= int64(r.batch.Len)
	return &r.batch, nil
}

func (r *countedRows) Close() {}

// cachedRows yields the chunks of cached columns, without copying them.
type cachedRows struct {
	columns []*cachedColumn
	next    int
	batch   types.Batch
}

func (r *cachedRows) Next() (*types.Batch, error) {
	if r.next == len(r.columns[0].chunks) {
		return nil, nil
	}
	for i, column := range r.columns {
		r.batch.Columns[i] = column.chunks[r.next]
	}
	r.batch.Len = r.batch.Columns[0].Len()
	r.next++
	return &r.batch, nil
}

func (r *cachedRows) Close() {}

// fillingRows passes a scanner's batches on, and caches them if it gets to the
// end and they fit.
type fillingRows struct {
	*scanner
	cache *cache
	// columns is nil once they are cached or given up.
	columns     []*cachedColumn
	reserved    int64
	seen, total int64
}

func (r *fillingRows) Next() (*types.Batch, error) {
	batch, err := r.scanner.Next()
	if batch != nil && r.columns != nil {
		r.keep(batch)
	}
	return batch, err
}

func (r *fillingRows) keep(batch *types.Batch) {
	var bytes int64
	for i, column := range r.columns {
		size := footprint(batch.Columns[i])
		column.chunks = append(column.chunks, batch.Columns[i].Clone())
		column.bytes += size
		bytes += size
	}
	r.seen += int64(batch.Len)
	// A table that will not fit should not push out the ones that do.
	expected := float64(r.reserved+bytes) / float64(r.seen) * float64(r.total)
	if expected > float64(r.cache.budget) || !r.cache.reserve(bytes) {
		r.finish(nil)
		return
	}
	if r.reserved += bytes; r.seen == r.total {
		r.finish(r.columns)
	}
}

func (r *fillingRows) finish(columns []*cachedColumn) {
	r.cache.settle(r.reserved, columns)
	r.columns, r.reserved = nil, 0
}

func (r *fillingRows) Close() {
	r.finish(nil)
	r.scanner.Close()
}

// footprint returns about how many bytes a copy of v holds on to.
func footprint(v *types.Vector) int64 {
	bytes := int(unsafe.Sizeof(*v)) + len(v.Nulls) + 8*(len(v.Ints)+len(v.Floats)) + 16*(len(v.Strings)+len(v.Spans))
	for _, s := range v.Strings {
		bytes += len(s)
	}
	var encoded []byte
	for i := range v.Decimals {
		encoded = v.Encode(encoded[:0], i)
		bytes += int(unsafe.Sizeof(v.Decimals[i])) + len(encoded)
	}
	return int64(bytes)
}
