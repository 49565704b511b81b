package storage_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func readAll(chunks *storage.Chunks) (all [][]byte, err error) {
	for {
		chunk, err := chunks.Next(nil)
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, chunk)
	}
}

func replay(store *storage.Store) (entries [][][]byte, err error) {
	err = store.ReplayJournal(0, func(_ uint64, chunks *storage.Chunks) error {
		all, err := readAll(chunks)
		entries = append(entries, all)
		return err
	})
	return entries, err
}

func journal(t *testing.T, store *storage.Store, commit uint64, spool *storage.Spool) {
	t.Helper()
	payload, err := spool.Finish()
	must(t, err)
	batch := store.NewBatch()
	batch.Journal(commit, payload)
	batch.Commit(true)
	spool.Discard()
}

func segments(t *testing.T, files *storagetest.FS) []string {
	t.Helper()
	names, err := files.List("/data/segments")
	must(t, err)
	return names
}

// fill appends and truncates at random, and returns the chunks that are left.
func fill(t *testing.T, random *rand.Rand, spool *storage.Spool) (chunks [][]byte) {
	var marks []int64
	for range random.IntN(8) {
		chunk := bytes.Repeat([]byte{byte(random.Int())}, random.IntN([]int{3, 30_000, 300_000}[random.IntN(3)]))
		marks, chunks = append(marks, spool.Mark()), append(chunks, chunk)
		must(t, spool.Append(chunk[:len(chunk)/3], chunk[len(chunk)/3:]))
		if kept := random.IntN(4 * len(marks)); kept < len(marks) {
			spool.Truncate(marks[kept])
			marks, chunks = marks[:kept], chunks[:kept]
		}
	}
	return chunks
}

func TestJournalSurvivesPowerLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	files := storagetest.New()
	var want [][][]byte
	var commit uint64
	for round := range 12 {
		store := open(t, files)
		got, err := replay(store)
		must(t, err)
		if !slices.EqualFunc(got, want, func(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }) {
			t.Fatalf("round %d: the journal differs: %d entries, want %d", round, len(got), len(want))
		}
		var size int64
		for _, chunk := range slices.Concat(want...) {
			size += 8 + int64(len(chunk))
		}
		if store.JournalSize() != size {
			t.Fatalf("round %d: size %d, want %d", round, store.JournalSize(), size)
		}

		kept := random.IntN(len(want) + 1)
		must(t, store.TrimJournal(commit-uint64(kept)))
		want = want[len(want)-kept:]
		spool := store.NewSpool()
		for range 6 {
			commit++
			want = append(want, fill(t, random, spool))
			journal(t, store, commit, spool)
		}
		must(t, spool.Append(make([]byte, 1<<20)))
		_, err = spool.Finish()
		must(t, err)
		files = files.AfterPowerLoss()
	}
	store := open(t, files)
	must(t, store.TrimJournal(commit))
	if left := segments(t, files); len(left) > 0 || store.JournalSize() != 0 {
		t.Errorf("after the last trim: files %v, size %d", left, store.JournalSize())
	}
}

func TestDamageNamesTheFile(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"flipped bit": func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
		"bad length":  func(b []byte) []byte { b[3] = 0x7f; return b },
		"zeros":       func(b []byte) []byte { clear(b); return b },
		"cut short":   func(b []byte) []byte { return b[:len(b)-1] },
	} {
		files := storagetest.New()
		store := open(t, files)
		spool := store.NewSpool()
		must(t, spool.Append(make([]byte, 1<<20)))
		journal(t, store, 1, spool)
		path := "/data/segments/" + segments(t, files)[0]
		data, err := storagetest.ReadFile(files, path)
		must(t, err)
		must(t, storagetest.WriteFile(files, path, damage(data)))
		if _, err := replay(store); !errors.Is(err, storage.ErrDamaged) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSpoolNeverRetriesASync(t *testing.T) {
	files := storagetest.New()
	failed := false
	files.Fault = func(op errorfs.Op) error {
		if strings.HasSuffix(op.Path, ".seg") && op.Kind == errorfs.OpFileSync && !failed {
			failed = true
			return errorfs.ErrInjected
		}
		return nil
	}
	spool := open(t, files).NewSpool()
	must(t, spool.Append(make([]byte, 1<<20)))
	for range 2 {
		if _, err := spool.Finish(); !errors.Is(err, errorfs.ErrInjected) {
			t.Errorf("got %v", err)
		}
	}
	if spool.Discard(); len(segments(t, files)) > 0 {
		t.Error("Discard left the file")
	}
}

func TestSmallSpoolDoesNotAllocate(t *testing.T) {
	spool, chunk := open(t, storagetest.New()).NewSpool(), make([]byte, 100)
	allocations := testing.AllocsPerRun(100, func() {
		must(t, spool.Append(chunk))
		_, err := spool.Finish()
		must(t, err)
		spool.Discard()
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
