package demo

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/weirdb/weir/server"
	"github.com/weirdb/weir/server/client"
)

//go:embed auction.sql
var schema string

const (
	deployment = "export:\n  newfile:\n    type: csv\n    dir: export\n"
	query      = "SELECT name, bids, low, high FROM bid_stats JOIN item USING (item_id) ORDER BY item_id;"
	bids       = 1_000_000
	shownLines = 6
)

// Run holds the auction in a temporary folder and prints what happens. The
// config gives the server's addresses and log. If live, bidding goes on until ctx ends.
func Run(ctx context.Context, config server.Config, live bool, out io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "weir-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	config.Data, config.Deployment = filepath.Join(dir, "data"), filepath.Join(dir, "weir.yaml")
	if err := os.WriteFile(config.Deployment, []byte(deployment), 0o600); err != nil {
		return err
	}
	running, err := server.Start(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, running.Stop()) }()

	a := auction{server: running, exportDir: filepath.Join(dir, "export"), out: out}
	if err := a.hold(ctx, live); ctx.Err() == nil {
		return err
	}
	return nil // An interrupt is how a live demo ends.
}

type auction struct {
	server    *server.Server
	exportDir string
	out       io.Writer
	client.Runner
}

func (a *auction) hold(ctx context.Context, live bool) error {
	conn, err := client.Connect(ctx, fmt.Sprintf("postgres://weir@%s/weir?sslmode=disable", a.server.Address()))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	a.Runner = client.Runner{Conn: conn, Out: io.Discard, Log: a.out}
	fmt.Fprintf(a.out, "An auction. Bids go into a stream, and a view keeps what matters about each item.\n\n%s\n", schema)
	if err := a.Query(ctx, schema, nil); err != nil {
		return err
	}
	a.Out = a.out
	for _, step := range []func(context.Context) error{a.bid, a.showView, a.showExport} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if !live {
		fmt.Fprintln(a.out, "\nTo query it yourself, run the demo with --live.")
		return nil
	}
	host, port, _ := net.SplitHostPort(a.server.Address().String())
	fmt.Fprintf(a.out, "\nBidding goes on until you press Ctrl-C. Watch it in the console, as the role weir with no password:\n\n  http://%s/\n\n", a.server.HTTPAddress())
	fmt.Fprintf(a.out, "Or try:\n\n  psql -h %s -p %s -U weir -c 'SELECT * FROM bid_stats'\n  curl http://%s/metrics\n", host, port, a.server.HTTPAddress())
	return keepBidding(ctx, conn)
}

func (a *auction) bid(ctx context.Context) error {
	csv := makeBids(bids)
	start := time.Now()
	if err := sendBids(ctx, a.Conn, csv); err != nil {
		return err
	}
	took := time.Since(start)
	fmt.Fprintf(a.out, "Committed %s bids in %s: %s rows/s.\n\n",
		humanize.Comma(bids), took.Round(time.Millisecond), humanize.Comma(int64(bids/took.Seconds())))
	return nil
}

func (a *auction) showView(ctx context.Context) error {
	fmt.Fprintf(a.out, "%s\n\n", query)
	return a.Query(ctx, query, nil)
}

func (a *auction) showExport(ctx context.Context) error {
	if err := a.awaitDelivery(ctx); err != nil {
		return err
	}
	files, err := os.ReadDir(a.exportDir)
	if err != nil || len(files) == 0 {
		return errors.Join(errors.New("the export target has no file"), err)
	}
	file, err := os.Open(filepath.Join(a.exportDir, files[0].Name()))
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Fprintf(a.out, "The database keeps no bid. Every one went to the export file %s:\n\n", files[0].Name())
	lines := bufio.NewScanner(file)
	for i := 0; i < shownLines && lines.Scan(); i++ {
		fmt.Fprintln(a.out, " ", lines.Text())
	}
	return lines.Err()
}

func (a *auction) awaitDelivery(ctx context.Context) error {
	const status = "SELECT delivered_rows = committed_rows, last_error FROM weir_exports"
	for ; ; time.Sleep(10 * time.Millisecond) {
		result := a.Conn.ExecParams(ctx, status, nil, nil, nil, nil).Read()
		if result.Err != nil {
			return result.Err
		}
		for _, row := range result.Rows {
			if string(row[0]) == "t" {
				return nil
			}
			if len(row[1]) > 0 {
				return fmt.Errorf("export: %s", row[1])
			}
		}
	}
}
