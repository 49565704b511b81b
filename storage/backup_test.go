package storage_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func restoreTo(files storage.FS, backup []byte) error {
	return storage.Restore(storage.Options{Dir: "/data", FS: files}, bytes.NewReader(backup), func(*storage.Store) error { return nil })
}

func TestABackupKeepsWhatIsTrimmedMeanwhile(t *testing.T) {
	files, chunk := storagetest.New(), bytes.Repeat([]byte("chunk"), 100_000)
	store := open(t, files)
	spool := store.NewSpool()
	must(t, spool.Append(chunk))
	journal(t, store, 1, spool)

	backup := store.NewBackup()
	store.NewBackup().Close()
	must(t, store.TrimJournal(1))
	var saved bytes.Buffer
	must(t, backup.Write(&saved))
	if backup.Close(); len(segments(t, files)) > 0 {
		t.Error("the trimmed file outlives the backup")
	}

	files = storagetest.New()
	must(t, restoreTo(files, saved.Bytes()))
	if got, err := replay(open(t, files.AfterPowerLoss())); err != nil || !reflect.DeepEqual(got, [][][]byte{{chunk}}) {
		t.Errorf("the restored journal has %d entries, and the error %v", len(got), err)
	}
}

// FuzzRestore works beneath the compression, whose checksum would stop every change.
func FuzzRestore(f *testing.F) {
	store := open(f, storagetest.New())
	batch := store.NewBatch()
	batch.SetRecord(storage.EngineRecords, 1, []byte("value"))
	batch.Commit(true)
	backup := store.NewBackup()
	defer backup.Close()
	var saved bytes.Buffer
	must(f, backup.Write(&saved))
	plain, err := zstd.DecodeTo(nil, saved.Bytes())
	must(f, err)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, plain []byte) {
		files := storagetest.New()
		failure := restoreTo(files, zstd.EncodeTo(nil, plain))
		names, err := files.List("/data")
		if must(t, err); (failure == nil) != (len(names) > 0) {
			t.Errorf("a restore gave %v, and left %q", failure, names)
		}
	})
}
