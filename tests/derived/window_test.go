package derived

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/tests/harness"
)

func TestOverlappingWindowsSurviveSIGKILL(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, x int);
		CREATE STREAM w EXPORT TO TARGET files AS SELECT k, string_agg(x::text, ' ') FROM s GROUP BY k WINDOW OPEN WHEN x > 0 CLOSE WHEN count(*) = 3`)
	db.run("INSERT INTO s VALUES ('a', 0), ('a', 1), ('b', 7), ('a', 2), (NULL, 8), (NULL, NULL)")
	db.crash()
	db.run("INSERT INTO s VALUES ('a', 3), ('b', 0)")
	if err := db.server.Stop(); err != nil {
		t.Fatal(err)
	}
	db.crash()
	db.run("BEGIN; INSERT INTO s VALUES ('a', 9)")
	db.crash()
	db.run("INSERT INTO s VALUES (NULL, 0), ('b', 0), ('a', 0), ('a', 0), ('a', 0)")
	db.expectExport("w", "a,1 2 3", ",8 0", "b,7 0 0", "a,2 3 0", "a,3 0 0")
	db.expect("SELECT definition FROM weir_streams WHERE kind = 'window'",
		"SELECT k, string_agg(x::text, ' ') FROM s GROUP BY k WINDOW OPEN WHEN x > 0 CLOSE WHEN count(*) = 3")
}

func TestOpenWindowsAreBounded(t *testing.T) {
	db := start(t, `CREATE STREAM s (k int, x int);
		CREATE STREAM w AS SELECT count(*) AS n FROM s GROUP BY k WINDOW OPEN WHEN x > 0 CLOSE WHEN x = 0;
		CREATE VIEW v AS SELECT count(*), max(n) FROM w`)
	db.run(fmt.Sprintf("INSERT INTO s SELECT 1, generate_series(1, %d)", sql.MaxOpenWindows))
	db.refuse("INSERT INTO s VALUES (2, 1), (1, 1)", "54000", "open windows")
	db.run("INSERT INTO s VALUES (2, 0), (1, 0), (1, 1)")
	db.expect("TABLE v", fmt.Sprintf("%d|%d", sql.MaxOpenWindows, sql.MaxOpenWindows+1))
}

func TestErrorsOverAggregatesFailNoWriter(t *testing.T) {
	db := start(t, `CREATE STREAM s (a int, b int);
		CREATE STREAM w EXPORT TO TARGET files AS SELECT count(*), 10 / sum(a) FROM s WINDOW CLOSE WHEN 10 / sum(b) = 2;
		CREATE STREAM guarded EXPORT TO TARGET files AS SELECT count(*) FROM s WINDOW OPEN WHEN a = 1 CLOSE WHEN sum(10 / a) >= 15`)
	db.run("INSERT INTO s VALUES (0, 0), (0, 5), (1, 0), (2, 0), (0, 0), (0, 0), (2, 4)")
	db.refuse("INSERT INTO s VALUES (1, 0), (0, 0)", "22012", `stream "guarded"`)
	db.expectExport("w", "2,", "5,2")
	db.expectExport("guarded", "2")
}

func TestRowThatArrivesByTwoWaysKeepsItsPlace(t *testing.T) {
	db := start(t, `CREATE STREAM s (x int); CREATE STREAM tens AS SELECT 10 * x FROM s WHERE x % 2 = 1;
		CREATE STREAM w EXPORT TO TARGET files AS SELECT array_agg(x)::text FROM (TABLE s UNION ALL TABLE tens) AS input WINDOW CLOSE WHEN x = 4`)
	db.run("INSERT INTO s VALUES (1), (2), (3), (4)")
	db.expectExport("w", `"{10,1,2,30,3,4}"`)
}

func TestWindowsChainJoinAndFilter(t *testing.T) {
	db := start(t, `CREATE STREAM s (k numeric, x int); CREATE TABLE quota (k numeric PRIMARY KEY, most int); INSERT INTO quota VALUES (1, 3), (2, 5);
		CREATE STREAM filled AS SELECT s.k, sum(x) AS total FROM s JOIN quota ON s.k = quota.k GROUP BY s.k HAVING sum(x) < 100
			WINDOW CLOSE WHEN sum(x) >= most;
		CREATE STREAM pairs EXPORT TO TARGET files AS SELECT firstval(k), sum(total) FROM filled WINDOW CLOSE WHEN count(*) = 2;
		CREATE VIEW v AS SELECT count(*) FROM filled`)
	db.run("BEGIN; INSERT INTO s VALUES (1.0, 2), (2, 4), (1.00, 2), (2, 100), (2, 5), (3, 9)")
	db.expect("TABLE v", "0")
	db.run("COMMIT")
	db.expect("TABLE v", "2")
	db.expectExport("pairs", "1.0,9")
}

// everyAggregate has a call of each aggregate, over the columns of TestEveryAggregate.
var everyAggregate = strings.Split(`count(*); count(DISTINCT i); sum(i); sum(n); sum(f); sum(p); sum(DISTINCT i); sum(i) FILTER (WHERE b); avg(i); avg(n); avg(f); avg(p)
	; min(i); min(n); min(t); max(f); max(t); max(p); bool_and(i < 9); bool_or(i = 9); every(i > 0); bit_and(i | 4); bit_or(i); bit_xor(i); any_value(i)
	; stddev(i); stddev_pop(n); stddev_samp(i); variance(n); var_pop(i); var_samp(f); corr(f, i); covar_pop(f, i); covar_samp(f, i)
	; regr_count(f, i); regr_avgx(f, i); regr_avgy(f, i); regr_sxx(f, i); regr_syy(f, i); regr_sxy(f, i); regr_slope(f, i); regr_intercept(f, i); regr_r2(f, i)
	; string_agg(t, '-'); string_agg(t, '-' ORDER BY t DESC); array_agg(i); json_agg(i); jsonb_agg(t); json_object_agg(id, i); jsonb_object_agg(id, i)
	; percentile_cont(0.5) WITHIN GROUP (ORDER BY f); percentile_disc(0.5) WITHIN GROUP (ORDER BY t); mode() WITHIN GROUP (ORDER BY i)
	; firstval(t); lastval(i); lastval(t); arg_min(t, i); arg_max(id, t); countif(b); sumif(i, b); avgif(n, b); vwap(n, i); vwap(f, i)
	; approx_count_distinct(t); approx_percentile(f, 0.5); approx_top_k(i, 2)`, ";")

// Each aggregate is in a window's row and in its condition. An ordinary query says what it is after each row.
func TestEveryAggregate(t *testing.T) {
	for _, signature := range aggregate.Signatures() {
		if name := signature.Name; name != "combine" && !strings.Contains(strings.Join(everyAggregate, " "), " "+name+"(") && name != "count" {
			t.Errorf("no call of %s is tested", name)
		}
	}
	const columns = "(id int, i int, n numeric, f float8, t text, b bool, p interval)"
	db := start(t, "CREATE STREAM s "+columns+"; CREATE TABLE kept "+columns+`;
		INSERT INTO kept SELECT id, nullif(id * id % 11, 5), id * 7 % 13 / 4.0, id * id * id % 17 / 2.0, nullif(repeat(chr(97 + id * 5 % 7), 1 + id % 20), 'a'),
			id % 3 = 0, id * 3 % 8 * interval '1 hour' FROM generate_series(0, 119) id`)
	for c, call := range everyAggregate {
		// The condition holds for about a quarter of all values. Rounding keeps the order of additions out of it.
		shown := call + "::text"
		if strings.Contains(call, "(f") && !strings.Contains(call, "count") {
			shown = "round(" + call + "::numeric, 6)::text"
		}
		db.run(fmt.Sprintf(`CREATE STREAM w%d AS SELECT max(id) AS id, %s AS shown FROM s
				WINDOW EMIT WHEN md5(%[2]s) < '4' CLOSE WHEN id %% 30 = 29;
			CREATE VIEW v%[1]d AS SELECT id, shown, count(*) FROM w%[1]d GROUP BY 1, 2;
			CREATE TABLE want%[1]d AS SELECT last AS id, %[2]s AS shown, 1 AS count
				FROM generate_series(0, 119) last JOIN LATERAL (SELECT * FROM kept WHERE id BETWEEN last / 30 * 30 AND last ORDER BY id) rows ON true
				GROUP BY last HAVING md5(%[2]s) < '4'`, c, shown))
	}
	db.run("INSERT INTO s SELECT * FROM kept WHERE id < 50 ORDER BY id")
	db.crash()
	db.run("INSERT INTO s SELECT * FROM kept WHERE id >= 50 ORDER BY id")
	emitted := 0
	for c, call := range everyAggregate {
		want := strings.TrimSpace(harness.Run(t, db.conn, fmt.Sprintf("SELECT * FROM want%d ORDER BY id", c)))
		db.expect(fmt.Sprintf("SELECT * FROM v%d ORDER BY id -- %s", c, call), want)
		emitted += strings.Count(want, "\n")
	}
	if emitted < 10*len(everyAggregate) {
		t.Errorf("only %d rows were to be emitted", emitted)
	}
}
