//go:build peers && linux

package targets

import (
	"fmt"
	"os"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

// receivers has every type of target. Files roll every few rows, so that this is among the steps.
var receivers = map[string]func(*testing.T) receiver{
	"csv":        files("type: csv, roll_size: 12", separated(',')),
	"tsv-gzip":   files("type: tsv, compress: gzip", separated('\t')),
	"jsonl-zstd": files("type: jsonl, compress: zstd", jsonLines),
	"parquet":    files("type: parquet, roll_every: 1ms", parquetRows),
	"postgres":   tables,
	"http":       webhook,
	"kafka":      topics,
	"discard":    discarding,
	"volt-file":  voltFiles,
	"volt-http":  voltWebhook,
}

// A history is the rows that have been committed to the stream s.
type history struct {
	rows    []row
	altered bool
}

func (h *history) insert(w *weir, n int) {
	first, extra := len(h.rows)+1, ""
	if h.altered {
		extra = ", 'x' || i"
	}
	w.run(fmt.Sprintf("INSERT INTO s SELECT i%s FROM generate_series(%d, %d) i", extra, first, first+n-1))
	for id := first; id < first+n; id++ {
		if h.rows = append(h.rows, row{ID: int32(id)}); h.altered {
			h.rows[id-1].Extra = fmt.Sprint("x", id)
		}
	}
}

func (h *history) alter(w *weir) {
	w.run("ALTER STREAM s ADD COLUMN extra text")
	h.altered = true
}

// settle delivers all that is left, stops the server, and checks what has arrived.
func (h *history) settle(w *weir, r receiver) {
	w.awaitDelivery()
	expect(w.t, w.run("SELECT committed_rows, delivered_rows FROM weir_exports"), fmt.Sprint(len(h.rows), "|", len(h.rows)))
	must(w.t, w.Stop())
	r.check(h.rows)
}

const createStream = "CREATE STREAM s EXPORT TO TARGET out (id integer)"

// TestConformance holds every target to its guarantee: each row arrives, in order
// and once. Only http may repeat a batch, and then under the same key.
func TestConformance(t *testing.T) {
	for name, newReceiver := range receivers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReceiver(t)
			t.Run("outages", func(t *testing.T) { throughOutages(t, r) })
			t.Run("kills", func(t *testing.T) { throughKills(t, r) })
		})
	}
}

// throughOutages goes on writing during outages, in which the stream changes, and the server crashes or stops.
func throughOutages(t *testing.T, r receiver) {
	w, h := serve(t, r.renew()), &history{}
	w.run(createStream)
	restart := func() {
		must(t, w.Stop())
		w.start()
	}
	for _, event := range []func(){func() { h.alter(w) }, w.crash, restart} {
		h.insert(w, 5)
		w.awaitDelivery()
		down := r.down()
		if h.insert(w, 3); down {
			w.await("SELECT last_error IS NOT NULL FROM weir_exports", "t")
			w.awaitLog("the export target is down")
			if w.Metric(t, `weir_export_up{stream="s",target="out"}`) != 0 || w.Metric(t, `weir_export_failures_total{target="out"}`) == 0 {
				t.Error("the metrics do not show the outage")
			}
		}
		h.insert(w, 2)
		event()
		h.insert(w, 4)
		r.up()
	}
	h.settle(w, r)
}

// throughKills delivers one backlog again and again, with SIGKILL one step later each time.
func throughKills(t *testing.T, r receiver) {
	w, h := serve(t, "export:\n"), &history{}
	w.run(createStream)
	h.insert(w, 2)
	h.insert(w, 4)
	h.alter(w)
	h.insert(w, 1)
	must(t, w.Stop())
	backlog := os.DirFS(w.DataDir())
	for steps, killed := 0, true; killed; steps++ {
		again := &weir{t: t, Server: &harness.Server{Dir: t.TempDir(), Config: harness.Config{Deployment: r.renew()}}}
		must(t, os.CopyFS(again.DataDir(), backlog))
		var err error
		killed, err = deliverUntil(again.Server, steps)
		must(t, err)
		t.Cleanup(again.Kill)
		again.start()
		// A row that comes after the kill must not change the batch that is sent again.
		longer := history{h.rows[:len(h.rows):len(h.rows)], true}
		longer.insert(again, 1)
		longer.settle(again, r)
		if !killed {
			t.Logf("killed before each of %d steps", steps)
			if steps < 2 {
				t.Error("the tracer saw no delivery")
			}
		}
	}
}
