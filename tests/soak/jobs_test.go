package soak

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing/iotest"
	"time"

	"github.com/jackc/pgx/v5"
)

const deployment = `export:
  text: {type: csv, dir: text, roll_every: 2s}
  columns: {type: parquet, dir: columns, roll_every: 2s}
`

// Every relation has a bounded number of rows, so nothing has a right to grow.
const schema = `
	CREATE STREAM reading EXPORT TO TARGET text (sensor int, value int, note text, at timestamptz DEFAULT now());
	CREATE TABLE sensor (sensor int PRIMARY KEY, zone int, note text);
	CREATE TABLE login (id bigserial PRIMARY KEY, at timestamptz DEFAULT now()) USING TTL 2 SECONDS ON COLUMN at;
	CREATE MATERIALIZED VIEW total AS SELECT count(*) FROM reading;
	CREATE MATERIALIZED VIEW by_sensor AS SELECT sensor, count(*) AS n, avg(value), lastval(note) FROM reading GROUP BY 1;
	CREATE MATERIALIZED VIEW by_zone AS SELECT zone, count(DISTINCT value) FROM reading JOIN sensor USING (sensor) GROUP BY 1;
	CREATE MATERIALIZED VIEW zones AS SELECT zone, count(*), max(note) FROM sensor GROUP BY 1;
	CREATE MATERIALIZED VIEW lately AS SELECT sensor % 50 AS k, count(*) AS n, max(value) FROM reading
		WHERE at > now() - interval '3 seconds' GROUP BY 1;
	CREATE MATERIALIZED VIEW by_second MIGRATE TO TARGET columns USING TTL 2 SECONDS ON COLUMN second AS
		SELECT date_trunc('second', at) AS second, sensor % 20 AS k, sum(value) FROM reading GROUP BY 1, 2;
	CREATE STREAM bar EXPORT TO TARGET columns AS SELECT sensor % 100 AS k, sum(value) FROM reading GROUP BY 1 WINDOW CLOSE WHEN count(*) = 50;
	CREATE ALERT odd EXPORT TO TARGET text AS SELECT k FROM lately WHERE n % 2 = 1`

const sensors = 5000

// A client is one connection's part of the load.
type client struct {
	*pgx.Conn
	url    string
	random *rand.Rand
	// rows counts the committed rows of the stream, over all clients.
	rows *atomic.Int64
}

// A job is done over and over, at a fixed pace.
type job struct {
	name  string
	every time.Duration
	do    func(*client, context.Context) error
}

var jobs = []job{
	{"insert", 40 * time.Millisecond, (*client).insert},
	{"copy", 500 * time.Millisecond, (*client).copyRows},
	{"change tables", 100 * time.Millisecond, (*client).changeTables},
	{"define", time.Second, (*client).define},
	{"read", 250 * time.Millisecond, (*client).read},
	{"subscribe", 500 * time.Millisecond, (*client).subscribe},
	{"visit", 100 * time.Millisecond, (*client).visit},
}

func (c *client) run(ctx context.Context, format string, args ...any) error {
	return c.PgConn().Exec(ctx, fmt.Sprintf(format, args...)).Close()
}

func (c *client) insert(ctx context.Context) error {
	_, err := c.Exec(ctx, "INSERT INTO reading (sensor, value, note) VALUES ($1, $2, 'single')", c.random.IntN(sensors), c.random.IntN(100))
	if err == nil {
		c.rows.Add(1)
	}
	return err
}

const copyReadings = "COPY reading (sensor, value, note) FROM STDIN"

func (c *client) readings(rows int) io.Reader {
	var data []byte
	for range rows {
		data = fmt.Appendf(data, "%d\t%d\t%x%x\n", c.random.IntN(sensors), c.random.IntN(100), c.random.Uint64(), c.random.Uint64())
	}
	return bytes.NewReader(data)
}

// copyRows is sometimes large enough for a segment file.
func (c *client) copyRows(ctx context.Context) error {
	tag, err := c.PgConn().CopyFrom(ctx, c.readings([]int{1000, 1000, 2000, 10_000}[c.random.IntN(4)]), copyReadings)
	c.rows.Add(tag.RowsAffected())
	return err
}

func (c *client) changeTables(ctx context.Context) error {
	return c.run(ctx, `INSERT INTO sensor SELECT s, %d, md5(random()::text) FROM generate_series(%d, %[2]d + 19) s
			ON CONFLICT (sensor) DO UPDATE SET zone = excluded.zone, note = excluded.note;
		DELETE FROM sensor WHERE sensor = %d; INSERT INTO login DEFAULT VALUES`, c.random.IntN(10), c.random.IntN(500), c.random.IntN(500))
}

// define never uses a name twice, so whatever is kept by name would grow.
func (c *client) define(ctx context.Context) error {
	name := fmt.Sprintf("r%x", c.random.Uint64())
	for _, text := range []string{
		`CREATE STREAM @ EXPORT TO TARGET text (k int); CREATE TABLE @_table (k serial PRIMARY KEY, v text);
		CREATE MATERIALIZED VIEW @_view AS SELECT k, count(*) FROM @ GROUP BY k;
		CREATE MATERIALIZED VIEW @_window AS SELECT count(*) FROM reading WHERE at > now() - interval '1 minute';
		CREATE ALERT @_alert AS SELECT k FROM @_table`,
		"INSERT INTO @ SELECT generate_series(1, 500); INSERT INTO @_table (v) SELECT 'v' FROM generate_series(1, 100)",
		"DROP STREAM @ CASCADE; DROP TABLE @_table CASCADE; DROP MATERIALIZED VIEW @_window",
	} {
		if err := c.run(ctx, "%s", strings.ReplaceAll(text, "@", name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) read(ctx context.Context) error {
	return c.run(ctx, `SELECT * FROM by_sensor WHERE sensor = %d; SELECT * FROM by_sensor ORDER BY n DESC LIMIT 5;
		SELECT * FROM by_zone JOIN zones USING (zone); TABLE lately; TABLE weir_alerts; TABLE weir_exports`, c.random.IntN(sensors))
}

var subscriptions = []string{
	"SELECT * FROM lately", "SELECT zone, count(*) FROM sensor GROUP BY 1", "SELECT sensor % 10, sum(value) FROM reading GROUP BY 1",
	"SELECT * FROM reading WHERE value < 50", "SELECT sensor, n FROM by_sensor ORDER BY n DESC LIMIT 3",
}

// subscribe follows a query for a moment, on a connection that lives on.
func (c *client) subscribe(ctx context.Context) error {
	return c.run(ctx, "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE %s; FETCH 1000 FROM c; FETCH 10 FROM c; COMMIT", subscriptions[c.random.IntN(len(subscriptions))])
}

// visit opens a connection, starts something, and hangs up without a word.
func (c *client) visit(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, c.url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	defer conn.PgConn().Conn().Close()
	visitor := &client{Conn: conn, random: c.random}
	switch c.random.IntN(12) {
	case 0:
		_, _ = conn.PgConn().CopyFrom(ctx, io.MultiReader(c.readings(8000), iotest.ErrReader(errors.New("gone"))), copyReadings)
		return nil
	case 1, 2:
		return visitor.run(ctx, "BEGIN; INSERT INTO reading VALUES (1, 1); UPDATE sensor SET zone = 0 WHERE sensor = 1")
	case 3, 4:
		return visitor.run(ctx, "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE %s; FETCH 1 FROM c", subscriptions[c.random.IntN(len(subscriptions))])
	case 5, 6:
		return visitor.run(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; DECLARE c CURSOR FOR TABLE by_sensor; FETCH 1 FROM c")
	}
	return visitor.run(ctx, "LISTEN odd; PREPARE p AS TABLE total; EXECUTE p")
}
