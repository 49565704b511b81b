package files

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

const refresh = "REFRESH MATERIALIZED VIEW v FROM TARGET t"

var kinds = []string{
	"type: csv", "type: tsv, compress: zstd", "type: jsonl, compress: gzip", "type: parquet", "type: parquet, compress: zstd",
}

func TestRebuiltUnderInsertsEqualsOneFromTheStart(t *testing.T) {
	const query = `AS SELECT k, count(*) AS n, sum(x) AS total, max(at) AS latest, firstval(x) AS first, lastval(note) AS last,
		count(note) AS notes, count(DISTINCT x % 50) AS kinds, sum(price) AS paid FROM s GROUP BY k`
	insert := func(writer, round, rows int) string {
		return fmt.Sprintf(`INSERT INTO s SELECT i %% 23, i + %d, '2027-01-01'::timestamptz + i * interval '1.000001 s',
			(ARRAY[NULL, '', E'a\n"b",\t\\' || i])[1 + i %% 3], i / 7.0 FROM generate_series(%d, %[2]d + %d) i`, writer*1e9, round, rows)
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			f := serve(t, kind+", roll_size: 200KB")
			f.run("CREATE STREAM s EXPORT TO TARGET t (k int, x bigint, at timestamptz, note text, price numeric(12, 3))",
				"CREATE MATERIALIZED VIEW early "+query, insert(0, 0, 30000))
			var writers sync.WaitGroup
			var done atomic.Bool
			var commits atomic.Int64
			for writer, rows := range []int{0, 300} {
				conn := harness.Connect(t, f.URL())
				writers.Go(func() {
					for round := 0; !done.Load(); round++ {
						if _, err := conn.Exec(t.Context(), insert(writer+1, round, rows)); err != nil {
							t.Error(err)
							return
						}
						commits.Add(1)
					}
				})
			}
			f.run("CREATE MATERIALIZED VIEW v "+query, "CREATE MATERIALIZED VIEW above AS SELECT sum(n) AS n, max(total) FROM v")
			for range 3 {
				f.run(refresh)
				seen := commits.Load()
				harness.Eventually(t, "inserts go on", func() bool { return commits.Load() > seen+5 })
				f.expect("SELECT count(*) FROM ((TABLE early EXCEPT TABLE v) UNION ALL (TABLE v EXCEPT TABLE early)) d", "0")
			}
			done.Store(true)
			writers.Wait()
			f.Crash(t)
			f.connect()
			f.same("early", "v")
			f.same("(SELECT sum(n), max(total) FROM early) e", "above")
		})
	}
}

func TestRebuildAcrossChangesOfTheStream(t *testing.T) {
	steps := []string{
		"INSERT INTO s VALUES (1, 1.6, 'gone'), (2, 2.4, 'gone')",
		"ALTER TABLE s RENAME a TO k", "INSERT INTO s VALUES (1, 3, 'gone')",
		"ALTER TABLE s DROP COLUMN c", "ALTER TABLE s ADD COLUMN c text", "INSERT INTO s VALUES (2, 4.5, 'new')",
		"ALTER TABLE s ADD COLUMN d numeric DEFAULT 7.5", "ALTER TABLE s ALTER COLUMN d SET DEFAULT 100", "INSERT INTO s VALUES (1, 5.5, 'x')",
		"ALTER TABLE s ALTER COLUMN b TYPE int, ALTER COLUMN d TYPE int", "ALTER TABLE s ALTER COLUMN b TYPE numeric",
		"ALTER TABLE s RENAME TO z", "INSERT INTO z VALUES (1, 6.5, 'as z', 1)",
		"ALTER TABLE z RENAME TO s", "INSERT INTO s VALUES (1, 7.5, 'back', 2); ALTER TABLE s RENAME c TO e; INSERT INTO s VALUES (2, 8, NULL, 3)",
	}
	for _, kind := range kinds {
		f := serve(t, kind)
		f.run("CREATE STREAM s EXPORT TO TARGET t (a int, b numeric, c text)")
		f.run(steps...)
		f.run("CREATE MATERIALIZED VIEW v AS SELECT k, sum(b) AS b, count(e), firstval(e), lastval(e), sum(d) AS d FROM s GROUP BY k")
		// First from the outboxes or the active file, and then from finished files.
		for range 2 {
			f.run(refresh)
			f.expect("SELECT * FROM v ORDER BY k", "1|25.0|3|x|back|119\n2|15|1|new|new|19")
			f.restart()
		}
	}
}

func TestRebuildFromTheOutboxAlone(t *testing.T) {
	f := serveWith(t, "export: {}\n")
	f.run("CREATE STREAM s EXPORT TO TARGET t (n int)", "INSERT INTO s SELECT generate_series(1, 100000)")
	f.run("BEGIN; CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(n) FROM s; "+refresh, "INSERT INTO s VALUES (1)")
	f.expect("TABLE v", "100001|5000050001")
	f.run("ROLLBACK", "CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s", "BEGIN; "+refresh+"; ROLLBACK")
	f.expect("TABLE v", "0")
	f.refuses("INSERT INTO s VALUES (1); "+refresh, "25001", `has written to "s"`)
	f.run("REFRESH MATERIALIZED VIEW v FROM TARGET \"T\"")
	f.expect("TABLE v", "100000")
}

func TestRebuildOfUnionsWindowsAndDerivedStreams(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM a EXPORT TO TARGET t (n int, at timestamptz)", "CREATE STREAM b EXPORT TO TARGET t (n int)",
		"CREATE STREAM odd EXPORT TO TARGET t AS SELECT n FROM a WHERE n % 2 = 1",
		"INSERT INTO a VALUES (1, now()), (2, now() - interval '2 hours'), (3, now() + interval '1 hour')", "INSERT INTO b VALUES (10)")
	for query, want := range map[string]string{
		"SELECT sum(n) FROM (SELECT n FROM a UNION ALL SELECT n FROM b UNION ALL SELECT n FROM b) u": "26",
		"SELECT sum(n) FROM odd": "4",
		"SELECT sum(n) FROM a WHERE at BETWEEN now() - interval '1 hour' AND now()": "1",
		"SELECT DISTINCT n / 2 AS half FROM a":                                      "0\n1",
	} {
		f.run("CREATE MATERIALIZED VIEW v AS "+query, refresh, refresh)
		f.expect("SELECT * FROM v ORDER BY 1", want)
		f.run("DROP MATERIALIZED VIEW v")
	}
}

func TestRebuildStartsAgainAfterAChangeOfDefinitions(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM s EXPORT TO TARGET t (n int)", "INSERT INTO s VALUES (1)", "CREATE MATERIALIZED VIEW v AS SELECT sum(n) FROM s",
		"BEGIN; ALTER STREAM s RENAME n TO m; INSERT INTO s VALUES (2)")
	other, watcher, done := harness.Connect(t, f.URL()), harness.Connect(t, f.URL()), make(chan error)
	go func() {
		_, err := other.Exec(t.Context(), refresh)
		done <- err
	}()
	harness.Eventually(t, "the rebuild runs", func() bool {
		return harness.Run(t, watcher, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'REFRESH%'") == "1"
	})
	f.run("COMMIT")
	must(t, <-done)
	f.expect("TABLE v", "3")
}

func TestFollowersSeeARebuildAsOneChange(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM s EXPORT TO TARGET t (k int)", "INSERT INTO s VALUES (1), (2)",
		"CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n FROM s GROUP BY k; CREATE INDEX ON v (n)", "INSERT INTO s VALUES (2), (3)",
		"CREATE STREAM c AS CHANGES OF v; CREATE MATERIALIZED VIEW seen AS SELECT weir_op, k, n, count(*) FROM c GROUP BY 1, 2, 3",
		"CREATE ALERT twice AS SELECT k FROM v WHERE n = 2", refresh)
	f.expect("SELECT * FROM seen ORDER BY k", "add|1|1|1\nupdate|2|2|1")
	f.expect("SELECT k FROM v WHERE n = 2", "2")
	f.expect("SELECT count(*) FROM weir_alerts", "1")
}

func TestRebuildSaysWhyItCannotBeExact(t *testing.T) {
	const view = "CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s"
	statements := func(list ...string) func(*fixture) { return func(f *fixture) { f.run(list...) } }
	second := func(change func(path string) error) func(*fixture) {
		return func(f *fixture) {
			f.run(view)
			f.restart()
			must(f.t, change(f.glob("out/*")[1]))
		}
	}
	for _, c := range []struct {
		why    string
		spoil  func(*fixture)
		forced string
	}{
		{`rows 2 to 2 of stream "s" are in no file`, second(os.Remove), "2"},
		{"cannot be read", second(func(path string) error { return os.WriteFile(path, []byte("{"), 0o600) }), "2"},
		{"has more rows than were written", second(func(path string) error { return os.WriteFile(path, []byte("{}\n{}\n"), 0o600) }), "3"},
		{`rows 1 to 3 of stream "s" are in no file`, func(f *fixture) {
			f.run(view)
			f.restart()
			must(f.t, os.RemoveAll(f.Dir+"/out"))
		}, "0"},
		{"all the time", statements("ALTER STREAM s NO EXPORT", "INSERT INTO s VALUES (4)", "ALTER STREAM s EXPORT TO TARGET t", view), "3"},
		{"has changed its groups", statements(view, "INSERT INTO s VALUES (4)", "UPDATE v SET count = 9"), "4"},
		{"has changed its groups", statements(view, "TRUNCATE v", "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT count(*) FROM s"), "3"},
		{`it joins "names"`, statements("CREATE TABLE names (n int PRIMARY KEY)", "INSERT INTO names VALUES (1), (3)", view+" JOIN names USING (n)"), "2"},
		{"differs from row to row", statements("ALTER STREAM s ADD COLUMN r float8 DEFAULT random()", view+" WHERE r IS NULL"), "3"},
		{"cannot be cast automatically", statements("ALTER STREAM s ALTER COLUMN n TYPE date", view+" WHERE n IS NULL"), "3"},
		{"to the letter", func(f *fixture) { f.run(view + " WHERE j IS NULL"); f.drain() }, "3"},
		{"order of rows", statements("CREATE MATERIALIZED VIEW v AS SELECT lastval(n) FROM (SELECT n FROM s UNION ALL SELECT n FROM idle) u"), "3"},
		{"TTL counts from an aggregate", statements(
			"CREATE MATERIALIZED VIEW v USING TTL 1 DAYS ON COLUMN at AS SELECT count(*), max('2999-01-01'::date + n)::timestamp AS at FROM s"), "3"},
	} {
		t.Run(c.why, func(t *testing.T) {
			f := serve(t, "type: jsonl, roll_size: 1")
			f.run("CREATE STREAM s EXPORT TO TARGET t (n int, j json); CREATE STREAM idle EXPORT TO TARGET t (n int)", "INSERT INTO s VALUES (1), (2), (3)")
			c.spoil(f)
			before := f.run("TABLE v")
			f.refuses(refresh, "55000", c.why)
			f.expect("TABLE v", before)
			if f.run(refresh + " FORCE"); !strings.Contains(strings.Join(f.notices, "\n"), c.why) {
				t.Errorf("the warnings are %q", f.notices)
			}
			if got, _, _ := strings.Cut(f.run("TABLE v"), "|"); got != c.forced {
				t.Errorf("forced, the view has %s, want %s", got, c.forced)
			}
		})
	}
}

func TestOnlyACommittedEditCounts(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM s EXPORT TO TARGET t (n int)", "CREATE MATERIALIZED VIEW v AS SELECT n, count(*) FROM s GROUP BY n", "INSERT INTO s VALUES (1)")
	f.run("DELETE FROM v WHERE n = 2", "BEGIN; DELETE FROM v; ROLLBACK", "BEGIN; SAVEPOINT p; TRUNCATE v; ROLLBACK TO p; COMMIT", refresh)
	f.run("DELETE FROM v")
	f.Crash(t)
	f.connect()
	f.refuses(refresh, "55000", "has changed its groups")
	f.run(refresh+" FORCE", refresh)
	f.expect("TABLE v", "1|1")
}

func TestRebuildRefuses(t *testing.T) {
	f := serve(t, "type: csv")
	f.run(`CREATE STREAM s EXPORT TO TARGET t (n int); CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s;
		CREATE MATERIALIZED VIEW above AS SELECT max(count) FROM v; CREATE ROLE ann`)
	f.refuses("REFRESH MATERIALIZED VIEW v FROM TARGET other FORCE", "55000", `does not export to target "other"`)
	f.refuses("REFRESH MATERIALIZED VIEW v FROM TARGET nowhere", "42809", "does not write files")
	f.refuses("REFRESH MATERIALIZED VIEW above FROM TARGET t", "42809", "not a view on a stream")
	f.refuses("SET TRANSACTION READ ONLY; "+refresh, "25006", "read-only")
	f.refuses("SET ROLE ann; "+refresh, "42501", "materialized view v")
	f.run("GRANT MAINTAIN ON v TO ann")
	f.refuses("SET ROLE ann; "+refresh, "42501", "target")
	f.run("GRANT USAGE ON TARGET t TO ann", "SET ROLE ann", refresh)
	f.refuses(refresh+" FORCE", "42501", "must be owner")
}

func TestRebuildNeverMigratesAGroupTwice(t *testing.T) {
	f := serve(t, "type: csv")
	const view = " MATERIALIZED VIEW v MIGRATE TO TARGET other USING TTL %d DAYS ON COLUMN at AS SELECT at, count(*) AS n FROM s GROUP BY at"
	f.run("CREATE STREAM s EXPORT TO TARGET t (at timestamptz)", "INSERT INTO s VALUES (current_date)", "CREATE"+fmt.Sprintf(view, 10),
		`CREATE MATERIALIZED VIEW above MIGRATE TO TARGET other USING TTL 3 DAYS ON COLUMN at WITH (on_expire = 'follow')
			AS SELECT at, sum(n) AS n FROM v GROUP BY at`,
		`CREATE MATERIALIZED VIEW sessions MIGRATE TO TARGET other USING TTL 10 DAYS ON COLUMN at AS SELECT max(at) AS at FROM s`,
		"INSERT INTO s VALUES (current_date - 20)", "INSERT INTO s VALUES (current_date - 5), (current_date)")
	const migrated = "SELECT stream, committed_rows FROM weir_exports WHERE stream IN ('v', 'above') ORDER BY 1"
	before := f.run(migrated)
	if f.run(refresh); !slices.Contains(f.notices, "rebuilt groups that have expired do not migrate: 1 left out") || strings.Contains(before, "|0") {
		t.Errorf("the notices are %q, after %q", f.notices, before)
	}
	f.expect(migrated, before)
	f.expect("SELECT n FROM v ORDER BY at", "1\n2")
	f.expect("SELECT n FROM above", "2")
	f.refuses("REFRESH MATERIALIZED VIEW sessions FROM TARGET t FORCE", "55000", "could migrate again")
	f.run("CREATE OR REPLACE" + fmt.Sprintf(view, 30))
	f.refuses(refresh+" FORCE", "55000", "could migrate again")
}

func TestRebuildFromVoltsFilesOnlyByForce(t *testing.T) {
	for _, properties := range []string{"", ", {name: type, value: tsv}, {name: batched, value: true}, {name: with-schema, value: true}, " +
		"{name: skipinternals, value: true}, {name: timezone, value: Asia/Tokyo}, {name: binaryencoding, value: base64}"} {
		f := serveWith(t, "deployment:\n  export:\n    configuration:\n    - {target: t, type: file, property: [{name: nonce, value: x}"+properties+"]}\n")
		f.run("CREATE STREAM s EXPORT TO TARGET t (n int, word text, at timestamp, data bytea)", `INSERT INTO s VALUES (1, 'a"b', '2027-01-01 10:00:00.1234', '\x00ff')`)
		f.restart()
		f.run("INSERT INTO s VALUES (2, NULL, NULL, NULL)", "CREATE MATERIALIZED VIEW v AS SELECT sum(n), lastval(word) AS word, max(at), firstval(data) FROM s")
		f.drain()
		f.refuses(refresh, "55000", "Volt's format")
		if f.run(refresh + " FORCE"); len(f.notices) != 1 {
			t.Errorf("the warnings are %q", f.notices)
		}
		f.expect("TABLE v", `3|a"b|2027-01-01 10:00:00.123|\x00ff`)
	}
}

func TestARebuildSpansOnlySoManyChanges(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM s EXPORT TO TARGET t (a int)", "INSERT INTO s VALUES (1)",
		strings.Repeat("ALTER STREAM s ADD b int; ALTER STREAM s DROP b;", sql.MaxStreamEras/2),
		"CREATE MATERIALIZED VIEW v AS SELECT sum(a) FROM s", refresh)
	f.expect("TABLE v", "1")
	f.run("ALTER STREAM s ADD c int")
	f.refuses(refresh, "55000", "altered more than")
	f.run(refresh + " FORCE")
	f.expect("TABLE v", "1")
}
