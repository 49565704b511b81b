package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/script"
)

// playerFor returns the player of all the runner's scripts, which remembers what they have left out.
func (r *Runner) playerFor(ctx context.Context) *script.Player {
	r.player.Session, r.player.SkipUnsupported = scriptSession{ctx, r}, r.SkipUnsupported
	return &r.player
}

// ListSkipped logs the statements that scripts have left out, if there are any.
func (r *Runner) ListSkipped() {
	if len(r.player.Skipped) > 0 {
		fmt.Fprintf(r.Log, "Left out (%d):\n", len(r.player.Skipped))
	}
	for _, skipped := range r.player.Skipped {
		fmt.Fprintf(r.Log, "  %v\n", skipped)
	}
}

// A scriptSession is a Runner as a script.Session.
type scriptSession struct {
	ctx context.Context
	*Runner
}

func (s scriptSession) Run(statement string, data *script.Scanner) error {
	return inBytes(s.run(s.ctx, statement, data), statement)
}

func (s scriptSession) Control(statement string) error {
	return inBytes(s.Conn.Exec(s.ctx, statement).Close(), "")
}

func (s scriptSession) InTransaction() bool { return s.Conn.TxStatus() != 'I' }

func (s scriptSession) Echo(line string) error {
	_, err := fmt.Fprintln(s.Out, line)
	return err
}

// inBytes returns the server's error about a statement as a *sql.Error, whose position counts bytes.
func inBytes(err error, statement string) error {
	e, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	characters := []rune(statement)
	before := characters[:min(max(int(e.Position)-1, 0), len(characters))]
	return &sql.Error{Code: sql.Code(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where, Position: len(string(before)) + 1}
}

// explain adds to the failure of a script all that the server said of it.
func explain(err error) error {
	failure, placed := errors.AsType[*script.Failure](err)
	e, ok := errors.AsType[*sql.Error](err)
	if !placed || !ok {
		return err
	}
	text := describe(&pgconn.PgError{Severity: "ERROR", Code: string(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where})
	return &script.Failure{File: failure.File, Line: failure.Line, Err: errors.New(strings.TrimSpace(text + "\n" + script.SkipAdvice(err)))}
}
