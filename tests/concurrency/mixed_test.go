package concurrency

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var duration = flag.Duration("load", 1500*time.Millisecond, "how long each round of load runs")

func TestMain(m *testing.M) { harness.Main(m) }

// Every row carries the number of its transaction, and the number of rows in that.
const schema = `
	create stream events export to target files (txn bigint not null, size int not null, k int, tag text);
	create table ledger (txn bigint primary key, size int);
	create materialized view by_txn as
		select txn, min(size) as size, count(*) as n, min(tag) as low, max(tag) as high from events group by txn;
	create materialized view by_key as select k, count(*) as n from events group by k;
	create materialized view total as select count(*) as n from events;
	create materialized view spare as select tag, count(*) as n from events group by tag`

// faults counts what no snapshot may show.
const faults = `select
	(select count(*) from by_txn where n <> size or low <> 't' || txn or high <> low),
	(select count(*) from ledger left join by_txn using (txn) where n is null),
	(select coalesce(sum(n), 0) from by_key) - (select n from total)`

// A load is the clients of one server, and what they have been told.
type load struct {
	lastTxn            atomic.Int64
	committed, refused sync.Map
}

// A job does one piece of work on a connection.
type job func(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error

func TestMixedLoadAndStop(t *testing.T) {
	server := harness.Serve(t, harness.Config{
		Deployment: "export:\n  files: {type: csv, dir: out, roll_size: 1MiB}\n",
		// The groups of by_key do not fit, so checkpoints and evictions never stop.
		Args: []string{"--memory", "1MiB"},
	})
	harness.Run(t, harness.Connect(t, server.URL()), schema)
	l := new(load)
	for round := range 2 {
		var clients sync.WaitGroup
		jobs := []job{l.insert, l.insert, l.withSavepoints, l.copy, l.copy, l.abandon, l.cancel, redefine, redefine, check, checkByCursor}
		for i, work := range jobs {
			clients.Go(func() { repeat(t, server.URL(), work, rand.New(rand.NewPCG(uint64(round), uint64(i)))) })
		}
		time.Sleep(*duration)
		// With room for all groups, the next round has many more commits.
		server.Args = nil
		err := server.Stop()
		clients.Wait()
		if err = errors.Join(err, server.Start()); err != nil {
			t.Fatal(err)
		}
	}
	l.verify(t, server)
}

// expected are the errors of a cancel, a deadlock and a stop, and of two clients that define the same name.
var expected = []string{"57014", "40P01", "57P01", "42P07", "42P01", "42701", "42703"}

var errFault = errors.New("a read saw part of a transaction")

// repeat does a job until the server takes no more connections.
func repeat(t *testing.T, url string, work job, random *rand.Rand) {
	for ctx := t.Context(); ; {
		conn, err := pgx.Connect(ctx, url)
		if err != nil {
			return
		}
		for err == nil {
			err = work(ctx, conn, random)
		}
		_ = conn.Close(ctx)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); errors.Is(err, errFault) || ok && !slices.Contains(expected, refusal.Code) {
			t.Error(err)
			return
		}
	}
}

func run(ctx context.Context, conn *pgx.Conn, format string, args ...any) error {
	_, err := conn.PgConn().Exec(ctx, fmt.Sprintf(format, args...)).ReadAll()
	return err
}

// note records the outcome of a transaction. A lost connection leaves it unknown.
func (l *load) note(txn int64, err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err == nil {
		l.committed.Store(txn, true)
	} else if ok && refusal.Severity == "ERROR" {
		l.refused.Store(txn, true)
	}
	return err
}

func insertRows(txn int64, size, rows int) string {
	return fmt.Sprintf("insert into events select %d, %d, (g * 7919 + %[1]d) %% 30000, 't%[1]d' from generate_series(1::bigint, %[3]d) g", txn, size, rows)
}

func (l *load) insert(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	txn, size, pipeline := l.lastTxn.Add(1), 1+random.IntN(20), new(pgx.Batch)
	for range size {
		pipeline.Queue("insert into events values ($1, $2, $3, $4)", txn, size, random.IntN(30000), fmt.Sprint("t", txn))
	}
	return l.note(txn, conn.SendBatch(ctx, pipeline).Close())
}

func (l *load) withSavepoints(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	txn, part := l.lastTxn.Add(1), 1+random.IntN(3000)
	return l.note(txn, run(ctx, conn, `begin; %s; savepoint a; %[1]s; select count(*) from by_key; savepoint b; %[1]s; rollback to a;
		%[1]s; savepoint c; insert into ledger values (%d, %d); %[1]s; release c; commit`, insertRows(txn, 3*part, part), txn, 3*part))
}

// copy sends enough for several workers, and now and then a bad last row.
func (l *load) copy(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	txn, size := l.lastTxn.Add(1), 1+random.IntN(60000)
	var data strings.Builder
	for range size {
		fmt.Fprintf(&data, "%d,%d,%d,t%[1]d\n", txn, size, random.IntN(30000))
	}
	bad := random.IntN(4) == 0
	if bad {
		data.WriteString("x,,,\n")
	}
	_, err := conn.PgConn().CopyFrom(ctx, strings.NewReader(data.String()), "copy events from stdin csv")
	if refusal, ok := errors.AsType[*pgconn.PgError](l.note(txn, err)); bad && ok && refusal.Code == "22P02" {
		return nil
	}
	return err
}

func (l *load) abandon(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	txn := l.lastTxn.Add(1)
	l.refused.Store(txn, true)
	err := run(ctx, conn, "begin; %s; declare c cursor for select * from by_key; fetch 5 from c", insertRows(txn, 0, 1+random.IntN(30000)))
	return errors.Join(err, conn.PgConn().Conn().Close(), context.Canceled)
}

func (l *load) cancel(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	txn, size := l.lastTxn.Add(1), 1+random.IntN(30000)
	var canceler sync.WaitGroup
	defer canceler.Wait()
	canceler.Go(func() { _ = conn.PgConn().CancelRequest(ctx) })
	return l.note(txn, run(ctx, conn, "%s", insertRows(txn, size, size)))
}

func redefine(ctx context.Context, conn *pgx.Conn, random *rand.Rand) error {
	statements := []string{
		"create materialized view passing as select k % 100 as k, max(tag) from events group by 1",
		"drop materialized view passing",
		"truncate spare",
		"delete from spare where n % 2 = 0",
		"create table scratch (a int); insert into scratch values (1); drop table scratch",
		"create stream other export to target files (a int); insert into other values (1); drop stream other",
		"comment on materialized view total is 'all rows'",
	}
	time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
	return run(ctx, conn, "begin; %s; %s", statements[random.IntN(len(statements))], []string{"commit", "commit", "rollback"}[random.IntN(3)])
}

func check(ctx context.Context, conn *pgx.Conn, _ *rand.Rand) error {
	var counts [3]int64
	err := conn.QueryRow(ctx, faults).Scan(&counts[0], &counts[1], &counts[2])
	if err == nil && counts != [3]int64{} {
		return fmt.Errorf("%w: %v", errFault, counts)
	}
	return err
}

// checkByCursor reads one snapshot slowly, while commits and checkpoints go on.
func checkByCursor(ctx context.Context, conn *pgx.Conn, _ *rand.Rand) error {
	err := run(ctx, conn, "begin; declare c cursor for select n from by_key union all select -n from total")
	var sum int64
	for more := true; more && err == nil; {
		var counts []int64
		rows, _ := conn.Query(ctx, "fetch 3000 from c", pgx.QueryExecModeSimpleProtocol)
		counts, err = pgx.CollectRows(rows, pgx.RowTo[int64])
		for _, n := range counts {
			sum += n
		}
		more = len(counts) > 0
	}
	if err == nil && sum != 0 {
		return fmt.Errorf("%w: a cursor is off by %d rows", errFault, sum)
	}
	return errors.Join(err, run(ctx, conn, "commit"))
}

func (l *load) verify(t *testing.T, server *harness.Server) {
	conn := harness.Connect(t, server.URL())
	if err := check(t.Context(), conn, nil); err != nil {
		t.Error(err)
	}
	harness.Eventually(t, "the export has caught up", func() bool {
		return harness.Run(t, conn, "select count(*) from weir_exports where delivered_rows < committed_rows") == "0"
	})
	groups := strings.Fields(harness.Run(t, conn, "select txn, n from by_txn"))
	exported := exportedRows(t, server)
	for _, group := range groups {
		var txn, n int64
		_, _ = fmt.Sscanf(group, "%d|%d", &txn, &n)
		if _, refused := l.refused.Load(txn); refused || exported[fmt.Sprint(txn)] != n {
			t.Errorf("transaction %d (refused: %t) has %d rows in the view and %d in the files", txn, refused, n, exported[fmt.Sprint(txn)])
		}
		l.committed.Delete(txn)
	}
	for txn := range l.committed.Range {
		t.Errorf("transaction %d was acknowledged, and is lost", txn)
	}
	if len(groups) == 0 || len(exported) != len(groups) {
		t.Errorf("%d transactions are in the view, and %d in the files", len(groups), len(exported))
	}
	t.Logf("%d of %d transactions committed", len(groups), l.lastTxn.Load())
}

// exportedRows stops the server, and counts the rows of each transaction in the files.
func exportedRows(t *testing.T, server *harness.Server) map[string]int64 {
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	counts := map[string]int64{}
	files, _ := filepath.Glob(filepath.Join(server.Dir, "out", "events-*.csv"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Fields(string(content))[1:] {
			txn, _, _ := strings.Cut(line, ",")
			counts[txn]++
		}
	}
	return counts
}
