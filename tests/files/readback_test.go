//go:build peers

package files

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/tests/harness"
)

// samples has values of each type, and the type that DuckDB is to see in Parquet.
// Their literals mean the same to DuckDB, unless ducks gives others.
var samples = []struct {
	kind, duck    string
	values, ducks []string
}{
	{kind: "boolean", duck: "BOOLEAN", values: []string{"true", "false"}},
	{kind: "smallint", duck: "SMALLINT", values: []string{"-32768", "32767"}},
	{kind: "integer", duck: "INTEGER", values: []string{"-2147483648", "0", "2147483647"}},
	{kind: "bigint", duck: "BIGINT", values: []string{"-9223372036854775808", "9223372036854775807"}},
	{kind: "real", duck: "FLOAT", values: []string{"1.1", "NaN", "-Infinity"}},
	{kind: "double precision", duck: "DOUBLE", values: []string{"0.30000000000000004", "-12.5", "1e300", "Infinity", "NaN"}},
	{kind: "numeric(10,2)", duck: "DECIMAL(10,2)", values: []string{"-12.30", "99999999.99"}},
	{kind: "numeric(38,10)", duck: "DECIMAL(38,10)", values: []string{"-1234567890123456789012345678.0123456789", "-1", "0.0000000001"}},
	{kind: "numeric", duck: "VARCHAR", values: []string{"1.25", "NaN", "-1234567890123456789012345678901234567890123.5"}},
	{kind: "text", duck: "VARCHAR", values: []string{"", "a\nb\r\nc\rd", "\t\"q\",\\ ", `\N`, `\.`, "NULL", "é😀\x01"}},
	{kind: "varchar(5)", duck: "VARCHAR", values: []string{"", " a "}},
	{kind: "char(3)", duck: "VARCHAR", values: []string{"a"}, ducks: []string{"a  "}},
	{kind: "bytea", duck: "BLOB", values: []string{`\x`, `\x00ff0a`}, ducks: []string{"", `\x00\xff\x0a`}},
	{kind: "uuid", duck: "UUID", values: []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}},
	{kind: "json", duck: "JSON", values: []string{`{"b":1,"a":"x\ny"}`, `""`}},
	{kind: "jsonb", duck: "JSON", values: []string{`[1.5]`, `"null"`}},
	{kind: "date", duck: "DATE", values: []string{"2027-01-02", "0001-01-01", "infinity", "-infinity"}},
	{kind: "time", duck: "TIME", values: []string{"00:00:00.000001", "24:00:00"}},
	{kind: "timestamp", duck: "TIMESTAMP", values: []string{"1969-12-31 23:59:59.999999", "2027-01-02 03:04:05", "-infinity", "infinity"}},
	{kind: "timestamptz", duck: "TIMESTAMP WITH TIME ZONE", values: []string{"2027-01-02 03:04:05.678901+07", "infinity"}},
	{kind: "interval", duck: "VARCHAR", values: []string{"-1 years -2 mons +3 days -04:05:06.000007"}},
	{kind: "integer[]", duck: "INTEGER[]", values: []string{"{}", "{1,NULL,3}", "{NULL}"}, ducks: []string{"[]", "[1,NULL,3]", "[NULL]"}},
	{kind: "numeric(20,1)[]", duck: "DECIMAL(20,1)[]", values: []string{"{1.5,NULL,1234567890123456789.1}"}, ducks: []string{"[1.5,NULL,1234567890123456789.1]"}},
	{kind: "text[]", duck: "VARCHAR[]", values: []string{"{\"\",\"a\nb\",NULL}"}, ducks: []string{"[\"\",\"a\nb\",NULL]"}},
}

// sampleRows is enough for the paths that print a column at a time.
const sampleRows = 200

// literal returns the value of row i in a column, which has NULL after its last sample.
func literal(values []string, i int) string {
	if at := i % (len(values) + 1); at < len(values) {
		return "'" + values[at] + "'"
	}
	return "NULL"
}

// sampleTable returns the definition of the columns, and the rows as a VALUES list.
func sampleTable(forDuckDB bool) (columns, rows string) {
	columns = "id integer"
	for c, sample := range samples {
		kind := sample.kind
		if forDuckDB {
			kind = sample.duck
		}
		columns += fmt.Sprintf(", c%d %s", c, kind)
	}
	for i := range sampleRows {
		rows += fmt.Sprintf(",(%d", i)
		for _, sample := range samples {
			values := sample.values
			if forDuckDB && sample.ducks != nil {
				values = sample.ducks
			}
			rows += "," + literal(values, i)
		}
		rows += ")"
	}
	return "(" + columns + ")", "VALUES " + rows[1:]
}

// exportSamples returns a stopped server that has exported the samples twice, to a target of each name.
func exportSamples(t *testing.T, kinds ...string) (f *fixture, targets []string) {
	deployment := "export:\n"
	for _, kind := range kinds {
		for _, compression := range []string{"none", "gzip", "zstd"} {
			name := kind + "_" + compression
			targets, deployment = append(targets, name), deployment+fmt.Sprintf("  %s: {type: %s, compress: %s, dir: %[1]s}\n", name, kind, compression)
		}
	}
	f = serveWith(t, deployment)
	columns, rows := sampleTable(false)
	for _, name := range targets {
		f.run("CREATE STREAM "+name+" EXPORT TO TARGET "+name+columns, "INSERT INTO "+name+" "+rows)
	}
	// The second rows then come in a write of their own.
	harness.Eventually(t, "the first rows are delivered", func() bool {
		return f.run("SELECT count(*) FROM weir_exports WHERE delivered_rows = 0 AND target NOT LIKE 'parquet%'") == "0"
	})
	for _, name := range targets {
		f.run("INSERT INTO " + name + " " + rows)
	}
	must(t, f.Stop())
	return f, targets
}

func TestPostgreSQLReadsCSVAndTSV(t *testing.T) {
	f, targets := exportSamples(t, "csv", "tsv")
	judge := harness.Connect(t, harness.Postgres(t))
	columns, rows := sampleTable(false)
	want := harness.Run(t, judge, "CREATE TABLE s "+columns+"; INSERT INTO s "+rows+"; INSERT INTO s "+rows+"; SELECT s::text FROM s ORDER BY id")
	for _, name := range targets {
		path := f.glob(name + "/*")[0]
		file, err := os.Open(path)
		must(t, err)
		defer file.Close()
		var text io.Reader = file
		if _, codec := compress.Cut(path); codec != nil {
			text, err = codec.NewReader(file)
			must(t, err)
		}
		harness.Run(t, judge, "TRUNCATE s")
		format := strings.Replace(name[:3], "tsv", "text", 1)
		_, err = judge.PgConn().CopyFrom(t.Context(), text, "COPY s FROM STDIN (HEADER match, FORMAT "+format+")")
		must(t, err)
		if got := harness.Run(t, judge, "SELECT s::text FROM s ORDER BY id"); got != want {
			t.Errorf("%s\n got: %.3000s\nwant: %.3000s", name, got, want)
		}
	}
}

// duckProgram runs the statements on its input, and prints the rows of each query.
const duckProgram = `
import duckdb, sys
db = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
for statement in sys.stdin.read().split(";;"):
    rows = db.execute(statement).fetchall()
    for row in rows if statement.startswith("SELECT") else []:
        print(*row, sep="|")
`

func duckDB(t *testing.T, statements ...string) string {
	t.Helper()
	command := exec.Command(harness.Installed(t, "WEIR_TEST_DUCKDB"), "-c", duckProgram)
	command.Stdin = strings.NewReader(strings.Join(statements, ";;"))
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

// jsonColumn returns the type to read a sample as from JSON lines, and what makes that the type that it has in Parquet.
func jsonColumn(c int) (kind, value string) {
	if samples[c].duck == "BLOB" {
		return "VARCHAR", fmt.Sprintf("unhex(c%d[3:])", c)
	}
	return samples[c].duck, fmt.Sprint("c", c)
}

func TestDuckDBReadsParquetAndJSONLines(t *testing.T) {
	f, targets := exportSamples(t, "parquet", "jsonl")
	columns, rows := sampleTable(true)
	statements, want := []string{"CREATE TABLE want " + columns, "INSERT INTO want " + rows, "INSERT INTO want " + rows}, ""
	for _, name := range targets {
		source := fmt.Sprintf("* FROM '%s'", f.glob(name + "/*")[0])
		if strings.HasPrefix(name, "jsonl") {
			kinds, values := "id: 'INTEGER'", "id"
			for c := range samples {
				kind, value := jsonColumn(c)
				kinds, values = fmt.Sprintf("%s, c%d: '%s'", kinds, c, kind), fmt.Sprintf("%s, %s AS c%d", values, value, c)
			}
			source = fmt.Sprintf("%s FROM read_ndjson('%s', columns = {%s})", values, f.glob(name + "/*")[0], kinds)
		}
		statements = append(statements, "CREATE OR REPLACE TABLE got AS SELECT "+source, "SELECT '"+name+"', count(*) FROM got",
			"SELECT column_name, column_type FROM (DESCRIBE got) EXCEPT SELECT column_name, column_type FROM (DESCRIBE want)")
		for c := range samples {
			statements = append(statements, fmt.Sprintf(
				"SELECT DISTINCT '%s', got.c%d::text, want.c%[2]d::text FROM got POSITIONAL JOIN want WHERE got.c%[2]d IS DISTINCT FROM want.c%[2]d", samples[c].kind, c))
		}
		want += fmt.Sprintf("%s|%d\n", name, 2*sampleRows)
	}
	if got := duckDB(t, statements...); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDuckDBSkipsRowGroupsByTheirBounds(t *testing.T) {
	f := serve(t, "type: parquet")
	f.run("CREATE STREAM s EXPORT TO TARGET t (n int, at timestamp)",
		"INSERT INTO s SELECT -i, '2027-01-01'::timestamp + i * interval '1 s' FROM generate_series(1, 600000) i")
	must(t, f.Stop())
	path := f.glob("out/*")[0]
	got := duckDB(t, "SELECT count(*), min(n), max(n) FROM '"+path+"' WHERE n < -262000 AND \"at\" <= '2027-01-07'",
		"SELECT count(*), min(stats_min_value::int), max(stats_max_value::int) FROM parquet_metadata('"+path+"') WHERE column_id = 0")
	if want := "256400|-518400|-262001\n3|-600000|-1\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
