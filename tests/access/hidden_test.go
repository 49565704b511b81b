package access

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// labelled defines a table, views on it and a view on a stream, and gives them the rows that ann may see.
const labelled = `
	CREATE ROLE ops; CREATE ROLE eu; CREATE USER ann PASSWORD '` + password + `' IN ROLE ops, eu;
	GRANT CREATE ON SCHEMA public TO ann;
	CREATE TABLE t (k int PRIMARY KEY, label text, n int, word text);
	CREATE INDEX ON t (n);
	CREATE POLICY p ON t USING (visible(label));
	CREATE TABLE notes (k int PRIMARY KEY, note text);
	CREATE STREAM s EXPORT TO TARGET nowhere (k int, label text, n int, x float8);
	CREATE MATERIALIZED VIEW m AS SELECT k, label, count(*) AS rows, sum(n) AS total, avg(n) AS mean, 60 / sum(n) AS share, sum(x) AS big
		FROM s GROUP BY 1, 2 HAVING 60 / sum(n) > 0;
	CREATE POLICY p ON m USING (visible(label));
	CREATE MATERIALIZED VIEW by_share AS SELECT k, 60 / sum(n) AS share FROM s GROUP BY 1;
	CREATE POLICY p ON by_share USING (share > 10);
	CREATE MATERIALIZED VIEW unpublished AS SELECT sum(n) FROM t;
	CREATE VIEW computed AS SELECT label, sum(word::int) AS words FROM t WHERE 60 / n > 0 GROUP BY label;
	CREATE POLICY p ON computed USING (visible(label));
	CREATE VIEW joined AS SELECT label, note FROM t JOIN notes USING (k);
	CREATE POLICY p ON joined USING (visible(label));
	CREATE VIEW published AS SELECT k, word FROM t WHERE nullif(label, 'secret') <> 'x';
	CREATE POLICY p ON published USING (true);
	CREATE VIEW plain AS SELECT count(*) FROM t;
	CREATE TABLE sparse (k int PRIMARY KEY);
	CREATE POLICY p ON sparse USING (k % 3 > 0);
	INSERT INTO sparse SELECT k FROM generate_series(1, 9000) k WHERE k % 3 > 0;
	GRANT ALL ON sparse, t, m, by_share, unpublished, computed, joined, published, plain TO ann;
	INSERT INTO t VALUES (1, '', 1, '10'), (3, 'ops&(eu|us)', 3, '30');
	INSERT INTO notes VALUES (1, '1'), (3, '3');
	INSERT INTO s VALUES (1, NULL, 1, 1), (1, NULL, 1, 1), (3, 'eu', 4, 1);`

// secrets are rows that ann may not see, and on which the expressions above and below fail.
const secrets = `
	INSERT INTO t VALUES (0, 'secret', 0, 'hush'), (2, 'secret', 0, 'hush');
	INSERT INTO notes VALUES (2, 'hush');
	INSERT INTO sparse SELECT generate_series(3, 9000, 3);
	INSERT INTO s VALUES (0, 'secret', 0, 1), (2, 'ops&eu|us', 7, 1e308), (2, 'ops&eu|us', 7, 1e308);`

// channels has statements of ann's and the end of their outcome, after the line of column names.
var channels = [][2]string{
	{"SELECT k FROM t", "1; 3"},
	{"SELECT count(*), max(word), lastval(k) FROM t", "2 | 30 | 3"},
	{"SELECT k FROM t ORDER BY k LIMIT 1", "1"},
	{"SELECT k FROM m ORDER BY total DESC LIMIT 1", "3"},
	{"SELECT k, share, big FROM m", "1 | 30 | 2; 3 | 15 | 1"},
	{"SELECT sum(rows), combine(rows), combine(mean)::int, combine(big) FROM m", "3 | 3 | 2 | 3"},
	{"SELECT * FROM by_share", "1 | 30; 3 | 15"},
	{"SELECT words FROM computed", "10; 30"},
	{"SELECT (SELECT count(*) FROM unpublished), (SELECT count(*) FROM plain)", "0 | 0"},

	{"SELECT count(*) FROM t WHERE k = 2 OR n = 0", "0"},
	{"SELECT count(*) FROM t WHERE k = 2 AND 1 / (pg_backend_pid() * 0) = 1", "0"},
	{"SELECT count(*) FROM t WHERE n = 0 AND word::int > 0", "0"},
	{"SELECT count(*) FROM m WHERE k = 0 AND label = 'secret'", "0"},
	{"SELECT count(*) FROM t WHERE word::int > 0", "2"},
	{"SELECT count(*) FROM m WHERE 1 / k >= 0", "2"},
	{"SELECT count(*) FROM joined WHERE note::int > 0", "2"},
	{"SELECT count(*) FROM published WHERE word::int > 0", "2"},
	{"CREATE SEQUENCE seen; SELECT k FROM t WHERE nextval('seen') > k - 2", "1; 3"},
	{"SELECT currval('seen')", "2"},

	{"SELECT k, word FROM (VALUES (1), (2)) v (k) LEFT JOIN t USING (k)", "1 | 10; 2 | NULL"},
	{"SELECT count(*) FROM t a JOIN t b ON a.word::int = b.k * 10", "2"},
	{"SELECT i FROM generate_series(0, 3) i WHERE NOT EXISTS (SELECT FROM t WHERE k = i AND 1 / n >= 0)", "0; 2"},
	{"SELECT i, (SELECT word::int FROM t WHERE k = i) FROM generate_series(1, 2) i", "1 | 10; 2 | NULL"},
	{"WITH c AS (SELECT * FROM t) SELECT word FROM c WHERE word::int > 10 UNION ALL SELECT label FROM m WHERE k > 1", "30; eu"},

	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT * FROM t", "->  Seq Scan on t"},
	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT * FROM t WHERE k = abs(2)", "Index Scan using t_pkey on t;         Index Cond: k = 2"},
	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT rows FROM m WHERE k = 0 AND label = current_user::text", "label = current_user()"},
	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT * FROM joined", ""},
	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT * FROM sparse LIMIT 1", ""},
	{"EXPLAIN (ANALYZE, TIMING off, SUMMARY off) SELECT count(*) FROM sparse", ""},

	{"CREATE VIEW mine AS SELECT word::int FROM t", ""},
	{"SELECT * FROM mine", "10; 30"},
	{"CREATE MATERIALIZED VIEW kept AS SELECT count(*) FROM mine", "Only the owner of its sources may define a materialized view, a derived stream or an alert."},
	{"CREATE TABLE copied AS SELECT * FROM t", "SELECT 2"},
	{"COPY t (k) TO STDOUT", "1; 3; COPY 2"},
	{"COPY (SELECT k FROM m ORDER BY 1) TO STDOUT", "1; 3; COPY 2"},
	{"COPY t FROM STDIN", "Use INSERT statements instead."},

	{"SELECT reltuples, pg_total_relation_size(oid) FROM pg_class WHERE relname IN ('t', 'unpublished')", "-1 | NULL; -1 | NULL"},
	{"SELECT count(*), count(groups) FROM weir_views", "3 | 0"},
	{"SELECT s.committed_rows, e.committed_rows, backlog_rows, backlog_bytes FROM weir_streams s, weir_exports e", "NULL | NULL | NULL | NULL"},

	{"UPDATE t SET n = 1", "UPDATE 2"},
	{"UPDATE t SET n = word::int RETURNING old.word", "10; 30; UPDATE 2"},
	{"UPDATE t SET label = 'secret' WHERE k = 1", `policy for table "t"`},
	{"INSERT INTO t VALUES (9, 'secret')", `policy for table "t"`},
	{"INSERT INTO t VALUES (1) ON CONFLICT (k) DO UPDATE SET n = 5 RETURNING word", "10; INSERT 0 1"},
	{"DELETE FROM t WHERE k = 2", "DELETE 0"},
	{"DELETE FROM t RETURNING word", "10; 30; DELETE 2"},
	{"UPDATE m SET rows = 9 WHERE 1 / k >= 0", "UPDATE 2"},
	{"DELETE FROM m RETURNING k", "1; 3; DELETE 2"},
}

func outcome(t *testing.T, conn *pgx.Conn, statement string) string {
	t.Helper()
	lines, err := harness.Outcome(t.Context(), conn.PgConn(), statement, "", true)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "; ")
}

// A reader must be unable to tell a database with hidden rows from one without.
func TestHiddenRowsLeaveNoTrace(t *testing.T) {
	without, _ := setUp(t, labelled)
	with, admin := setUp(t, labelled+secrets)
	inWithout, inWith := connectAs(t, without, "ann"), connectAs(t, with, "ann")
	for _, channel := range channels {
		got, plain := outcome(t, inWith, channel[0]), outcome(t, inWithout, channel[0])
		if got != plain || !strings.HasSuffix(got, channel[1]) || channel[1] == "" && strings.HasPrefix(got, "ERROR") {
			t.Errorf("%s\ngave    %s\nwithout %s\nwant an end of %s", channel[0], got, plain, channel[1])
		}
	}
	expectRows(t, admin, "SELECT (SELECT string_agg(word, ',') FROM t), (SELECT groups FROM weir_views WHERE name = 'm')", "hush,hush|2")
}

// A unique key tells that it is taken, and nothing else of its row.
func TestConflictWithHiddenRow(t *testing.T) {
	server, admin := setUp(t, labelled+"INSERT INTO t VALUES (2, 'secret', 0, 'hush')")
	ann := connectAs(t, server, "ann")
	for _, action := range []string{"SET n = t.word::int", "SET n = 1 WHERE t.word::int > 0", "SET n = 1 WHERE t.n = 0", "SET label = '' WHERE t.n = 1"} {
		const want = `ERROR 42501: new row violates row-level security policy (USING expression) for table "t"`
		if got := outcome(t, ann, "INSERT INTO t VALUES (2) ON CONFLICT (k) DO UPDATE "+action+" RETURNING old.word"); got != want {
			t.Errorf("%s: %s", action, got)
		}
	}
	expectRows(t, ann, "INSERT INTO t VALUES (2) ON CONFLICT DO NOTHING RETURNING old.word", "")
	expectRows(t, admin, "SELECT * FROM t WHERE k = 2", "2|secret|0|hush")
}

func TestErrorsBeneathAViewShowNoValues(t *testing.T) {
	server, _ := setUp(t, labelled+`INSERT INTO t VALUES (2, 'secret', 0, 'hush');
		CREATE VIEW total AS SELECT sum(word::int) FROM t; CREATE POLICY p ON total USING (sum < 0); GRANT SELECT ON total TO ann;
		CREATE TABLE u AS TABLE t; CREATE POLICY p ON u USING (word::int IN (SELECT 10)); GRANT SELECT ON u TO ann`)
	ann := connectAs(t, server, "ann")
	for _, query := range []string{"TABLE total", "TABLE u"} {
		if got := outcome(t, ann, query); !strings.HasPrefix(got, "ERROR 22P02") || strings.Contains(got, "hush") {
			t.Errorf("%s: %s", query, got)
		}
	}
}

func TestLookupsPassAPolicy(t *testing.T) {
	server, _ := setUp(t, labelled)
	ann := connectAs(t, server, "ann")
	for query, want := range map[string]string{
		"SELECT * FROM t WHERE n = 3 AND word::int > 0":             "Index Scan using t_n_idx",
		"SELECT * FROM t WHERE k IN (1, pg_backend_pid())":          "Index Scan using t_pkey",
		"SELECT * FROM m WHERE k = 3 AND label = 'eu'":              "Index Scan using the group key",
		"SELECT * FROM published WHERE k = 3":                       "Index Scan using t_pkey",
		"SELECT * FROM (VALUES (1), (2)) v (k) JOIN t ON t.k = v.k": "t using t_pkey",
	} {
		if got := harness.Run(t, ann, "EXPLAIN "+query); !strings.Contains(got, want) {
			t.Errorf("%s has the plan\n%s", query, got)
		}
	}
}
