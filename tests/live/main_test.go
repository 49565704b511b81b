package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A database is a server, and a connection of its superuser.
type database struct {
	*harness.Server
	t     *testing.T
	admin *pgx.Conn
}

func setUp(t *testing.T, statements string) *database {
	t.Helper()
	server := harness.Serve(t, harness.Config{})
	db := &database{server, t, harness.Connect(t, server.URL())}
	db.run(statements)
	return db
}

// run runs each of some queries as a transaction of its own.
func (db *database) run(queries ...string) (last string) {
	db.t.Helper()
	for _, query := range queries {
		last = harness.Run(db.t, db.admin, query)
	}
	return last
}

func (db *database) connect() *pgx.Conn { return harness.Connect(db.t, db.URL()) }

func (db *database) connectAs(role string) *pgx.Conn {
	conn := db.connect()
	harness.Run(db.t, conn, "SET SESSION AUTHORIZATION "+role)
	return conn
}

func (db *database) awaitMetric(name string, want float64) {
	db.t.Helper()
	harness.Eventually(db.t, fmt.Sprint(name, " is ", want), func() bool { return db.Metric(db.t, name) == want })
}

// A change is one row of a subscription.
type change struct {
	op, row string
	commit  int
	values  string
}

func parseChange(line string) change {
	fields := strings.SplitN(line, "|", 4)
	commit, _ := strconv.Atoi(fields[2])
	return change{fields[0], fields[1], commit, fields[3]}
}

// A replica is a result as its changes give it. It checks what every subscription promises.
type replica struct {
	rows map[string]string
	gone map[string]bool
	mark int
}

func (r *replica) apply(c change) error {
	if r.rows == nil {
		r.rows, r.gone = map[string]string{}, map[string]bool{}
	}
	old, known := r.rows[c.row]
	switch {
	case c.commit < r.mark:
		return fmt.Errorf("%v comes after the mark of commit %d", c, r.mark)
	case c.op == "mark" && c.row == "NULL":
		r.mark = c.commit
	case c.op == "add" && !known && !r.gone[c.row], c.op == "update" && known:
		r.rows[c.row] = c.values
	case c.op == "remove" && known:
		delete(r.rows, c.row)
		r.gone[c.row] = true
	default:
		return fmt.Errorf("%v does not follow from the row %q", c, old)
	}
	return nil
}

func (r *replica) String() string { return strings.Join(slices.Sorted(maps.Values(r.rows)), "\n") }

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(text, "\n")), "\n")
}

// A cursor reads a subscription with FETCH.
type cursor struct {
	replica
	t       *testing.T
	conn    *pgx.Conn
	fetched []string
}

func (db *database) subscribe(query string) *cursor {
	db.t.Helper()
	return declare(db.t, db.connect(), query)
}

func declare(t *testing.T, conn *pgx.Conn, query string) *cursor {
	t.Helper()
	harness.Run(t, conn, "DECLARE c CURSOR WITH HOLD FOR SUBSCRIBE "+query)
	return &cursor{t: t, conn: conn}
}

// untilMark returns the changes up to the next mark, each as its op and values.
func (c *cursor) untilMark() (changes []string, err error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	for {
		if len(c.fetched) == 0 {
			results, err := c.conn.PgConn().Exec(ctx, "FETCH 5000 FROM c").ReadAll()
			if err != nil {
				return changes, err
			}
			c.fetched = harness.Lines(results[0], "|")
		}
		next := parseChange(c.fetched[0])
		c.fetched = c.fetched[1:]
		if err := c.apply(next); err != nil || next.op == "mark" {
			return changes, err
		}
		changes = append(changes, next.op+" "+next.values)
	}
}

// expect fails the test unless these, in any order, are the changes up to the next mark.
func (c *cursor) expect(want ...string) {
	c.t.Helper()
	got, err := c.untilMark()
	if slices.Sort(got); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		c.t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

// reach reads until the result has these rows, in any order.
func (c *cursor) reach(want string) {
	c.t.Helper()
	for first := c.rows == nil; first || c.String() != sortedLines(want); first = false {
		if _, err := c.untilMark(); err != nil {
			c.t.Fatalf("%v, with the rows\n%.500s\nand not\n%.500s", err, c, want)
		}
	}
}

// expectEnd fails the test unless the next thing that the cursor gives is an error with a SQLSTATE.
func (c *cursor) expectEnd(code string) pgconn.PgError {
	c.t.Helper()
	changes, err := c.untilMark()
	if len(changes) > 0 {
		c.t.Errorf("got %q before the end", changes)
	}
	return expectCode(c.t, "FETCH", err, code)
}

func try(t *testing.T, conn *pgx.Conn, statements string) error {
	_, err := conn.PgConn().Exec(t.Context(), statements).ReadAll()
	return err
}

func expectCode(t *testing.T, what string, err error, code string) pgconn.PgError {
	t.Helper()
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || failure.Code != code {
		t.Fatalf("%s: got %v, want SQLSTATE %s", what, err, code)
	}
	return *failure
}
