package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weirdb/weir/server"
	"github.com/weirdb/weir/sql"
)

func serveCommand() *cobra.Command {
	var config server.Config
	var level slog.Level
	format := textLog
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: `Run the server, until SIGTERM or SIGINT. SIGHUP reloads the targets and importers.

Each flag can also be set by a variable: --max-connections is WEIR_MAX_CONNECTIONS.
Flags win over variables, and those over the deployment file.

WEIR_PASSWORD gives the superuser, weir, its first password. Without one the server
listens only on loopback.`,
		Example: `  weir serve
  weir serve --data /var/lib/weir/data --deployment weir.yaml --init schema.sql
  WEIR_PASSWORD=... weir serve --listen :7432 --log-format json --slow-statement 250ms`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (failure error) {
			if err := readVariables(command.Flags()); err != nil {
				return err
			}
			defer func() { failure = format.report(failure) }()
			config.Logger, config.Password = format.logger(level), os.Getenv("WEIR_PASSWORD")
			hangups := make(chan os.Signal, 1)
			signal.Notify(hangups, syscall.SIGHUP)
			running, err := server.Start(command.Context(), config)
			if err != nil {
				return err
			}
			for {
				select {
				case <-hangups:
					running.Reload()
				case <-running.Halted():
					if running, err = running.Rejoin(command.Context()); err != nil {
						return err
					}
				case <-command.Context().Done():
					return running.Stop()
				}
			}
		},
	}
	flags := command.Flags()
	addressFlags(flags, &config)
	flags.StringVar(&config.Data, "data", "", "the data `folder` (default "+server.DefaultData+")")
	flags.StringVar(&config.Deployment, "deployment", "", "the deployment `file`, which declares targets, importers, TLS and a cluster")
	flags.StringVar(&config.Init, "init", "", "a `file` of SQL to run once, atomically, on a new database")
	flags.BoolVar(&config.SkipUnsupported, "skip-unsupported", false, "leave out the statements of --init that weir does not support, and log them")
	flags.BoolVar(&config.LeaveCluster, "leave-cluster", false, "make the data folder of a cluster's node a database of its own, for good")
	flags.StringVar(&config.Memory, "memory", "", "the `size` of the whole server's memory budget, such as 2GiB (default a quarter of the memory that weir may use)")
	flags.IntVar(&config.MaxConnections, "max-connections", sql.DefaultMaxConnections, "the most sessions that can be open at once")
	flags.DurationVar(&config.LoginTimeout, "login-timeout", sql.DefaultLoginTimeout, "how long a new connection has to log in")
	flags.TextVar(&level, "log-level", slog.LevelInfo, "the least `level` that is logged: debug, info, warn or error")
	flags.Var(&format, "log-format", "the `format` of the log: text or json")
	flags.DurationVar(&config.SlowStatement, "slow-statement", time.Second, "log statements that take this long; 0 logs none")
	flags.BoolVar(&config.Profiles, "pprof", false, "serve Go's profiles under /debug/pprof/ at the HTTP address")
	return command
}

// addressFlags leaves the defaults to the server, since the deployment file comes before them.
func addressFlags(flags *pflag.FlagSet, config *server.Config) {
	flags.StringVar(&config.Listen, "listen", "", "the `address` for PostgreSQL clients (default "+server.DefaultListen+")")
	flags.StringVar(&config.HTTP, "http", "", "the `address` for the console, metrics and health (default "+server.DefaultHTTP+")")
}

// readVariables sets each flag that was not given from its WEIR_* variable.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "WEIR_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed {
			if failure := flags.Set(flag.Name, value); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
			}
		}
	})
	return err
}

func newLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
