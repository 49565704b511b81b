package engine

import (
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/server/engine/ddl"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func openDatabase(t *testing.T, options Options) *Database {
	t.Helper()
	options.Logger = slog.New(slog.NewTextHandler(io.Discard, nil))
	db, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// run runs statements in a transaction, and returns the last one's rows, sorted.
func run(t testing.TB, txn *Txn, text string) (rows []string) {
	t.Helper()
	statements, err := parser.Parse(text)
	check(t, err)
	env, path := &expr.Env{Format: types.DefaultFormat(), StatementTime: txn.db.now()}, []string{"public"}
	env.Format.Now = env.StatementTime
	for _, statement := range statements {
		planning := plan.Context{Scope: txn.Catalog().Scope(path), Format: &env.Format}
		if ddl.Handles(statement) {
			s, err := txn.Start(t.Context(), Access{Writes: true, Reads: true})
			check(t, err)
			_, err = ddl.Execute(t.Context(), statement, s, &ddl.Session{Plan: planning, SearchPath: path, Env: env, User: catalog.BootstrapRole, Notice: func(string, *sql.Error) {}})
			s.Close()
			check(t, err)
			continue
		}
		p, err := plan.Build(statement, &planning)
		check(t, err)
		s, err := txn.Start(t.Context(), Access{Streams: p.Streams, Edits: p.Edits, Views: p.Views, Writes: p.Writes, Reads: p.Reads})
		check(t, err)
		rows = collect(t, exec.New(p, env), s)
		s.Close()
	}
	return rows
}

func collect(t testing.TB, executor *exec.Executor, s *Statement) (rows []string) {
	t.Helper()
	defer executor.Close()
	check(t, executor.Open(t.Context(), s))
	for {
		batch, err := executor.Next()
		if check(t, err); batch == nil {
			slices.Sort(rows)
			return rows
		}
		for i := range batch.Len {
			var values []string
			for _, column := range batch.Columns {
				if column.IsNull(i) {
					values = append(values, "NULL")
				} else {
					values = append(values, string(column.Text(nil, i, nil)))
				}
			}
			rows = append(rows, strings.Join(values, "|"))
		}
	}
}

func commit(t testing.TB, db *Database, text string) []string {
	t.Helper()
	txn := db.Begin(TxnOptions{})
	rows := run(t, txn, text)
	check(t, txn.Commit(t.Context()))
	return rows
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
