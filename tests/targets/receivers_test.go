//go:build peers

package targets

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/parquet-go/parquet-go"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/tests/harness"
)

// A row is one of the conformance test's. Extra is "" for those from before that column.
type row struct {
	ID    int32  `json:"id" parquet:"id,optional"`
	Extra string `json:"extra" parquet:"extra,optional"`
}

func rowOf(t *testing.T, fields ...string) (r row) {
	_, err := fmt.Sscan(fields[0], &r.ID)
	must(t, err)
	r.Extra = strings.Join(fields[1:], ",")
	return r
}

// A receiver is the far side of the target "out".
type receiver interface {
	// renew forgets all rows, and returns the deployment file that delivers here.
	renew() string
	// down starts an outage, and reports whether the target can have one. Each call may pick another kind.
	down() bool
	up()
	// check fails unless just these rows have come, in order.
	check(want []row)
}

func expectRows(t *testing.T, got, want []row) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %d rows, want %d:\n%.1500s", len(got), len(want), fmt.Sprint(got))
	}
}

// A folder is known to the server by a link, which an outage turns into a plain file.
type folder struct {
	t          *testing.T
	deployment func(dir string) string
	parse      func(t *testing.T, content []byte) []row
	root       string
}

func files(settings string, parse func(*testing.T, []byte) []row) func(*testing.T) receiver {
	return func(t *testing.T) receiver {
		return &folder{t: t, parse: parse, deployment: func(dir string) string { return declare(settings + ", dir: " + dir) }}
	}
}

func voltFiles(t *testing.T) receiver {
	return &folder{t: t, parse: separated(','), deployment: func(dir string) string {
		return declareVolt("file", "nonce=n", "skipinternals=true", "outdir="+dir)
	}}
}

func (f *folder) path(name string) string { return filepath.Join(f.root, name) }

func (f *folder) renew() string {
	f.root = f.t.TempDir()
	must(f.t, os.Mkdir(f.path("real"), 0o700))
	f.up()
	return f.deployment(f.path("link"))
}

func (f *folder) down() bool {
	must(f.t, errors.Join(os.WriteFile(f.path("next"), nil, 0o600), os.Rename(f.path("next"), f.path("link"))))
	return true
}

func (f *folder) up() {
	must(f.t, errors.Join(os.Symlink("real", f.path("next")), os.Rename(f.path("next"), f.path("link"))))
}

func (f *folder) check(want []row) {
	var parts [][]row
	names, contents := readTree(f.t, f.path("real"))
	for i, name := range names {
		content := []byte(contents[i])
		if _, codec := compress.Cut(name); codec != nil {
			reader, err := codec.NewReader(bytes.NewReader(content))
			must(f.t, err)
			content, err = io.ReadAll(reader)
			must(f.t, errors.Join(err, reader.Close()))
		}
		rows := f.parse(f.t, content)
		if strings.HasPrefix(name, "active-") || len(rows) == 0 {
			f.t.Fatalf("a clean stop left %s, with %d rows", name, len(rows))
		}
		parts = append(parts, rows)
	}
	if strings.HasPrefix(names[0], "n-") { // Volt's names do not sort within a second.
		slices.SortFunc(parts, func(a, b []row) int { return cmp.Compare(a[0].ID, b[0].ID) })
	}
	expectRows(f.t, slices.Concat(parts...), want)
}

// separated also fails a file whose rows have different numbers of fields.
func separated(separator rune) func(*testing.T, []byte) []row {
	return func(t *testing.T, content []byte) (rows []row) {
		reader := csv.NewReader(bytes.NewReader(content))
		reader.Comma = separator
		records, err := reader.ReadAll()
		must(t, err)
		for i, fields := range records {
			if i > 0 || fields[0] != "id" {
				rows = append(rows, rowOf(t, fields...))
			}
		}
		return rows
	}
}

func jsonLines(t *testing.T, content []byte) (rows []row) {
	for line := range bytes.Lines(content) {
		rows = append(rows, row{})
		must(t, json.Unmarshal(line, &rows[len(rows)-1]))
	}
	return rows
}

func jsonArray(t *testing.T, content []byte) (rows []row) {
	must(t, json.Unmarshal(content, &rows))
	return rows
}

func parquetRows(t *testing.T, content []byte) []row {
	rows, err := parquet.Read[row](bytes.NewReader(content), int64(len(content)))
	must(t, err)
	return rows
}

func formRow(t *testing.T, content []byte) []row {
	form, err := url.ParseQuery(string(content))
	must(t, err)
	return []row{rowOf(t, form.Get("ID"), form.Get("EXTRA"))}
}

// An endpoint drops a batch whose key it has accepted before, as a careful receiver does.
type endpoint struct {
	*listener
	deployment func(url string) string
	parse      func(t *testing.T, content []byte) []row
	outages    int
}

func webhook(t *testing.T) receiver {
	return &endpoint{listener: &listener{t: t}, parse: jsonArray, deployment: func(url string) string {
		return declare("type: http, batch_rows: 4, url: " + url)
	}}
}

func voltWebhook(t *testing.T) receiver {
	return &endpoint{listener: &listener{t: t}, parse: formRow, deployment: func(url string) string { return declareVolt("http", "endpoint="+url) }}
}

func (e *endpoint) renew() string {
	e.listener = listen(e.t)
	return e.deployment(e.URL)
}

func (e *endpoint) down() bool {
	e.outages++
	e.answerWith([]http.HandlerFunc{hangUp, status(503), status(400)}[e.outages%3])
	return true
}

func (e *endpoint) up() { e.answerWith(nil) }

func (e *endpoint) check(want []row) {
	var rows []row
	bodies, accepted := map[string]string{}, map[string]bool{}
	for _, r := range e.seen() {
		if body, repeated := bodies[r.key()]; repeated {
			expect(e.t, r.body, body)
		}
		if bodies[r.key()] = r.body; r.accepted && !accepted[r.key()] {
			rows, accepted[r.key()] = append(rows, e.parse(e.t, []byte(r.body))...), true
		}
	}
	if len(accepted) != len(bodies) {
		e.t.Errorf("%d keys were sent, and %d accepted", len(bodies), len(accepted))
	}
	expectRows(e.t, rows, want)
}

// A database has an outage by ending and refusing connections.
type database struct {
	t           *testing.T
	url         string
	conn, admin *pgx.Conn
	schemas     int
}

func newDatabase(t *testing.T) *database {
	d := &database{t: t, url: harness.Postgres(t), admin: harness.Connect(t, os.Getenv("WEIR_TEST_POSTGRES"))}
	d.conn = harness.Connect(t, d.url)
	return d
}

func (d *database) run(statements string) string {
	d.t.Helper()
	return harness.Run(d.t, d.conn, statements)
}

func (d *database) declare(settings string) string {
	return declare(fmt.Sprintf("type: postgres, url: %q%s", d.url, settings))
}

func (d *database) declareVolt(properties ...string) string {
	config := d.conn.Config()
	address := fmt.Sprintf("jdbc:postgresql://%s:%d/%s?sslmode=disable", config.Host, config.Port, config.Database)
	return declareVolt("jdbc", append(properties, "jdbcurl="+address, "jdbcuser="+config.User, "jdbcpassword="+config.Password)...)
}

func tables(t *testing.T) receiver { return newDatabase(t) }

func (d *database) renew() string {
	d.schemas++
	return d.declare(fmt.Sprint(", schema: round", d.schemas))
}

func (d *database) allow(connections bool) {
	harness.Run(d.t, d.admin, fmt.Sprintf("ALTER DATABASE %s ALLOW_CONNECTIONS %t", d.conn.Config().Database, connections))
}

func (d *database) down() bool {
	d.allow(false)
	d.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'weir'")
	return true
}

func (d *database) up() { d.allow(true) }

// check takes the order from the transactions, since a table has none.
func (d *database) check(want []row) {
	found, _ := d.conn.Query(d.t.Context(), fmt.Sprintf("SELECT id, coalesce(extra, '') FROM round%d.s ORDER BY xmin::text::bigint, id", d.schemas))
	rows, err := pgx.CollectRows(found, pgx.RowToStructByPos[row])
	must(d.t, err)
	expectRows(d.t, rows, want)
}

// nowhere has only weir's own count of delivered rows to show.
type nowhere struct{}

func discarding(*testing.T) receiver { return nowhere{} }

func (nowhere) renew() string { return declare("type: discard") }
func (nowhere) down() bool    { return false }
func (nowhere) up()           {}
func (nowhere) check([]row)   {}
