package volt

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestAuctionExample(t *testing.T) {
	dir := filepath.Join(harness.Root(), "examples", "volt")
	server := harness.Serve(t, harness.Config{Args: []string{"--deployment", filepath.Join(dir, "deployment.xml"), "--init", filepath.Join(dir, "ddl.sql")}})
	runSQL(t, server, t.TempDir(), filepath.Join(dir, "ddl.sql")) // It drops what --init made, and makes it again.
	equal(t, runSQL(t, server, dir, "run.sql"), read(t, filepath.Join(dir, "run.out")))
	stop(t, server)
	equal(t, exported(t, server, "BID"), read(t, filepath.Join(dir, "bid.csv")))
	equal(t, exported(t, server, "ITEM"), read(t, filepath.Join(dir, "item.csv")))
}

func TestTablesExportWithVoltsOperations(t *testing.T) {
	dir := folder(t, map[string]string{"deployment.xml": `<deployment><export>
		<configuration target="audit" type="file"><property name="nonce">n</property></configuration>
	</export></deployment>`})
	server := harness.Serve(t, harness.Config{Args: []string{"--deployment", filepath.Join(dir, "deployment.xml")}})
	conn := harness.Connect(t, server.URL())
	for _, statement := range []string{
		"CREATE TABLE stock EXPORT TO TARGET audit ON INSERT, UPDATE, DELETE (id INTEGER PRIMARY KEY, n INTEGER)",
		"CREATE TABLE visit MIGRATE TO TARGET audit (id INTEGER PRIMARY KEY, n INTEGER)",
		"CALL stock.insert(1, 10)", "CALL stock.upsert(1, 20)", "BEGIN; DELETE FROM stock; ROLLBACK", "CALL stock.delete(1)",
		"INSERT INTO visit VALUES (1, 10), (2, 20), (3, 30)", "BEGIN; MIGRATE FROM visit; ROLLBACK",
		"MIGRATE FROM visit WHERE id = 2", "DELETE FROM visit WHERE id = 3",
	} {
		harness.Run(t, conn, statement)
	}
	server.Crash(t)
	equal(t, harness.Run(t, harness.Connect(t, server.URL()), "SELECT id FROM visit"), "1")
	stop(t, server)
	// The sixth of Volt's own columns is the operation.
	firstFive := regexp.MustCompile(`(?m)^("-?\d+",){5}`)
	equal(t, firstFive.ReplaceAllString(exported(t, server, "STOCK"), ""), `"1","1","10"
"3","1","10"
"4","1","20"
"2","1","20"
`)
	equal(t, firstFive.ReplaceAllString(exported(t, server, "VISIT"), ""), `"5","2","20"`+"\n")
}
