package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/script"
	"github.com/weirdb/weir/sql/types"
)

// runInit runs a script as one transaction, so that a database on which it fails
// is still new at the next start.
func runInit(ctx context.Context, sessions *session.Registry, path string, logger *slog.Logger) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("init script: %w", err)
	}
	defer file.Close()
	run := &initRun{scanner: script.NewScanner(file), logger: logger}
	if run.session, err = sessions.Open(session.Login{User: session.Superuser, Role: catalog.BootstrapRole, Database: catalog.DatabaseName}, run); err != nil {
		return err
	}
	defer run.session.Close()
	defer context.AfterFunc(ctx, func() { run.session.Terminate(sql.Errorf(sql.AdminShutdown, "interrupted")) })()

	if line, err := run.all(); err != nil {
		failure := sql.AsError(err)
		text := failure.Message
		for _, more := range []string{failure.Detail, failure.Hint, failure.Where} {
			if more != "" {
				text += "\n" + more
			}
		}
		return fmt.Errorf("%s:%d: %s\nNothing of the init script is kept; it runs again at the next start", path, line, text)
	}
	logger.Info("ran the init script", "file", path)
	return nil
}

// An initRun is the client of the init script's session. It supplies COPY data,
// logs notices, and drops results.
type initRun struct {
	session *session.Session
	scanner *script.Scanner
	logger  *slog.Logger
	inBlock bool // whether the script has a transaction of its own open
}

// all runs the script, and on failure returns the line at fault.
func (r *initRun) all() (line int, err error) {
	if err := r.session.Query("BEGIN"); err != nil {
		return 1, err
	}
	for {
		statement, err := r.scanner.Next()
		switch {
		case errors.Is(err, io.EOF) && r.inBlock:
			return statement.Line, errors.New("the script ends inside a transaction")
		case errors.Is(err, io.EOF):
			return statement.Line, r.session.Query("COMMIT")
		case err == nil:
			err = r.run(statement.Text)
		}
		if err != nil {
			return statement.LineAt(sql.AsError(err).Position - 1), err
		}
	}
}

// run turns the script's own transactions into savepoints of the one around it.
func (r *initRun) run(text string) error {
	statements, err := parser.Parse(text)
	if err != nil || len(statements) == 0 {
		return err
	}
	var begins, plain bool
	switch statement := statements[0].(type) {
	case *ast.Begin:
		text, begins, plain = "SAVEPOINT weir_init", true, statement.Modes == ast.TransactionModes{}
	case *ast.Commit:
		text, plain = "RELEASE weir_init", !statement.Chain
	case *ast.Rollback:
		text, plain = "ROLLBACK TO weir_init; RELEASE weir_init", !statement.Chain
	default:
		if len(statements) > 1 {
			return errors.New("cannot tell where this statement ends")
		}
		return r.session.Query(text)
	}
	switch {
	case !plain:
		return sql.Unsupported("a transaction mode or AND CHAIN in an init script")
	case begins == r.inBlock:
		return errors.New("BEGIN does not pair up with COMMIT or ROLLBACK")
	}
	r.inBlock = begins
	return r.session.Query(text)
}

func (r *initRun) CopyIn(_ context.Context, _ int, binary bool, write func([]byte) error) error {
	return r.scanner.CopyData(binary, write)
}

func (r *initRun) Notice(severity string, notice *sql.Error) {
	level := slog.LevelInfo
	if severity == "WARNING" {
		level = slog.LevelWarn
	}
	r.logger.Log(context.Background(), level, "init script: "+notice.Message)
}

func (*initRun) Describe(*session.Result)                           {}
func (*initRun) Rows(*session.Result, *types.Batch, int, int) error { return nil }
func (*initRun) Complete(session.Tag)                               {}
func (*initRun) Setting(_, _ string)                                {}
func (*initRun) Notify(session.Notification)                        {}
func (*initRun) CopyOut(int, bool) error                            { return nil }
func (*initRun) CopyData([]byte) error                              { return nil }
func (*initRun) CopyDone() error                                    { return nil }
func (*initRun) Wake(bool)                                          {}
