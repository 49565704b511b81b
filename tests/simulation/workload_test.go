package simulation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	keyCount     = 12
	drawTicket   = "SELECT nextval('ticket@')"
	raiseVersion = "UPDATE version@ SET n = n + 1"
	// keySeconds is well within the life of a dedup key.
	keySeconds = 12 * 3600
	columns    = "event@ (id, k, x, at, note)"
)

// A statement is SQL text, with the rows of a COPY.
type statement struct{ text, data string }

// A transaction is statements, and the model as it is once they have committed.
type transaction struct {
	model
	statements []statement
	rollsBack  bool
	// failsWith is the SQLSTATE that it is meant to fail with.
	failsWith string

	tenant *tenant
	random *rand.Rand
	now    int64
}

// actions are the steps of a transaction. Those listed more than once are more common.
var actions = []func(*transaction){
	(*transaction).insert, (*transaction).insert, (*transaction).insert, (*transaction).insert, (*transaction).insert,
	(*transaction).copyRows, (*transaction).copyRows, (*transaction).undo,
	(*transaction).upsert, (*transaction).upsert, (*transaction).transfer, (*transaction).closeAccounts,
	(*transaction).rewritePages, (*transaction).bill, (*transaction).truncateNotes, (*transaction).ticket,
	(*transaction).toggleView, (*transaction).toggleColumn, (*transaction).useScratch, (*transaction).useScratch,
}

func newTransaction(t *tenant, random *rand.Rand, w *world) *transaction {
	txn := &transaction{model: t.Committed.clone(), tenant: t, random: random, now: w.Now}
	txn.add("BEGIN")
	switch choice := random.IntN(12); {
	case txn.Version == 0:
		txn.add("%s", schema)
	case choice == 0 && txn.Keyed != nil && w.Latest-txn.KeyedAt < keySeconds:
		return txn.repeat()
	case choice == 1:
		txn.insertWithKey()
	default:
		for range pick(random, 1, 1, 1, 2, 4) {
			pick(random, actions...)(txn)
		}
	}
	txn.noteTurns(&t.Committed)
	txn.Version++
	txn.add(raiseVersion)
	switch random.IntN(20) {
	case 0:
		txn.rollsBack = true
		txn.add("ROLLBACK")
	case 1:
		txn.rollsBack, txn.failsWith = true, "23514"
		txn.add("INSERT INTO %s VALUES (0, 0, 1, now(), ''), (0, 0, -1, now(), '')", columns)
	default:
		txn.add("COMMIT")
	}
	return txn
}

func (t *transaction) add(format string, args ...any) {
	t.statements = append(t.statements, statement{text: fmt.Sprintf(format, args...)})
}

// newEvent adds a row to the model. Its time may be past or to come.
func (t *transaction) newEvent(padding int) event {
	t.tenant.LastID++
	e := event{ID: t.tenant.LastID, K: t.random.Int64N(keyCount), X: t.random.Int64N(20), At: t.now + 10 - t.random.Int64N(80), Padding: padding}
	e.Owner, e.Extra = t.Accounts[e.K].Owner, t.HasExtra
	t.Events = append(t.Events, e)
	return e
}

func timestamp(seconds int64) string {
	return time.Unix(seconds, 0).UTC().Format(time.DateTime) + "+00"
}

func (t *transaction) insert() {
	var values []string
	for range pick(t.random, 1, 1, 3, 12) {
		e := t.newEvent(0)
		values = append(values, fmt.Sprintf("(%d, %d, %d, '%s', '%s')", e.ID, e.K, e.X, timestamp(e.At), e.note()))
	}
	t.add("INSERT INTO %s VALUES %s", columns, strings.Join(values, ", "))
}

func (t *transaction) insertWithKey() {
	t.add("SET LOCAL weir.dedup_key = 'batch @ %d'", t.tenant.LastID)
	t.insert()
	t.Keyed, t.KeyedAt = []string{t.statements[1].text, t.statements[2].text, raiseVersion, "COMMIT"}, t.now
}

// repeat sends a committed transaction again, which must change nothing.
func (t *transaction) repeat() *transaction {
	for _, text := range t.Keyed {
		t.add("%s", text)
	}
	return t
}

// copyRows is sometimes so large that its journal entry and its outbox entry go to segment files.
func (t *transaction) copyRows() {
	var data strings.Builder
	padding := pick(t.random, 0, 0, 200, 200, 12_000)
	for range 10 + t.random.IntN(30) {
		e := t.newEvent(padding)
		fmt.Fprintf(&data, "%d\t%d\t%d\t%s\t%s\n", e.ID, e.K, e.X, timestamp(e.At), e.note())
	}
	t.statements = append(t.statements, statement{"COPY " + columns + " FROM STDIN", data.String()})
}

func (t *transaction) undo() {
	before := t.clone()
	t.add("SAVEPOINT undone")
	pick(t.random, (*transaction).insert, (*transaction).copyRows, (*transaction).upsert, (*transaction).toggleView)(t)
	t.add("ROLLBACK TO undone")
	t.model = before
}

func (t *transaction) upsert() {
	k := t.random.Int64N(keyCount)
	a := account{Owner: 1 + t.random.Int64N(3), Balance: t.random.Int64N(1000), MemoLength: pick(t.random, 0, 10, 10, 5000)}
	t.Accounts[k] = a
	t.add(`INSERT INTO account@ VALUES (%d, %d, %d, repeat('m', %d))
		ON CONFLICT (k) DO UPDATE SET owner = excluded.owner, balance = excluded.balance, memo = excluded.memo`, k, a.Owner, a.Balance, a.MemoLength)
}

func (t *transaction) transfer() {
	for k, a := range t.Accounts {
		a.Balance += k - a.Owner
		t.Accounts[k] = a
	}
	t.add("UPDATE account@ SET balance = balance + k - owner")
}

func (t *transaction) closeAccounts() {
	if t.random.IntN(8) == 0 {
		clear(t.Accounts)
		t.add("TRUNCATE account@")
		return
	}
	k := t.random.Int64N(keyCount)
	delete(t.Accounts, k)
	t.add("DELETE FROM account@ WHERE k = %d", k)
}

// rewritePages is sometimes more than a small memory budget holds.
func (t *transaction) rewritePages() {
	t.Pages, t.Edition = pick[int64](t.random, 0, 5, 100), t.Version
	t.add("DELETE FROM page@; INSERT INTO page@ SELECT n, %d, repeat('p', %d) FROM generate_series(1, %d) n", t.Edition, pageBytes, t.Pages)
}

// bill moves a group from a view to a table.
func (t *transaction) bill() {
	k := t.random.Int64N(keyCount)
	if events := t.totals()[k]; events != nil {
		t.Billed = append(t.Billed, row(k, sum(xs(events))))
	}
	t.ResetAt[k] = len(t.Events)
	t.add("WITH d AS (DELETE FROM totals@ WHERE k = %d RETURNING k, total) INSERT INTO billed@ SELECT * FROM d", k)
}

func (t *transaction) truncateNotes() {
	t.NotesFrom = len(t.Events)
	t.add("%s notes@", pick(t.random, "TRUNCATE", "DELETE FROM"))
}

func (t *transaction) ticket() { t.add(drawTicket) }

func (t *transaction) toggleView() {
	if t.HasRecent, t.RecentFrom = !t.HasRecent, len(t.Events); t.HasRecent {
		t.add("CREATE MATERIALIZED VIEW recent@ AS SELECT count(*) FROM event@")
	} else {
		t.add("DROP MATERIALIZED VIEW recent@")
	}
}

func (t *transaction) toggleColumn() {
	if t.HasExtra = !t.HasExtra; t.HasExtra {
		t.add("ALTER STREAM event@ ADD COLUMN extra int DEFAULT 7")
	} else {
		t.add("ALTER STREAM event@ DROP COLUMN extra")
	}
}

// useScratch makes, fills and drops a stream, whose rows must be delivered all the same.
func (t *transaction) useScratch() {
	if !t.HasScratch {
		t.add("CREATE STREAM scratch@ EXPORT TO TARGET out (id bigint)")
	}
	t.tenant.LastID++
	t.Scratch = append(t.Scratch, t.tenant.LastID)
	t.add("INSERT INTO scratch@ VALUES (%d)", t.tenant.LastID)
	if t.HasScratch = t.random.IntN(3) > 0; !t.HasScratch {
		t.add("DROP STREAM scratch@")
	}
}
