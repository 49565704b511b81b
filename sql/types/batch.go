package types

// BatchRows is the size that producers aim for: enough rows to spread the cost
// of a call, and few enough for a batch to stay in the processor's cache.
const BatchRows = 2048

// A Column is the name and type of one column of a batch.
type Column struct {
	Name string
	Type Type
}

// A Batch is some rows, held by column. A single row is a batch of one.
//
// Its producer reuses the buffers, so a consumer neither changes a batch nor
// keeps its vectors past the next call to the producer.
type Batch struct {
	Len     int
	Columns []*Vector
}

// NewBatch returns an empty batch with columns of the given types.
func NewBatch(columns ...Type) *Batch {
	batch := &Batch{Columns: make([]*Vector, len(columns))}
	vectors := make([]Vector, len(columns))
	for i, t := range columns {
		vectors[i].Type = t
		batch.Columns[i] = &vectors[i]
	}
	return batch
}

// Types returns the types of the columns.
func (b *Batch) Types() []Type {
	list := make([]Type, len(b.Columns))
	for i, column := range b.Columns {
		list[i] = column.Type
	}
	return list
}

// Reset empties b and keeps its buffers.
func (b *Batch) Reset() {
	b.Len = 0
	for _, column := range b.Columns {
		column.Reset()
	}
}

// AppendRange appends the rows of src from first up to end.
func (b *Batch) AppendRange(src *Batch, first, end int) {
	b.Len += end - first
	for i, column := range b.Columns {
		column.AppendRange(src.Columns[i], first, end)
	}
}

// AppendRows appends the rows of src at the given positions.
func (b *Batch) AppendRows(src *Batch, rows []int32) {
	b.Len += len(rows)
	for i, column := range b.Columns {
		column.AppendRows(src.Columns[i], rows)
	}
}

// Gather makes b the rows of src, another batch, at the given positions.
func (b *Batch) Gather(src *Batch, rows []int32) {
	b.Reset()
	b.AppendRows(src, rows)
}

// Subset returns a new batch with some of b's rows.
func (b *Batch) Subset(rows []int32) *Batch {
	subset := NewBatch(b.Types()...)
	subset.AppendRows(b, rows)
	return subset
}

// Footprint returns about how many bytes the rows from first up to end take, in vectors that have room to grow.
func (b *Batch) Footprint(first, end int) int {
	const wordBytes, stringBytes, decimalBytes = 16, 24, 40
	bytes := end - first
	for _, column := range b.Columns {
		switch {
		case len(column.Strings) > 0:
			for _, text := range column.Strings[first:end] {
				bytes += stringBytes + len(text)
			}
		case len(column.Decimals) > 0:
			for _, number := range column.Decimals[first:end] {
				if bytes += decimalBytes; number.large != nil {
					bytes += decimalBytes + number.large.BitLen()/8
				}
			}
		default:
			bytes += wordBytes * (end - first)
		}
	}
	return max(bytes, wordBytes*(end-first))
}
