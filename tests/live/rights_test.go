package live

import (
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const labelled = `CREATE ROLE ann; CREATE ROLE bob; CREATE ROLE ops; CREATE ROLE eu; GRANT ops TO ann;
	CREATE STREAM s (k text, x int); CREATE TABLE t (k text PRIMARY KEY, x int);
	CREATE MATERIALIZED VIEW v AS SELECT k, sum(x) x FROM s GROUP BY k;
	GRANT SELECT ON s, t, v TO ann, bob;`

func (db *database) subscribeAs(role, query string) *cursor {
	db.t.Helper()
	return declare(db.t, db.connectAs(role), query)
}

func (db *database) insertEverywhere(rows string) {
	db.t.Helper()
	db.run("INSERT INTO s VALUES " + rows + "; INSERT INTO t VALUES " + rows + " ON CONFLICT (k) DO UPDATE SET x = t.x + excluded.x")
}

func TestRevokeEndsSubscriptions(t *testing.T) {
	db := setUp(t, labelled)
	for _, query := range []string{"TABLE s", "TABLE t", "TABLE v", "SELECT k, sum(x) FROM s GROUP BY k"} {
		expectCode(t, query, try(t, db.connectAs("eu"), "SUBSCRIBE "+query), "42501")
		db.run("GRANT SELECT ON s, t, v TO ops; REVOKE SELECT ON s, t, v FROM ann; GRANT SELECT ON s, t, v TO bob; GRANT ops TO ann; TRUNCATE t, v")
		member, granted, owner := db.subscribeAs("ann", query), db.subscribeAs("bob", query), db.subscribe(query)
		db.insertEverywhere("('a', 1)")
		db.run("REVOKE ops FROM ann")
		db.insertEverywhere("('b', 2)")
		db.run("REVOKE SELECT ON s, t, v FROM bob")
		db.insertEverywhere("('c', 3)")
		member.reach("a|1")
		member.expectEnd("42501")
		granted.reach("a|1\nb|2")
		granted.expectEnd("42501")
		owner.reach("a|1\nb|2\nc|3")
	}
}

func TestPoliciesApplyAsTheyChange(t *testing.T) {
	db := setUp(t, labelled)
	db.insertEverywhere("('ops', 1), ('eu', 2)")
	var cursors []*cursor
	for _, relation := range []string{"t", "v"} {
		cursors = append(cursors, db.subscribeAs("ann", "TABLE "+relation))
	}
	total, others := db.subscribeAs("ann", "SELECT sum(x) FROM v"), db.subscribeAs("bob", "TABLE v")
	expect := func(sum string, changes ...string) {
		t.Helper()
		for _, c := range cursors {
			c.expect(changes...)
		}
		total.reach(sum)
	}
	expect("3", "add ops|1", "add eu|2")
	db.run("CREATE POLICY p ON t USING (visible(k)); CREATE POLICY p ON v USING (visible(k))")
	expect("1", "remove eu|2")
	db.insertEverywhere("('ops', 10), ('eu', 20)")
	expect("11", "update ops|11")
	db.run("GRANT eu TO ann; REVOKE ops FROM ann")
	expect("22", "remove ops|11", "add eu|22")
	others.expect("add ops|1", "add eu|2")
	others.expect("remove ops|1", "remove eu|2")
	db.run("DROP POLICY p ON t; DROP POLICY p ON v")
	expect("33", "add ops|11")
	others.expect("add ops|11", "add eu|22")
}

func TestHiddenRowsCannotFailASubscription(t *testing.T) {
	db := setUp(t, labelled+`CREATE POLICY p ON s USING (visible(k)); CREATE POLICY p ON t USING (visible(k)); CREATE POLICY p ON v USING (visible(k));
		CREATE VIEW ratios AS SELECT k, (k || x)::int FROM t WHERE k = 'secret'; GRANT SELECT ON ratios TO ann; CREATE POLICY p ON ratios USING (k <> '')`)
	var cursors []*cursor
	for _, query := range []string{"SELECT k FROM s WHERE 10 / x > 0", "SELECT k FROM t WHERE 10 / x > 0", "SELECT k FROM v WHERE 10 / x > 0", "SELECT min(k) FROM s HAVING sum(10 / x) > 0"} {
		cursors = append(cursors, db.subscribeAs("ann", query))
	}
	throughView := db.subscribeAs("ann", "TABLE ratios")
	db.insertEverywhere("('eu', 0), ('secret', 0), ('ops', 1)")
	for _, c := range cursors {
		c.reach("ops")
	}
	throughView.expect()
	if failure := throughView.expectEnd("22P02"); strings.Contains(failure.Message, "secret") {
		t.Errorf("%q quotes a row", failure.Message)
	}
}

func TestPolicyThatReadsTheSessionAndATable(t *testing.T) {
	db := setUp(t, labelled+`CREATE TABLE allowed (who text, k text); GRANT SELECT ON allowed TO PUBLIC; INSERT INTO allowed VALUES ('ann', 'a');
		CREATE POLICY own ON t USING (k IN (SELECT k FROM allowed WHERE who = current_user) OR k = current_setting('app.tenant', true));
		CREATE POLICY own ON s USING (EXISTS (SELECT FROM allowed a WHERE who = current_user AND a.k = s.k))`)
	db.insertEverywhere("('a', 1), ('b', 2), ('c', 3)")
	plain, stream, conn := db.subscribeAs("ann", "TABLE t"), db.subscribeAs("ann", "TABLE s"), db.connectAs("ann")
	harness.Run(t, conn, "SET app.tenant = 'c'")
	tenant := declare(t, conn, "TABLE t")
	plain.expect("add a|1")
	tenant.expect("add a|1", "add c|3")
	db.insertEverywhere("('a', 1), ('b', 1)")
	plain.expect("update a|2")
	db.run("UPDATE allowed SET k = 'b'")
	plain.expect("remove a|2", "add b|3")
	db.insertEverywhere("('a', 5), ('b', 5)")
	plain.expect("update b|8")
	stream.reach("a|1\nb|5")

	db.run("CREATE POLICY timed ON t USING (now() < '2100-01-01')")
	plain.expectEnd("0A000")
}

func TestStreamUnderChangingRights(t *testing.T) {
	db := setUp(t, labelled+"CREATE POLICY p ON s USING (visible(k))")
	raw, counted := db.subscribeAs("ann", "TABLE s"), db.subscribeAs("ann", "SELECT count(*) FROM s")
	db.run("INSERT INTO s VALUES ('ops', 1), ('eu', 2)", "GRANT eu TO bob", "INSERT INTO s VALUES ('ops', 3)")
	db.run("GRANT eu TO ann; REVOKE ops FROM ann", "INSERT INTO s VALUES ('ops', 4), ('eu', 5)")
	raw.reach("ops|1\nops|3\neu|5")
	counted.reach("2")
	counted.expectEnd("40001")

	// These rows are sifted while ann may see them, and committed when she may not.
	writer := db.connect()
	harness.Run(t, writer, "BEGIN; INSERT INTO s VALUES ('eu', 6)")
	db.run("REVOKE eu FROM ann")
	harness.Run(t, writer, "COMMIT")
	raw.expectEnd("40001")
}

func TestSourcesChangeTheirDefinitions(t *testing.T) {
	db := setUp(t, labelled+"CREATE VIEW plain AS SELECT k, x FROM t; CREATE TABLE other (k text, x int)")
	raw, summed, table, keys := db.subscribe("TABLE s"), db.subscribe("SELECT k, sum(x) FROM s GROUP BY k"), db.subscribe("TABLE t"), db.subscribe("SELECT k FROM t")
	view, plain := db.subscribe("TABLE v"), db.subscribe("TABLE plain")
	db.insertEverywhere("('a', 1)")
	db.run(`ALTER STREAM s ADD COLUMN y int; ALTER STREAM s RENAME TO s2; ALTER TABLE t ADD COLUMN y int; ALTER TABLE t RENAME x TO z;
		INSERT INTO s2 VALUES ('b', 2, 0); INSERT INTO t VALUES ('b', 2, 0)`)
	db.run("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT k, sum(x) x, count(*) FROM s2 GROUP BY k", "INSERT INTO s2 VALUES ('c', 3); INSERT INTO t VALUES ('c', 3)")
	for _, c := range []*cursor{raw, summed, table, view, plain} {
		c.reach("a|1\nb|2\nc|3")
	}
	db.run("CREATE OR REPLACE VIEW plain AS TABLE other", "INSERT INTO other VALUES ('o', 9)")
	plain.reach("o|9")

	db.run("ALTER TABLE t ALTER z TYPE bigint")
	table.expectEnd("0A000")
	db.run("DROP MATERIALIZED VIEW v", "ALTER STREAM s2 DROP COLUMN x", "INSERT INTO s2 VALUES ('d')", "DELETE FROM t WHERE k > 'a'")
	view.expectEnd("42P01")
	raw.expectEnd("42703")
	summed.expectEnd("42703")
	keys.reach("a\nb\nc")
	keys.expect("remove b", "remove c")
}
