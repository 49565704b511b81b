package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/weirdb/weir/server/client"
	"github.com/weirdb/weir/streams/load"
)

// A loadRun is one weir load.
type loadRun struct {
	load.Options
	url, rejects     string
	create, progress bool
}

func loadCommand() *cobra.Command {
	var run loadRun
	var skipLast int
	command := &cobra.Command{
		Use:   "load RELATION [FILE...]",
		Short: "Load CSV, TSV, JSON lines or Parquet into a stream or a table",
		Long: `Load CSV, TSV, JSON lines or Parquet into a stream or a table.

Text may be packed with gzip, zstd or bzip2. With no file, or for -, it reads standard input.
Columns are matched by name. Each file loads whole or not at all, and the first that
fails ends the run. What a file leaves open stops it, with the flag that settles it.`,
		Example: `  weir load bid monday.csv tuesday.csv.gz
  weir load bid --dates dmy --rejects bad.csv sheet.csv
  weir load bid --create sheet.csv | weir sql`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			signal.Reset() // An interrupt must also end a wait for input; the server rolls back.
			if command.Flags().Changed("skip-last") {
				run.SkipLast = &skipLast
			}
			if len(args) == 1 && isTerminal(os.Stdin) {
				return errors.New("name a file after the stream or table, as in weir load bid monday.csv, or pipe one in")
			} else if len(args) == 1 {
				args = append(args, "-")
			}
			if err := run.Check(); err != nil {
				return err
			}
			if run.create {
				return run.propose(args[0], args[1])
			}
			return run.load(command.Context(), args[0], args[1:])
		},
	}
	flags := command.Flags()
	urlFlag(command, &run.url)
	flags.BoolVar(&run.create, "create", false, "print a CREATE STREAM for the first file, and load nothing")
	flags.StringVar(&run.rejects, "rejects", "", "set bad rows aside in this CSV `file`, with their reasons, and load the rest")
	flags.BoolVar(&run.progress, "progress", isTerminal(os.Stderr), "show a progress bar (default on a terminal)")
	flags.StringVar(&run.Format, "format", "", "the `format`: csv, tsv, text (PostgreSQL's, with backslashes), jsonl or parquet (default by content)")
	flags.StringVar(&run.Separator, "separator", "", "the `character` between fields (default comma, semicolon, tab or bar, by content)")
	flags.StringVar(&run.Encoding, "encoding", "", "the `name` of the encoding, such as windows-1252 (default UTF-8, or UTF-16 with a byte-order mark)")
	flags.BoolVar(&run.NoHeader, "no-header", false, "the file has no header, and has all the columns in order")
	flags.StringArrayVar(&run.Map, "map", nil, "load the file's NAME into COLUMN, or with none leave it out; `NAME=COLUMN` may be repeated")
	flags.IntVar(&skipLast, "skip-last", 0, "leave out this `number` of rows at the end, such as totals")
	flags.StringArrayVar(&run.Null, "null", nil, "a `text` that stands for NULL, such as n/a; may be repeated")
	flags.StringVar(&run.Decimal, "decimal", "", "the decimal `mark`: point or comma (default by content)")
	flags.StringVar(&run.Dates, "dates", "", "the `spelling` of dates: dmy, mdy, ymd, serial, unix or unix-ms (default by content)")
	flags.StringVar(&run.TimeZone, "time-zone", "", "the `zone` of times that name none, such as Europe/Paris or +02:00 (default UTC)")
	flags.BoolVar(&run.Exact, "exact", false, "keep text as it is written, with its outer spaces and the form of its accents")
	return command
}

func withSource(path string, use func(*load.Source) error) (err error) {
	file, name := os.Stdin, "stdin"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
		name = path
	}
	source, err := load.NewSource(name, file)
	if err != nil {
		return err
	}
	return use(source)
}

func (r *loadRun) propose(relation, path string) error {
	return withSource(path, func(source *load.Source) error {
		statement, err := load.Propose(source, relation, r.Options)
		if err == nil {
			fmt.Print(statement)
			fmt.Fprintln(os.Stderr, "Nothing is created or loaded yet. A stream keeps no rows: run this, make its views, and then load without --create.")
		}
		return err
	})
}

func (r *loadRun) load(ctx context.Context, relation string, paths []string) error {
	conn, err := client.Connect(ctx, r.url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	loader := &load.Loader{Conn: conn, Options: r.Options}
	if err := loader.Into(ctx, relation); err != nil {
		if info, missing := os.Stat(relation); missing == nil && !info.IsDir() {
			return fmt.Errorf("%w; name the stream or table first, and then the files", err)
		}
		return err
	}
	if r.rejects != "" {
		file, err := createRejects(r.rejects, paths)
		if err != nil {
			return err
		}
		defer file.Close()
		if loader.Rejects, err = load.NewRejects(file); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := withSource(path, func(source *load.Source) error { return r.loadOne(ctx, loader, source) }); err != nil {
			return err
		}
	}
	return nil
}

func createRejects(path string, inputs []string) (*os.File, error) {
	existing, _ := os.Stat(path) // Creating it says what is wrong with it.
	for _, input := range inputs {
		if info, _ := os.Stat(input); os.SameFile(existing, info) {
			return nil, errors.New("--rejects would overwrite " + input)
		}
	}
	return os.Create(path)
}

func (r *loadRun) loadOne(ctx context.Context, loader *load.Loader, source *load.Source) error {
	bar := progressbar.NewOptions64(source.Size(), progressbar.OptionSetVisibility(r.progress), progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(source.Name), progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	if r.progress {
		source.Progress = func(bytes int64) { _ = bar.Set64(bytes) } // A bar that cannot be drawn is no reason to stop.
	}
	result, err := loader.Load(ctx, source)
	if r.progress {
		_ = bar.Exit()
		fmt.Fprintln(os.Stderr)
	}
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", source.Name, note)
	}
	if result.Rejected > 0 {
		fmt.Fprintf(os.Stderr, "%s: %s set aside in %s\n", source.Name, rowCount(result.Rejected), r.rejects)
	}
	fmt.Printf("%s: %s loaded\n", source.Name, rowCount(result.Rows))
	return nil
}

func rowCount(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
