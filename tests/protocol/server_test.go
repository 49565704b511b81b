package protocol

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func start(t testing.TB, args ...string) endpoint {
	server := harness.Serve(t, harness.Config{Args: args})
	return endpoint{address: server.Address, user: "weir", database: "weir", Server: server}
}

func TestThousandConnections(t *testing.T) {
	const connections, budget = 1000, 50 << 10 // The collector lets the heap double.
	server := start(t, "--pprof")
	server.connect(t).query(schema)
	memory := func() float64 {
		server.Get(t, "/debug/pprof/heap?gc=1")
		return server.Metric(t, "go_memstats_heap_alloc_bytes") + server.Metric(t, "go_memstats_stack_inuse_bytes")
	}
	before := memory()

	// Each connection moves enough data to grow its buffers, and then falls idle.
	long := strings.Repeat("x", 100_000)
	clients := make([]*client, connections)
	for i := range clients {
		clients[i] = server.connect(t)
		clients[i].send("parse put INSERT INTO s VALUES ($1, 1) RETURNING k", "bind - put "+long, "execute -", "sync")
	}
	for _, c := range clients {
		expect(t, c.until("Ready"), "INSERT 0 1")
	}
	harness.Eventually(t, "an idle connection is small", func() bool { return memory()-before < connections*budget })
	t.Logf("an idle connection takes %.0f bytes", (memory()-before)/connections)

	for _, c := range clients {
		c.send("bind - put again", "execute -", "sync")
		expect(t, c.until("Ready"), `Row "again"`)
	}
	expect(t, clients[0].query("TABLE v; SELECT count(*) FROM pg_stat_activity"), `Row "2000"`, `Row "1001"`)
}

func TestWhatASessionKeepsIsBounded(t *testing.T) {
	server := start(t)
	for statement, limit := range map[string]int{
		"DECLARE c%d CURSOR FOR SELECT;": sql.MaxPortals,
		"PREPARE p%d AS SELECT;":         sql.MaxPreparedStatements,
		"SET app.s%d = 1;":               sql.MaxCustomSettings,
	} {
		script := []byte("BEGIN;")
		for i := range limit {
			script = fmt.Appendf(script, statement, i)
		}
		c := server.connect(t)
		expect(t, c.query(string(script)), "Ready T")
		expect(t, c.query(fmt.Sprintf(statement, limit)), "ERROR 54000")
	}
}

func TestColumnsNameTheirOrigin(t *testing.T) {
	c := start(t).connect(t)
	c.query("CREATE TABLE t (dropped int, name varchar(5)); ALTER TABLE t DROP dropped")
	c.send("query SELECT name AS alias, name || '' FROM t")
	message, err := c.frontend.Receive()
	description, ok := message.(*pgproto3.RowDescription)
	if !ok {
		t.Fatal(message, err)
	}
	column, computed := description.Fields[0], description.Fields[1]
	if column.TypeModifier != 9 || computed.TableOID != 0 || computed.TableAttributeNumber != 0 {
		t.Errorf("got %+v", description.Fields)
	}
	c.until("Ready")
	lookUp := fmt.Sprintf("SELECT attname FROM pg_attribute WHERE attrelid = %d AND attnum = %d", column.TableOID, column.TableAttributeNumber)
	expect(t, c.query(lookUp), `Row "name"`)
}
