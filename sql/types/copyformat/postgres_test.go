//go:build peers

package copyformat

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

var record = flag.Bool("record", false, "rewrite "+recordedPath+" from PostgreSQL")

func (tr trial) outcomeIn(t *testing.T, conn *pgconn.PgConn) string {
	var definitions []string
	for _, column := range columnsOf(tr.columns) {
		definitions = append(definitions, column.Name+" "+column.Type.String())
	}
	if err := conn.Exec(t.Context(), "ROLLBACK; BEGIN; SET TimeZone = UTC; CREATE TEMP TABLE t ("+strings.Join(definitions, ",")+")").Close(); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_, err := conn.CopyFrom(t.Context(), strings.NewReader(tr.data), tr.copyFrom())
	if err == nil {
		_, err = conn.CopyTo(t.Context(), &out, tr.copyTo())
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errorOutcome(refusal.Code, refusal.Message, refusal.Where)
	} else if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// optionLists are each tried in both directions.
const optionLists = `FORMAT xml|FORMAT|FORMAT 'CSV'|nonsense 1|FORMAT csv, FORMAT csv|DELIMITER ''|DELIMITER 'ab'|DELIMITER|DELIMITER E'\n'
DELIMITER 'a'|DELIMITER '\'|DELIMITER 'N'|NULL E'\r'|NULL|NULL 'a,b', DELIMITER ','|QUOTE 'x'|ESCAPE 'x'|FORCE_QUOTE *|FORCE_NULL (a)|FORCE_NOT_NULL *
FORMAT csv, QUOTE ','|FORMAT csv, QUOTE ''|FORMAT csv, ESCAPE 'ab'|FORMAT csv, NULL '"'|FORMAT csv, FORCE_QUOTE (b)|FORMAT csv, FORCE_QUOTE a
FORMAT csv, FORCE_NULL *|FORMAT csv, FORCE_NOT_NULL (a, b)
FORMAT binary, DELIMITER ','|FORMAT binary, NULL ''|FORMAT binary, DEFAULT 'x'|FORMAT binary, HEADER|FORMAT binary, QUOTE 'x'|FORMAT binary, ON_ERROR ignore
HEADER|HEADER off|HEADER 2|HEADER match|HEADER maybe|DEFAULT 'x'|DEFAULT '\N'|DEFAULT E'\n'|DEFAULT E'\t'|FORMAT csv, DEFAULT '"'
FREEZE|FREEZE false|FREEZE maybe|ON_ERROR stop|ON_ERROR maybe|REJECT_LIMIT 3|LOG_VERBOSITY verbose|LOG_VERBOSITY loud|ENCODING 'utf-8'|ENCODING 'klingon'`

func chosenTrials() (trials []trial) {
	for list := range strings.SplitSeq(strings.ReplaceAll(optionLists, "\n", "|"), "|") {
		trials = append(trials, trial{"text text", "(" + list + ")", "", ""}, trial{"text text", "CSV", "x,\n", "(" + list + ")"})
	}
	add := func(columns, from, to string, data ...string) {
		for _, one := range data {
			trials = append(trials, trial{columns, from, one, to})
		}
	}
	add("text text", "(FORMAT csv, HEADER match)", "CSV HEADER", "", "a,b", "\"a\",b\n1,2\n", "a\n", "a,c\n", "a,\n", "a,b,c\n")
	add("text", "CSV", "CSV", "\n\n", "\"\\.\"\n", "\\.\na\n", "\\.a\n", "\"", "a\"\n", "\xff", "a\n\xc3")
	add("text", "", "", "\n", "\\", "a\\", "a\n\\.\nb\n", "\\.a\n", "a\\.\n", "\\b\\f\\v\\q\\x\\x4\\7\\0101\n", "\\0\n", "a\r\n\\.\n", "a\n\\.\r\n")
	add("text", "(FORMAT csv, FORCE_NULL (a, a))", "", "")
	add("", "", "", "\n\n", "a\n")
	add("text", "(ENCODING 'WIN1252')", "(ENCODING 'LATIN9')", "\x80\xe9\n", "\x81\n", "\x93\n")
	add("text", "(ENCODING 'latin1')", "", "\x81\xff\n")
	add("text", "(ENCODING 'latin2')", "", "\x81\xff\n")
	for _, to := range []string{"", "BINARY", "(FORMAT csv, DELIMITER ' ', FORCE_QUOTE (a))", "(FORMAT csv, NULL '1')", "(DELIMITER '-')"} {
		add("int2 float4 numeric bool timestamptz interval bytea jsonb _text", "CSV", to,
			`1,-1.5,1.50,yes,2001-02-03 04:05+01,1 day,\x00ff,"{""a"":1}","{a b,NULL}"`+"\n,,,,,,,,\n")
	}
	add("int4 date", "CSV", "", "1,2001-02-03\n2,x\ny,2001-02-03\n", "1,\"\"\n", " 1 ,Feb 3 2001\n", "1\n", "1,,\n", strings.Repeat("é", 60)+",\n", "x\n")
	add("int4", "(NULL '-1')", "", "-1\n-01\n7\n")
	const head = binarySignature + "\x00\x00\x00\x00\x00\x00\x00\x00"
	const row = "\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x01a"
	add("int4 text", "BINARY", "", "", "PGCOPY", binarySignature, head[:16], head, head+row, head+row+"\xff\xff", head+"\xff\xffx", head+row[:9], head+row+"\x00\x01",
		head+row[:14]+"\xff", head+"\x00\x02\xff\xff\xff\xfe", head+"\x00\x02\x00\x00\x00\x01a\xff\xff\xff\xff", head+"\x00\x02\x00\x00\x00\x05aaaaa\xff\xff\xff\xff",
		head[:18]+"\x02xx"+row, head[:18]+"\x09xx", binarySignature+"\x00\x01\x00\x00\x00\x00\x00\x00", binarySignature+"\x00\x02\x00\x00\x00\x00\x00\x00")
	return trials
}

func randomTrial(r *rand.Rand) trial {
	lists := [][]string{
		Text: {"DELIMITER ','", "DELIMITER ',', NULL ''", "DELIMITER ',', HEADER"},
		CSV:  {"FORMAT csv", "FORMAT csv, HEADER", `FORMAT csv, ESCAPE '\'`, "FORMAT csv, NULL '1', FORCE_NULL (a), FORCE_NOT_NULL (b)"},
	}
	pick := func(format Format) string { return "(" + lists[format][r.IntN(len(lists[format]))] + ")" }
	format := Format(r.IntN(2))
	to, _, _ := strings.Cut(pick(Format(r.IntN(2))), ", FORCE")
	return trial{"text text", pick(format), randomLines(r, format), strings.TrimSuffix(to, ")") + ")"}
}

var (
	lineNumber      = regexp.MustCompile(`line \d+`)
	breakWithinRows = regexp.MustCompile(`\\[\r\n]|"[^,]*[\r\n]|"[^"]*[\r\n]`)
)

// departs reports whether two outcomes differ in one of the ways of TestDepartures.
func (tr trial) departs(got, want string) bool {
	return strings.HasSuffix(strings.TrimRight(tr.data, "\r\n"), `\.`) && !strings.HasPrefix(got, "ERROR") ||
		strings.Contains(tr.from, "HEADER") && strings.Contains(got, "unterminated") && !strings.HasPrefix(want, "ERROR") ||
		breakWithinRows.MatchString(tr.data) && lineNumber.ReplaceAllString(got, "") == lineNumber.ReplaceAllString(want, "")
}

// TestAgainstPostgres compares chosen and random trials in the PostgreSQL 18 that WEIR_TEST_POSTGRES names.
func TestAgainstPostgres(t *testing.T) {
	const random, recordedRandom = 3000, 200
	conn, err := pgconn.Connect(t.Context(), cmp.Or(os.Getenv("WEIR_TEST_POSTGRES"), "WEIR_TEST_POSTGRES is not set"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	trials, r := chosenTrials(), rand.New(rand.NewPCG(1, 2))
	for range random {
		trials = append(trials, randomTrial(r))
	}
	var recorded []byte
	for i, tr := range trials {
		got, want := tr.outcome(), tr.outcomeIn(t, conn)
		if got != want && tr.departs(got, want) {
			continue
		}
		if got != want {
			t.Errorf("%q:\n got %q\nwant %q", tr, got, want)
		}
		if i < len(trials)-random+recordedRandom {
			recorded = fmt.Appendf(recorded, recordedLine, tr.columns, tr.from, tr.data, tr.to, want)
		}
	}
	if *record {
		if err := os.WriteFile(recordedPath, recorded, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
