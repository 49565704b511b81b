//go:build peers

package sketches

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/datasets"
	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	sketches = `approx_count_distinct(departed) AS minutes, approx_percentile(delay, ARRAY[0, 0.01, 0.5, 0.9, 0.99, 0.999, 1]) AS delays,
		approx_top_k(distance, 5) AS distances`
	combined = "combine(minutes) AS minutes, combine(delays) AS delays, combine(distances) AS distances"
	schema   = `CREATE STREAM flight (departed timestamp, delay integer, distance integer, origin text, destination text);
		CREATE VIEW direct AS SELECT origin, ` + sketches + ` FROM flight GROUP BY 1;
		CREATE VIEW monthly AS SELECT origin, date_trunc('month', departed), ` + sketches + ` FROM flight GROUP BY 1, 2;
		CREATE MATERIALIZED VIEW rolled AS SELECT origin, ` + combined + ` FROM monthly GROUP BY 1`
	// everywhere stands for all the origins.
	everywhere = "all"
	// counters is how many approx_top_k keeps for a small k.
	counters = 500
)

var fractions = []float64{0, 0.01, 0.5, 0.9, 0.99, 0.999, 1}

// exact has all that the sketches of one origin estimate.
type exact struct {
	minutes, distances map[int64]int
	delays             []int64
}

func (e *exact) add(flight datasets.Flight) {
	e.minutes[flight.Departed.Unix()]++
	e.distances[flight.Distance]++
	e.delays = append(e.delays, flight.Delay)
}

type estimate struct {
	Origin    string
	Minutes   int
	Delays    []float64
	Distances []int64
}

func TestSketchesMeetTheirErrorOnRealFlights(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, schema)
	truth := load(t, conn)
	server.Crash(t)
	conn = harness.Connect(t, server.URL())
	for name, query := range map[string]string{
		"in a view":           "SELECT * FROM direct",
		"combined in a view":  "SELECT * FROM rolled",
		"combined in a query": "SELECT origin, " + combined + " FROM monthly GROUP BY 1 UNION ALL SELECT '" + everywhere + "', " + combined + " FROM monthly",
	} {
		t.Run(name, func(t *testing.T) {
			rows, _ := conn.Query(t.Context(), query)
			estimates, err := pgx.CollectRows(rows, pgx.RowToStructByPos[estimate])
			if err != nil || len(estimates) < len(truth)-1 {
				t.Fatalf("%d rows for %d origins: %v", len(estimates), len(truth)-1, err)
			}
			checkDistinctCounts(t, estimates, truth)
			for _, got := range estimates {
				checkPercentiles(t, got, truth[got.Origin])
				checkTopValues(t, got, truth[got.Origin])
			}
		})
	}
}

// load copies the flights in, over several commits, and returns the exact answers.
func load(t *testing.T, conn *pgx.Conn) map[string]*exact {
	var file bytes.Buffer
	truth := map[string]*exact{}
	err := datasets.WriteFlights(&file, harness.Installed(t, "WEIR_TEST_DATASETS"), func(flight datasets.Flight) bool {
		for _, origin := range []string{flight.Origin, everywhere} {
			if truth[origin] == nil {
				truth[origin] = &exact{minutes: map[int64]int{}, distances: map[int64]int{}}
			}
			truth[origin].add(flight)
		}
		return true
	})
	for file.Len() > 0 && err == nil {
		part := file.Next(bytes.LastIndexByte(file.Bytes()[:min(file.Len(), 8<<20)], '\n') + 1)
		_, err = conn.PgConn().CopyFrom(t.Context(), bytes.NewReader(part), "COPY flight FROM STDIN (FORMAT csv)")
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range truth {
		slices.Sort(e.delays)
	}
	return truth
}

// checkDistinctCounts leaves the small counts, which are all but exact, out of the standard error.
func checkDistinctCounts(t *testing.T, estimates []estimate, truth map[string]*exact) {
	var squares, large float64
	for _, got := range estimates {
		want := len(truth[got.Origin].minutes)
		miss := float64(got.Minutes)/float64(want) - 1
		if want > 2048 {
			squares, large = squares+miss*miss, large+1
		}
		if math.Abs(miss) > 0.03 {
			t.Errorf("%s: %d distinct minutes, want about %d", got.Origin, got.Minutes, want)
		}
	}
	standard := math.Sqrt(squares / large)
	if t.Logf("standard error over %g large counts: %.2f%%", large, 100*standard); !(standard <= 0.01) {
		t.Error("that is more than 1%")
	}
}

func checkPercentiles(t *testing.T, got estimate, truth *exact) {
	for i, fraction := range fractions {
		want := float64(truth.delays[max(0, int(math.Ceil(fraction*float64(len(truth.delays))))-1)])
		if math.Abs(got.Delays[i]-want) > 0.01*math.Abs(want) {
			t.Errorf("%s: the delay at %g is %g, want about %g", got.Origin, fraction, got.Delays[i], want)
		}
	}
}

func checkTopValues(t *testing.T, got estimate, truth *exact) {
	counts := slices.SortedFunc(maps.Values(truth.distances), func(a, b int) int { return cmp.Compare(b, a) })
	if len(got.Distances) != min(5, len(counts)) {
		t.Fatalf("%s: the top distances are %v", got.Origin, got.Distances)
	}
	slack := 0
	if len(counts) > 2*counters {
		slack = len(truth.delays) / counters
	}
	for i, distance := range got.Distances {
		if truth.distances[distance] < counts[i]-slack {
			t.Errorf("%s: place %d goes to a distance of %d flights, want %d", got.Origin, i+1, truth.distances[distance], counts[i])
		}
	}
}
