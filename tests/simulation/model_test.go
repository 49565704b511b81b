package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// In the names of relations, @ stands for the tenant's number.
const schema = `
CREATE TABLE version@ (n bigint); INSERT INTO version@ VALUES (0);
CREATE SEQUENCE ticket@;
CREATE TABLE account@ (k int PRIMARY KEY, owner int, balance bigint, memo text);
CREATE INDEX ON account@ (owner);
CREATE TABLE page@ (n int PRIMARY KEY, edition bigint, body text);
CREATE TABLE billed@ (k int, total bigint);
CREATE MATERIALIZED VIEW wealth@ AS SELECT owner, count(*) AS n, sum(balance), max(balance) FROM account@ GROUP BY owner;

CREATE STREAM event@ EXPORT TO TARGET out (id bigint, k int, x int CHECK (x >= 0), at timestamptz, note text);
CREATE MATERIALIZED VIEW totals@ AS
  SELECT k, count(*) AS n, sum(x) AS total, min(x), count(DISTINCT x) AS kinds, lastval(id) FROM event@ GROUP BY k;
CREATE MATERIALIZED VIEW overall@ AS SELECT count(*) AS keys, coalesce(sum(n), 0) AS n FROM totals@;
CREATE MATERIALIZED VIEW notes@ AS SELECT note, sum(id) FROM event@ WHERE length(note) > 100 GROUP BY note;
CREATE MATERIALIZED VIEW spending@ AS SELECT owner, sum(x) FROM event@ JOIN account@ USING (k) GROUP BY owner;
CREATE MATERIALIZED VIEW buckets@ MIGRATE TO TARGET out USING TTL 60 SECONDS ON COLUMN bucket AS
  SELECT date_bin('10 seconds', at, '2000-01-01') AS bucket, count(*) AS n FROM event@ GROUP BY 1;
CREATE MATERIALIZED VIEW minute@ AS SELECT k, count(*) AS n, max(x) FROM event@ WHERE at > now() - interval '1 minute' GROUP BY k;
CREATE MATERIALIZED VIEW busy@ AS SELECT coalesce(sum(n), 0) AS n FROM minute@;

CREATE STREAM bars@ EXPORT TO TARGET out AS SELECT k, count(*) AS n, sum(x) AS total FROM event@ GROUP BY k WINDOW CLOSE WHEN sum(x) >= 50;
CREATE MATERIALIZED VIEW bar_totals@ AS SELECT count(*), coalesce(sum(total), 0) AS total FROM bars@;
CREATE STREAM changes@ AS CHANGES OF account@;
CREATE MATERIALIZED VIEW opened@ AS SELECT countif(weir_op = 'add') - countif(weir_op = 'remove') AS n FROM changes@;
CREATE ALERT rich@ EXPORT TO TARGET out AS SELECT k FROM account@ WHERE balance > 500;
CREATE MATERIALIZED VIEW turns@ AS SELECT k, count(*) FROM rich@ GROUP BY k;
CREATE ALERT quiet@ EXPORT TO TARGET out AS SELECT k FROM event@ GROUP BY k HAVING max(at) < now() - interval '30 seconds'`

const (
	ttlSeconds    = 60
	bucketSeconds = 10
	pageBytes     = 4000
	windowSeconds = 60
	barTotal      = 50
	richBalance   = 500
)

// An event is a row of the stream.
type event struct {
	ID, K, X, At int64
	// Padding is the length of the note, and Owner that of the account K when the row came, or 0.
	Padding int
	Owner   int64
	// Extra says that the stream had its extra column then.
	Extra bool
}

// note needs quoting, and is long if a commit is to be large.
func (e event) note() string { return fmt.Sprintf(`a,"%d"`, e.ID) + strings.Repeat("n", e.Padding) }

func (e event) bucket() int64 { return e.At - e.At%bucketSeconds }

type account struct {
	Owner, Balance int64
	MemoLength     int
}

// A model is a tenant's relations, kept the plain way: it has every row, and works out each view when asked.
type model struct {
	// Version is 0 before the schema exists. Every transaction raises it.
	Version  int64
	Events   []event
	Accounts map[int64]account
	Billed   []string
	// Pages is the rows of the table that is rewritten whole, and Edition what they hold.
	Pages, Edition int64
	// ResetAt has, for a key of totals, how many events there were when its group was last deleted.
	ResetAt map[int64]int
	// NotesFrom and RecentFrom are how many there were when those views last started empty.
	NotesFrom, RecentFrom int
	HasRecent, HasExtra   bool
	// Scratch is the rows of all the streams that have had the name scratch.
	Scratch    []int64
	HasScratch bool
	// Turns counts how often the alert on each account was raised or cleared.
	Turns map[int64]int
	// Keyed is the statements of the last transaction with a dedup key, and KeyedAt its time.
	Keyed   []string
	KeyedAt int64
}

func (m model) clone() model {
	m.Events, m.Billed, m.Scratch = slices.Clip(m.Events), slices.Clip(m.Billed), slices.Clip(m.Scratch)
	m.Accounts, m.ResetAt, m.Turns = cloneMap(m.Accounts), cloneMap(m.ResetAt), cloneMap(m.Turns)
	return m
}

func cloneMap[K comparable, V any](from map[K]V) map[K]V {
	to := map[K]V{}
	maps.Copy(to, from)
	return to
}

// A moment is the clock's time in seconds, and the furthest that it has been.
type moment struct{ now, latest int64 }

// An expectation is a query and its rows, in any order.
type expectation struct {
	query string
	rows  []string
}

func (m *model) expectations(at moment) []expectation {
	if m.Version == 0 {
		return []expectation{{"SELECT name FROM weir_streams WHERE name LIKE '%@'", nil}}
	}
	all := []expectation{{"TABLE version@", []string{row(m.Version)}}, {"TABLE billed@", slices.Clone(m.Billed)}}
	return slices.Concat(all, m.expectTables(), m.expectViews(), m.expectDerived(), m.expectDefinitions(), m.expectOverTime(at))
}

func (m *model) expectTables() []expectation {
	var accounts, ofOwner []string
	balances := map[int64][]int64{}
	for k, a := range m.Accounts {
		accounts = append(accounts, row(k, a.Owner, a.Balance, a.MemoLength))
		if balances[a.Owner] = append(balances[a.Owner], a.Balance); a.Owner == 1 {
			ofOwner = append(ofOwner, row(k))
		}
	}
	return []expectation{
		{"SELECT k, owner, balance, length(memo) FROM account@", accounts},
		{"SELECT k FROM account@ WHERE owner = 1", ofOwner},
		{"SELECT count(*), coalesce(sum(edition), 0), coalesce(sum(length(body)), 0) FROM page@", []string{row(m.Pages, m.Pages*m.Edition, m.Pages*pageBytes)}},
		{"TABLE wealth@", rowsOf(balances, func(owner int64, b []int64) string { return row(owner, len(b), sum(b), slices.Max(b)) })},
	}
}

func (m *model) expectViews() []expectation {
	totals, counted := m.totals(), 0
	for _, events := range totals {
		counted += len(events)
	}
	var notes []int64
	var noteBytes int
	for _, e := range m.Events[m.NotesFrom:] {
		if e.Padding > 0 {
			notes, noteBytes = append(notes, e.ID), noteBytes+len(e.note())
		}
	}
	spending := groupBy(m.Events, func(e event) int64 { return e.Owner })
	delete(spending, 0)
	return []expectation{
		{"TABLE totals@", rowsOf(totals, func(k int64, events []event) string {
			sorted := slices.Sorted(slices.Values(xs(events)))
			return row(k, len(events), sum(sorted), sorted[0], len(slices.Compact(sorted)), events[len(events)-1].ID)
		})},
		{"TABLE overall@", []string{row(len(totals), counted)}},
		{"SELECT count(*), coalesce(sum(sum), 0), coalesce(sum(length(note)), 0) FROM notes@", []string{row(len(notes), sum(notes), noteBytes)}},
		{"TABLE spending@", rowsOf(spending, func(owner int64, events []event) string { return row(owner, sum(xs(events))) })},
	}
}

func (m *model) totals() map[int64][]event {
	totals := map[int64][]event{}
	for i, e := range m.Events {
		if i >= m.ResetAt[e.K] {
			totals[e.K] = append(totals[e.K], e)
		}
	}
	return totals
}

// A bar is a closed predicate window.
type bar struct{ k, n, total int64 }

func (m *model) bars() (closed []bar) {
	open := map[int64]bar{}
	for _, e := range m.Events {
		b := bar{e.K, open[e.K].n + 1, open[e.K].total + e.X}
		if open[e.K] = b; b.total >= barTotal {
			closed = append(closed, b)
			delete(open, e.K)
		}
	}
	return closed
}

// noteTurns counts the alerts of a commit, which see only its net change.
func (m *model) noteTurns(before *model) {
	for k := range int64(keyCount) {
		if (m.Accounts[k].Balance > richBalance) != (before.Accounts[k].Balance > richBalance) {
			m.Turns[k]++
		}
	}
}

func (m *model) expectDerived() []expectation {
	bars, total := m.bars(), int64(0)
	for _, b := range bars {
		total += b.total
	}
	return []expectation{
		{"TABLE bar_totals@", []string{row(len(bars), total)}},
		{"TABLE opened@", []string{row(len(m.Accounts))}},
		{"TABLE turns@", rowsOf(m.Turns, func(k int64, n int) string { return row(k, n) })},
	}
}

func (m *model) expectDefinitions() []expectation {
	all := []expectation{{"SELECT to_regclass('recent@') IS NOT NULL, to_regclass('scratch@') IS NOT NULL", []string{row(m.HasRecent, m.HasScratch)}}}
	if m.HasRecent {
		all = append(all, expectation{"TABLE recent@", []string{row(len(m.Events) - m.RecentFrom)}})
	}
	return all
}

func (m *model) expectOverTime(at moment) []expectation {
	buckets := groupBy(m.Events, event.bucket)
	maps.DeleteFunc(buckets, func(bucket int64, _ []event) bool { return bucket+ttlSeconds <= at.latest })
	query := "SELECT extract(epoch FROM bucket)::bigint, n FROM buckets@"
	if at.now < at.latest {
		// A group that had expired before the clock went back may have been removed, or not.
		query += fmt.Sprintf(" WHERE bucket > to_timestamp(%d)", at.latest-ttlSeconds)
	}
	all := []expectation{{query, rowsOf(buckets, func(bucket int64, events []event) string { return row(bucket, len(events)) })}}
	if at.now < at.latest {
		return all
	}
	// Times are whole seconds, and so are the window's steps, so no row is late to leave.
	inWindow := slices.DeleteFunc(slices.Clone(m.Events), func(e event) bool { return e.At <= at.now-windowSeconds })
	byKey := groupBy(inWindow, func(e event) int64 { return e.K })
	return append(all,
		expectation{"TABLE minute@", rowsOf(byKey, func(k int64, events []event) string { return row(k, len(events), slices.Max(xs(events))) })},
		expectation{"TABLE busy@", []string{row(len(inWindow))}})
}

func row(values ...any) string {
	texts := make([]string, len(values))
	for i, v := range values {
		if texts[i] = fmt.Sprint(v); v == true || v == false {
			texts[i] = texts[i][:1]
		}
	}
	return strings.Join(texts, "|")
}

func rowsOf[V any](groups map[int64]V, format func(int64, V) string) (rows []string) {
	for key, group := range groups {
		rows = append(rows, format(key, group))
	}
	return rows
}

func groupBy(events []event, key func(event) int64) map[int64][]event {
	groups := map[int64][]event{}
	for _, e := range events {
		groups[key(e)] = append(groups[key(e)], e)
	}
	return groups
}

func xs(events []event) (values []int64) {
	for _, e := range events {
		values = append(values, e.X)
	}
	return values
}

func sum(values []int64) (total int64) {
	for _, v := range values {
		total += v
	}
	return total
}
