package export

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

// The workload appends to a file, and rolls both within a batch and between two.
const workloadRows = 60_020

func workload(files *storagetest.FS, t *testing.T) *fixture {
	f := start(t, files, "", &deploy.Target{RollSize: 200_000})
	f.insert(10)
	f.drain()
	f.insert(20_000, 20_000, 20_000)
	f.insert(10)
	return f
}

func TestCrashAtEveryStep(t *testing.T) {
	files := storagetest.New()
	var mu sync.Mutex
	var crashes []*storagetest.FS
	files.Fault = func(op errorfs.Op) error {
		if strings.HasPrefix(op.Path, "/out") {
			mu.Lock()
			defer mu.Unlock()
			crashes = append(crashes, files.AfterPowerLoss(), files.AfterKill("/out"))
		}
		return nil
	}
	workload(files, t).stop()
	if len(crashes) < 60 {
		t.Fatalf("only %d crashes", len(crashes))
	}
	for _, crashed := range crashes {
		// A consumer takes the finished files while the server is down.
		taken := contents(t, crashed, "/out")
		for name := range taken {
			if strings.HasPrefix(name, "active-") {
				delete(taken, name)
			} else {
				must(t, crashed.Remove("/out/"+name))
			}
		}
		f := start(t, crashed, "", &deploy.Target{RollSize: 200_000})
		f.insert(1)
		f.stop()
		for name, content := range contents(t, crashed, "/out") {
			if taken[name] != "" {
				t.Fatalf("%s was written twice", name)
			}
			taken[name] = content
		}
		checkRows(t, taken, 1, f.Status()[0].CommittedRows)
	}
}

func TestFailureAtEveryStep(t *testing.T) {
	for step := int64(1); ; step++ {
		files := storagetest.New()
		var steps atomic.Int64
		files.Fault = func(op errorfs.Op) error {
			reading := strings.HasSuffix(op.Path, ".seg") && op.Kind.ReadOrWrite() == errorfs.OpIsRead
			if (reading || strings.HasPrefix(op.Path, "/out")) && steps.Add(1) == step {
				return errorfs.ErrInjected
			}
			return nil
		}
		workload(files, t).stop()
		if steps.Load() < step {
			return
		}
		checkRows(t, contents(t, files.AfterPowerLoss(), "/out"), 1, workloadRows)
	}
}

func TestFolderMeddledWith(t *testing.T) {
	const active = "active-s-7-00000000000000000001.csv"
	for title, c := range map[string]struct {
		// meddle runs after rows 1 to 3 are delivered, and mend once the target is seen to be down.
		meddle, mend func(dir string) error
		first        int64
		foreign      string
	}{
		"file removed":   {meddle: func(dir string) error { return os.Remove(filepath.Join(dir, active)) }, first: 4},
		"folder removed": {meddle: os.RemoveAll, first: 4},
		"folder moved":   {meddle: func(dir string) error { return os.Rename(dir, dir+".away") }, first: 4},
		"file emptied": {
			meddle: func(dir string) error { return os.Truncate(filepath.Join(dir, active), 1) },
			first:  4, foreign: "n",
		},
		"file replaced": {
			meddle: func(dir string) error {
				return storagetest.WriteFile(storage.Disk, filepath.Join(dir, active), []byte("somebody else's"))
			},
			first: 4, foreign: "somebody else's",
		},
		"plain file for a while": {
			meddle: func(dir string) error {
				if err := os.Rename(dir, dir+".away"); err != nil {
					return err
				}
				return os.WriteFile(dir, nil, 0o600)
			},
			mend: func(dir string) error {
				// A link takes the file's place in one step, so no retry meets half a folder.
				return errors.Join(os.CopyFS(dir+".copy", os.DirFS(dir+".away")), os.Symlink(dir+".copy", dir+".link"), os.Rename(dir+".link", dir))
			},
			first: 1,
		},
	} {
		t.Run(title, func(t *testing.T) {
			f := start(t, storage.Disk, t.TempDir(), &deploy.Target{})
			f.insert(3)
			f.drain()
			must(t, c.meddle(f.dir))
			f.insert(5)
			if c.mend != nil {
				f.awaitFailure("not a directory")
				must(t, c.mend(f.dir))
			}
			f.drain()
			f.stop()
			got := contents(t, f.files, f.dir)
			if got[active] != c.foreign {
				t.Errorf("%s holds %q, want %q", active, got[active], c.foreign)
			}
			delete(got, active)
			checkRows(t, got, c.first, 8)
			if moved, ok := contents(t, f.files, f.dir+".away")[active]; ok && moved != "n\n1\n2\n3\n" {
				t.Errorf("the moved file holds %q", moved)
			}
		})
	}
}

func TestFolderRemovedDuringAWrite(t *testing.T) {
	files := storagetest.New()
	var armed atomic.Bool
	files.Fault = func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileWriteAt && strings.HasPrefix(op.Path, "/out/") && armed.Swap(false) {
			return files.Mem.RemoveAll("/out")
		}
		return nil
	}
	f := start(t, files, "", &deploy.Target{})
	f.insert(3)
	f.drain()
	armed.Store(true)
	f.insert(5)
	f.stop()
	checkRows(t, contents(t, files, "/out"), 4, 8)
}

func TestAStopGivesUpOnAFolderThatHangs(t *testing.T) {
	files := storagetest.New()
	var hangs atomic.Bool
	reached, answers := make(chan struct{}), make(chan struct{})
	files.Fault = func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileWriteAt && strings.HasPrefix(op.Path, "/out/") && hangs.Swap(false) {
			close(reached)
			<-answers
		}
		return nil
	}
	f := start(t, files, "", &deploy.Target{})
	defer close(answers)
	f.insert(3)
	f.drain()
	hangs.Store(true)
	f.insert(5)
	<-reached
	f.stopTime = time.Millisecond
	if err := f.Close(); !errors.Is(err, ErrStuck) {
		t.Errorf("got %v", err)
	}
	f.stopTime = stopTime
	left := files.AfterPowerLoss()
	start(t, left, "", &deploy.Target{}).stop()
	checkRows(t, contents(t, left, "/out"), 1, 8)
}

func TestAnIdleStreamsParquetFileGivesWayToABusyOne(t *testing.T) {
	f := start(t, storagetest.New(), "", &deploy.Target{Type: "parquet"})
	busy := Route{Stream: "t", Generation: 8, Target: route.Target}
	f.Declare([]Route{route, busy})
	f.insert(1000)
	idle := f.outbox(route)
	f.await("the rows are in a file", func() bool { return idle.heldBytes.Load() > 0 })
	idle.destination.maxBacklog.Store(2*idle.destination.stored.Load() + 2)
	rows := f.NewRows(busy, numbers)
	must(t, rows.Add(series(1, 10)))
	f.commit(rows)
	f.await("the idle stream's file is finished", func() bool { return idle.status().BacklogRows == 0 })
}

func TestNeverOverwrites(t *testing.T) {
	for _, taken := range []string{name(1), "active-" + name(1)} {
		files := storagetest.New()
		f := start(t, files, "", &deploy.Target{})
		must(t, storagetest.WriteFile(files, "/out/"+taken, []byte("old")))
		f.insert(2)
		f.awaitFailure("already exists")
		if got := contents(t, files, "/out"); !maps.Equal(got, map[string]string{taken: "old"}) {
			t.Errorf("got %q", got)
		}
		must(t, files.Remove("/out/"+taken))
		f.stop()
		checkRows(t, contents(t, files, "/out"), 1, 2)
	}
}
