package targets

import (
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func serveHTTP(t *testing.T, settings string) (*weir, *listener) {
	l := listen(t)
	w := serve(t, declare("type: http, url: "+l.URL+settings))
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)")
	return w, l
}

func TestHTTPFormats(t *testing.T) {
	t.Parallel()
	l := listen(t)
	w := serve(t, fmt.Sprintf(`export:
  json: {type: http, url: "%s/json/{stream}?s={stream}", headers: {authorization: "Bearer ${TOKEN}"}}
  jsonl: {type: http, url: %[1]s/jsonl, format: jsonl, method: PUT}
  csv: {type: http, url: %[1]s/csv, format: csv, compress: gzip}`, l.URL), "TOKEN=t0ken\n")
	for i, name := range []string{"\"../a?b\r\nX: y\"", "b", "c"} {
		w.run(fmt.Sprintf(`CREATE STREAM %s EXPORT TO TARGET %s (n int, t text); INSERT INTO %[1]s VALUES (1, E'a,"\n'), (NULL, '')`,
			name, []string{"json", "jsonl", "csv"}[i]))
		w.awaitDelivery()
	}
	requests := l.seen()
	describe := func(r request) string { return r.Method + " " + r.RequestURI + " " + r.Header.Get("Content-Type") }
	const escaped = "%2E.%2Fa%3Fb%0D%0AX%3A%20y"
	first := requests[0]
	expect(t, describe(first), "POST /json/"+escaped+"?s="+escaped+" application/json")
	expect(t, first.body, `[{"n":1,"t":"a,\"\n"},{"n":null,"t":""}]`)
	expect(t, first.Header.Get("Authorization"), "Bearer t0ken")
	expect(t, first.key(), escaped+"-"+first.Header.Get("Weir-Generation")+"-1-2")
	expect(t, first.Header.Get("Weir-Stream")+first.Header.Get("Weir-First-Row")+first.Header.Get("Weir-Last-Row"), escaped+"12")

	expect(t, describe(requests[1]), "PUT /jsonl application/x-ndjson")
	expect(t, requests[1].body, `{"n":1,"t":"a,\"\n"}`+"\n"+`{"n":null,"t":""}`+"\n")

	expect(t, describe(requests[2])+" "+requests[2].Header.Get("Content-Encoding"), "POST /csv text/csv; charset=utf-8 gzip")
	unpacked, err := gzip.NewReader(strings.NewReader(requests[2].body))
	must(t, err)
	body, err := io.ReadAll(unpacked)
	must(t, err)
	expect(t, string(body), "n,t\n1,\"a,\"\"\n\"\n,\"\"\n")
}

func TestHTTPRefusedBatchIsNeverSkipped(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, ", timeout: 300ms")
	l.answerWith(status(422))
	w.run("INSERT INTO s VALUES (1), (2)")
	w.awaitFailure("rows 1 to 2 were refused with 422 Unprocessable Entity")
	w.awaitLog("rows 1 to 2 were refused with 422")
	w.run("INSERT INTO s VALUES (3)")
	l.answerWith(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	w.awaitFailure("302 Found")
	l.answerWith(hang)
	w.awaitFailure("no answer within 300ms")
	if rows := w.Metric(t, `weir_export_backlog_rows{stream="s",target="out"}`); rows != 3 {
		t.Errorf("the backlog is %v rows", rows)
	}
	// Neither other limits nor a crash change a batch that may have arrived.
	w.Deployment = declare("type: http, batch_rows: 1, url: " + l.URL)
	w.Kill()
	l.answerWith(nil)
	w.start()
	w.awaitDelivery()
	expect(t, l.accepted(), `[{"n":1},{"n":2}]|[{"n":3}]`)
	requests := l.seen()
	for _, r := range requests[:len(requests)-1] {
		expect(t, r.RequestURI+r.key()+r.body, "/"+requests[0].key()+requests[0].body)
	}
}

func TestHTTPBatchThatIsTooLargeFollowsLowerLimits(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, "")
	l.answerWith(status(413))
	w.run("INSERT INTO s VALUES (1), (2), (3)")
	w.awaitFailure("rows 1 to 3 were refused with 413")
	w.reload(declare("type: http, batch_rows: 2, url: " + l.URL))
	w.awaitFailure("rows 1 to 2 were refused with 413")
	l.answerWith(nil)
	w.awaitDelivery()
	expect(t, l.accepted(), `[{"n":1},{"n":2}]|[{"n":3}]`)
}

func TestHTTPDiscardGivesUpARefusedBatch(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, "")
	l.answerWith(status(400))
	w.run("INSERT INTO s VALUES (1)")
	w.awaitFailure("400")
	w.run("ALTER STREAM s DISCARD BACKLOG", "INSERT INTO s VALUES (2)")
	w.awaitFailure("rows 2 to 2")
	l.answerWith(nil)
	w.awaitDelivery()
	expect(t, l.accepted(), `[{"n":2}]`)
}

func TestHTTPRetryAfter(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, "")
	l.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		if w.Header().Set("Retry-After", "3000"); len(l.seen()) == 1 {
			w.Header().Set("Retry-After", "1")
		}
		w.WriteHeader(http.StatusTooManyRequests)
	})
	w.run("INSERT INTO s VALUES (1)")
	w.awaitFailure("429")
	w.run("INSERT INTO s VALUES (2)")
	l.await(2)
	requests := l.seen()
	if waited := requests[1].at.Sub(requests[0].at); waited < time.Second {
		t.Errorf("tried again after %v", waited)
	}
	must(t, w.Stop())
	if more := len(l.seen()) - 2; more > 0 {
		t.Errorf("%d requests came during the pause", more)
	}
}

func TestHTTPTurnsResumeWithinATransaction(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, ", format: csv, batch_rows: 30000")
	l.answerWith(func(http.ResponseWriter, *http.Request) { time.Sleep(500 * time.Millisecond) })
	w.run("INSERT INTO s SELECT generate_series(1, 300000)")
	w.awaitDelivery()
	var got, want strings.Builder
	for _, r := range l.seen() {
		got.WriteString(strings.TrimPrefix(r.body, "n\n"))
	}
	for n := range 300_000 {
		fmt.Fprintln(&want, n+1)
	}
	expect(t, got.String(), want.String())
}

func TestHTTPOutboxIsFreedBetweenRefusals(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, ", batch_rows: 1000")
	l.answerWith(status(503))
	w.run("INSERT INTO s SELECT generate_series(1, 1000)")
	w.awaitFailure("503")
	w.run("INSERT INTO s VALUES (0)")
	full := w.run("SELECT backlog_bytes FROM weir_exports")
	l.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Weir-First-Row") != "1" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	w.await("SELECT delivered_rows, backlog_bytes < "+full+" / 2 FROM weir_exports", "1000|t")
}

func TestHTTPSAndSecrets(t *testing.T) {
	t.Parallel()
	l := listenWith(t, httptest.NewTLSServer)
	address := strings.Replace(l.URL, "//", "//user:s3cret@", 1) + "/s3cret?key=s3cret"
	const settings = `type: http, url: "${HOOK}", headers: {X-Key: s3cret}`
	w := serve(t, declare(settings), "HOOK="+address)
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
	w.awaitFailure("certificate")
	must(t, os.WriteFile(filepath.Join(w.Dir, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: l.Certificate().Raw}), 0o600))
	for failure, echo := range map[string]string{
		"no valid HTTP answer": "s3cret s3cret\r\n\r\n",
		"401 Unauthorized":     "HTTP/1.1 401 s3cret\r\nContent-Length: 6\r\n\r\ns3cret",
	} {
		l.answerWith(func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, echo)
				conn.Close()
			}
		})
		w.reload(declare(settings + ", ca: ca.pem"))
		w.awaitFailure(failure)
		w.expectHidden("s3cret")
	}
	l.answerWith(nil)
	w.awaitDelivery()
	if user, password, _ := l.seen()[0].BasicAuth(); user+":"+password != "user:s3cret" {
		t.Errorf("logged in as %s:%s", user, password)
	}
	l.Close()
	w.run("INSERT INTO s VALUES (2)")
	w.awaitFailure("connection refused")
	w.expectHidden("s3cret")
}
