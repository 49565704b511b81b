package main

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/weirdb/weir/server/client"
)

func sqlCommand() *cobra.Command {
	var url string
	var queries []string
	runner := &client.Runner{Out: os.Stdout, Log: os.Stderr}
	command := &cobra.Command{
		Use:   "sql [-c SQL] [FILE...]",
		Short: "Run statements and scripts on a server, and print the results",
		Long: `Run statements and scripts on a server, and print the results.

The statements of -c run first, then the files. With neither, or for the file -,
the script is standard input. The first error ends the run. On a terminal, with
neither, it prompts for statements instead, and goes on after an error.

A script may be one for Volt's sqlcmd, with file, exec and echo. With
--skip-unsupported, what weir cannot run, such as Java, is left out and listed.`,
		Example: `  weir sql
  weir sql -c 'SELECT * FROM bid_stats'
  weir sql --url postgres://ann@db.example.com:7432/weir schema.sql
  weir sql -c 'SUBSCRIBE SELECT * FROM bid_stats'`,
		RunE: func(command *cobra.Command, files []string) error {
			signal.Reset() // An interrupt must also end a wait for input; the server rolls back.
			if len(queries)+len(files) == 0 && (!isTerminal(os.Stdin) || !isTerminal(os.Stdout)) {
				files = []string{"-"}
			}
			return runSQL(command.Context(), runner, url, queries, files)
		},
	}
	command.Flags().StringArrayVarP(&queries, "command", "c", nil, "the `SQL` to run; may be repeated")
	urlFlag(command, &url)
	command.Flags().BoolVar(&runner.SkipUnsupported, "skip-unsupported", false, "leave out the statements of scripts that weir does not support, and list them")
	return command
}

func runSQL(ctx context.Context, runner *client.Runner, url string, queries, files []string) error {
	conn, err := client.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	runner.Conn = conn
	defer runner.ListSkipped()
	if len(queries)+len(files) == 0 {
		if err := runner.Converse(ctx, os.Stdin); err != nil {
			return err
		}
	}
	for _, query := range queries {
		if err := runner.Query(ctx, query, os.Stdin); err != nil {
			return err
		}
	}
	for _, path := range files {
		if err := runFile(ctx, runner, path); err != nil {
			return err
		}
	}
	if conn.TxStatus() != 'I' {
		return errors.New("the input ends inside a transaction, which is rolled back")
	}
	return nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func runFile(ctx context.Context, runner *client.Runner, path string) error {
	if path == "-" {
		return runner.Script(ctx, "stdin", os.Stdin)
	}
	return runner.File(ctx, path)
}
