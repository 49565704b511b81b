package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const everyAggregate = `count(*), count(x), sum(x), avg(x), min(x), max(x), max(k), sum(x::float8), sum(x * 0.5), round(var_pop(x), 6),
	bool_and(x > 2), bit_or(x), count(DISTINCT x), sum(DISTINCT x), firstval(x), lastval(x), lastval(k || x || repeat('.', 20)), arg_min(id, x), arg_max(id, k),
	sumif(x, x > 4), round(vwap(x, id), 6), approx_count_distinct(x), approx_percentile(x, 0.5)`

// Each query reads @, and is exact here: its step is a minute, rows are dated just before a whole one, and the clock is at the half.
var timedQueries = []string{
	"SELECT k, " + everyAggregate + " FROM @ WHERE at > now() - interval '20 minutes' GROUP BY k",
	"SELECT " + everyAggregate + " FROM @ WHERE at BETWEEN now() - interval '90 minutes' AND now()",
	"SELECT k, count(*), max(x) FROM @ WHERE now() - interval '15 minutes' >= at AND x > 1 GROUP BY k",
	"SELECT x * 0.5, count(*) FROM @ WHERE at + interval '3 minutes' BETWEEN now() AND now() + interval '9 minutes' GROUP BY 1",
	"SELECT k, min(x) FROM @ WHERE now() - at < interval '7 minutes' AND at - now() <= '2 minutes' GROUP BY k",
	"SELECT k, sum(x), lastval(x) FROM @ WHERE at NOT BETWEEN now() - interval '9 minutes' AND now() OR x = 3 GROUP BY k",
	"SELECT k, count(*) FILTER (WHERE at > now() - interval '5 minutes'), max(x) FILTER (WHERE at > now() - interval '12 minutes') FROM @ GROUP BY k",
	"SELECT at < now(), firstval(id), count(*) FROM @ WHERE at::timestamp > localtimestamp - interval '30 minutes' GROUP BY 1",
	"SELECT k, max(at) FROM @ WHERE x > 6 GROUP BY k HAVING max(at) < now() - interval '2 minutes' OR min(at) > now()",
	"SELECT k, count(*), max(at) >= now() FROM @ WHERE at > now() - interval '10 minutes' GROUP BY k HAVING min(at) < now() - interval '5 minutes'",
	"SELECT name, fresh, sum(x) FROM (SELECT *, at > now() - interval '4 minutes' AS fresh FROM @ WHERE at <= now()) a JOIN names n ON n.k = a.k AND at > now() - interval '25 minutes' GROUP BY 1, 2",
	"SELECT k, new, sum(x) FROM (SELECT k, x, at > now() AS new FROM @ WHERE at > now() - interval '6 minutes' UNION ALL SELECT k, -x, NULL FROM @ WHERE at < now()) u GROUP BY 1, 2",
	"SELECT DISTINCT x FROM @ WHERE at > now() - interval '1 day' + interval '23 hours 55 minutes'",
	"SELECT count(*) FROM @ WHERE at - interval '1 month' > now() - interval '1 month 20 minutes'",
	"SELECT count(*) FROM @ WHERE (at + interval '14 hours 30 minutes')::date = current_date + 1",
}

// A view must read as its query does over a table of all the rows, at whatever time.
func TestTimedViewsAgreeWithQueries(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runTimedViews(t, rand.New(rand.NewPCG(seed, 6))) })
	}
}

func runTimedViews(t *testing.T, random *rand.Rand) {
	const columns = " (id int, k text, at timestamptz, x int);"
	e := newExpiring(t, "CREATE STREAM s"+columns+"CREATE TABLE kept"+columns+"CREATE TABLE t"+columns+`
		CREATE TABLE names (k text PRIMARY KEY, name text); INSERT INTO names VALUES ('k0', 'one'), ('k1', 'one'), ('k2', 'two');
		CREATE MATERIALIZED VIEW fine AS SELECT k, at, count(*) AS n, avg(x) AS mean FROM s GROUP BY k, at`)
	queries := map[string]string{}
	define := func(name, query, model string) {
		options := " WITH (step = '1 minute')"
		if strings.Contains(query, "x > 6") || !strings.Contains(query, "now()") && !strings.Contains(query, "current_date") {
			options = ""
		}
		e.do("CREATE MATERIALIZED VIEW " + name + " (" + numberedColumns(t, e, model) + ")" + options + " AS " + query)
		queries[name] = model
	}
	for i, query := range timedQueries {
		define(fmt.Sprint("s", i), strings.ReplaceAll(query, "@", "s"), strings.ReplaceAll(query, "@", "kept"))
		define(fmt.Sprint("t", i), strings.ReplaceAll(query, "@", "t"), strings.ReplaceAll(query, "@", "t"))
	}
	const recent = " WHERE at > now() - interval '20 minutes'"
	define("rows_", "SELECT k, x, at < now() FROM t"+recent, "SELECT k, x, at < now() FROM t"+recent)
	define("on_view", "SELECT k, sum(n), combine(mean) FROM fine"+recent+" GROUP BY k", "SELECT k, count(*), avg(x) FROM kept"+recent+" GROUP BY k")
	define("on_window", "SELECT combine(c2), combine(c5), combine(c7), combine(c14) FROM s0 HAVING count(*) > 0",
		"SELECT count(*), avg(x), max(x), count(DISTINCT x) FROM kept"+recent+" HAVING count(*) > 0")

	e.seconds.Store(30)
	for id, round := 0, 0; round < 60; round++ {
		switch choice := random.IntN(12); {
		case choice < 5:
			var statements []string
			for range 1 + random.IntN(2) {
				rows := randomTimedRows(random, &id, e.minutes.Load())
				statements = append(statements, "INSERT INTO s"+rows, "INSERT INTO kept"+rows, "INSERT INTO t"+rows, "TABLE s0")
			}
			e.do(strings.Join(statements, ";"))
		case choice == 5:
			e.do(fmt.Sprintf("DELETE FROM t WHERE id %% 5 = %d; UPDATE t SET at = at + interval '3 minutes', x = x + 1 WHERE id %% 7 = %d", random.IntN(5), random.IntN(7)))
		case choice == 6:
			e.minutes.Add(random.Int64N(4))
			e.crash()
		case choice == 7:
			check(t, e.db.checkpointer.checkpoint())
			e.evictAll()
		default:
			e.minutes.Add(random.Int64N(6))
		}
		if random.IntN(3) == 0 {
			continue
		}
		for name, query := range queries {
			if e.equal(fmt.Sprintf("round %d, %s: %s", round, name, query), e.do("TABLE "+name), e.do(query)); t.Failed() {
				return
			}
		}
	}
}

func numberedColumns(t *testing.T, e *expiring, query string) string {
	t.Helper()
	var names []string
	for i := range strings.Count(e.do("SELECT q.* FROM (SELECT) one LEFT JOIN ("+query+") q ON false"), "|") + 1 {
		names = append(names, fmt.Sprint("c", i+1))
	}
	return strings.Join(names, ", ")
}

func randomTimedRows(random *rand.Rand, id *int, now int64) string {
	var rows []string
	for range 1 + random.IntN(25) {
		*id++
		at, x := fmt.Sprintf("timestamptz '@09:00' + interval '%d minutes -1 second'", now+random.Int64N(30)-20), fmt.Sprint(random.IntN(9))
		switch random.IntN(20) {
		case 0:
			at = "NULL"
		case 1:
			x = "NULL"
		case 2, 3, 4, 5, 6, 7:
			at = fmt.Sprintf("timestamptz '@09:00' + interval '%d minutes -1 second'", now+random.Int64N(300)-100)
		}
		rows = append(rows, fmt.Sprintf("(%d, 'k%d', %s, %s)", *id, random.IntN(4), at, x))
	}
	return " VALUES " + strings.Join(rows, ", ")
}

func (e *expiring) evictAll() {
	s := &e.db.state
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, groups := range s.stores {
		groups.Evict()
	}
	s.replaceDisk(e.db.store.Snapshot())
}
