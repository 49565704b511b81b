package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/jackc/pgx/v5/pgconn"
)

// Schema makes what Record works on, anew. Run it on one node before each recording.
const Schema = `
	DROP STREAM IF EXISTS first CASCADE; DROP STREAM IF EXISTS second CASCADE; DROP TABLE IF EXISTS register CASCADE;
	DROP STREAM IF EXISTS receipt CASCADE;
	CREATE STREAM receipt (v bigint);
	CREATE MATERIALIZED VIEW receipts AS SELECT DISTINCT v FROM receipt;
	CREATE STREAM first (v bigint);
	CREATE STREAM second (v bigint);
	CREATE TABLE register (v bigint, previous bigint);
	INSERT INTO register VALUES (0, 0);
	CREATE MATERIALIZED VIEW total AS SELECT count(*) AS n, sum(v) AS v, lastval(v) AS last FROM first;
	CREATE MATERIALIZED VIEW by_key AS SELECT v % 7 AS k, sum(v) AS v FROM first GROUP BY 1;
	CREATE MATERIALIZED VIEW other AS SELECT sum(v) AS v FROM second;
	CREATE MATERIALIZED VIEW rolled_up AS SELECT sum(v) AS v FROM by_key;
	CREATE MATERIALIZED VIEW of_table AS SELECT max(v) AS v FROM register`

// readings are in the order of the fields of a view.
var readings = []string{
	"SELECT n FROM total", "SELECT v FROM total", "SELECT last FROM total", "SELECT v FROM register",
	"SELECT sum(v) FROM by_key", "SELECT v FROM other", "SELECT v FROM rolled_up", "SELECT v FROM of_table",
}

// text returns one transaction. Its rows are the reply.
func (r request) text() string {
	receipt := fmt.Sprintf("; INSERT INTO receipt VALUES (%d)", r.value)
	insert := fmt.Sprintf("INSERT INTO first VALUES (%d); INSERT INTO second VALUES (%[1]d)", r.value) + receipt
	switch r.kind {
	case add:
		return insert
	case swap:
		return fmt.Sprintf("UPDATE register SET previous = v, v = %d RETURNING previous; %s", r.value, insert)
	case drain:
		return "WITH d AS (DELETE FROM by_key RETURNING v) SELECT sum(v) FROM d; DELETE FROM total; DELETE FROM other" + receipt
	case read:
		return "SELECT (" + strings.Join(readings, "), (") + ")"
	}
	return "BEGIN ISOLATION LEVEL REPEATABLE READ; " + strings.Join(readings, "; ") + "; COMMIT"
}

func (r request) send(ctx context.Context, conn *pgconn.PgConn) (reply, error) {
	results, err := conn.Exec(ctx, r.text()).ReadAll()
	var n []int64
	for _, result := range results {
		for _, row := range result.Rows {
			for _, text := range row {
				number, _ := strconv.ParseInt(string(text), 10, 64) // NULL counts as 0.
				n = append(n, number)
			}
		}
	}
	switch want := [...]int{swap: 1, drain: 1, read: len(readings), readSnapshot: len(readings)}[r.kind]; {
	case err != nil || want == 0:
		return reply{}, err
	case len(n) != want:
		return reply{}, &pgconn.PgError{Message: fmt.Sprintf("the reply is %v", n)}
	case want == 1:
		return reply{value: n[0]}, nil
	}
	return reply{seen: view{state{n[0], n[1], n[2], n[3]}, n[4], n[5], n[6], n[7]}}, nil
}

// A Workload says who sends how many requests where.
type Workload struct {
	// Nodes returns the present connection strings. Clients spread over them, and ask again after a lost connection.
	Nodes func() []string
	Seed  uint64
	// Each client sends so many requests, one after another.
	Clients, Requests int
	// Sent, if set, is called with the count of all requests so far, after each. It may kill a node.
	Sent func(count int)
}

type recorder struct {
	Workload
	// clock orders the starts and ends of all requests.
	clock, sent atomic.Int64

	mu      sync.Mutex
	history History
	// inDoubt has the writes that lost their connection.
	inDoubt  History
	failures error
}

// Record runs a workload on a fresh Schema. It fails on an error from the server that a client could not just retry.
func Record(ctx context.Context, workload Workload) (History, error) {
	r := &recorder{Workload: workload}
	var clients sync.WaitGroup
	for id := range workload.Clients {
		clients.Go(func() {
			err := r.runClient(ctx, id)
			r.mu.Lock()
			defer r.mu.Unlock()
			r.failures = errors.Join(r.failures, err)
		})
	}
	clients.Wait()
	if r.failures != nil {
		return nil, r.failures
	}
	err := r.settle(ctx)
	return r.history, err
}

// settle adds the writes in doubt that have left a receipt. Leaving the check to try each at every place would take exponential time.
func (r *recorder) settle(ctx context.Context) error {
	conn, err := r.connect(ctx, 0)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, operation := range r.inDoubt {
		results, err := conn.Exec(ctx, fmt.Sprint("SELECT v FROM receipts WHERE v = ", operation.Input.(request).value)).ReadAll()
		if err != nil {
			return err
		}
		if len(results[0].Rows) > 0 {
			r.history = append(r.history, operation)
		}
	}
	return nil
}

func (r *recorder) runClient(ctx context.Context, id int) error {
	random := rand.New(rand.NewPCG(r.Seed, uint64(id)))
	kinds := []kind{add, add, add, add, swap, swap, drain, read, read, read, read, readSnapshot, readSnapshot}
	for left := r.Requests; left > 0; {
		conn, err := r.connect(ctx, id)
		if err != nil {
			return err
		}
		for ; left > 0 && !conn.IsClosed() && err == nil; left-- {
			err = r.send(ctx, conn, id, request{kinds[random.IntN(len(kinds))], 1 + random.Int64N(1<<40)})
		}
		if _ = conn.Close(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) connect(ctx context.Context, id int) (*pgconn.PgConn, error) {
	for attempt, deadline := 0, time.Now().Add(patience); ; attempt++ {
		nodes := r.Nodes()
		conn, err := pgconn.Connect(ctx, nodes[(id+attempt)%len(nodes)])
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return conn, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (r *recorder) send(ctx context.Context, conn *pgconn.PgConn, id int, q request) error {
	start := r.clock.Add(1)
	answer, err := q.send(ctx, conn)
	operation := porcupine.Operation{ClientId: id, Input: q, Call: start, Output: answer, Return: r.clock.Add(1)}
	if r.Sent != nil {
		defer r.Sent(int(r.sent.Add(1)))
	}
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused && !conn.IsClosed() {
		switch refusal.Code {
		case "40001", "40P01", "08006":
			// A transaction that lost a conflict, or did not reach a cluster's journal, has no effect, so the history leaves it out.
			return nil
		case "08007":
			// Its outcome is unknown, as after a lost connection.
		default:
			return fmt.Errorf("%v: %w", q, err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.history = append(r.history, operation)
	} else if _ = conn.Close(ctx); q.kind < read {
		operation.Output, operation.Return = reply{lost: true}, math.MaxInt64
		r.inDoubt = append(r.inDoubt, operation)
	}
	return nil
}
