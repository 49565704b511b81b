package simulation

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/tests/harness"
)

// A fullDisk is a server whose export folder is on another disk, which never fills.
type fullDisk struct {
	*testing.T
	disk       *disk
	server     *server
	conn       *pgconn.PgConn
	targetDown atomic.Bool
	// waiting says that the server has logged that it waits for room.
	waiting atomic.Bool
}

func newFullDisk(t *testing.T) *fullDisk {
	f := &fullDisk{T: t, disk: newDisk(rand.New(rand.NewPCG(1, 0)))}
	f.disk.judge = func(_ step, path string) verdict {
		if isExport(path) && f.targetDown.Load() {
			return fail
		}
		return proceed
	}
	f.start()
	f.run(`CREATE STREAM s EXPORT TO TARGET out (n int); CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s;
		CREATE TABLE t (note text); CREATE TABLE spare (note text)`)
	return f
}

func (f *fullDisk) start() {
	f.server = value(startServer(engine.Options{
		FS: f.disk, Deployment: &deploy.Deployment{Export: map[string]deploy.Target{"out": {Type: "csv", Dir: exportDir}}},
		Logger: logTo(func(line string) { f.waiting.CompareAndSwap(false, strings.Contains(line, "writes wait for room")) }),
	}))
	f.conn = f.server.connect()
}

func (f *fullDisk) run(text string) string {
	f.Helper()
	rows, err := query(f.conn, text)
	if err != nil {
		f.Fatalf("%s: %v", text, err)
	}
	return strings.Join(slices.Concat(rows...), "\n")
}

func (f *fullDisk) expect(text, want string) {
	f.Helper()
	if got := f.run(text); got != want {
		f.Fatalf("%s: got %s, want %s", text, got, want)
	}
}

func (f *fullDisk) isRefused(text string) bool {
	_, err := query(f.conn, text)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || refusal.Code != "53100") {
		f.Fatalf("%s: %v", text, err)
	}
	return err != nil
}

func TestFullDiskRefusesWritesAndRecovers(t *testing.T) {
	for _, room := range []int32{low, exhausted} {
		f := newFullDisk(t)
		f.targetDown.Store(true)
		f.run(`CREATE MATERIALIZED VIEW edited AS SELECT n, count(*) FROM s GROUP BY n; INSERT INTO s SELECT generate_series(1, 1000); DELETE FROM edited;
			CREATE TABLE brief (at timestamptz) USING TTL 1 SECONDS ON COLUMN at; INSERT INTO brief VALUES (now() - interval '0.8 seconds')`)
		rows := 1000
		f.disk.room.Store(room)
		for ; !f.isRefused("INSERT INTO s VALUES (0)"); rows++ {
			if rows == 2000 {
				t.Fatal("inserts go on")
			}
		}
		for _, text := range []string{"INSERT INTO t VALUES ('')", "DROP TABLE spare; INSERT INTO t VALUES ('')", "INSERT INTO s SELECT generate_series(1, 200000)"} {
			if !f.isRefused(text) {
				t.Errorf("%s was not refused", text)
			}
		}
		f.expect("TABLE v", strconv.Itoa(rows))
		harness.Eventually(t, "the row has expired", func() bool { return f.run("SELECT count(*) FROM brief") == "0" })
		for _, relation := range []string{"TABLE spare", "MATERIALIZED VIEW edited", "TABLE brief"} {
			f.run("DROP " + relation)
		}
		f.targetDown.Store(false)
		harness.Eventually(t, "every row is delivered", func() bool { return f.run("SELECT delivered_rows FROM weir_exports") == strconv.Itoa(rows) })

		f.disk.room.Store(roomy)
		f.expect("INSERT INTO s VALUES (0); TABLE v", strconv.Itoa(rows+1))
		must(f.server.stop())
	}
}

// Free space is measured only now and then, so a commit can meet the end of the disk in the middle of its write.
func TestCommitWaitsForRoom(t *testing.T) {
	f := newFullDisk(t)
	f.disk.mu.Lock()
	f.disk.judge = func(kind step, path string) verdict {
		if isWAL(path) && kind == writeStep && !f.waiting.Load() {
			f.disk.room.Store(exhausted)
		}
		return proceed
	}
	f.disk.mu.Unlock()
	done := make(chan error)
	go func() {
		_, err := query(f.server.connect(), "INSERT INTO t SELECT repeat('n', 10000) FROM generate_series(1, 300)")
		done <- err
	}()
	harness.Eventually(t, "the server says that it waits", f.waiting.Load)
	f.expect("SELECT count(*) FROM t", "0")
	if !f.isRefused("INSERT INTO s VALUES (1)") {
		t.Error("an insert was not refused")
	}
	f.disk.room.Store(roomy)
	must(<-done)

	f.disk.mu.Lock()
	image := f.disk.afterPowerLoss(0)
	f.disk.mu.Unlock()
	must(f.server.stop())
	f.disk = image.mount(f.disk.random)
	f.waiting.Store(false)
	f.disk.room.Store(exhausted)
	go func() {
		f.start()
		done <- nil
	}()
	harness.Eventually(t, "recovery says that it waits", f.waiting.Load)
	f.disk.room.Store(roomy)
	<-done
	f.expect("SELECT count(*) FROM t", "300")
	must(f.server.stop())
}
