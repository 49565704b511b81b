package access

import (
	"context"
	"errors"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// password is that of the roles that the tests log in as.
const password = "hunter2"

func address(server *harness.Server, user, password, options string) string {
	return "postgres://" + url.UserPassword(user, password).String() + "@" + server.Address + "/weir?" + options
}

func connectAs(t *testing.T, server *harness.Server, user string) *pgx.Conn {
	t.Helper()
	return harness.Connect(t, address(server, user, password, "sslmode=disable"))
}

// setUp starts a server, and runs statements as its superuser.
func setUp(t *testing.T, statements string) (*harness.Server, *pgx.Conn) {
	t.Helper()
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, statements)
	return server, admin
}

// logIn connects and leaves.
func logIn(t *testing.T, url string) error {
	conn, err := pgconn.Connect(t.Context(), url)
	if err == nil {
		_ = conn.Close(context.Background())
	}
	return err
}

func try(t *testing.T, conn *pgx.Conn, statements string) error {
	_, err := conn.PgConn().Exec(t.Context(), statements).ReadAll()
	return err
}

// expectCode fails the test unless err has a SQLSTATE, or with none is nil.
func expectCode(t *testing.T, what string, err error, code string) pgconn.PgError {
	t.Helper()
	failure, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		failure = new(pgconn.PgError)
	}
	if failure.Code != code || err != nil && !fromServer {
		t.Errorf("%s: got %v, want SQLSTATE %q", what, err, code)
	}
	return *failure
}

func expectRows(t *testing.T, conn *pgx.Conn, query, want string) {
	t.Helper()
	if got := harness.Run(t, conn, query); got != want {
		t.Errorf("%s: got %q, want %q", query, got, want)
	}
}
