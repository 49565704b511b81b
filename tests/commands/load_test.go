package commands

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/encoding/unicode"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/tests/harness"
)

// A loading is a server whose table sale takes files.
type loading struct {
	*testing.T
	server *harness.Server
	conn   *pgx.Conn
	dir    string
}

func newLoading(t *testing.T, config harness.Config) *loading {
	l := &loading{T: t, server: harness.Serve(t, config), dir: t.TempDir()}
	l.conn = harness.Connect(t, l.server.URL())
	harness.Run(t, l.conn, "CREATE TABLE sale (item_id int PRIMARY KEY, sold date, price numeric CHECK (price <> 13), note text DEFAULT 'none')")
	return l
}

// load checks the command's exit status and output, and returns the rows, which it takes out again.
func (l *loading) load(content string, status int, pattern string, flags ...string) string {
	l.Helper()
	run(l.T, weir(l.T, append([]string{"load", "--url", l.server.URL(), "sale", write(l.T, l.dir, "f", content)}, flags...)...), status, pattern)
	return l.take()
}

func (l *loading) take() string {
	return harness.Run(l.T, l.conn, "WITH d AS (DELETE FROM sale RETURNING *) SELECT item_id, sold, trim_scale(price), note FROM d ORDER BY 1")
}

const (
	saleHeader = "item_id,sold,price,note\n"
	cleanSales = saleHeader + "1,2027-04-03,1234,Zoë\n2,2027-01-31,-0.5,\n"
	// bzippedSales is cleanSales through bzip2 -1.
	bzippedSales = "BZh11AY\x26SY\xb3\x09\xef\xf7\x00\x00\x1a\x5b\x94\x00\x10\x00\x07\x7e\x80\x00\x10\x8e\x27\xdc\x00\x00\x08\x08\x00\x20\x00TP\x004\x00d\x0dS\xf54i\xa9\x8d\x40\xd04k\x84\xabR\x90\xac\xf6\x13x\x99\x3d\x83\x023\xb4Z\x04\x2ae\x25Tt\x0b\x7e\x2eq\xc9\xf7t\xeebB\x2a\x246\x7eO\xc5\xdc\x91N\x14\x24\x2c\xc2\x7b\xfd\xc0"
	saleRows     = "1|2027-04-03|1234|Zoë\n2|2027-01-31|-0.5|NULL"
)

func TestVariantsLoadAsTheCleanFile(t *testing.T) {
	l := newLoading(t, harness.Config{})
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanSales) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t", "\n", "\r\n"))
	for _, variant := range [][]string{
		{cleanSales}, {with(",", ";")}, {with(",", "|")}, {with(",", ", ")}, {with("\n", "\r")}, {with("\n2", "\r\n2")},
		{"\ufeff" + cleanSales}, {utf16}, {with("ë", "\xeb"), "--encoding", "windows-1252"}, {with("ë", "e\u0308")},
		{string(compress.Gzip.Append(nil, []byte(cleanSales)))}, {string(compress.Zstd.Append(nil, []byte(utf16)))},
		{bzippedSales}, {"Sales by price, 2027\n\nnote:,draft\n" + cleanSales}, {"sep=;\n" + with(",", ";")},
		{with("\n2", "\n\n,,,\n  \n2") + ",,,\n"}, {with("\n", ",\n")}, {with("item_id", " Item ID ", "sold", "SOLD")},
		{"note,price,extra,sold,item_id\nZoë,1234,x,2027-04-03,1\n,-0.5,y,2027-01-31,2"},
		{`"item_id","sold","price","note"` + "\n" + `"1","2027-04-03","1234","Zoë"` + "\n" + `"2","2027-01-31","-0.5",""`},
		{with(",", ";", "1234", "1.234", "-0.5", "-0,5")}, {with("1234", `"1,234"`)}, {with("1234", "1\u00a0234.00", "-0.5", "(0.50)")},
		{with("1234", "1.234E3", "\n1,", "\n1.0,", "-0.5", "−0.5")}, {with("1234", "1.234", "-0.5", "-5e-1"), "--decimal", "comma"},
		{with("2027-04-03", "03/04/2027", "2027-01-31", "31/01/2027")}, {with("2027-04-03", "4/3/2027 9:00 PM", "2027-01-31", "1/31/2027")},
		{with("2027-04-03", "3.4.27", "2027-01-31", "31.1.27"), "--dates", "dmy"}, {with("2027-04-03", "27/04/03"), "--dates", "ymd"},
		{with("2027-04-03", "3 Apr 2027", "2027-01-31", "20270131")}, {with("2027-04-03", "46480.25"), "--dates", "serial"},
		{with("2027-04-03", "1806710400"), "--dates", "unix"}, {with("5,\n", "5,n/a\n"), "--null", "n/a"},
		{with("2027-04-03", "03/04/2027T10:00", "2027-01-31", "31_01_2027")}, {with("2027-04-03", "27-Apr-03"), "--dates", "ymd"},
		{with("2027-04-03", "03/04/2027 10:00 America/Juneau"), "--dates", "dmy"}, {with("\n2", "\n\ufeff"+saleHeader+"2")},
		{with("price,note\n", "Price,note,Price %\n", "ë\n", "ë,7\n", "5,\n", "5,,8\n"), "--map", "price %="},
		{with("ë\n", "ë,\n", "5,\n", "5,,\n")}, {cleanSales, "--encoding", "utf-8"},
		{cleanSales + "Total,,1233.5,\n", "--skip-last", "1"}, {with(saleHeader, ""), "--no-header"},
		{with("sold", "day"), "--map", "Day=sold"}, {with("5,\n", "5\t\\N\n", ",", "\t")},
		{`{"Item ID":1,"sold":"03/04/2027","price":1234,"note":"Zo\u00eb"}` + "\r\n\n" + `{"note":null,"price":"-0,5","sold":"31/01/2027","item_id":2}`},
	} {
		if got := l.load(variant[0], 0, "f: 2 rows loaded\n$", variant[1:]...); got != saleRows {
			t.Errorf("%q loads as\n%s", variant, got)
		}
	}
}

func TestWhatIsUnclearNamesItsCauseAndLoadsNothing(t *testing.T) {
	l := newLoading(t, harness.Config{})
	for content, message := range map[string]string{
		cleanSales + "3,03/04/2027,1,\n":                                    `f:4: "03/04/2027" can be read two ways.*--dates dmy or --dates mdy`,
		saleHeader + "1,3/4/2027,1,\n2,31/1/2027,1,\n3,1/31/2027,1,\n":      `f:4: .* unlike "31/1/2027" on line 3.*--dates`,
		cleanSales + "3,31/01/27,1,\n":                                      "f:4: .*could be the year",
		cleanSales + "3,270131,1,\n":                                        "f:4: .*--dates serial",
		saleHeader + "1,,\"1,234\",\n":                                      "f:2: .*--decimal point or --decimal comma",
		cleanSales + "\n\"3\",,n/a,\"a\nb\"\n":                              `f:5: column price: .*"n/a".*--null`,
		cleanSales + "1,,1,\n":                                              `f:4: duplicate key.*\(item_id\)=\(1\)`,
		cleanSales + "3,,1\n":                                               "f:4: the row has 3 fields, but the header has 4",
		cleanSales + "3,,1,\"open\n":                                        "f:4: a quote is never closed",
		cleanSales + "3,,1,caf\xe9\n":                                       "f:4: .*--encoding",
		"note,item_id\nx,1\nTotal,3\n":                                      "f:3: .*--skip-last 1",
		"note,item_id\nx,1\nTotal (EUR),3\n":                                "f:3: .*--skip-last 1",
		"note,item_id\nx,1\nTotal,3\n,4\n":                                  "f:3: .*--skip-last 2",
		",sold\n1,2027-04-03\n":                                             `no column for "column1".*--map`,
		"item_id,sold\n1,2027-04-03 10:00 IST\n":                            "f:2: .*--time-zone Asia/Kolkata",
		"item_id,note\n1.000,x\n15,y\n":                                     "f:2: .*--decimal point or --decimal comma",
		"item_id;price\n1;150\n2;12.500\n":                                  "f:3: .*--decimal point or --decimal comma",
		cleanSales + "3,030427 1000,1,\n":                                   "f:4: .*can be told apart",
		cleanSales + "3,,1,5,\n":                                            "f:4: the row has 5 fields, but the header has 4",
		"item_id,prize\n1,2\n":                                              `no column for "prize".*--map`,
		"item_id\tnote\n1\tC:\\new\n":                                       "f:2: .*--format tsv.*--format text",
		"1,2027-04-03,1234,x\n":                                             "--no-header",
		"[{\"item_id\":1}]":                                                 "JSON array",
		"{\"item_id\":1}\n{\"item_id\":2,}\n":                               "f:2: the line is not one JSON object",
		"{\"item_id\":1,\"prize\":2}\n":                                     `no column for "prize"`,
		"\n":                                                                "it is empty",
		string(compress.Gzip.Append(nil, []byte("PAR1"))):                   "packed Parquet",
		"PK\x03\x04":                                                        "save the sheet as CSV",
		string(compress.Gzip.Append(nil, []byte(manySales(200_000))))[:3e5]: "unexpected EOF",
	} {
		if got := l.load(content, 1, "nothing loaded from .*"+message); got != "" {
			t.Errorf("%.80q left rows", content)
		}
	}
}

func TestFlagsThatDoNotFitTheFileLoadNothing(t *testing.T) {
	l := newLoading(t, harness.Config{})
	for _, c := range [][]string{
		{cleanSales, "it is UTF-8", "--encoding", "windows-1252"},
		{cleanSales + "3,,1,caf\xe9\n", "f:4: .*--encoding", "--encoding", "utf-8"},
		{"note,sold,item_id\nx,,1\nSubtotal,,7\ny,,2\nTotal,,3\n", "f:3: .*totals too.*--rejects", "--skip-last", "1"},
		{"note,item_id\nx,1\nTotal,3\nMade on Monday\n", "f:3: .*--skip-last 2", "--skip-last", "1"},
	} {
		if got := l.load(c[0], 1, "nothing loaded from .*"+c[1], c[2:]...); got != "" {
			t.Errorf("%q left rows", c)
		}
	}
}

func TestSubtotalsAmongRowsAreNotLoadedUnasked(t *testing.T) {
	l := newLoading(t, harness.Config{})
	harness.Run(t, l.conn, "CREATE STREAM s (shop text, day date, n int); CREATE MATERIALIZED VIEW v AS SELECT sum(n) FROM s")
	load := func(content string, status int, message string, flags ...string) string {
		harness.Run(t, l.conn, "DELETE FROM v")
		run(t, weir(t, append([]string{"load", "--url", l.server.URL(), "s", write(t, l.dir, "f", content)}, flags...)...), status, message)
		return harness.Run(t, l.conn, "SELECT coalesce(sum(sum), 0) FROM v")
	}
	rows := strings.Repeat("north,2027-01-02,1\n", 20_000)
	for _, label := range []string{"Subtotal", "TOTAL", "Summe", "Grand total", "Gesamt"} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			content := strings.ReplaceAll("shop,day,n\n"+rows+label+",,20000\n"+rows, "\n", lineEnd)
			if got := load(content, 1, "f:20002: the row looks like subtotals"); got != "0" {
				t.Errorf("%s with %q left a sum of %s", label, lineEnd, got)
			}
		}
	}
	content := "shop,day,n\n" + rows + "Subtotal,,20000\n" + rows
	if got := load(content, 0, "40,?001 rows loaded", "--skip-last", "0"); got != "60000" {
		t.Errorf("as data: got %s", got)
	}
	if got := load(content, 0, "40,?000 rows loaded", "--rejects", l.dir+"/rejects"); got != "40000" {
		t.Errorf("set aside: got %s", got)
	}
	if got := load("shop,day,n\nTotal,2027-01-02,5\nnorth,2027-01-02,1\n", 0, "2 rows loaded"); got != "6" {
		t.Errorf("a shop named Total: got %s", got)
	}
}

func TestJoinedFilesOfTextLoadWithoutTheirHeaders(t *testing.T) {
	l := newLoading(t, harness.Config{})
	harness.Run(t, l.conn, "CREATE STREAM s (name text, city text)")
	run(t, weir(t, "load", "--url", l.server.URL(), "s", write(t, l.dir, "f", "name,city\nAnn,Oslo\nname,city\nBo,Rome\n")), 0, "2 rows loaded")
}

func manySales(rows int) string {
	var text strings.Builder
	text.WriteString(saleHeader)
	for i := range rows {
		fmt.Fprintf(&text, "%d,2027-01-02,1.000,x\n", i)
	}
	return text.String()
}

func TestTheEndOfALargeFileSettlesItsStart(t *testing.T) {
	l := newLoading(t, harness.Config{})
	harness.Run(t, l.conn, "CREATE STREAM s (shop int, item_id int, sold date, price numeric, note text); CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(price) FROM s")
	run(t, weir(t, "load", "--url", l.server.URL(), "s", write(t, l.dir, "f", manySales(300_000)+"0,,\"0,5\",\n")), 0, "nothing for shop")
	if got := harness.Run(t, l.conn, "SELECT * FROM v"); got != "300001|300000000.5" {
		t.Errorf("got %s", got)
	}
	// A pipe is looked ahead in only so far, so it fails rather than change its mind.
	piped := weir(t, "load", "--url", l.server.URL(), "s", "--progress")
	piped.Stdin = strings.NewReader(manySales(700_000) + "0,,\"0,5\",\n")
	run(t, piped, 1, "stdin:700002: .*--decimal")
}

func TestRejectsAreSetAside(t *testing.T) {
	l := newLoading(t, harness.Config{})
	rejects := filepath.Join(l.dir, "rejects.csv")
	content := saleHeader + "=1+1,,,\n1,2027-04-03,1234,Zoë\n1,,,again\n3,,13,\"two\nlines\"\n4\n2,2027-01-31,-0.5,\n"
	if got := l.load(content, 0, "4 rows set aside.*2 rows loaded", "--rejects", rejects); got != saleRows {
		t.Errorf("got %s", got)
	}
	harness.Run(t, l.conn, "CREATE TABLE bad (file text, line int, reason text, \"row\" text); COPY bad FROM '"+rejects+"' (FORMAT csv, HEADER match)")
	const want = "2|22P02|'=1+1,,,\n4|23505|1,,,again\n5|23514|3,,13,\"two\nlines\"\n7|1 fields|4"
	if got := harness.Run(t, l.conn, `SELECT line, substring(reason FROM '2[23]...|\d fields'), "row" FROM bad ORDER BY line`); got != want {
		t.Errorf("set aside:\n%s", got)
	}
	l.load(content, 1, "would overwrite", "--rejects", filepath.Join(l.dir, "f"))
}

// Files that the server may take as they are must load as they do cell by cell, which --skip-last 0 forces.
func TestPlainAndCarefulReadingAgree(t *testing.T) {
	l, r := newLoading(t, harness.Config{}), rand.New(rand.NewPCG(10, 1))
	pick := func(usual string, odd ...string) string { return append(odd, usual)[min(len(odd), r.IntN(3*len(odd)))] }
	harness.Run(t, l.conn, "ALTER TABLE sale DROP CONSTRAINT sale_pkey; ALTER TABLE sale ALTER item_id DROP NOT NULL")
	for range 80 {
		content := saleHeader + pick("", ",,,\n", `,,,""`+"\n") + strings.Join([]string{
			"1", pick("2027-01-02", "13/01/2027", "2 Jan 2027", " 2027/01/02", ""), pick("1.5", "1e3", " 2 ", `"3"`, ""),
			pick("x", " x", "x\u00a0", `" x "`, `5" or 6"`, `"a""b"`, `"a"b`, "e\u0301", `\N`, `""`, "\"a\r\nb\""),
		}, ",") + "\n"
		var outcomes []string
		for _, flags := range [][]string{nil, {"--skip-last", "0"}} {
			output, _ := weir(t, append([]string{"load", "--url", l.server.URL(), "sale", write(t, l.dir, "f", content)}, flags...)...).CombinedOutput()
			outcomes = append(outcomes, string(output)+l.take())
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("%q: %q", content, outcomes)
		}
	}
}

func TestExportedFilesLoadBackAndProposeTheirStream(t *testing.T) {
	const values = `(1, '2027-01-02 03:04:05.678+01', 1.234, E' a\tb\\n"c"\n', '{1,NULL}'::int[], '{"k": 1}'::jsonb), (2, NULL, NULL, '', NULL, NULL)`
	for _, kind := range []string{"csv", "tsv", "jsonl", "parquet"} {
		l := newLoading(t, harness.Config{Deployment: "export:\n  out: {type: " + kind + ", dir: out, compress: gzip}\n"})
		columns := "(n int, at timestamptz, x numeric(6, 3), s text, a int[], j jsonb)"
		harness.Run(t, l.conn, "CREATE STREAM s EXPORT TO TARGET out "+columns+"; CREATE TABLE t "+columns+"; INSERT INTO s VALUES "+values)
		harness.Run(t, l.conn, "CREATE TABLE want "+columns+"; INSERT INTO want VALUES "+values+"; DROP STREAM s")
		var files []string
		harness.Eventually(t, "the file is finished", func() bool {
			files, _ = filepath.Glob(filepath.Join(l.server.Dir, "out", "s-*"))
			return len(files) > 0
		})
		command := weir(t, "load", "--url", l.server.URL(), "t", "--exact")
		file, err := os.Open(files[0])
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		command.Stdin = file
		run(t, command, 0, "^stdin: 2 rows loaded\n$")
		if got, want := harness.Run(t, l.conn, "TABLE t"), harness.Run(t, l.conn, "TABLE want"); got != want {
			t.Errorf("%s loads as\n%s", kind, got)
		}
		run(t, weir(t, "load", "--create", "again", files[0]), 0, `CREATE STREAM again \(\s+n \w+,\s+at timestamp with time zone,\s+x numeric,\s+s text,.*j jsonb?\n\);`)
	}
}

func TestZonesAreReadAsPeopleMeanThem(t *testing.T) {
	l := newLoading(t, harness.Config{})
	harness.Run(t, l.conn, "ALTER TABLE sale ALTER sold TYPE timestamptz")
	for _, variant := range [][]string{
		{"2027-04-03 14:00 GMT+2"}, {"2027-04-03T06:30:00utc-05:30"}, {"Sat Apr 03 2027 14:00:00 GMT+0200"}, {"03/04/2027 14:00 UTC+2", "--dates", "dmy"},
		{"2027-04-03 10:00 Etc/GMT+2"}, {"2027-04-03 12:00 UTC"}, {"2027-04-03 17:30 IST", "--time-zone", "Asia/Kolkata"},
		{"2027-04-03 14:00", "--time-zone", "+02:00"}, {"2027-04-03 14:00", "--time-zone", "UTC+2"}, {"2027-04-03 06:30", "--time-zone", "-0530"},
	} {
		if got := l.load("item_id,sold\n1,"+variant[0]+"\n", 0, "1 row loaded", variant[1:]...); got != "1|2027-04-03 12:00:00+00|NULL|none" {
			t.Errorf("%q loads as %s", variant, got)
		}
	}
}

func TestProposedPlaceholdersGetTheirColumns(t *testing.T) {
	l := newLoading(t, harness.Config{})
	path := write(t, l.dir, "f", ",Name,name,%\n0,a,b,7\n")
	statement, err := weir(t, "load", "s", "--create", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	harness.Run(t, l.conn, strings.Replace(string(statement), "STREAM", "TABLE", 1))
	run(t, weir(t, "load", "--url", l.server.URL(), "s", path), 0, "^[^\n]*1 row loaded")
	if got := harness.Run(t, l.conn, "TABLE s"); got != "0|a|b|7" {
		t.Errorf("it loads as %s", got)
	}
}

func TestCreateProposesAStreamThatTakesTheFile(t *testing.T) {
	l := newLoading(t, harness.Config{})
	path := write(t, l.dir, "f", "Orders, by day\n\nOrder;Zip Code;Day;At;Unit price;Paid;\"x\"\"); DROP\";\n"+
		"1;01234;31.01.2027;2027-01-31 10:00;1.234,5;TRUE;a;\n2;56789;01.02.2027;2027-02-01;3;false;;\n")
	const want = "CREATE STREAM orders (\n  \"order\" bigint,\n  zip_code text,\n  day date,\n  at timestamp without time zone,\n" +
		"  unit_price numeric,\n  paid boolean,\n  x_drop text\n);\n"
	statement, err := weir(t, "load", "orders", "--create", path).Output()
	if err != nil || string(statement) != want {
		t.Fatalf("%s%v", statement, err)
	}
	harness.Run(t, l.conn, want)
	run(t, weir(t, "load", "--url", l.server.URL(), "orders", path, "--progress"), 0, "100%.*B/s.*on line 3.*2 rows loaded")
}
