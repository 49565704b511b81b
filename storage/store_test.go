package storage_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t testing.TB, files storage.FS, dir string) *storage.Store {
	t.Helper()
	store, err := storage.Open(storage.Options{Dir: dir, FS: files, Logger: slog.Default()})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func open(t testing.TB, files storage.FS) *storage.Store {
	t.Helper()
	return openAt(t, files, "/data")
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"notes.txt", "", `is not a weir data folder (it holds "notes.txt")`},
		{"FORMAT", "weir storage format 3\n", "it has storage format 3, and this weir reads only up to 2"},
		{"FORMAT", "ext4\n", "does not name a weir storage format"},
		{"FORMAT", "weir storage format 1\n", "does not exist"},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600))
		if _, err := storage.Open(storage.Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
}

func TestOpenRefusesSecondServer(t *testing.T) {
	dir := t.TempDir()
	openAt(t, nil, dir)
	if _, err := storage.Open(storage.Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), "another weir server is using it") {
		t.Errorf("got %v", err)
	}
}

func TestSetupSurvivesPowerLossAtEveryStep(t *testing.T) {
	files := storagetest.New()
	crashes := make(chan *storagetest.FS, 1000)
	files.Fault = func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			crashes <- files.AfterPowerLoss()
		}
		return nil
	}
	open(t, files)
	for range len(crashes) {
		open(t, <-crashes)
	}
}

func TestMakeDirSyncsAFolderThatExists(t *testing.T) {
	files := storagetest.New()
	must(t, files.MkdirAll("/export", 0o700))
	must(t, storage.MakeDir(files, "/export", 0o700))
	if _, err := files.AfterPowerLoss().Stat("/export"); err != nil {
		t.Error(err)
	}
}

func TestAdmitKeepsTheReserve(t *testing.T) {
	files := storagetest.New()
	store := open(t, files)
	files.Mem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: storage.MinFreeDisk + 99})
	if err := store.Admit(100); !errors.Is(err, storage.ErrDiskFull) {
		t.Errorf("past the reserve: %v", err)
	}
	if err := store.NewSpool().Append(make([]byte, 2<<20)); !errors.Is(err, storage.ErrDiskFull) {
		t.Errorf("a spool past the reserve: %v", err)
	}
	must(t, store.Admit(99))
}

func TestSnapshotAndDropData(t *testing.T) {
	store := open(t, storagetest.New())
	batch := store.NewBatch()
	key := func(id uint32) []byte { return append(storage.DataKey(nil, id), 0xff) }
	for id := uint32(254); id <= 256; id++ {
		batch.Set(key(id), []byte("v"))
	}
	batch.Commit(true)
	before := store.Snapshot()
	defer before.Close()
	batch.DropData(255)
	batch.Commit(true)
	for id := uint32(254); id <= 256; id++ {
		_, then, _ := before.Get(key(id), nil)
		_, now, _ := store.Get(key(id), nil)
		if !then || now != (id != 255) {
			t.Errorf("id %d: in the snapshot %v, in the store %v", id, then, now)
		}
	}
}

func TestFailedSyncStopsTheProcess(t *testing.T) {
	if os.Getenv("WEIR_TEST_FAIL_SYNC") != "" {
		files := storagetest.New()
		var failing atomic.Bool
		files.Fault = func(op errorfs.Op) error {
			if failing.Load() && op.Kind == errorfs.OpFileSync {
				return errorfs.ErrInjected
			}
			return nil
		}
		batch := open(t, files).NewBatch()
		failing.Store(true)
		batch.SetRecord(storage.EngineRecords, 1, nil)
		batch.Commit(true)
		fmt.Println("acknowledged")
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "WEIR_TEST_FAIL_SYNC=1")
	output, err := child.CombinedOutput()
	if err == nil || bytes.Contains(output, []byte("acknowledged")) || !bytes.Contains(output, []byte("storage failed")) {
		t.Errorf("the process ended with %v:\n%s", err, output)
	}
}

func BenchmarkSmallCommit(b *testing.B) {
	store := openAt(b, nil, b.TempDir())
	batch, spool, chunk := store.NewBatch(), store.NewSpool(), make([]byte, 64)
	b.ReportAllocs()
	for commit := uint64(1); b.Loop(); commit++ {
		must(b, spool.Append(chunk))
		payload, err := spool.Finish()
		must(b, err)
		batch.Journal(commit, payload)
		batch.Commit(true)
		spool.Discard()
	}
}
