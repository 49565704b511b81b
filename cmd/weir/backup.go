package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server/client"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/storage"
)

func backupCommand() *cobra.Command {
	var url string
	command := &cobra.Command{
		Use:   "backup DEST",
		Short: "Save a consistent copy of a running server",
		Long: `Save a consistent copy of a running server, with its undelivered rows, as one file.

DEST is a new file, a folder to put it in, or - for standard output. It takes a superuser.`,
		Example: "  weir backup monday.weirbackup\n  weir backup --url postgres://weir@db.example.com:7432/weir /var/backups/weir",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			conn, err := client.Connect(ctx, url)
			if err != nil {
				return err
			}
			defer conn.Close(ctx)
			if args[0] == "-" {
				return client.Backup(ctx, conn, os.Stdout)
			}
			path, err := client.BackupTo(ctx, conn, args[0])
			if err == nil {
				fmt.Println(path)
			}
			return err
		},
	}
	urlFlag(command, &url)
	return command
}

func urlFlag(command *cobra.Command, url *string) {
	command.Flags().StringVar(url, "url", "", "the server's `URL` (default the PG* variables, else postgres://weir@127.0.0.1:7432/weir)")
}

func restoreCommand() *cobra.Command {
	var data string
	command := &cobra.Command{
		Use:   "restore SOURCE --data DIR",
		Short: "Make a data folder from a backup",
		Long: `Make a data folder from a backup, which is checked as it is read.

SOURCE is what weir backup saved, or - for standard input. DIR must be missing or empty.`,
		Example: "  weir restore monday.weirbackup --data weir-data && weir serve --data weir-data",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			source := os.Stdin
			if args[0] != "-" {
				if source, err = client.OpenBackup(args[0]); err != nil {
					return err
				}
			}
			// An interrupt fails the next read, so that the folder is left empty.
			context.AfterFunc(command.Context(), func() { source.Close() })
			if err := engine.Restore(storage.Options{Dir: data, Logger: newLogger(slog.LevelWarn)}, source, time.Now()); err != nil {
				return fmt.Errorf("cannot restore %s: %w", args[0], err)
			}
			return nil
		},
	}
	command.Flags().StringVar(&data, "data", "", "the data `folder` to make")
	_ = command.MarkFlagRequired("data") // The flag exists.
	return command
}
