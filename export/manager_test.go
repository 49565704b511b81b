package export

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func (f *fixture) has(name string) bool {
	_, err := f.files.Stat(f.dir + "/" + name)
	return err == nil
}

func TestRollsAtTheRowThatFillsAFile(t *testing.T) {
	f := start(t, storagetest.New(), "", &deploy.Target{RollSize: 8})
	f.insert(2, 5)
	f.drain()
	want := map[string]string{name(1): "n\n1\n2\n3\n", name(4): "n\n4\n5\n6\n", "active-" + name(7): "n\n7\n"}
	if got := contents(t, f.files, f.dir); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRollsAndExpiresWhileIdle(t *testing.T) {
	f := start(t, storagetest.New(), "", &deploy.Target{RollEvery: time.Millisecond})
	f.insert(1)
	f.await("the finished file", func() bool { return f.has(name(1)) })
	f.stop()

	foreign := []string{"s-8-00000000000000000001.csv", "s-7-notes.csv"}
	for _, name := range foreign {
		must(t, storagetest.WriteFile(f.files, f.dir+"/"+name, nil))
	}
	f = start(t, f.files, "", &deploy.Target{Keep: time.Nanosecond})
	f.insert(1)
	f.drain()
	f.await("expiry", func() bool { return !f.has(name(1)) })
	for _, name := range append(foreign, "active-"+name(2)) {
		if !f.has(name) {
			t.Errorf("%s was removed", name)
		}
	}
}

func TestRowsOutliveTheirStreamAndKeepTheirShape(t *testing.T) {
	files := storagetest.New()
	f := start(t, files, "", nil)
	f.insert(1)
	wide := f.NewRows(route, []types.Column{numbers[0], {Name: "a,b", Type: types.Text.Type()}})
	batch := series(2, 3)
	text := types.NewVector(types.Text.Type())
	text.AppendString("")
	text.AppendNull()
	text.AppendString("p\\\"q,r\n")
	batch.Columns = append(batch.Columns, text)
	must(t, wide.Add(batch))
	f.commit(wide)
	f.insert(1)
	f.Declare(nil)
	if s := f.Status(); len(s) != 1 || s[0].BacklogRows != 5 || !strings.Contains(s[0].LastError, "not declared") {
		t.Errorf("status %+v", s)
	}
	f.stop()

	f = start(t, files, "", &deploy.Target{})
	f.Declare(nil)
	f.await("the last file", func() bool { return f.has(name(5)) })
	want := map[string]string{name(1): "n\n1\n", name(2): "n,\"a,b\"\n2,\"\"\n3,\n4,\"p\\\"\"q,r\n\"\n", name(5): "n\n5\n"}
	if got := contents(t, files, f.dir); !maps.Equal(got, want) || len(f.Status()) > 0 {
		t.Errorf("got %q, with status %+v", got, f.Status())
	}

	f.Declare([]Route{route})
	f.insert(1)
	if f.stop(); !f.has(name(6)) {
		t.Error("a stream that returns to its target must go on with its row numbers")
	}
}

func TestTruncateAcrossEntries(t *testing.T) {
	f := start(t, storagetest.New(), "", &deploy.Target{})
	f.entryBytes = 300_000
	rows := f.NewRows(route, numbers)
	for first := int64(1); first < 200_000; first += 20_000 {
		mark := rows.Mark()
		for range 3 {
			must(t, rows.Add(series(-1<<40, 30_000)))
		}
		rows.Truncate(mark)
		must(t, rows.Add(series(first, 20_000)))
	}
	f.commit(rows)
	f.stop()
	checkRows(t, contents(t, f.files, f.dir), 1, 200_000)
	if left := contents(t, f.files, "/data/segments"); len(left) > 0 {
		t.Errorf("%d segment files are left", len(left))
	}
}

func TestBacklogLimit(t *testing.T) {
	files := storagetest.New()
	must(t, storagetest.WriteFile(files, "/out", nil))
	f := start(t, files, "", &deploy.Target{MaxBacklog: 1000})
	if warning := f.Warning("OUT", true); !strings.Contains(warning, "is down") {
		t.Errorf("warning %q", warning)
	}
	f.insert(10)
	must(t, f.Admit(route))
	f.insert(1000)
	if err := f.Admit(route); err == nil || sql.AsError(err).Code != sql.DiskFull {
		t.Errorf("past the limit: %v", err)
	}
	must(t, files.Remove("/out"))
	f.drain()
	must(t, f.Admit(route))
	if s := f.Status()[0]; s.LastError != "" || s.BacklogBytes != 0 || s.DeliveredRows != 1010 || f.Warning("out", true) != "" {
		t.Errorf("status %+v", s)
	}
}

func TestDiscard(t *testing.T) {
	files := storagetest.New()
	want := map[string]string{}
	for i, declared := range []bool{true, false} {
		f := start(t, files, "", &deploy.Target{})
		first := int64(i)*50_003 + 1
		f.insert(1)
		f.drain()
		if declared {
			must(t, storagetest.WriteFile(files, "/out/"+name(first), nil))
			f.stop()
			f = start(t, files, "", &deploy.Target{})
		} else {
			f.stop()
			f = start(t, files, "", nil)
		}
		f.insert(50_000, 1)
		batch := f.store.NewBatch()
		f.Discard(batch, route)
		batch.Commit(true)
		f.Publish()
		f.insert(1)
		if s := f.Status()[0]; s.BacklogRows != 1 || s.BacklogBytes > 100 || s.DroppedRows != int64(i+1)*50_001 {
			t.Errorf("status %+v", s)
		}
		f.await("the files to go", func() bool { names, _ := files.List("/data/segments"); return len(names) == 0 })
		if f.stop(); declared {
			must(t, files.Remove("/out/"+name(first)))
		}
		start(t, files, "", &deploy.Target{}).stop()
		for _, row := range []int64{first, first + 50_002} {
			want[name(row)] = fmt.Sprintf("n\n%d\n", row)
		}
	}
	if got := contents(t, files, "/out"); !maps.Equal(got, want) {
		t.Errorf("got %.100q", got)
	}
}

func TestOnlyADatabaseThatNeverExportedDropsRows(t *testing.T) {
	files := storagetest.New()
	files.Mem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 1 << 40, TotalBytes: 4000})
	f := start(t, files, "", nil)
	f.unclaimedBytes = 3*int64(len(series(1, 1000).Pack(nil))) + 100
	for range 10 {
		must(t, f.Admit(route))
		f.insert(1000)
	}
	f.await("the oldest rows to go", func() bool { return f.Status()[0].BacklogBytes <= f.unclaimedBytes })
	dropped := f.Status()[0].DroppedRows
	if dropped < 7000 || dropped > 8000 {
		t.Errorf("%d rows were dropped", dropped)
	}
	f.stop()
	start(t, files, "", &deploy.Target{}).stop()
	checkRows(t, contents(t, files, f.dir), dropped+1, 10_000)

	f = start(t, files, "", nil)
	f.unclaimedBytes = 1
	f.insert(1000)
	if s := f.Status()[0]; f.Admit(route) == nil || s.BacklogRows != 1000 || s.DeliveredRows != 10_000-dropped {
		t.Errorf("with the section removed again: %+v", s)
	}
}

func TestMetricsSumGenerations(t *testing.T) {
	f := start(t, storagetest.New(), "", nil)
	f.insert(2)
	again := Route{Stream: "s", Generation: 8, Target: "out"}
	f.Declare([]Route{again})
	rows := f.NewRows(again, numbers)
	must(t, rows.Add(series(1, 3)))
	f.commit(rows)

	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(f.Manager)
	families, err := registry.Gather()
	must(t, err)
	gauges := map[string]float64{}
	for _, family := range families {
		gauges[family.GetName()] = family.Metric[0].GetGauge().GetValue()
	}
	if up, ok := gauges["weir_export_up"]; !ok || up != 0 || gauges["weir_export_backlog_rows"] != 5 {
		t.Errorf("got %v", gauges)
	}
}

// BenchmarkBulk times ten million rows of four columns from batches to a synced file.
func BenchmarkBulk(b *testing.B) {
	columns := []types.Column{
		{Name: "item", Type: types.Int4.Type()}, {Name: "bidder", Type: types.Int8.Type()},
		{Name: "at", Type: types.Timestamp.Type()}, {Name: "price", Type: types.Float8.Type()},
	}
	batch, random := (&target.Rows{Columns: columns}).NewBatch(), rand.New(rand.NewPCG(1, 1))
	for ; batch.Len < 5000; batch.Len++ {
		batch.Columns[0].AppendInt(random.Int64N(10_000))
		batch.Columns[1].AppendInt(random.Int64N(1_000_000))
		batch.Columns[2].AppendInt(8e14 + int64(batch.Len)*1e6)
		batch.Columns[3].AppendFloat(float64(random.IntN(100_000)) / 100)
	}
	f := start(b, storage.Disk, b.TempDir(), &deploy.Target{})
	var loading time.Duration
	for b.Loop() {
		started, rows := time.Now(), f.NewRows(route, columns)
		for range 2000 {
			must(b, rows.Add(batch))
		}
		f.commit(rows)
		loading += time.Since(started)
		f.drain()
	}
	b.ReportMetric(loading.Seconds()/float64(b.N), "s/commit")
}
