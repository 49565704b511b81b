package table

import (
	"math/rand/v2"
	"testing"

	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

const benchRows = 1 << 20

// benchBatches returns rows for a table that has only its primary key.
func benchBatches(f *fixture, shuffled bool) (batches []*types.Batch) {
	f.relation.Indexes = f.relation.Indexes[:1]
	rows := make([]row, benchRows)
	for i := range rows {
		rows[i] = row{int64(i), int64(i), int64(i % 100), "a short note"}
	}
	if shuffled {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	for ; len(rows) > 0; rows = rows[types.BatchRows:] {
		batches = append(batches, batchOf(rows[:types.BatchRows]...))
	}
	return batches
}

func (f *fixture) load(batches []*types.Batch) {
	writer := f.statement()
	for _, batch := range batches {
		f.check(writer.Apply(&exec.Change{New: batch}))
	}
}

func forEachOrder(b *testing.B, run func(b *testing.B, f *fixture, batches []*types.Batch)) {
	for _, order := range []string{"sorted", "shuffled"} {
		b.Run(order, func(b *testing.B) {
			f := newFixture(b, 0)
			run(b, f, benchBatches(f, order == "shuffled"))
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/benchRows, "ns/row")
		})
	}
}

func BenchmarkInsert(b *testing.B) {
	forEachOrder(b, func(b *testing.B, f *fixture, batches []*types.Batch) {
		for b.Loop() {
			f.changes = new(storage.Changes)
			f.load(batches)
		}
	})
}

func BenchmarkFindConflicts(b *testing.B) {
	forEachOrder(b, func(b *testing.B, f *fixture, batches []*types.Batch) {
		f.load(batches)
		f.commit()
		var found exec.Conflicts
		for b.Loop() {
			writer := f.statement()
			for _, batch := range batches {
				f.check(writer.FindConflicts(batch, 0, batch.Len, f.relation.Indexes, &found))
			}
		}
	})
}
