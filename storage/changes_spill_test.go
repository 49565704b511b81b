package storage_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func spillKey(n int) []byte { return fmt.Appendf(storage.DataKey(nil, 1), "%05d", n) }

func openForSpill(t *testing.T, files *storagetest.FS) *storage.Store {
	t.Helper()
	store, err := storage.Open(storage.Options{Dir: "data", FS: files})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// scribble makes random changes over many runs, and returns them with a model of what they leave.
func scribble(t *testing.T, file *storage.Scratch) (*storage.Changes, map[string]string) {
	random, changes, model := rand.New(rand.NewPCG(1, 1)), new(storage.Changes), map[string]string{}
	for i := range 20_100 {
		if key := spillKey(random.IntN(5000)); random.IntN(4) == 0 {
			changes.Delete(key)
			delete(model, string(key))
		} else {
			model[string(key)] = fmt.Sprintf("%040d", i)
			changes.Set(key, []byte(model[string(key)]))
		}
		if i%500 == 0 {
			if err := changes.Spill(file); err != nil {
				t.Fatal(err)
			}
		}
	}
	return changes, model
}

func dataOf(reader storage.Reader, move func(storage.Iterator) bool) (keys []string, values map[string]string, err error) {
	values = map[string]string{}
	rows := reader.Iterate(spillKey(0), spillKey(99999))
	for move(rows) {
		keys, values[string(rows.Key())] = append(keys, string(rows.Key())), string(rows.Value())
	}
	return keys, values, rows.Close()
}

func TestSpilledChangesReadLikeAMap(t *testing.T) {
	store := openForSpill(t, storagetest.New())
	changes, model := scribble(t, store.NewScratch())
	reader := storage.Overlay(store, changes)
	forward, values, err := dataOf(reader, storage.Iterator.Next)
	backward, _, other := dataOf(reader, storage.Iterator.Prev)
	if slices.Reverse(backward); errors.Join(err, other) != nil || !maps.Equal(values, model) || !slices.IsSorted(forward) || !slices.Equal(forward, backward) {
		t.Fatalf("scans give %d and %d keys of %d: %v, %v", len(forward), len(backward), len(model), err, other)
	}
	rows := reader.Iterate(nil, nil)
	defer rows.Close()
	for n := range 5000 {
		want, exists := model[string(spillKey(n))]
		value, found, err := reader.Get(spillKey(n), nil)
		if err != nil || found != exists || string(value) != want || rows.Find(spillKey(n)) != exists {
			t.Fatalf("key %d: got %q, %v, %v, want %q", n, value, found, err, want)
		}
	}
}

func TestDamageInAScratchFileIsReported(t *testing.T) {
	files := storagetest.New()
	store := openForSpill(t, files)
	changes, model := scribble(t, store.NewScratch())
	file, err := files.OpenReadWrite("data/scratch/1", vfs.WriteCategoryUnspecified)
	if err == nil {
		size, _ := store.ScratchSize()
		_, err = file.WriteAt(make([]byte, size), 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	for key := range model {
		changes.Lookup([]byte(key))
	}
	out := store.NewIngestion()
	defer out.Discard()
	out.Add(changes, func(uint32) bool { return false })
	_, _, err = dataOf(storage.Overlay(store, changes), storage.Iterator.Next)
	for _, err := range []error{err, changes.Err(), out.Finish()} {
		if !errors.Is(err, storage.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSpillingKeepsOutOfTheReserve(t *testing.T) {
	files := storagetest.New()
	store := openForSpill(t, files)
	changes, _ := scribble(t, store.NewScratch())
	files.Mem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: storage.MinFreeDisk - 1, TotalBytes: 1 << 40})
	if _, err := store.NewScratch().Append(make([]byte, 2<<20)); !errors.Is(err, storage.ErrDiskFull) {
		t.Errorf("a scratch file gives %v", err)
	}
	out := store.NewIngestion()
	defer out.Discard()
	if out.Add(changes, func(uint32) bool { return false }); !errors.Is(out.Finish(), storage.ErrDiskFull) {
		t.Errorf("an ingestion gives %v", out.Finish())
	}
}

func TestAnIngestionIsAtomicWithItsBatch(t *testing.T) {
	files := storagetest.New()
	var mutex sync.Mutex
	var crashes []*storagetest.FS
	watching := false
	files.Fault = func(op errorfs.Op) error {
		mutex.Lock()
		defer mutex.Unlock()
		if watching && op.Kind.ReadOrWrite() == errorfs.OpIsWrite && op.Kind != errorfs.OpFileWrite {
			crashes = append(crashes, files.AfterPowerLoss())
		}
		return nil
	}
	watch := func(on bool) { mutex.Lock(); watching = on; mutex.Unlock() }
	store := openForSpill(t, files)
	changes, model := scribble(t, store.NewScratch())
	out, batch, earlier := store.NewIngestion(), store.NewBatch(), map[string]string{}
	for n := range 5000 {
		if _, _, changed := changes.Lookup(spillKey(n)); changed {
			earlier[string(spillKey(n))] = "old"
			batch.Set(spillKey(n), []byte("old"))
		}
	}
	batch.Commit(true)
	watch(true)
	if out.Add(changes, func(uint32) bool { return false }); out.Finish() != nil {
		t.Fatal(out.Finish())
	}
	batch.SetRecord(storage.EngineRecords, 9, nil)
	batch.Ingest(out)
	batch.Commit(true)
	out.Discard()
	watch(false)

	outcomes := map[bool]int{}
	for i, after := range append(crashes, files.AfterPowerLoss()) {
		store := openForSpill(t, after)
		_, committed, err := store.Record(storage.EngineRecords, 9)
		_, values, other := dataOf(store, storage.Iterator.Next)
		left, _ := after.List("data/segments")
		if outcomes[committed]++; errors.Join(err, other) != nil || committed && !maps.Equal(values, model) || !committed && !maps.Equal(values, earlier) || len(left) > 0 {
			t.Errorf("crash %d: committed %v, with %d keys and the files %v: %v, %v", i, committed, len(values), left, err, other)
		}
	}
	if outcomes[true] < 3 || outcomes[false] < 3 {
		t.Errorf("the crashes end as %v", outcomes)
	}
}
