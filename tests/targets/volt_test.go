package targets

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

const (
	voltStream = "CREATE STREAM sale EXPORT TO TARGET OUT (n int, t text, b bytea, at timestamptz, d numeric, f float8)"
	voltInsert = `INSERT INTO sale VALUES (42, 'say "hi"\', '\x0aff', '2024-03-01 09:30:00.250999Z', 1.5, 1e10), (NULL, NULL, NULL, NULL, NULL, NULL)`
)

func TestVoltFileProperties(t *testing.T) {
	t.Parallel()
	const (
		name  = `shop-\d{16}-SALE-\d{14}`
		nulls = `"NULL","NULL","NULL","NULL","NULL","NULL"` + "\n"
		plain = `"42","say ""hi""\","0AFF","2024-03-01 09:30:00.250","1.500000000000","1.0E10"` + "\n" + nulls
	)
	for properties, want := range map[string]struct{ names, rows string }{
		"": {`file_export/` + name + `\.csv`, plain},
		"type=tsv outdir=file_export/below uniquenames=true": {
			`file_export/below/` + name + `-\(0\)\.tsv`,
			"42\tsay \"hi\"\\\t0AFF\t2024-03-01 09:30:00.250\t1.500000000000\t1.0E10\n" + strings.Repeat("NULL\t", 5) + "NULL\n",
		},
		`delimiters=\u00a7"\\\r timezone=Asia/Tokyo binaryencoding=base64 dateformat=yy-MM-dd'T'HH`: {
			`file_export/shop-\d{16}-SALE-\d\d-\d\d-\d\dT\d\d\.csv`,
			`"42"§"say \"hi\"\\"§"Cv8="§"2024-03-01 18:30:00.250"§"1.500000000000"§"1.0E10"` + "\r" + strings.Repeat(`"NULL"§`, 5) + "\"NULL\"\r",
		},
		"with-schema=true":              {`file_export/` + name + `-schema\.json file_export/` + name + `\.csv`, plain},
		"batched=true with-schema=true": {`file_export/shop-\d{14}/\d{16}-SALE-schema\.json file_export/shop-\d{14}/\d{16}-SALE\.csv`, plain},
	} {
		t.Run(properties, func(t *testing.T) {
			w := serve(t, declareVolt("file", append(strings.Fields(properties), "nonce=shop", "skipinternals=true")...))
			w.run(voltStream, voltInsert)
			w.awaitDelivery()
			dir := filepath.Join(w.DataDir(), "file_export")
			growing, _ := readTree(t, dir)
			expectMatch(t, growing[0], `(below/)?active-shop-.*`)
			must(t, w.Stop())
			names, contents := readTree(t, dir)
			expectMatch(t, "file_export/"+strings.Join(names, " file_export/"), want.names)
			expect(t, contents[len(names)-1], want.rows)
			if len(names) > 1 {
				expectMatch(t, strings.Join(strings.Fields(contents[0]), ""), `\{"columns":\[\{"name":"N","type":"INTEGER"\},.*"VARCHAR".*"VARBINARY".*`+
					`"TIMESTAMP".*"DECIMAL".*"FLOAT"\}\],"generationid":\d{16},"tablename":"SALE"\}`)
			}
		})
	}
}

func TestVoltMetadataColumns(t *testing.T) {
	t.Parallel()
	w := serve(t, "export:\n")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)")
	// The target is down at first, so that the time of delivery is not that of the transaction.
	blocked := filepath.Join(w.DataDir(), "file_export")
	must(t, os.WriteFile(blocked, nil, 0o600))
	w.reload(declareVolt("file", "nonce=n"))
	before := time.Now().UnixMicro()
	w.run("BEGIN; SAVEPOINT a; INSERT INTO s VALUES (0); ROLLBACK TO a; INSERT INTO s VALUES (7); INSERT INTO s VALUES (8); COMMIT", "INSERT INTO s VALUES (9)")
	after := time.Now().UnixMicro()
	w.Kill()
	must(t, os.Remove(blocked))
	w.start()
	must(t, w.Stop())
	records, err := csv.NewReader(strings.NewReader(readAll(t, blocked))).ReadAll()
	must(t, err)
	for _, record := range records {
		if at, _ := strconv.ParseInt(record[1], 10, 64); at < before || at > after {
			t.Errorf("the time %d is not between %d and %d", at, before, after)
		}
		record[1] = "time"
	}
	expect(t, fmt.Sprint(records), "[[2 time 1 0 0 1 7] [2 time 2 0 0 1 8] [3 time 3 0 0 1 9]]")
}

const (
	exportingTable = "CREATE TABLE t EXPORT TO TARGET out ON INSERT, DELETE, UPDATE (k int PRIMARY KEY, v int)"
	tableChanges   = "INSERT INTO t VALUES (1, 10)|UPDATE t SET v = 11|DELETE FROM t"
)

func TestVoltOperations(t *testing.T) {
	t.Parallel()
	w := serve(t, declareVolt("file", "nonce=n", "type=tsv"))
	w.run(exportingTable, "CREATE TABLE m MIGRATE TO TARGET out (at timestamp) USING TTL 1 SECONDS ON COLUMN at", "INSERT INTO m VALUES ('2020-01-01')")
	w.run(strings.Split(tableChanges, "|")...)
	w.await("SELECT sum(delivered_rows) FROM weir_exports", "5")
	must(t, w.Stop())
	names, contents := readTree(t, filepath.Join(w.DataDir(), "file_export"))
	expectMatch(t, strings.Join(names, " "), `n-\d+-T-\d+\.tsv n-\d+-M-\d+\.tsv`)
	operations := regexp.MustCompile(`(?m)^(\d+\t){5}`).ReplaceAllString(strings.Join(contents, ""), "")
	expect(t, operations, "1\t1\t10\n3\t1\t10\n4\t1\t11\n2\t1\t11\n5\t2020-01-01 00:00:00.000\n")
}

func TestVoltFilesAcrossRestarts(t *testing.T) {
	t.Parallel()
	w := serve(t, declareVolt("file", "nonce=n", "skipinternals=true", "dateformat='once'"))
	dir := filepath.Join(w.DataDir(), "file_export")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
	w.awaitDelivery()
	w.crash()
	harness.Eventually(t, "the start finishes the file", func() bool {
		found, _ := filepath.Glob(filepath.Join(dir, "n-*-S-once.csv"))
		return len(found) == 1
	})
	w.run("INSERT INTO s VALUES (2)", "ALTER STREAM s ADD COLUMN m int", "INSERT INTO s VALUES (3, 4)")
	must(t, w.Stop())
	names, contents := readTree(t, dir)
	expectMatch(t, strings.Join(names, " "), `n-\d+-S-once-1\.csv n-\d+-S-once\.csv n-\d+-S-once\.csv`)
	expect(t, strings.Join(contents, ""), "\"2\"\n\"1\"\n\"3\",\"4\"\n")
}

func TestVoltPeriodAndRetention(t *testing.T) {
	t.Parallel()
	for _, batched := range []string{"false", "true"} {
		w := serve(t, declareVolt("file", "nonce=n", "period=1s", "retention=1ss", "with-schema=true", "batched="+batched))
		dir := filepath.Join(w.DataDir(), "file_export")
		must(t, os.WriteFile(filepath.Join(dir, "n-notes"), nil, 0o600))
		w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
		w.awaitDelivery()
		harness.Eventually(t, "only the stranger's file is left", func() bool {
			entries, _ := os.ReadDir(dir)
			return len(entries) == 1 && entries[0].Name() == "n-notes"
		})
	}
}

func TestVoltHTTP(t *testing.T) {
	t.Parallel()
	l := listen(t)
	w := serve(t, declareVolt("http", "endpoint="+l.URL+"/%t/%p/%g/%d", "secret=key", "signatureName=sig", "signatureMethod=HmacSHA256", "skipinternals=true"))
	l.answerWith(status(204))
	w.run(voltStream, voltInsert)
	w.awaitFailure("204 No Content")
	l.answerWith(status(202))
	w.awaitDelivery()
	first := l.seen()[0]
	expectMatch(t, first.Method+" "+first.RequestURI+" "+first.Header.Get("Content-Type"), `POST /SALE/0/[0-9a-z]{10}/\d{10} application/x-www-form-urlencoded`)
	const form = "N=42&T=say+%22hi%22%5C&B=0AFF&AT=2024-03-01+09%3A30%3A00.250&D=1.500000000000&F=1.0E10"
	signature := hmac.New(sha256.New, []byte("key"))
	signature.Write([]byte(form))
	expect(t, first.body, form+"&sig="+url.QueryEscape(base64.URLEncoding.EncodeToString(signature.Sum(nil))))

	send := func(properties ...string) request {
		l = listen(t)
		w.reload(declareVolt("http", append(properties, "endpoint="+l.URL+"/%t?p=%p&g=%g")...))
		w.run("INSERT INTO sale (n, at) VALUES (1, '2024-01-01Z'), (2, NULL)")
		w.awaitDelivery()
		return l.seen()[0]
	}
	get := send("method=get", "timezone=GMT-5")
	expectMatch(t, get.Method+get.body+" "+get.RequestURI, `GET /SALE\?p=0&g=\w+&VOLT_TRANSACTION_ID=4&.*&VOLT_EXPORT_OPERATION=1&N=1&T=NULL&.*AT=2023-12-31\+19.*`)
	batch := send("method=put", "batch.mode=true")
	expectMatch(t, batch.Method+" "+batch.body, `PUT "6","\d{16}","5","0","0","1","1",[^\n]*\n"6","\d{16}","6","0","0","1","2",[^\n]*\n`)
}

func TestVoltSectionsThatDoNotApply(t *testing.T) {
	t.Parallel()
	const deployment = "deployment:\n  cluster: {kfactor: 1}\n  snapshot: {enabled: true}\n  security: {enabled: false}\n"
	w := serve(t, deployment)
	w.reload(deployment)
	if n := strings.Count(w.Log(), "cluster"); n != 1 || !strings.Contains(w.Log(), `parts="cluster, snapshot, security"`) {
		t.Errorf("the log names cluster %d times", n)
	}
	must(t, w.Stop())
	w.Deployment = strings.Replace(deployment, "false", "true", 1)
	if err := w.Start(); err == nil || !strings.Contains(err.Error(), "line 4: the security section is not supported") {
		t.Errorf("the start gave %v", err)
	}
}

func TestVoltFilesAfterARestore(t *testing.T) {
	t.Parallel()
	for _, skip := range []string{"skipinternals=false", "skipinternals=true"} {
		dir, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
		declared := declareVolt("file", "nonce=n", "outdir="+dir, skip)
		w := serve(t, declared)
		w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1), (2)")
		w.awaitDelivery()
		// Row 3 is in the backup's outbox if the loop is still at rest, and otherwise the test shows less.
		w.run("INSERT INTO s VALUES (3)")
		var saved bytes.Buffer
		_, err := harness.Connect(t, w.URL()).PgConn().CopyTo(t.Context(), &saved, "BACKUP")
		must(t, errors.Join(err, os.WriteFile(backup, saved.Bytes(), 0o600)))
		w.run("INSERT INTO s VALUES (400)")
		must(t, errors.Join(w.Stop(), os.RemoveAll(w.DataDir())))
		must(t, exec.CommandContext(t.Context(), weirBinary(t), "restore", backup, "--data", w.DataDir()).Run())
		w.start()
		w.run("INSERT INTO s VALUES (50)", "CREATE VIEW late AS SELECT count(*), sum(n) FROM s")
		w.awaitDelivery()
		w.run("REFRESH MATERIALIZED VIEW late FROM TARGET out FORCE")
		w.await("TABLE late", "4|56")
		must(t, w.Stop())
		expect(t, strings.Join(regexp.MustCompile(`(?m)"\d+"$`).FindAllString(readAll(t, dir), -1), ""), `"1""2""3""400""50"`)
	}
}
