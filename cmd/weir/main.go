// Command weir is the weir server and its tools.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server"
	"github.com/weirdb/weir/storage"
)

func main() {
	root := &cobra.Command{
		Use:   "weir",
		Short: "A PostgreSQL-wire database that keeps aggregates over streams, and exports every row",
		Example: `  weir demo     # see it work, in a temporary folder
  weir serve    # run a server
  weir sql -c 'CREATE STREAM bid (item integer, price numeric)'`,
		Version:       server.Version(),
		SilenceErrors: true,
		// A mistake on the command line shows the usage, and a later failure does not.
		PersistentPreRun: func(command *cobra.Command, _ []string) { command.SilenceUsage = true },
	}
	root.AddCommand(serveCommand(), checkCommand(), demoCommand(), sqlCommand(), loadCommand(), backupCommand(), restoreCommand(), healthCommand(), versionCommand())
	addCompletion(root)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if err := root.ExecuteContext(ctx); err != nil {
		if !errors.Is(err, errLogged) {
			fmt.Fprintln(os.Stderr, "weir:", err)
		}
		os.Exit(1)
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the storage format",
		Example: "  weir version",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("weir %s\nstorage format %d\n", server.Version(), storage.FormatVersion)
		},
	}
}
