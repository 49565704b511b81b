//go:build peers

package console

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weirdb/weir/tests/harness"
)

const traffic = `
	CREATE TABLE service (name text PRIMARY KEY, team text);
	INSERT INTO service VALUES ('checkout', 'shop'), ('search', 'shop'), ('catalog', 'shop'), ('login', 'identity');
	CREATE STREAM request EXPORT TO TARGET archive (service text, status int, ms float8, at timestamptz DEFAULT now());
	CREATE STREAM failure AS SELECT service, team, status FROM request JOIN service ON name = service WHERE status >= 500;
	CREATE MATERIALIZED VIEW latency AS SELECT service, count(*) AS requests,
  round(avg(ms)::numeric, 1) AS mean_ms
FROM request
WHERE at > now() - interval '2 seconds'
GROUP BY service;
	CREATE MATERIALIZED VIEW failures_by_team AS SELECT team, count(*) FROM failure GROUP BY team;
	CREATE ALERT slow_service EXPORT TO TARGET pager AS SELECT service FROM latency WHERE mean_ms > 100`

const requests = `INSERT INTO request SELECT name, CASE WHEN n % 50 = 0 THEN 503 ELSE 200 END,
	ascii(substr(name, 3)) * (length(name) - 3) / 4 + 15 * sin(extract(epoch FROM now()) + length(name)) + n % 7
	FROM service, generate_series(1, 250) n`

// TestEveryScreen also holds that none is wider than a narrow window.
func TestEveryScreen(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  archive: {type: discard}\n  pager: {type: discard}\n  broken: {type: csv, dir: broken}\n"})
	admin, feeder := harness.Connect(t, server.URL()), harness.Connect(t, server.URL())
	p := openPage(t, server)
	p.photograph("login")
	p.logIn("weir", "")
	p.see("#diagram", "No streams yet")
	p.photograph("empty")

	harness.Run(t, admin, traffic)
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	defer func() { stop(); <-stopped }()
	go func() {
		defer close(stopped)
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if _, err := feeder.Exec(context.Background(), requests); err != nil {
				t.Error(err)
			}
		}
	}()
	p.see("#diagram", "latency 4 groups")
	p.see("#diagram", "2 raised")
	harness.Eventually(t, "rows flow to a view, a derived stream and a target", func() bool {
		return p.eval("document.querySelectorAll('.edges .flowing').length >= 4") == "true"
	})
	p.click(".node[title=latency]")
	p.see("#detail", "mean_ms numeric")
	p.photograph("detail")
	p.press(kb.Tab + kb.Tab + kb.Enter)
	p.see("#state", "Live")

	p.keepLive("SELECT service, mean_ms, requests\nFROM latency\nORDER BY mean_ms DESC")
	p.see("#output", "service text mean_ms numeric requests")
	p.photograph("table")
	p.click("#as-bar")
	p.see(".bars", "checkout")
	p.photograph("bar")
	p.click("#as-line")
	p.see(".legend", "checkout")
	p.photograph("line")
	p.click("#to-flow")
	p.click("#detail .bar button:last-child")
	p.photograph("flow")

	blocked := filepath.Join(server.Dir, "broken")
	if err := errors.Join(os.RemoveAll(blocked), os.WriteFile(blocked, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	harness.Run(t, admin, "CREATE STREAM audit EXPORT TO TARGET broken (n int)")
	harness.Run(t, admin, "INSERT INTO audit VALUES (1), (2)")
	p.see("#diagram", "broken Failing · 2 waiting")
	p.see("#flow-problems", "not a directory")
	p.photograph("failing")
	harness.Run(t, admin, "ALTER STREAM audit DISCARD BACKLOG")
	harness.Run(t, admin, "INSERT INTO audit VALUES (3)")
	p.see("#diagram", "broken Failing · 1 waiting")

	p.toEditor()
	p.run("SELECT service, avg(mean) FROM latency GROUP BY service")
	p.see("#problem", "42703")
	p.photograph("error")
}

func TestImportersAndChangesInTheFlow(t *testing.T) {
	broker := httptest.NewUnstartedServer(nil)
	broker.Config.ConnState = func(conn net.Conn, _ http.ConnState) { conn.Close() } // It hangs up on everybody.
	broker.Start()
	defer broker.Close()
	server := harness.Serve(t, harness.Config{Deployment: fmt.Sprintf(
		"console: {hosts: weir.test}\nimport:\n  feed: {type: kafka, brokers: [%q], topic: prices, into: shop.price}\n", broker.Listener.Addr())})
	harness.Run(t, harness.Connect(t, server.URL()), `CREATE SCHEMA shop; CREATE TABLE shop.price (item text PRIMARY KEY, amount int);
		CREATE TABLE unrelated (n int); CREATE STREAM repriced AS CHANGES OF shop.price`)
	p := openPage(t, server)
	p.logIn("weir", "")
	p.see("#flow-problems", "Importer feed is failing")
	p.click(".node[title=feed]")
	p.see("#detail", "Topic prices")
	p.photograph("importer")
	const nodes = "[...document.querySelectorAll('.node')].map(node => node.title + ' ' + (node.querySelector('.from')?.textContent ?? ''))"
	if got := p.eval(nodes); got != "feed ,shop.price from feed,repriced from shop.price" {
		t.Errorf("the flow is %s", got)
	}
	p.click("#flow-filter")
	p.press("repr")
	if got := p.eval(nodes); got != "shop.price ,repriced from shop.price" {
		t.Errorf("the filtered flow is %s", got)
	}

	p.do(chromedp.Navigate("http://" + strings.Replace(server.HTTPAddress, "127.0.0.1", "weir.test", 1)))
	p.see("#login-problem", "in the clear")
	expect(t, p.eval("document.querySelector('#password').disabled"), "true")
	p.photograph("insecure")
}

// photograph checks a screen in a narrow window, and on request saves it so, and in light and dark.
func (p page) photograph(name string) {
	p.t.Helper()
	dir := os.Getenv("WEIR_TEST_SCREENSHOTS")
	for _, look := range []struct {
		name, theme string
		width       int64
	}{{"narrow", "light", 360}, {"dark", "dark", 1280}, {"light", "light", 1280}} {
		p.do(chromedp.EmulateViewport(look.width, 760))
		p.eval("document.documentElement.dataset.theme = '" + look.theme + "'")
		p.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))")
		if p.eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			p.t.Errorf("%s is wider than a %s window", name, look.name)
		}
		if dir == "" {
			continue
		}
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name+"-"+look.name+".png"), picture, 0o600)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}
