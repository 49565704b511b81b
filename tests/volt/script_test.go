package volt

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/weirdb/weir/tests/harness"
)

const directives = `// it's a comment; with a quote
file -inlinebatch END_OF_BATCH
DROP TABLE t IF EXISTS;
CREATE TABLE t (id INTEGER PRIMARY KEY, // don't
  name VARCHAR(20))
END_OF_BATCH
echo it's // all; shown
exec t.insert 1 007;
execute t.insert 2, 'a, ''b'' // c;'; exec t.insert 3
  null; -- a comment
exec t.insert 4 'null' // it's text
;
file sub/first.sql 'sub/with space.sql'
file -batch last.sql;
`

func TestDirectivesAsPeopleSaveThem(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(directives)
	if err != nil {
		t.Fatal(err)
	}
	for name, script := range map[string]string{
		"plain":   directives,
		"Windows": "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(directives), "\n", "\r\n"),
		"UTF-16":  utf16,
		"case":    strings.NewReplacer("file", "FILE", "-inlinebatch", "-InlineBatch", "\nEND_OF_BATCH", "\n  end_of_batch;", "exec", "EXEC", "echo", "Echo").Replace(directives),
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, map[string]string{
				"main.sql": script, "sub/first.sql": "file second.sql;\nfile last.sql", "sub/second.sql": "exec t.insert 5 beside",
				"sub/with space.sql": "exec t.insert 6 -1.50;", "last.sql": "UPSERT INTO t VALUES (7, 'twice');",
			})
			matches(t, runSQL(t, server, dir, "main.sql"), "\nit's // all; shown\nCALL\n")
			equal(t, harness.Run(t, conn, "SELECT string_agg(coalesce(name, '-'), '|' ORDER BY id) FROM t"), "007|a, 'b' // c;|-|null|beside|-1.50|twice")
		})
	}
	matches(t, runSQL(t, server, t.TempDir(), "-c", "exec t.select 5"), `5 \| beside`)
}

func TestScriptsFailByFileAndLine(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	files := map[string]string{
		"java.sql": "\n\nLOAD CLASSES ../jars/it's*.jar\nSELECT 1;", "back.sql": "\nfile ./main.sql;", "half.sql": "CREATE TABLE kept (a int);\nSELECT 1/0;",
	}
	for i := range 40 {
		files[fmt.Sprintf("deep%d.sql", i)] = fmt.Sprintf("file deep%d.sql", i+1)
	}
	for script, message := range map[string]string{
		"file java.sql":        `java.sql:3: ERROR: Java \(LOAD CLASSES\) is not supported \(SQLSTATE 0A000\).*--skip-unsupported`,
		"file back.sql":        `back.sql:2: main.sql includes itself`,
		"file deep0.sql":       `deep30.sql:1: .* 32 deep`,
		"\nfile absent.sql":    `main.sql:2: open absent.sql`,
		"file .":               `main.sql:1: . is a folder`,
		"file":                 `main.sql:1: write file NAME`,
		"file -quiet half.sql": `main.sql:1: write file NAME`,
		"file -batch half.sql": `half.sql:2: ERROR: division by zero`,
		"\nexec @Statistics x": `main.sql:2: ERROR: Volt's system procedure @Statistics is not supported`,
		"exec p(1);":           `main.sql:1: "p\(1\)" is not the name of a procedure`,
		"exec p 'open;":        `main.sql:1: a quote is not closed`,
		"\nexec absent 1;":     `main.sql:2: ERROR: procedure absent does not exist`,

		"file -inlinebatch X\nCREATE TABLE kept (a int);\nSELECT\n b;\nX":      `main.sql:4: ERROR: column "b" does not exist`,
		"\nfile -inlinebatch X\nCREATE TABLE kept (a int);":                    `main.sql:2: the script ends before the line X`,
		"file -inlinebatch X\nCREATE TABLE kept (a int);\nfile -inlinebatch Y": `main.sql:3: the line X must close`,
		"CREATE PROCEDURE p AS BEGIN\n SELECT ?, ?;\n SELECT ?,\n b;\nEND;":    `main.sql:4: ERROR: column "b" does not exist`,
		"\nCREATE TASK k ON SCHEDULE CRON 0 0 * * * PROCEDURE p;":              `main.sql:2: ERROR: CREATE TASK k is not supported`,
	} {
		files["main.sql"] = script
		output, ok := weir(t, folder(t, files), "sql", "--url", server.URL(), "main.sql")
		if matches(t, output, message); ok {
			t.Errorf("%q succeeds", script)
		}
	}
	equal(t, harness.Run(t, conn, "SELECT count(*) FROM pg_tables WHERE tablename = 'kept'"), "0")
}

const withJava = `LOAD CLASSES shop.jar;
file -inlinebatch END
CREATE TABLE t (id INTEGER PRIMARY KEY);
CREATE TABLE place (at GEOGRAPHY_POINT);
CREATE VIEW places AS SELECT COUNT(*) FROM place;
CREATE INDEX by_count ON places (count);
CREATE PROCEDURE FROM CLASS shop.procs.Sell;
PARTITION PROCEDURE Sell ON TABLE t COLUMN id;
CREATE FUNCTION half FROM METHOD shop.Math.half;
CREATE PROCEDURE halve AS SELECT half(id) FROM t;
CREATE PROCEDURE put AS INSERT INTO t VALUES (?);
END
exec place.insert 1;
exec put 7;
`

const leftOut = `ddl.sql:1: Java \(LOAD CLASSES\).*ddl.sql:4: type GEOGRAPHY_POINT.*ddl.sql:5: it needs place, which was left out.*ddl.sql:6: it needs places.*` +
	`ddl.sql:7: Java .*shop.procs.Sell.*ddl.sql:8: it needs sell.*ddl.sql:9: Java .*half.*ddl.sql:10: it needs half.*ddl.sql:13: it needs place`

func TestSkipUnsupportedRunsTheRest(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	dir := folder(t, map[string]string{"ddl.sql": withJava, "typo.sql": "LOAD CLASSES a.jar;\nSELECT * FROM misspelt;"})
	matches(t, runSQL(t, server, dir, "--skip-unsupported", "ddl.sql"), `Left out \(9\):.*`+leftOut)
	equal(t, harness.Run(t, harness.Connect(t, server.URL()), "TABLE t"), "7")

	output, ok := weir(t, dir, "sql", "--url", server.URL(), "--skip-unsupported", "typo.sql")
	if matches(t, output, `typo.sql:2: ERROR: relation "misspelt"`); ok {
		t.Error("a mistake is skipped")
	}
}

func TestInitReadsDirectives(t *testing.T) {
	dir := folder(t, map[string]string{"main.sql": "echo starting\nfile ddl.sql", "ddl.sql": withJava})
	output, ok := weir(t, dir, "serve", "--init", "main.sql", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
	if matches(t, output, `ddl.sql:1: Java \(LOAD CLASSES\) is not supported.*--skip-unsupported`); ok {
		t.Error("the server starts")
	}
	server := harness.Serve(t, harness.Config{Args: []string{"--init", filepath.Join(dir, "main.sql"), "--skip-unsupported"}})
	matches(t, server.Log(), "init script: starting.*"+leftOut)
	equal(t, harness.Run(t, harness.Connect(t, server.URL()), "TABLE t"), "7")
}
