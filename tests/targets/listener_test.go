package targets

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

// A listener is an HTTP server that records each request that arrives whole.
type listener struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	answer   http.HandlerFunc
	requests []request
}

type request struct {
	*http.Request
	body string
	at   time.Time
	// accepted says that the listener gave its usual answer, 200.
	accepted bool
}

func (r request) key() string { return r.Header.Get("Idempotency-Key") }

func listen(t *testing.T) *listener { return listenWith(t, httptest.NewServer) }

func listenWith(t *testing.T, start func(http.Handler) *httptest.Server) *listener {
	l := &listener{t: t}
	l.Server = start(l)
	t.Cleanup(func() {
		l.CloseClientConnections()
		l.Close()
	})
	return l
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	l.mu.Lock()
	answer := l.answer
	l.requests = append(l.requests, request{r, string(body), time.Now(), answer == nil})
	l.mu.Unlock()
	if answer != nil {
		answer(w, r)
	}
}

// answerWith sets the answer to later requests. With nil they are accepted.
func (l *listener) answerWith(answer http.HandlerFunc) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.answer = answer
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func (l *listener) seen() []request {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.requests)
}

// await waits until so many requests have come in all.
func (l *listener) await(n int) {
	l.t.Helper()
	harness.Eventually(l.t, "requests arrive", func() bool { return len(l.seen()) >= n })
}

// accepted returns the bodies that were accepted, with a bar between.
func (l *listener) accepted() string {
	var bodies []string
	for _, r := range l.seen() {
		if r.accepted {
			bodies = append(bodies, r.body)
		}
	}
	return strings.Join(bodies, "|")
}
