package live

import (
	"sync/atomic"

	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

type op uint8

const (
	add op = iota
	update
	remove
	mark
	// addRaw stands for several additions, with successive numbers. Its values are an encoded batch.
	addRaw
)

var opNames = [...]string{add: "add", update: "update", remove: "remove", mark: "mark", addRaw: "add"}

// A change is one row of what a subscriber reads. Its values are encoded.
type change struct {
	op op
	// more counts the rows after the first.
	more   int32
	row    int64
	commit uint64
	values string
}

func (c change) size() int { return len(c.values) + overheadBytes }

// A bulletin is changes that end in a mark. It never changes, so subscriptions share it.
type bulletin struct {
	changes []change
	bytes   int
	// batch has the changes decoded, if they are few.
	batch *types.Batch
	// holders counts the subscriptions that have yet to read it.
	holders atomic.Int32
}

// hold counts the bulletin in a total until the last release.
func (b *bulletin) hold(total *atomic.Int64) {
	if b.holders.Add(1) == 1 {
		total.Add(int64(b.bytes))
	}
}

func (b *bulletin) release(total *atomic.Int64) {
	if b.holders.Add(-1) == 0 {
		total.Add(-int64(b.bytes))
	}
}

func newBulletin(changes []change, columns []types.Column) *bulletin {
	b := &bulletin{changes: changes}
	for _, c := range changes {
		b.bytes += c.size()
	}
	if len(firstBatch(changes)) == len(changes) {
		b.batch = decode(changes, columns)
	}
	return b
}

// firstBatch returns as many changes as make about a batch.
func firstBatch(changes []change) []change {
	n := 0
	for rows := 0; n < len(changes) && rows < types.BatchRows; n++ {
		rows += 1 + int(changes[n].more)
	}
	return changes[:n]
}

func encodeRow(dst []byte, columns []*types.Vector, row int) []byte {
	for _, column := range columns {
		dst = column.Encode(dst, row)
	}
	return dst
}

// decode returns changes as rows of plan.ChangeColumns and then the query's columns.
func decode(changes []change, columns []types.Column) *types.Batch {
	var all []types.Type
	for _, column := range plan.ChangeColumns {
		all = append(all, column.Type)
	}
	for _, column := range columns {
		all = append(all, column.Type)
	}
	batch := types.NewBatch(all...)
	for _, vector := range batch.Columns {
		vector.Resize(len(changes))
		vector.Reset()
	}
	ops, rows, commits := batch.Columns[0], batch.Columns[1], batch.Columns[2]
	values := &types.Batch{Columns: batch.Columns[len(plan.ChangeColumns):]}
	var raw *types.Batch
	for _, c := range changes {
		for i := range int64(c.more) + 1 {
			ops.AppendString(opNames[c.op])
			commits.AppendInt(int64(c.commit))
			rows.AppendInt(c.row + i)
		}
		// The values were encoded in this process and have never left it, so decoding cannot fail.
		switch rest := types.Bytes(c.values); c.op {
		case mark:
			rows.SetNull(rows.Len() - 1)
			for _, vector := range values.Columns {
				vector.AppendNull()
			}
		case addRaw:
			if raw == nil {
				raw = types.NewBatch(values.Types()...)
			}
			_ = raw.Decode(rest)
			values.AppendRange(raw, 0, raw.Len)
		default:
			for _, vector := range values.Columns {
				rest, _ = vector.AppendEncoded(rest)
			}
		}
	}
	batch.Len = ops.Len()
	return batch
}
