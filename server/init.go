package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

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
func runInit(ctx context.Context, sessions *session.Registry, path string, skipUnsupported bool, logger *slog.Logger) (err error) {
	run := &initRun{logger: logger}
	if run.session, err = sessions.Open(session.Login{User: session.Superuser, Role: catalog.BootstrapRole, Database: catalog.DatabaseName}, run); err != nil {
		return err
	}
	defer run.session.Close()
	defer context.AfterFunc(ctx, func() { run.session.Terminate(sql.Errorf(sql.AdminShutdown, "interrupted")) })()

	player := &script.Player{Session: run, SkipUnsupported: skipUnsupported}
	if err := run.all(player, path); err != nil {
		text, cause := err.Error(), sql.AsError(err)
		for _, more := range []string{cause.Detail, cause.Hint, cause.Where, script.SkipAdvice(err)} {
			if more != "" {
				text += "\n" + more
			}
		}
		return fmt.Errorf("%s\nNothing of the init script is kept; it runs again at the next start", text)
	}
	for _, skipped := range player.Skipped {
		logger.Warn("init script: left out " + skipped.Error())
	}
	logger.Info("ran the init script", "file", path)
	return nil
}

// An initRun is the client of the init script's session. It supplies COPY data,
// logs notices, and drops results.
type initRun struct {
	session *session.Session
	data    *script.Scanner
	logger  *slog.Logger
	inBlock bool // whether the script has a transaction of its own open
}

func (r *initRun) all(player *script.Player, path string) error {
	if err := r.Control("BEGIN"); err != nil {
		return err
	}
	if err := player.PlayFile(path); err != nil {
		return err
	}
	if r.inBlock {
		return fmt.Errorf("%s: the script ends inside a transaction", path)
	}
	if err := r.Control("COMMIT"); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Control implements script.Session.
func (r *initRun) Control(text string) error {
	if err := r.session.Query(text); err != nil {
		return r.session.Fail(err)
	}
	return nil
}

// InTransaction implements script.Session.
func (*initRun) InTransaction() bool { return true }

// Echo implements script.Session.
func (r *initRun) Echo(line string) error {
	r.logger.Info("init script: " + line)
	return nil
}

// Run implements script.Session. It turns the script's own transactions into savepoints of the one around it.
func (r *initRun) Run(text string, data *script.Scanner) error {
	r.data = data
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
		return r.Control(text)
	}
	switch {
	case !plain:
		return sql.Unsupported("a transaction mode or AND CHAIN in an init script")
	case begins == r.inBlock:
		return errors.New("BEGIN does not pair up with COMMIT or ROLLBACK")
	}
	r.inBlock = begins
	return r.Control(text)
}

func (r *initRun) CopyIn(_ context.Context, _ int, binary bool, write func([]byte) error) error {
	return r.data.CopyData(binary, write)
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

// Flush comes before a wait for a subscription's changes, which would keep the server from ever starting.
func (*initRun) Flush() error { return sql.Unsupported("SUBSCRIBE in an init script") }
