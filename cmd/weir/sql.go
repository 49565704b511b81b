package main

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server/client"
)

func sqlCommand() *cobra.Command {
	var url string
	var queries []string
	command := &cobra.Command{
		Use:   "sql [-c SQL] [FILE...]",
		Short: "Run statements and scripts on a server, and print the results",
		Long: `Run statements and scripts on a server, and print the results.

The statements of -c run first, then the files. With neither, or for the file -,
the script is standard input. The first error ends the run.`,
		RunE: func(command *cobra.Command, files []string) error {
			signal.Reset() // An interrupt must also end a wait for input; the server rolls back.
			if len(queries)+len(files) == 0 {
				files = []string{"-"}
			}
			return runSQL(command.Context(), url, queries, files)
		},
	}
	command.Flags().StringArrayVarP(&queries, "command", "c", nil, "the `SQL` to run; may be repeated")
	urlFlag(command, &url)
	return command
}

func runSQL(ctx context.Context, url string, queries, files []string) error {
	conn, err := client.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	runner := &client.Runner{Conn: conn, Out: os.Stdout, Log: os.Stderr}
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

func runFile(ctx context.Context, runner *client.Runner, path string) error {
	if path == "-" {
		return runner.Script(ctx, "stdin", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return runner.Script(ctx, path, file)
}
