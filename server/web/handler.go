package web

import (
	"fmt"
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Options say what a handler serves.
type Options struct {
	Metrics prometheus.Gatherer
	// Console gets every other path.
	Console http.Handler
	// Profiles adds Go's profiles under /debug/pprof/. They show the process's
	// insides and cost time to take, so they are off unless asked for.
	Profiles bool
}

// NewHandler returns the handler of the HTTP address. It is served only while
// the database is open, so any answer from /healthz means that weir is ready.
func NewHandler(options Options) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", options.Console)
	mux.Handle("GET /metrics", promhttp.HandlerFor(options.Metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	if options.Profiles {
		mux.HandleFunc("/debug/pprof/", pprof.Index)
		mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	}
	return mux
}
