package session

import (
	"context"
	"errors"
	"slices"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

type state uint8

const (
	idle     state = iota
	implicit       // ends with the query, or at Sync
	inBlock        // after BEGIN
	failed         // a block after an error, until it or a savepoint is rolled back
)

var errFailedTransaction = sql.Errorf(sql.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

// A transaction is the state machine around an engine.Txn, and whatever else a
// rollback undoes: settings, notifications and portals.
type transaction struct {
	state  state
	engine *engine.Txn // nil once a failure has rolled it back
	start  int64
	// several is set when an implicit transaction has more than one statement,
	// which lets it do some things that otherwise need BEGIN.
	several bool
	queried bool // whether it has read or written, after which its modes are fixed

	// before is what a rollback returns to. lasting is what a commit keeps: the
	// settings in force, but for SET LOCAL.
	before, lasting *settings.Values
	pending         pending
	savepoints      []savepoint
}

type savepoint struct {
	name                   string
	engine                 int
	settings, lasting      *settings.Values
	listens, notifications int
}

func (s *Session) begin() {
	s.txn = transaction{state: implicit, start: s.statementTime, before: s.settings, lasting: s.settings}
	s.txn.engine = s.registry.db.Begin(engine.TxnOptions{Isolation: isolation(s.settings), LockTimeout: s.settings.LockTimeout})
	s.endAfter(&s.transactionAlarm, s.settings.TransactionTimeout, errTransactionTimeout)
}

// isolation maps a level to one that is at least as strong.
func isolation(values *settings.Values) engine.Isolation {
	switch values.Isolation {
	case "serializable":
		return engine.Serializable
	case "repeatable read":
		return engine.RepeatableRead
	default:
		return engine.ReadCommitted
	}
}

// commit ends the transaction, and returns once it is durable or rolled back.
func (s *Session) commit() error {
	s.stopStatementTimeout()
	s.closePortals(func(p *portal) bool { return !p.hold })
	if err := s.canceled(); err != nil {
		s.rollback()
		return err
	}
	t := s.txn.engine
	s.txn.engine, s.txn.state = nil, implicit // However this ends, the block is over.
	s.shareNotifications(t)
	if err := t.Commit(&s.ctx); errors.Is(err, engine.ErrRepeated) {
		s.noteRepeat()
	} else if err != nil {
		s.rollback()
		return err
	}
	for _, p := range s.portals {
		p.depth = committed
	}
	s.registry.publish(s, &s.txn.pending)
	kept := s.txn.lasting
	if kept != s.txn.before {
		kept = kept.BetweenTransactions()
	}
	s.end(kept)
	return nil
}

func (s *Session) rollback() {
	if s.txn.state != idle {
		s.undoAll()
		s.end(s.txn.before)
	}
}

func (s *Session) undoAll() {
	t := s.txn.engine
	s.txn.engine = nil
	if t != nil {
		defer t.Rollback() // Whatever happens to the portals, the locks go.
	}
	s.closePortals(func(p *portal) bool { return p.depth != committed })
	s.useSettings(s.txn.before)
}

func (s *Session) end(kept *settings.Values) {
	s.transactionAlarm.stop()
	s.txn = transaction{}
	s.settings = kept
}

// abort undoes a failed statement's transaction or latest savepoint at once, so
// that it holds no lock while the client makes up its mind.
func (s *Session) abort() {
	switch s.txn.state {
	case implicit:
		s.rollback()
	case inBlock:
		s.txn.state = failed
		if n := len(s.txn.savepoints); n > 0 {
			s.undoTo(n - 1)
		} else {
			s.undoAll()
		}
	}
}

// undoTo rolls back to savepoint i, which stays.
func (s *Session) undoTo(i int) {
	t := &s.txn
	point := t.savepoints[i]
	s.closePortals(func(p *portal) bool { return p.depth > i })
	t.engine.RollbackTo(point.engine)
	t.savepoints, t.lasting = t.savepoints[:i+1], point.lasting
	t.pending.truncate(point.listens, point.notifications)
	s.useSettings(point.settings)
}

// Sync commits what the client has sent since the last Sync, unless it is in a block.
func (s *Session) Sync() error {
	if s.txn.state != implicit {
		return nil
	}
	return s.commit()
}

// AwaitDurable returns once all that the session has read is durable. Its client
// calls this before any output leaves the process.
func (s *Session) AwaitDurable() {
	if s.txn.engine != nil {
		s.txn.engine.AwaitDurable()
	}
}

// admit refuses a statement that a failed transaction cannot run.
func (s *Session) admit(tree ast.Statement) error {
	if s.txn.state != failed {
		return nil
	}
	switch tree.(type) {
	case nil, *ast.Commit, *ast.Rollback, *ast.RollbackTo:
		return nil
	default:
		return errFailedTransaction
	}
}

// outlastsStatement reports whether another statement can follow in this transaction.
func (t *transaction) outlastsStatement() bool { return t.state != implicit || t.several }

func needsBlock(command string) *sql.Error {
	return sql.Errorf(sql.NoActiveSQLTransaction, "%s can only be used in transaction blocks", command)
}

func (s *Session) runBegin(statement *ast.Begin) (string, error) {
	if s.txn.state == inBlock {
		s.warn(sql.Errorf(sql.ActiveSQLTransaction, "there is already a transaction in progress"))
	}
	if err := s.setModes(statement.Modes, ""); err != nil {
		return "", err
	}
	s.txn.state = inBlock
	if statement.Start {
		return "START TRANSACTION", nil
	}
	return "BEGIN", nil
}

// runEnd is COMMIT or ROLLBACK.
func (s *Session) runEnd(command string, chain bool) (string, error) {
	if s.txn.state == implicit {
		if chain {
			return "", needsBlock(command + " AND CHAIN")
		}
		s.warn(sql.Errorf(sql.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
	if s.txn.state == failed {
		command = "ROLLBACK"
	}
	modes := s.settings
	if command == "ROLLBACK" {
		s.rollback()
	} else if err := s.commit(); err != nil {
		return "", err
	}
	if chain {
		s.begin()
		s.txn.state = inBlock
		for _, name := range settings.TransactionModes {
			value, _ := modes.Get(name)
			if err := s.set(name, value, true); err != nil {
				return "", err
			}
		}
	}
	return command, nil
}

func (s *Session) runSavepoint(name string) error {
	t := &s.txn
	if t.state != inBlock {
		return needsBlock("SAVEPOINT")
	}
	if len(t.savepoints) >= sql.MaxSavepoints {
		return sql.Errorf(sql.ProgramLimitExceeded, "a transaction can have %d savepoints at most", sql.MaxSavepoints).
			WithHint("Release those that are no longer needed.")
	}
	t.savepoints = append(t.savepoints, savepoint{
		name: name, engine: t.engine.Savepoint(), settings: s.settings, lasting: t.lasting,
		listens: len(t.pending.listens), notifications: len(t.pending.notifications),
	})
	return nil
}

func (s *Session) runRelease(name string) error {
	t := &s.txn
	i, err := t.findSavepoint("RELEASE SAVEPOINT", name)
	if err != nil {
		return err
	}
	point := t.savepoints[i]
	t.engine.Release(point.engine)
	t.savepoints = t.savepoints[:i]
	for _, p := range s.portals {
		p.depth = min(p.depth, i)
	}
	// READ ONLY that was set after a savepoint ends with it.
	readOnly := settings.Lookup(settings.ReadOnly)
	restored, err := s.settings.Force(readOnly, point.settings.Shown(readOnly))
	if err == nil {
		s.settings = restored
	}
	return err
}

func (s *Session) runRollbackTo(name string) error {
	i, err := s.txn.findSavepoint("ROLLBACK TO SAVEPOINT", name)
	if err != nil {
		return err
	}
	s.undoTo(i)
	s.txn.state = inBlock
	return nil
}

func (t *transaction) findSavepoint(command, name string) (int, error) {
	if t.state == implicit {
		return 0, needsBlock(command)
	}
	for i, point := range slices.Backward(t.savepoints) {
		if point.name == name {
			return i, nil
		}
	}
	return 0, sql.Errorf(sql.InvalidSavepointSpecification, `savepoint "%s" does not exist`, name)
}

// checkWritable refuses a command that writes in a read-only transaction.
func (s *Session) checkWritable(command string) error {
	if s.settings.ReadOnly {
		return sql.Errorf(sql.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", command)
	}
	return nil
}

func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled) || sql.AsError(err).Message == context.Canceled.Error()
}
