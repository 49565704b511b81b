package access

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const keys = "SELECT coalesce(string_agg(k::text, ',' ORDER BY k), '') FROM t"

func TestPlansFollowRolesAndPolicies(t *testing.T) {
	for _, begin := range []string{"", "BEGIN ISOLATION LEVEL REPEATABLE READ"} {
		server, admin := setUp(t, labelled+secrets+"CREATE ROLE secret; GRANT SELECT ON t TO eu")
		ann := connectAs(t, server, "ann")
		harness.Run(t, ann, "PREPARE keys AS "+keys)
		harness.Run(t, ann, begin)
		for _, step := range []struct{ byAdmin, byAnn, want string }{
			{"", "", "1,3"},
			{"", "SET ROLE eu", "1"},
			{"", "RESET ROLE", "1,3"},
			{"GRANT secret TO ops", "", "0,1,2,3"},
			{"REVOKE secret FROM ops; GRANT secret TO ann WITH INHERIT FALSE", "", "1,3"},
			{"ALTER ROLE ops RENAME TO others", "", "1"},
			{"CREATE POLICY q ON t TO eu USING (k = 2)", "", "1,2"},
			{"BEGIN; DROP POLICY p ON t", "", "1,2"},
			{"COMMIT", "", "2"},
			{"REVOKE eu FROM ann", "", ""},
			{"ALTER TABLE t OWNER TO ann", "", "0,1,2,3"},
			{"ALTER TABLE t OWNER TO weir; GRANT SELECT ON t TO ann", "", ""},
			{"DROP POLICY q ON t", "", "0,1,2,3"},
		} {
			harness.Run(t, admin, step.byAdmin)
			harness.Run(t, ann, step.byAnn)
			expectRows(t, ann, "EXECUTE keys", step.want)
			// The driver keeps this one prepared.
			var got string
			if err := ann.QueryRow(t.Context(), keys).Scan(&got); err != nil || got != step.want {
				t.Errorf("%+v: got %q, %v", step, got, err)
			}
		}
	}
}

func TestViewsPassOnNoMoreThanTheirOwnersSee(t *testing.T) {
	server, admin := setUp(t, labelled+secrets+"CREATE USER bob PASSWORD '"+password+"'")
	ann, bob := connectAs(t, server, "ann"), connectAs(t, server, "bob")
	harness.Run(t, ann, "CREATE VIEW mine AS SELECT k FROM t; CREATE VIEW again AS TABLE mine; GRANT SELECT ON mine, again TO bob")
	expectRows(t, bob, "TABLE mine", "")
	harness.Run(t, ann, "CREATE POLICY p ON mine USING (true)")
	expectRows(t, bob, "TABLE mine", "1\n3")
	expectRows(t, bob, "TABLE again", "")
	harness.Run(t, admin, "CREATE ROLE secret ROLE bob")
	expectRows(t, bob, "TABLE mine", "1\n3")
	expectRows(t, admin, "TABLE mine", "1\n3")

	// A materialized view has every row, so a new owner does not get them.
	harness.Run(t, admin, "ALTER MATERIALIZED VIEW unpublished OWNER TO ann")
	harness.Run(t, ann, "CREATE POLICY p ON unpublished USING (true)")
	expectRows(t, ann, "TABLE unpublished", "")
	expectRows(t, admin, "TABLE unpublished", "4")
}

func TestPolicyOnAStreamSealsItsViews(t *testing.T) {
	server, admin := setUp(t, `CREATE USER ann PASSWORD '`+password+`';
		CREATE STREAM s (label text); CREATE POLICY p ON s USING (visible(label));
		CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s; GRANT ALL ON s, v TO ann`)
	ann := connectAs(t, server, "ann")
	expectRows(t, ann, "INSERT INTO s VALUES ('secret'); TABLE v", "")
	harness.Run(t, admin, `CREATE POLICY p ON v USING (true);
		CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT count(*), max(label) FROM s`)
	expectRows(t, ann, "TABLE v", "1|NULL")
}

func TestVisible(t *testing.T) {
	server, _ := setUp(t, labelled)
	expectRows(t, connectAs(t, server, "ann"),
		"SELECT visible(NULL), visible(''), visible('ann'), visible('ops&(eu|us)'), visible('ops&us'), visible('ops&eu|us')", "t|t|t|t|f|f")
}
