package simulation

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// A tenant is one client's relations. Tenants share the server and its commits
// but no data, so each has a plain sequential history.
type tenant struct {
	Number int
	// Committed is what the server has acknowledged or shown.
	Committed model
	// InDoubt is what follows if the transaction that a crash interrupted has committed.
	InDoubt *model
	// LastID numbers all rows, committed or not. LastTicket is the latest value of the sequence.
	LastID, LastTicket int64
	// Shown is the highest version that another client has read.
	Shown int64
}

// own gives a statement the names of the tenant's relations.
func (t *tenant) own(text string) string {
	return strings.ReplaceAll(text, "@", strconv.Itoa(t.Number))
}

// A client works for a tenant during one life.
type client struct {
	*tenant
	life   *life
	random *rand.Rand
	conn   *pgconn.PgConn
}

func (c *client) work() {
	for range 1 + c.random.IntN(3) {
		var txn *transaction
		if !c.life.ifAlive(func() { txn = c.plan() }) {
			return
		}
		ticket, err := c.send(txn)
		c.life.ifAlive(func() { c.conclude(txn, ticket, err) })
		if c.peek(pick(c.random, c.life.Tenants...)); c.random.IntN(8) == 0 {
			c.check()
		}
	}
}

// peek reads a tenant's version while that may be committing.
func (c *client) peek(other *tenant) {
	if rows, err := query(c.conn, other.own("TABLE version@")); err == nil {
		c.life.show(other, rows[0][0])
	}
}

// follow subscribes to a tenant's version, until the server stops.
func (l *life) follow(t *tenant, conn *pgconn.PgConn) {
	defer conn.Conn().Close()
	_, err := query(conn, t.own("BEGIN; DECLARE c CURSOR FOR SUBSCRIBE SELECT n FROM version@"))
	for err == nil {
		var rows [][]string
		if rows, err = query(conn, "FETCH 1 FROM c"); err == nil && !strings.HasPrefix(rows[0][0], "mark") {
			l.show(t, rows[0][0][strings.LastIndexByte(rows[0][0], '|')+1:])
			l.ifAlive(func() { l.Counts["rows seen by subscribers"]++ })
		}
	}
}

// show notes a version that a client has seen, which no crash may take back.
func (l *life) show(t *tenant, version string) {
	l.ifAlive(func() { t.Shown = max(t.Shown, value(strconv.ParseInt(version, 10, 64))) })
}

func (c *client) plan() *transaction {
	txn := newTransaction(c.tenant, c.random, c.life.world)
	if !txn.rollsBack {
		c.InDoubt = &txn.model
	}
	return txn
}

// send runs a transaction, and returns the value that it drew from the sequence, if any.
func (c *client) send(txn *transaction) (ticket int64, err error) {
	for _, s := range txn.statements {
		text := c.own(s.text)
		c.life.log("%d: %s", c.Number, text)
		var rows [][]string
		if s.data != "" {
			_, err = c.conn.CopyFrom(context.Background(), strings.NewReader(s.data), text)
		} else if rows, err = query(c.conn, text); err == nil && s.text == drawTicket {
			ticket = value(strconv.ParseInt(rows[0][0], 10, 64))
		}
		if err != nil {
			if c.conn.TxStatus() != 'I' {
				value(query(c.conn, "ROLLBACK"))
			}
			return 0, fmt.Errorf("%.200s: %w", text, err)
		}
	}
	return ticket, nil
}

func (c *client) conclude(txn *transaction, ticket int64, err error) {
	c.life.log("%d: ends with %v", c.Number, err)
	c.InDoubt = nil
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (refusal.Code == "40P01" || refusal.Code == txn.failsWith) {
		return
	}
	if c.life.require(c.life.unexplained(err)); err != nil || txn.rollsBack {
		return
	}
	if ticket != 0 && ticket <= c.LastTicket {
		c.life.require(fmt.Errorf("tenant %d: the sequence gave %d after %d", c.Number, ticket, c.LastTicket))
	}
	c.Committed, c.LastTicket = txn.model, max(c.LastTicket, ticket)
	c.life.Counts["acknowledged commits"]++
}

// check requires that all relations are as in the model. A transaction in doubt
// must be in all of them or in none, and stays that way from now on.
func (c *client) check() {
	var candidates []*model
	var at moment
	if !c.life.ifAlive(func() { candidates, at = []*model{&c.Committed, c.InDoubt}, moment{c.life.Now, c.life.Latest} }) {
		return
	}
	survivor, differences := candidates[0], c.compare(candidates[0].expectations(at))
	if differences != nil && candidates[1] != nil {
		survivor = candidates[1]
		if err := c.compare(survivor.expectations(at)); err == nil {
			differences = nil
		} else {
			differences = fmt.Errorf("%w\nand with the transaction in doubt: %w", differences, err)
		}
	}
	c.life.ifAlive(func() {
		c.life.require(differences)
		if survivor.Version < c.Shown {
			c.life.require(fmt.Errorf("tenant %d is at version %d, but a reader has seen %d", c.Number, survivor.Version, c.Shown))
		}
		if survivor == c.InDoubt {
			c.life.Counts["commits found whole that were never acknowledged"]++
		}
		c.Committed, c.InDoubt = *survivor, nil
	})
}

func (c *client) compare(expectations []expectation) error {
	for _, e := range expectations {
		got, err := query(c.conn, c.own(e.query))
		if err != nil {
			return fmt.Errorf("%s: %w", c.own(e.query), err)
		}
		slices.Sort(got[0])
		if slices.Sort(e.rows); !slices.Equal(got[0], e.rows) {
			return fmt.Errorf("%s\n  lacks %.400s\n  and has %.400s", c.own(e.query), without(e.rows, got[0]), without(got[0], e.rows))
		}
	}
	return nil
}

func without(all, sorted []string) string {
	return fmt.Sprint(slices.DeleteFunc(slices.Clone(all), func(row string) bool {
		_, found := slices.BinarySearch(sorted, row)
		return found
	}))
}
