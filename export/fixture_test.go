package export

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

var (
	route   = Route{Stream: "s", Generation: 7, Target: "Out"}
	numbers = []types.Column{{Name: "n", Type: types.Int8.Type()}}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fixture plays the committer for one stream, whose rows are 1, 2, 3 and so on.
type fixture struct {
	*Manager
	t     testing.TB
	files storage.FS
	dir   string
	stop  func()
}

// start opens root/data, with a target in root/out unless config is nil.
func start(t testing.TB, files storage.FS, root string, config *deploy.Target) *fixture {
	t.Helper()
	logger := slog.New(slog.DiscardHandler)
	store, err := storage.Open(storage.Options{Dir: root + "/data", FS: files, Logger: logger})
	must(t, err)
	f, deployment := &fixture{t: t, files: files, dir: root + "/out"}, &deploy.Deployment{}
	if config != nil {
		config.Type, config.Dir = cmp.Or(config.Type, "csv"), f.dir
		deployment.Export = map[string]deploy.Target{"out": *config}
	}
	f.Manager, err = Open(store, deployment, logger)
	must(t, err)
	f.stop = sync.OnceFunc(func() { must(t, f.Close()); must(t, store.Close()) })
	t.Cleanup(f.stop)
	f.Declare([]Route{route})
	return f
}

func series(first, n int64) *types.Batch {
	batch := types.NewBatch(types.Int8.Type())
	for batch.Len = 0; int64(batch.Len) < n; batch.Len++ {
		batch.Columns[0].AppendInt(first + int64(batch.Len))
	}
	return batch
}

// insert commits the next rows, in batches of these sizes.
func (f *fixture) insert(sizes ...int64) {
	rows, next := f.NewRows(route, numbers), f.outbox(route).appended+1
	for _, n := range sizes {
		must(f.t, rows.Add(series(next, n)))
		next += n
	}
	f.commit(rows)
}

func (f *fixture) commit(rows *Rows) {
	defer rows.Discard()
	must(f.t, rows.Finish())
	batch := f.store.NewBatch()
	f.Append(batch, rows)
	batch.Commit(true)
	f.Publish()
}

func (f *fixture) await(what string, done func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("gave up waiting for %s: %+v", what, f.Status())
		}
	}
}

func (f *fixture) drain() {
	f.t.Helper()
	f.await("delivery", func() bool {
		return !slices.ContainsFunc(f.Status(), func(s Status) bool { return s.BacklogRows > 0 })
	})
}

func (f *fixture) awaitFailure(want string) {
	f.t.Helper()
	f.await(want, func() bool { return strings.Contains(f.Status()[0].LastError, want) })
}

// contents returns the files of some folders by name.
func contents(t testing.TB, files storage.FS, dirs ...string) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, dir := range dirs {
		names, _ := files.List(dir) // A missing folder holds nothing.
		for _, name := range names {
			data, err := storagetest.ReadFile(files, dir+"/"+name)
			must(t, err)
			all[name] = string(data)
		}
	}
	return all
}

func name(first int64) string { return fmt.Sprintf("s-7-%020d.csv", first) }

// checkRows requires that the files are finished, well named, and hold exactly the rows first to last.
func checkRows(t testing.TB, files map[string]string, first, last int64) {
	t.Helper()
	next := first
	for range len(files) {
		body, ok := strings.CutPrefix(files[name(next)], "n\n")
		if !ok || body == "" {
			t.Fatalf("no good file starts at row %d: %.40q", next, files)
		}
		for line := range strings.Lines(body) {
			if line != strconv.FormatInt(next, 10)+"\n" {
				t.Fatalf("row %d is %q", next, line)
			}
			next++
		}
	}
	if next != last+1 {
		t.Fatalf("the files end at row %d, want %d", next-1, last)
	}
}
