package live

import "testing"

// Nothing is written after the one insert, so only time can bring these results about.
func TestSubscriptionsFollowTime(t *testing.T) {
	const window = "SELECT k, count(*) FROM beat WHERE at > now() - interval '300 ms' GROUP BY k"
	const silent = "SELECT k FROM beat GROUP BY k HAVING max(at) < now() - interval '300 ms'"
	db := setUp(t, "CREATE STREAM beat (k text, at timestamptz); CREATE MATERIALIZED VIEW v AS "+window)
	stored, own, hosts := db.subscribe("TABLE v"), db.subscribe(window), db.subscribe(silent)
	for _, c := range []*cursor{stored, own, hosts} {
		c.expect()
	}
	db.run("INSERT INTO beat VALUES ('a', now()), ('a', now() + interval '1 day'), ('b', now())")
	stored.reach("a|1")
	own.reach("a|1")
	hosts.reach("b")
}
