package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
)

// defaults stand in for the PG* variables that are not set. They go through the
// environment because that is the one source that a URL and a service file override.
var defaults = map[string]string{
	"PGHOST": "127.0.0.1", "PGPORT": "7432", "PGUSER": "weir", "PGDATABASE": "weir", "PGAPPNAME": "weir",
}

// Connect opens a connection. What url leaves out comes from the PG* variables,
// and then from the defaults of weir serve.
func Connect(ctx context.Context, url string) (*pgconn.PgConn, error) {
	for name, value := range defaults {
		if os.Getenv(name) == "" {
			if err := os.Setenv(name, value); err != nil {
				return nil, err
			}
		}
	}
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("nothing is listening on %s port %d: start a server with `weir serve`, or name one with --url", config.Host, config.Port)
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if sql.Code(refusal.Code) == sql.InvalidPassword && config.Password == "" {
			refusal.Hint = "No password was given. Set PGPASSWORD, or put it in ~/.pgpass or in --url."
		}
		return nil, errors.New(describe(refusal))
	}
	return conn, err
}
