package derived

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestChangesOfATableAreNetByKey(t *testing.T) {
	db := start(t, "CREATE TABLE t (id int PRIMARY KEY, x text); INSERT INTO t VALUES (1, 'a')")
	db.run(
		"CREATE STREAM c EXPORT TO TARGET files AS CHANGES OF t; INSERT INTO t VALUES (2, 'b')",
		"INSERT INTO t VALUES (3, 'c'); UPDATE t SET x = 'cc' WHERE id = 3; INSERT INTO t VALUES (4, 'd'); DELETE FROM t WHERE id = 4",
		"UPDATE t SET x = x",
		"BEGIN; DELETE FROM t WHERE id = 1; SAVEPOINT a; DELETE FROM t; ROLLBACK TO a; INSERT INTO t VALUES (1, NULL); COMMIT",
		"UPDATE t SET id = 5 WHERE id = 2",
		"INSERT INTO t VALUES (5, 'e') ON CONFLICT (id) DO UPDATE SET x = excluded.x",
		"ALTER TABLE t ADD COLUMN r float8 DEFAULT random()",
		"UPDATE t SET r = 0",
		"TRUNCATE t; INSERT INTO t VALUES (3, 'cc')",
	)
	db.expectExport("c", "add,2,b", "add,3,cc", "update,1,", "remove,2,b", "add,5,b", "update,5,e", "remove,1,", "remove,5,e")
	db.expect("SELECT kind, definition FROM weir_streams", "changes|CHANGES OF t")
}

func TestChangesOfATableWithNoKey(t *testing.T) {
	db := start(t, "CREATE TABLE t (x int, j json); CREATE STREAM c EXPORT TO TARGET files AS CHANGES OF t")
	db.run("INSERT INTO t VALUES (1, '1'), (1, '1'), (2, '[]')", "UPDATE t SET x = 3 WHERE x = 2", "DELETE FROM t WHERE x = 1; INSERT INTO t VALUES (1, '1')")
	db.expectExport("c", "add,1,1", "add,1,1", "add,2,[]", "remove,2,[]", "add,3,[]", "remove,1,1")
}

func TestChangesOfAViewFollowWhatItShows(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, a int, b int);
		CREATE VIEW v AS SELECT k, sum(a) / sum(b) AS ratio FROM s GROUP BY k HAVING sum(a) >= 10`)
	db.run(
		"CREATE STREAM c EXPORT TO TARGET files AS CHANGES OF v",
		"INSERT INTO s VALUES ('x', 4, 1)", "INSERT INTO s VALUES ('x', 6, 1)", "INSERT INTO s VALUES ('x', 1, 0)",
		"INSERT INTO s VALUES ('x', 0, -2)", "INSERT INTO s VALUES ('x', -5, 1), ('y', 20, 1)",
		"CREATE OR REPLACE VIEW v AS SELECT k, sum(a) / sum(b) AS ratio, count(*) FROM s GROUP BY k HAVING sum(a) >= 5",
		"DELETE FROM v WHERE k = 'y'", "TRUNCATE v",
	)
	db.expectExport("c", "add,x,5", "update,x,", "remove,x,", "add,y,20", "add,x,6", "remove,y,20", "remove,x,6")
}

// The view gets rows both as they are inserted and from the committer, and feeds a view with an index and a TTL.
func TestChangesAreNetOfTheWholeCommit(t *testing.T) {
	db := start(t, `CREATE STREAM s (x int);
		CREATE STREAM undo AS SELECT -sum(x)::int AS x FROM s WINDOW CLOSE WHEN count(*) = 2;
		CREATE VIEW balance AS SELECT sum(x) FROM (TABLE s UNION ALL TABLE undo) AS both_ways;
		CREATE MATERIALIZED VIEW doubled AS SELECT 2 * sum AS twice FROM balance; CREATE INDEX ON doubled (twice)`)
	db.run(`CREATE STREAM c EXPORT TO TARGET files AS CHANGES OF doubled;
		CREATE MATERIALIZED VIEW days MIGRATE TO TARGET files USING TTL 1 day ON COLUMN day AS
			SELECT date '2001-01-01' + twice::int AS day, count(*) FROM c GROUP BY 1`)
	db.run("INSERT INTO s VALUES (1)", "INSERT INTO s VALUES (2)", "INSERT INTO s VALUES (3), (4)", "INSERT INTO s VALUES (5), (6), (7)")
	db.crash()
	db.expectExport("c", "update,2", "update,0", "update,14")
	db.expectExport("days", "2001-01-03,1,t", "2001-01-01,1,t", "2001-01-15,1,t")
	db.expect("SELECT * FROM doubled WHERE twice BETWEEN -100 AND 100", "14")
}

func TestReplayingChangesGivesTheRelation(t *testing.T) {
	db := start(t, `CREATE TABLE t (id int PRIMARY KEY, x int);
		CREATE MATERIALIZED VIEW v AS SELECT id % 7 AS id, max(x) AS x FROM t GROUP BY 1 HAVING count(*) > 2;
		CREATE STREAM of_t EXPORT TO TARGET files AS CHANGES OF t; CREATE STREAM of_v EXPORT TO TARGET files AS CHANGES OF v`)
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 200 {
		var statements []string
		for range 1 + random.IntN(4) {
			a, b := random.IntN(40), random.IntN(9)
			statements = append(statements, []string{
				fmt.Sprintf("INSERT INTO t SELECT n, %d FROM generate_series(%d, %[2]d + 8) n ON CONFLICT (id) DO UPDATE SET x = excluded.x", b, a),
				fmt.Sprintf("DELETE FROM t WHERE id %% 9 = %d", b),
				fmt.Sprintf("UPDATE t SET x = %d WHERE id > %d", b, a),
				fmt.Sprintf("SAVEPOINT a; DELETE FROM t WHERE id > %d; ROLLBACK TO a", a),
			}[random.IntN(4)])
		}
		if round%60 == 30 {
			statements[0] += "; TRUNCATE t"
		}
		db.run("BEGIN;" + strings.Join(statements, ";") + "; COMMIT")
	}
	for _, relation := range []string{"t", "v"} {
		rows := map[string]string{}
		for _, line := range db.exported("of_" + relation) {
			fields := strings.Split(line, ",")
			op, id, row := fields[0], fields[1], fields[1]+","+fields[2]
			if old := rows[id]; (op == "add") != (old == "") || (op == "remove") != (old == row) {
				t.Fatalf("%s: %s follows %q", relation, line, old)
			}
			if rows[id] = row; op == "remove" {
				delete(rows, id)
			}
		}
		db.expect("SELECT id || ',' || x FROM "+relation+" ORDER BY 1", slices.Sorted(maps.Values(rows))...)
	}
}
