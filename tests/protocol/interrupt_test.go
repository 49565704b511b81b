package protocol

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/tests/harness"
)

const schema = `CREATE TABLE t (id int PRIMARY KEY); CREATE STREAM s (k text, x int);
	CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s`

// longWaits are the ways for a statement not to end, while another session has changed t.
var longWaits = map[string]string{
	"sleep":       "SELECT pg_sleep(600)",
	"computation": "SELECT count(*) FROM generate_series(1, 2000000000) a, generate_series(1, 1000) b WHERE a + b < 0",
	"lock":        "INSERT INTO t VALUES (1)",
	"copy":        "COPY s FROM STDIN",
}

// startBlocked returns a server on which a write to t has to wait, and a client to observe it with.
func startBlocked(t *testing.T) (endpoint, *client) {
	server := start(t)
	observer := server.connect(t)
	expect(t, observer.query(schema), "CREATE MATERIALIZED VIEW")
	expect(t, server.connect(t).query("BEGIN; INSERT INTO t VALUES (1)"), "Ready T")
	return server, observer
}

func (e endpoint) cancel(t *testing.T, key pgproto3.CancelRequest) {
	t.Helper()
	c := e.dial(t)
	c.write(&key)
	if replies := c.until("Ready"); replies != "Closed\n" {
		t.Fatalf("a cancel request is answered with %s", replies)
	}
}

// eventually repeats a query until it gives true.
func eventually(t testing.TB, c *client, query string) {
	t.Helper()
	harness.Eventually(t, query, func() bool {
		replies := c.query(query)
		expect(t, replies, "Complete")
		return strings.Contains(replies, `Row "t"`)
	})
}

// await returns once another session runs a query that holds text.
func await(t *testing.T, observer *client, text string) {
	t.Helper()
	eventually(t, observer, "SELECT true FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid() AND strpos(query, '"+text+"') > 0")
}

func awaitEnd(t *testing.T, observer, c *client) {
	t.Helper()
	eventually(t, observer, fmt.Sprint("SELECT count(*) = 0 FROM pg_stat_activity WHERE pid = ", c.key.ProcessID))
}

func TestEveryWaitCanBeEnded(t *testing.T) {
	server, observer := startBlocked(t)
	for name, query := range longWaits {
		waiting := func(t *testing.T) *client {
			c := server.connect(t)
			c.send("query " + query)
			await(t, observer, query)
			return c
		}
		t.Run(name+"/cancel request", func(t *testing.T) {
			c := waiting(t)
			server.cancel(t, c.key)
			expect(t, c.until("Ready"), "ERROR 57014 canceling statement due to user request", "Ready I")
			expect(t, c.query("SELECT 1"), "Complete")
		})
		t.Run(name+"/pg_cancel_backend", func(t *testing.T) {
			c := waiting(t)
			expect(t, observer.query(fmt.Sprintf("SELECT pg_cancel_backend(%d)", c.key.ProcessID)), `Row "t"`)
			expect(t, c.until("Ready"), "ERROR 57014")
		})
		t.Run(name+"/pg_terminate_backend", func(t *testing.T) {
			c := waiting(t)
			expect(t, observer.query(fmt.Sprintf("SELECT pg_terminate_backend(%d, 30000)", c.key.ProcessID)), `Row "t"`)
			expect(t, c.until("Ready"), "FATAL 57P01", "Closed")
		})
		t.Run(name+"/statement_timeout", func(t *testing.T) {
			c := server.connect(t, "statement_timeout", "20ms")
			expect(t, c.query(query), "ERROR 57014 canceling statement due to statement timeout", "Ready I")
		})
		t.Run(name+"/hang-up", func(t *testing.T) {
			c := waiting(t)
			c.write(&pgproto3.Terminate{})
			c.conn.Close()
			awaitEnd(t, observer, c)
		})
	}
}

func TestCancelNeedsTheKeyAndAStatement(t *testing.T) {
	server, observer := startBlocked(t)
	c := server.connect(t)
	expect(t, c.query("BEGIN; DECLARE c CURSOR FOR SELECT generate_series(1, 10000); SAVEPOINT a"), "Ready T")
	server.cancel(t, c.key)

	c.send("query SELECT pg_sleep(600)")
	await(t, observer, "pg_sleep")
	server.cancel(t, pgproto3.CancelRequest{ProcessID: c.key.ProcessID, SecretKey: []byte{^c.key.SecretKey[0], 0, 0, 0}})
	expect(t, observer.query(fmt.Sprint("SELECT state FROM pg_stat_activity WHERE pid = ", c.key.ProcessID)), `Row "active"`)
	server.cancel(t, c.key)
	expect(t, c.until("Ready"), "ERROR 57014", "Ready E")

	// The cursor is older than the statement that was canceled.
	expect(t, c.query("ROLLBACK TO a; MOVE ALL IN c"), "Complete MOVE 10000")
}

func TestTimeouts(t *testing.T) {
	server, _ := startBlocked(t)
	expect(t, server.connect(t, "lock_timeout", "10ms").query(longWaits["lock"]), "ERROR 55P03", "Ready I")
	for setting, test := range map[string]struct{ query, code string }{
		"idle_in_transaction_session_timeout": {"BEGIN", "25P03"},
		"transaction_timeout":                 {"BEGIN", "25P04"},
		"idle_session_timeout":                {"COMMIT", "57P05"},
	} {
		c := server.connect(t)
		c.send("query SET " + setting + " = '10ms'; " + test.query)
		expect(t, c.until("FATAL"), "FATAL "+test.code)
		expect(t, c.until("Ready"), "Closed")
	}
}

func TestClientThatDoesNotReadCanBeTerminated(t *testing.T) {
	server := start(t)
	c, observer := server.connect(t), server.connect(t)
	c.send("query SELECT repeat('x', 1000) FROM generate_series(1, 2000000000)")
	c.until("Row")
	expect(t, observer.query(fmt.Sprintf("SELECT pg_terminate_backend(%d, 30000)", c.key.ProcessID)), `Row "t"`)
}

func TestLostClientLeavesNoTrace(t *testing.T) {
	server := start(t)
	observer := server.connect(t)
	observer.query(schema)
	rows := &pgproto3.CopyData{Data: []byte(strings.Repeat("a\t1\n", 100_000))}
	for _, lines := range [][]string{
		{"query COPY s FROM STDIN"},
		{"query BEGIN; INSERT INTO s VALUES ('a', 1); INSERT INTO t VALUES (1)"},
		{"parse - INSERT INTO s VALUES ('a', 1)", "bind - -", "execute -"},
	} {
		c := server.connect(t)
		c.send(lines...)
		c.write(rows)
		c.conn.Close()
		awaitEnd(t, observer, c)
	}
	expect(t, observer.query("TABLE v; INSERT INTO t VALUES (1)"), `Row "0"`, "INSERT 0 1")

	observer.send("query COPY s FROM STDIN")
	observer.write(rows, &pgproto3.CopyDone{})
	expect(t, observer.until("Ready"), "COPY 100000")
	expect(t, observer.query("TABLE v"), `Row "100000"`)
}

func TestSlowListenerDoesNotHoldBackSenders(t *testing.T) {
	server := start(t)
	listener, sender := server.connect(t), server.connect(t)
	listener.query("LISTEN a; COMMIT; BEGIN")
	const send = "SELECT count(pg_notify('a', i || repeat('x', 7900))) FROM generate_series(1, 4500) i"
	expect(t, sender.query(send), "Complete")
	expect(t, listener.query("SELECT 1"), "Ready T")
	expect(t, sender.query(send), "Complete")
	expect(t, listener.until("Ready"), "FATAL 54000", "Closed")
	expect(t, sender.query(strings.Replace(send, "4500", "9000", 1)), "ERROR 54000")
}
