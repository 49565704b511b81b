package protocol

import (
	"math/rand/v2"
	"net"
	"strings"
	"testing"
)

// Statements and names are few, so that random messages often refer to each other.
var (
	fuzzStatements = []string{
		"", "SELECT 1", "SELECT $1::int, $2::text", "SELECT generate_series(1, 5000)", "SELECT 1 / 0", "TABLE v", "TABLE t", "TABLE s",
		"INSERT INTO s VALUES ($1, $2)", "INSERT INTO s VALUES ('a', 1)", "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING RETURNING id",
		"DELETE FROM t", "COPY s FROM STDIN", "COPY t FROM STDIN (FORMAT binary)", "COPY t TO STDOUT",
		"BEGIN", "BEGIN", "BEGIN ISOLATION LEVEL SERIALIZABLE", "COMMIT", "COMMIT AND CHAIN", "ROLLBACK",
		"SAVEPOINT a", "SAVEPOINT a", "RELEASE a", "ROLLBACK TO a", "ROLLBACK TO a",
		"DECLARE a CURSOR FOR TABLE t", "DECLARE a CURSOR FOR SELECT $1::int, $2::text", "DECLARE b SCROLL CURSOR WITH HOLD FOR VALUES ('x'), ('y')",
		"FETCH a", "FETCH 0 a", "FETCH ALL b", "FETCH PRIOR b", "MOVE LAST b", "CLOSE a", "CLOSE ALL",
		"PREPARE a AS TABLE t", "EXECUTE a", "EXECUTE b(1, '1')", "EXPLAIN ANALYZE EXECUTE a", "DEALLOCATE a", "DISCARD ALL",
		"SET TIME ZONE 3", "SET LOCAL search_path = ''", "SHOW ALL", "RESET ALL", "LISTEN a", "NOTIFY a",
		"BEGIN; ALTER TABLE t ADD extra text", "ALTER TABLE t DROP extra", "TRUNCATE v", "TABLE pg_cursors", "TABLE pg_prepared_statements",
	}
	fuzzNames  = []string{"-", "-", "-", "a", "b"}
	fuzzValues = []string{"", "", "", "", "", " 1 2", " NULL x00000001", " results=1"}
	fuzzData   = []string{`"a\t1\n"`, `"a\t"`, `"\\.\n"`, `"PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00"`, `"\x00\x01\x7f\xff\xff\xff"`}
)

// choices turns a fuzzer's bytes into decisions.
type choices []byte

func (c *choices) next() int {
	if len(*c) == 0 {
		return 0
	}
	n := (*c)[0]
	*c = (*c)[1:]
	return int(n)
}

func (c *choices) of(options ...string) string { return options[c.next()%len(options)] }

// messages returns a few messages that are valid in themselves, if not where they come.
func (c *choices) messages() []string {
	statement, portal, sql := c.of(fuzzNames...), c.of(fuzzNames...), c.of(fuzzStatements...)
	parse, bind := "parse "+statement+" "+sql, "bind "+portal+" "+statement+c.of(fuzzValues...)
	execute, end := "execute "+portal+c.of("", " 1", " 3000"), "sync"
	if strings.HasSuffix(sql, "STDIN") || strings.HasSuffix(sql, "binary)") {
		end = "data " + c.of(fuzzData...) + "\n" + c.of("done", "fail why") + "\nsync"
	}
	return strings.Split(c.of(
		"query "+sql+"\n"+end, "query "+sql+"\n"+end, "query "+c.of(fuzzStatements[:12]...)+"; "+sql+"\n"+end,
		parse+"\n"+bind+"\n"+execute+"\n"+end, parse+"\n"+bind+"\n"+execute, parse+"\n"+bind, parse, bind, execute, "sync", "flush",
		"describe "+c.of("S", "P")+" "+portal, "close "+c.of("S", "P")+" "+portal, "query ROLLBACK", "query ROLLBACK TO a",
	), "\n")
}

// conversation returns the bytes of many messages, of which some are damaged.
func (c *choices) conversation(client *client) (sent []byte) {
	for len(*c) > 0 {
		for _, line := range c.messages() {
			start := len(sent)
			sent, _ = client.parseLine(line).Encode(sent)
			if c.next() >= 254 {
				sent[start+c.next()%(len(sent)-start)] = byte(c.next())
			}
		}
	}
	return sent
}

// FuzzMessages checks that no conversation panics or hangs the server, or leaves
// a session, a goroutine or a lock behind.
func FuzzMessages(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for range 300 {
		seed := make([]byte, 1000)
		_, _ = random.Read(seed)
		f.Add(seed)
	}
	server := start(f)
	expect(f, server.connect(f).query(schema), "CREATE MATERIALIZED VIEW")
	const slack = 20 // Storage starts goroutines of its own.
	goroutines := server.Metric(f, "go_goroutines") + slack
	f.Fuzz(func(t *testing.T, input []byte) {
		c := server.connect(t)
		sent := (*choices)(&input).conversation(c)
		go func() {
			_, _ = c.conn.Write(sent) // The server may have hung up on a damaged message.
			_ = c.conn.(*net.TCPConn).CloseWrite()
		}()
		for line := range strings.Lines(c.until("Closed")) {
			if strings.Contains(line, " XX000 ") {
				t.Errorf("%s after %q", line, sent)
			}
		}
		observer := server.connect(t)
		awaitEnd(t, observer, c)
		expect(t, observer.query("BEGIN; TRUNCATE t; DROP STREAM s CASCADE; ROLLBACK"), "Complete ROLLBACK")
		if now := server.Metric(t, "go_goroutines"); now > goroutines {
			t.Errorf("%v goroutines are running", now)
		}
	})
}
