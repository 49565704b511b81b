package derived

import (
	"fmt"
	"strings"
	"testing"
)

const orders = `CREATE STREAM web (item int, qty int); CREATE STREAM shop (item int, qty int);
	CREATE TABLE item (id int PRIMARY KEY, name text); INSERT INTO item VALUES (1, 'nut'), (2, 'bolt');
	CREATE STREAM sale AS SELECT item, qty FROM web UNION ALL SELECT item, qty FROM shop;
	CREATE STREAM named EXPORT TO TARGET files AS SELECT name, 100 / qty AS share FROM sale JOIN item ON id = item WHERE qty >= 0;
	CREATE VIEW totals AS SELECT name, count(*) AS n, lastval(share) AS last FROM named GROUP BY name;`

func TestChainFiltersJoinsAndUnites(t *testing.T) {
	db := start(t, orders)
	db.run("BEGIN", "INSERT INTO web VALUES (1, 1), (2, -1), (3, 1)", "INSERT INTO shop VALUES (1, 2)", "INSERT INTO web VALUES (1, 4)")
	db.expect("TABLE totals", "nut|3|25")
	db.as("weir").expect("TABLE totals")
	db.run("SAVEPOINT a", "INSERT INTO shop VALUES (2, 5)", "ROLLBACK TO a", "UPDATE item SET name = 'screw' WHERE id = 2", "INSERT INTO shop VALUES (2, 10)", "COMMIT")
	db.run("BEGIN; INSERT INTO web VALUES (1, 20); ROLLBACK")
	db.refuse("INSERT INTO web VALUES (1, 50), (1, 0)", "22012", `stream "named"`)
	db.expect("SELECT name, committed_rows, kind, source FROM weir_streams",
		"web|4|plain|NULL", "shop|2|plain|NULL", "sale|6|derived|web, shop", "named|4|derived|sale, item")
	db.crash()
	db.run("INSERT INTO shop VALUES (1, 100)")
	db.expect("SELECT * FROM totals ORDER BY 1", "nut|4|1", "screw|1|10")
	db.expectExport("named", "nut,100", "nut,50", "nut,25", "screw,10", "nut,1")
}

func TestLargeCopyKeepsOrderAndNamesItsBadLine(t *testing.T) {
	db := start(t, orders)
	var data strings.Builder
	var want []string
	for i := range 300_000 {
		fmt.Fprintf(&data, "%d,%d\n", i%3, 1+i%97)
		if i%3 > 0 {
			want = append(want, fmt.Sprintf("%s,%d", []string{"", "nut", "bolt"}[i%3], 100/(1+i%97)))
		}
	}
	if err := db.copyIn("web", data.String()+"1,0\n"); err == nil || !strings.Contains(fmt.Sprintf("%#v", err), "line 300001") {
		t.Errorf("got %#v, want an error in line 300001", err)
	}
	if err := db.copyIn("web", data.String()); err != nil {
		t.Fatal(err)
	}
	db.expectExport("named", want...)
	db.expect("SELECT name || ',' || last FROM totals WHERE n = 100000 ORDER BY name DESC", want[len(want)-2:]...)
}

func TestRefusals(t *testing.T) {
	db := start(t, orders+"CREATE VIEW plain AS SELECT * FROM item; CREATE STREAM changes AS CHANGES OF totals")
	for _, c := range [][3]string{
		{"INSERT INTO sale VALUES (1, 1)", "42809", "derived"},
		{"COPY changes FROM STDIN", "42809", "derived"},
		{"SELECT * FROM sale", "42809", "does not keep"},
		{"CREATE STREAM x AS SELECT * FROM x", "42P01", `"x"`},
		{"CREATE OR REPLACE VIEW totals AS SELECT name, count(*) AS n, lastval(last) AS last FROM changes GROUP BY name", "42P17", "recursion"},
		{"CREATE STREAM x AS SELECT * FROM item", "42P17", "CHANGES OF"},
		{"CREATE STREAM x AS SELECT FROM web", "42P16", "column"},
		{"CREATE STREAM x AS SELECT qty, qty FROM web", "42701", "qty"},
		{"CREATE STREAM x AS SELECT count(*) FROM web", "0A000", "WINDOW"},
		{"CREATE STREAM x AS SELECT DISTINCT qty FROM web", "0A000", "DISTINCT"},
		{"CREATE STREAM x AS SELECT qty FROM web ORDER BY 1", "0A000", "ORDER BY in a derived stream"},
		{"CREATE STREAM x AS SELECT qty FROM web UNION SELECT qty FROM shop", "0A000", "derived stream"},
		{"CREATE STREAM x AS SELECT web.qty FROM web JOIN shop USING (item)", "0A000", "two streams"},
		{"CREATE STREAM x AS SELECT qty FROM web FOR UPDATE", "0A000", "FOR UPDATE"},
		{"CREATE STREAM x AS SELECT random() FROM web", "0A000", "random"},
		{"CREATE STREAM x AS SELECT qty FROM web WHERE to_timestamp(qty) > now() - interval '1 minute'", "0A000", "now"},
		{"CREATE STREAM x AS SELECT qty FROM web WHERE item IN (SELECT id FROM item)", "0A000", "derived stream"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW OPEN WHEN qty > 1", "42P17", "neither"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW OPEN WHEN count(*) > 1 CLOSE WHEN true", "42803", "OPEN WHEN"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN qty", "42804", "CLOSE WHEN"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN true CLOSE WHEN false", "42601", "conflicting"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN random() > count(*)", "0A000", "random"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN qty > (SELECT 1)", "0A000", "subquery"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN count(*) > (SELECT 1)", "0A000", "subquery"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN generate_series(1, qty) > 1", "0A000", "set-returning"},
		{"CREATE STREAM x AS SELECT count(*) FROM web WINDOW CLOSE WHEN rank() OVER () > 1", "42P20", "window functions"},
		{"CREATE STREAM x AS SELECT count(*) FROM web GROUP BY ROLLUP (item) WINDOW CLOSE WHEN true", "0A000", "ROLLUP"},
		{"CREATE STREAM x AS SELECT qty FROM web WINDOW CLOSE WHEN true", "42803", "GROUP BY"},
		{"CREATE STREAM x AS SELECT 1 FROM web UNION ALL SELECT 1 FROM shop WINDOW CLOSE WHEN true", "42601", "union in FROM"},
		{"CREATE VIEW x AS SELECT count(*) FROM web WINDOW CLOSE WHEN true", "42601", "WINDOW"},
		{"CREATE STREAM x AS CHANGES OF web", "42809", "not a table"},
		{"CREATE STREAM x AS CHANGES OF plain", "42809", "not a table"},
		{"CREATE ALERT x AS SELECT name AS state FROM item", "42701", "clashes"},
		{"CREATE ALERT x AS SELECT name FROM item FOR UPDATE", "0A000", "FOR UPDATE"},
		{"CREATE ALERT x AS SELECT name FROM item ORDER BY 1", "0A000", "without LIMIT"},
		{"CREATE ALERT x AS SELECT name FROM item ORDER BY 1 FETCH FIRST ROW WITH TIES", "0A000", "WITH TIES"},
		{"CREATE ALERT x AS SELECT name FROM item ORDER BY 1 OFFSET 1 LIMIT 1000", "54000", "1000"},
		{"CREATE ALERT x AS SELECT * FROM (SELECT name FROM item LIMIT 1) i WHERE name > 'a'", "0A000", "in an alert"},
		{"CREATE ALERT x AS SELECT qty FROM web ORDER BY 1 LIMIT 1", "0A000", "must aggregate"},
		{"CREATE ALERT x AS SELECT qty FROM web WHERE to_timestamp(qty) < now()", "0A000", "must aggregate"},
		{"DROP ALERT sale", "42809", "not an alert"},
		{"ALTER STREAM sale ADD COLUMN z int", "42809", "follow from its query"},
		{"ALTER STREAM named DROP COLUMN share", "42809", "follow from its query"},
		{"ALTER STREAM web DROP COLUMN qty", "2BP01", "stream sale"},
		{"ALTER TABLE item ALTER name TYPE varchar(3)", "0A000", "named"},
		{"ALTER MATERIALIZED VIEW totals DROP COLUMN n", "2BP01", "stream changes"},
		{"DROP TABLE item", "2BP01", "stream named"},
	} {
		db.refuse(c[0], c[1], c[2])
	}
}

func TestWaysToOneStreamAreBounded(t *testing.T) {
	db := start(t, "CREATE STREAM s0 (x int)")
	link := func(i int) string {
		return fmt.Sprintf("CREATE STREAM s%d AS SELECT x FROM s%d UNION ALL SELECT x FROM s%[2]d", i, i-1)
	}
	for i := 1; i < 10; i++ {
		db.run(link(i))
	}
	db.refuse(link(10), "54001", "ways")
	db.run("CREATE VIEW v AS SELECT count(*) FROM s9; INSERT INTO s0 VALUES (1)")
	db.expect("TABLE v", "512")
}

func TestRenamesAndDrops(t *testing.T) {
	db := start(t, orders+"CREATE STREAM pairs EXPORT TO TARGET files AS SELECT sum(item) FROM web WINDOW CLOSE WHEN sum(qty) > 2")
	db.run("INSERT INTO web VALUES (1, 1)")
	db.run(`BEGIN; INSERT INTO web VALUES (1, 1); ALTER STREAM web RENAME qty TO amount; ALTER STREAM web RENAME TO online;
		ALTER STREAM online ADD COLUMN qty text; ALTER STREAM sale RENAME TO sold; ALTER STREAM named RENAME share TO part;
		INSERT INTO online VALUES (2, 1, 'x'); COMMIT`)
	db.crash()
	db.run("INSERT INTO online VALUES (2, 4)")
	db.expectExport("pairs", "4", "2")
	db.expect("SELECT * FROM totals ORDER BY 1", "bolt|2|25", "nut|2|100")
	db.run("BEGIN; INSERT INTO online VALUES (2, 4); DROP STREAM pairs; DROP STREAM sold CASCADE; INSERT INTO online VALUES (2, 0); COMMIT")
	db.crash()
	db.expect("SELECT name FROM weir_streams UNION ALL SELECT name FROM weir_views", "online", "shop")
}

func TestOnlyTheOwnerDerives(t *testing.T) {
	db := start(t, orders+`CREATE ROLE ann; GRANT CREATE ON SCHEMA public TO ann; GRANT ALL ON web, item, totals TO ann;
		CREATE STREAM lasts AS SELECT lastval(name) FROM named WINDOW CLOSE WHEN count(*) = 2;
		CREATE VIEW numbers AS SELECT sum(lastval::int) FROM lasts`)
	ann := db.as("ann")
	for _, definition := range []string{"STREAM x AS SELECT * FROM web", "STREAM x AS CHANGES OF item", "ALERT x AS TABLE totals", "ALERT x AS TABLE web"} {
		ann.refuse("CREATE "+definition, "42501", "must be owner")
	}
	ann.run("CREATE STREAM own (x int)", "INSERT INTO web VALUES (1, 1)")
	ann.refuse("CREATE STREAM x EXPORT TO TARGET files AS TABLE own", "42501", "target")
	// A window holds the rows of other writers.
	ann.refuse("INSERT INTO web VALUES (1, 1)", "22P02", "cannot take this change")
	ann.expect("TABLE totals", "nut|1|100")
	db.run("CREATE POLICY few ON shop USING (qty < 0)")
	ann.expect("TABLE totals")
	db.run("CREATE POLICY open ON totals USING (true)")
	ann.expect("TABLE totals", "nut|1|100")
}

// A definition or an edit below a derived stream must wait for the writers of the streams and tables above it.
func TestWorkBelowWaitsForWritersAbove(t *testing.T) {
	db := start(t, orders+"CREATE STREAM changes AS CHANGES OF item; CREATE VIEW ops AS SELECT count(*) FROM changes")
	other := db.as("weir")
	other.run("SET lock_timeout = '20ms'")
	db.run("BEGIN; INSERT INTO shop VALUES (1, 1)")
	other.refuse("CREATE VIEW v AS SELECT count(*) FROM named", "55P03", "")
	other.refuse("DELETE FROM totals", "55P03", "")
	other.run("DELETE FROM ops")
	db.run("COMMIT", "BEGIN; DELETE FROM item")
	other.refuse("DELETE FROM ops", "55P03", "")
	db.run("COMMIT")
	other.expect("DELETE FROM ops RETURNING *", "2")
}

func TestSerializableNoticesRowsMadeAtCommit(t *testing.T) {
	db := start(t, `CREATE STREAM s (x int); CREATE TABLE t (x int); CREATE TABLE seen (n bigint);
		CREATE STREAM w AS SELECT count(*) FROM s WINDOW CLOSE WHEN true; CREATE VIEW on_w AS SELECT count(*) FROM w;
		CREATE STREAM c AS CHANGES OF t; CREATE VIEW on_c AS SELECT count(*) FROM c; CREATE STREAM log (n bigint)`)
	other := db.as("weir")
	for view, source := range map[string]string{"on_w": "s", "on_c": "t"} {
		db.run("BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO log TABLE " + view)
		other.run("INSERT INTO " + source + " VALUES (1)")
		db.refuse("COMMIT", "40001", "")
	}
	if rows := db.server.Metric(t, `weir_stream_rows_total{stream="w"}`); rows != 1 {
		t.Errorf("the metric counts %v rows of w, want 1", rows)
	}
}

func TestFailingColumnOfAJoinedViewIsNull(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, a int, b int, f float8);
		CREATE VIEW v AS SELECT k, sum(a) / sum(b) AS ratio, sum(f) AS f FROM s GROUP BY k;
		CREATE STREAM d EXPORT TO TARGET files AS SELECT k, ratio, v.f FROM s JOIN v USING (k);
		CREATE STREAM w EXPORT TO TARGET files AS SELECT count(ratio) FROM s JOIN v USING (k) WINDOW CLOSE WHEN count(*) = 2;
		CREATE VIEW j AS SELECT count(*), count(ratio) AS ratios, count(v.f) AS fs FROM s JOIN v USING (k)`)
	db.run("INSERT INTO s VALUES ('x', 6, 0, 1e308), ('x', 0, 0, 1e308)", "INSERT INTO s VALUES ('x', 0, 2, 0)", "INSERT INTO s VALUES ('x', 0, 0, 0)")
	db.expectExport("d", "x,,", "x,3,")
	db.expectExport("w", "1")
	db.expect("TABLE j", "2|1|0")
}
