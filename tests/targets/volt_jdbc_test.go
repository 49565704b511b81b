//go:build peers

package targets

import (
	"strings"
	"testing"
)

func TestVoltJDBC(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	w := serve(t, d.declareVolt("jdbcdriver=org.postgresql.Driver"))
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)", "INSERT INTO s VALUES (1)", "ALTER STREAM s ADD COLUMN m int", "INSERT INTO s VALUES (2, 3)")
	w.awaitDelivery()
	generations := d.run("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'weir_cursors' ORDER BY 1")
	expectMatch(t, generations, `E\d{16}_S\nE\d{16}_S`)
	latest := `"` + strings.Fields(generations)[1] + `"`
	expect(t, d.columns(latest), "VOLT_TRANSACTION_ID bigint, VOLT_EXPORT_TIMESTAMP bigint, VOLT_EXPORT_SEQUENCE_NUMBER bigint, "+
		"VOLT_PARTITION_ID bigint, VOLT_SITE_ID bigint, VOLT_EXPORT_OPERATION smallint, N integer, M integer")
	expectMatch(t, d.run("TABLE "+latest), `2\|\d{16}\|2\|0\|0\|1\|2\|3`)

	d.run("CREATE SCHEMA mine; CREATE TABLE mine.t (k bigint, v bigint)")
	w.reload(d.declareVolt("createtable=false", "lowercase=true", "skipinternals=true", "schema=mine"))
	w.run(exportingTable)
	w.run(strings.Split(tableChanges, "|")...)
	w.awaitDelivery()
	expect(t, d.run("TABLE mine.t"), "1|10\n1|10\n1|11")
	expect(t, w.run("SELECT sum(delivered_rows) FROM weir_exports"), "6")
}
