package storage_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func TestDamagedLastCommitIsRefusedUntilGivenUp(t *testing.T) {
	const wal = "/data/pebble/000002.log"
	files := storagetest.New()
	store, err := storage.Open(storage.Options{Dir: "/data", FS: files})
	must(t, err)
	batch := store.NewBatch()
	for id, value := range []string{"early", "late"} {
		batch.SetRecord(storage.EngineRecords, uint64(id), []byte(value))
		batch.Commit(true)
	}
	must(t, store.Close())
	content, err := storagetest.ReadFile(files, wal)
	must(t, err)
	must(t, storagetest.WriteFile(files, wal, bytes.Replace(content, []byte("late"), []byte("lame"), 1)))

	// A refusal leaves the evidence in place.
	for range 2 {
		if _, err := storage.Open(storage.Options{Dir: "/data", FS: files}); !errors.Is(err, storage.ErrDamaged) || !strings.Contains(err.Error(), wal) {
			t.Fatalf("got %v", err)
		}
	}
	must(t, files.Remove("/data/SYNCED"))
	store = open(t, files)
	_, early, _ := store.Record(storage.EngineRecords, 0)
	if _, late, _ := store.Record(storage.EngineRecords, 1); !early || late {
		t.Errorf("the early record is there: %t, the late one: %t", early, late)
	}
}
