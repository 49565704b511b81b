package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

const defaultRuns = 3

type options struct {
	runs  int
	scale scale
	dir   string
	// without lists the systems whose sides are left out.
	without []*system
	// record, if set, gets the rows of each case as it ends.
	record *record
}

func main() {
	log.SetFlags(0)
	var o options
	flag.IntVar(&o.runs, "runs", defaultRuns, "how many times to run each side; the median counts")
	flag.Float64Var((*float64)(&o.scale), "scale", 1, "a factor for the numbers of rows, groups and transactions")
	flag.StringVar(&o.dir, "dir", "", "the `folder` for generated data and databases (default within the cache of .ci/install)")
	weirOnly := flag.Bool("weir-only", false, "leave out the peers")
	recording := flag.Bool("record", false, "put each case's results in the table and the chart of docs/performance.md")
	list := flag.Bool("list", false, "list the cases, and run none")
	flag.Usage = func() {
		log.Print("usage: go run ./tests/bench [flags] [case...]\n\nA case is a name or a pattern such as 'table-*'. With none, all run.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if o.runs < 1 || !(o.scale > 0) {
		log.Fatal("-runs and -scale must be above zero")
	}
	if *weirOnly {
		o.without = []*system{postgres, clickhouse, discard, kafkaTools}
	}
	if *recording {
		if o.scale != 1 || *weirOnly {
			log.Fatal("-record takes only results at full scale, beside the peers")
		}
		o.record = newRecord(o.runs)
	}
	chosen, err := choose(allCases(o.scale), flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	if *list {
		for _, b := range chosen {
			fmt.Printf("%-20s %s\n", b.name, b.about)
		}
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, chosen, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func newRecord(runs int) *record {
	r := &record{page: filepath.Join(harness.Root(), "docs", "performance.md"), run: time.Now().UTC().Format("2006-01-02 15:04")}
	if runs != defaultRuns {
		r.run += fmt.Sprintf(", median of %d", runs)
	}
	for _, b := range allCases(1) {
		r.cases = append(r.cases, b.name)
	}
	return r
}

func allCases(s scale) []benchmark {
	return slices.Concat(bulkCases(s), shapeCases(s), growthCases(s), fileCases(s), aggregateCases(s), viewCases(s), slidingCases(s), derivedCases(s), clientCases(s), commitCases(s), driverCases(s), readCases(s), liveCases(s), footprintCases(s), memoryCases(s), tableCases(s), remoteCases(s), kafkaCases(s), clusterCases(s))
}

func choose(all []benchmark, patterns []string) ([]benchmark, error) {
	if len(patterns) == 0 {
		return all, nil
	}
	var chosen []benchmark
	for _, pattern := range patterns {
		before := len(chosen)
		for _, b := range all {
			if matches, _ := path.Match(pattern, b.name); matches {
				chosen = append(chosen, b)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("no case matches %q: see -list", pattern)
		}
	}
	return chosen, nil
}

// run reports on each case as it ends. A case that fails does not stop the others; a missed goal is no failure.
func run(ctx context.Context, cases []benchmark, o options, out io.Writer) error {
	defer harness.RemoveBinary()
	l, err := newLab(ctx, o.dir)
	if err != nil {
		return err
	}
	defer os.RemoveAll(l.scratch)
	defer l.stopBroker()
	fmt.Fprintf(out, "%d cores, scale %g, median of %d\n", runtime.NumCPU(), o.scale, o.runs)
	var failures []error
	for _, b := range cases {
		b.sides = slices.DeleteFunc(slices.Clone(b.sides), func(s side) bool { return slices.Contains(o.without, s.system) })
		fmt.Fprintf(out, "\n%s: %s\n", b.name, b.about)
		start := time.Now()
		samples, err := b.run(l, o.runs)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		rows := []result{{ours: "**failed**"}}
		if err != nil {
			fmt.Fprintf(out, "  FAILED: %v\n", err)
			failures = append(failures, fmt.Errorf("%s failed", b.name))
		} else {
			report(out, b, samples)
			fmt.Fprintf(out, "  took %.1f s\n", time.Since(start).Seconds())
			rows = b.results(samples)
		}
		if o.record != nil {
			if err := o.record.update(b.name, rows); err != nil {
				return err
			}
		}
	}
	return errors.Join(failures...)
}

// A lab is what all the trials of one run share.
type lab struct {
	ctx context.Context
	// data keeps generated files from run to run, and scratch holds the databases of this one.
	data, scratch string
	paths         map[string]string
	// broker is nil until a case needs it.
	broker *broker
}

func newLab(ctx context.Context, dir string) (l *lab, err error) {
	l = &lab{ctx: ctx, paths: map[string]string{}}
	if dir == "" {
		// Not the temporary folder, which may be in memory, where an fsync costs nothing.
		if dir, err = l.installed("cache", "WEIR_TEST_CACHE"); err != nil {
			return nil, err
		}
		dir = filepath.Join(dir, "bench")
	}
	if l.data, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(l.data, 0o755); err != nil {
		return nil, err
	}
	if l.scratch, err = os.MkdirTemp(l.data, "run-"); err != nil {
		return nil, err
	}
	return l, os.Chmod(l.scratch, 0o755) // PostgreSQL may run as another user.
}
