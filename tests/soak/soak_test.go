package soak

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var (
	duration = flag.Duration("duration", 12*time.Second, "how long the load runs")
	seed     = flag.Uint64("seed", 1, "picks the rows and the queries")
)

const (
	mebibyte = 1 << 20
	// A run has so many periods, and so many samples in each.
	periods, samples = 4, 25
)

func TestMain(m *testing.M) { harness.Main(m) }

// A gauge is something that must stay level. From the second period to the last, its median may grow by a tenth and by slack.
type gauge struct {
	name string
	// metric is its name in /metrics, or "" for the size of the data folder.
	metric      string
	unit, slack float64
	// fills says that it rises for the first minutes, as caches and WAL files reach their size.
	fills bool
}

var gauges = []gauge{
	{"resident MiB", "process_resident_memory_bytes", mebibyte, 8, true},
	{"heap goal MiB", "go_memstats_next_gc_bytes", mebibyte, 4, true},
	{"goroutines", "go_goroutines", 1, 5, false},
	{"open files", "process_open_fds", 1, 8, false},
	{"data folder MiB", "", mebibyte, 4, true},
}

// filling is the further slack of a run that ends before caches and WAL files are full, in MiB.
const filling, fullAfter = 128, 10 * time.Minute

func (g gauge) read(t *testing.T, server *harness.Server) float64 {
	if g.metric != "" {
		return server.Metric(t, g.metric) / g.unit
	}
	var size int64
	_ = filepath.WalkDir(server.DataDir(), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // Files come and go.
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return float64(size) / g.unit
}

func TestLoadLeavesEverythingLevel(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: deployment, Args: []string{"--memory", "64MiB", "--pprof"}})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, schema)
	t.Logf("seed %d; profiles are at http://%s/debug/pprof/", *seed, server.HTTPAddress)

	var rows atomic.Int64
	stop := startJobs(t, server, &rows)
	defer stop()
	var medians [periods][]float64
	for period := range medians {
		medians[period] = measure(t, server)
	}
	stop()

	for i, g := range gauges {
		second, last, slack := medians[1][i], medians[periods-1][i], g.slack
		if g.fills && *duration < fullAfter {
			slack += filling
		}
		if t.Logf("%-16s %6.1f %6.1f %6.1f %6.1f", g.name, medians[0][i], second, medians[2][i], last); last > 1.1*second+slack {
			t.Errorf("%s grew from %.1f to %.1f", g.name, second, last)
		}
	}
	if got, want := harness.Run(t, conn, "TABLE total"), fmt.Sprint(rows.Load()); got != want {
		t.Errorf("the view counts %s rows of %s", got, want)
	}
	harness.Eventually(t, "all connections but one have ended", func() bool { return server.Metric(t, "weir_connections") == 1 })
	if err := server.Stop(); err != nil {
		t.Error(err)
	}
	if left, _ := filepath.Glob(filepath.Join(server.DataDir(), "s[ec]*", "*")); len(left) > 0 {
		t.Errorf("segment or scratch files are left: %v", left)
	}
	t.Logf("%d rows", rows.Load())
}

// startJobs runs each job on a connection of its own, until stop.
func startJobs(t *testing.T, server *harness.Server, rows *atomic.Int64) (stop func()) {
	stopped, running := make([]atomic.Bool, len(jobs)), make([]sync.WaitGroup, len(jobs))
	for i, j := range jobs {
		c := &client{harness.Connect(t, server.URL()), server.URL(), rand.New(rand.NewPCG(*seed, uint64(i))), rows}
		running[i].Go(func() {
			defer c.Close(context.Background())
			done := 0
			for tick := time.Tick(j.every); !stopped[i].Load(); <-tick {
				if err := j.do(c, t.Context()); err == nil {
					done++
				} else if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != "40P01" {
					t.Errorf("%s: %v", j.name, err)
					return
				}
			}
			t.Logf("%-16s %d times", j.name, done)
		})
	}
	return func() {
		// The writers come first in the list and stop last, since subscribers wait for them.
		for i := range slices.Backward(jobs) {
			stopped[i].Store(true)
			running[i].Wait()
		}
	}
}

// measure returns the median of each gauge over a period. Meanwhile it takes finished export files away.
func measure(t *testing.T, server *harness.Server) (medians []float64) {
	values := make([][]float64, len(gauges))
	tick := time.Tick(*duration / periods / samples)
	for range samples {
		<-tick
		for i, g := range gauges {
			values[i] = append(values[i], g.read(t, server))
		}
		files, _ := filepath.Glob(filepath.Join(server.Dir, "*", "*-*-*"))
		for _, file := range files {
			if !strings.HasPrefix(filepath.Base(file), "active-") {
				_ = os.Remove(file) // One that stays only takes room.
			}
		}
	}
	for _, series := range values {
		slices.Sort(series)
		medians = append(medians, series[samples/2])
	}
	return medians
}
