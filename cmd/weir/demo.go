package main

import (
	"cmp"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server"
	"github.com/weirdb/weir/server/demo"
)

func demoCommand() *cobra.Command {
	var config server.Config
	var live bool
	command := &cobra.Command{
		Use:     "demo",
		Short:   "Run an auction in a temporary folder, and show its view and its export",
		Example: "  weir demo\n  weir demo --live    # then open the console, or connect with psql",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !live {
				// Nobody else connects, so any free ports do.
				config.Listen, config.HTTP = cmp.Or(config.Listen, "127.0.0.1:0"), cmp.Or(config.HTTP, "127.0.0.1:0")
			}
			config.Logger = newLogger(slog.LevelWarn)
			return demo.Run(command.Context(), config, live, os.Stdout)
		},
	}
	command.Flags().BoolVar(&live, "live", false, "keep bidding until interrupted, so that you can connect and look")
	addressFlags(command.Flags(), &config)
	return command
}
