//go:build peers

package console

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weirdb/weir/tests/harness"
)

const shop = `CREATE STREAM sale (item text, qty int);
	CREATE MATERIALIZED VIEW sold AS SELECT item, sum(qty) AS qty FROM sale GROUP BY item;
	CREATE TABLE wage (amount int); INSERT INTO wage VALUES (4711);
	CREATE USER ann PASSWORD 'secret'; GRANT SELECT ON sold TO ann;
	INSERT INTO sale VALUES ('tea', 2), ('jam', 5)`

func TestRoleWatchesALiveQueryByKeyboard(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, shop)
	p := openPage(t, server)
	p.logIn("ann", "wrong")
	p.see("#login-problem", "password authentication failed")
	p.logIn("ann", "secret")
	p.see("#diagram", "sold 2 groups")

	p.toEditor()
	p.press("SELECT * FROM sold ORDER BY qty DESC")
	p.press(kb.Enter, chromedp.ModifierCtrl, chromedp.ModifierShift)
	p.see("#output", "jam 5 tea 2")
	harness.Run(t, admin, "INSERT INTO sale VALUES ('tea', 8), ('oil', 1)")
	p.see("#output", "tea 10 jam 5 oil 1")
	p.see("#state", "Live")
	p.press(kb.Escape)
	p.see("#state", "Stopped")

	p.run("SELECT * FROM wage")
	p.see("#problem", "permission denied for table wage")
	p.keepLive("SELECT count(*) FROM sale")
	p.see("#problem", "permission denied for stream sale")

	p.keepLive("TABLE sold")
	p.see("#output", "oil 1")
	harness.Run(t, admin, "REVOKE SELECT ON sold FROM ann")
	p.see("#problem", "42501")

	p.do(chromedp.Reload())
	p.see("#text", "TABLE sold")
	harness.Run(t, admin, "ALTER ROLE ann NOLOGIN")
	p.see("#login-problem", "not permitted to log in")
}

func TestEditor(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, shop+`; CREATE STREAM "<img src=x>" ("<b>" int)`)
	p := openPage(t, server)
	p.logIn("weir", "")
	p.see("#diagram", "<img src=x>")
	p.toEditor()

	p.run("SELECT '<img src=x onerror=alert(1)>' AS \"<i>\"")
	p.see("#output", "<i> text <img src=x onerror=alert(1)>")
	expect(t, p.eval(`fetch('/').then(r => r.headers.get('Content-Security-Policy'))`),
		"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'")

	p.run("SELECT '🌊',\n  itme FROM sold")
	p.see("#problem", "42703")
	p.see("#colored mark", "itme")

	p.run("SELECT pg_sleep(1000)")
	p.see("#state", "Running")
	p.click("#stop")
	p.see("#state", "Stopped")

	p.run("BEGIN")
	p.see("#transaction", "In a transaction")
	p.run("ROLLBACK; SELECT generate_series(1, 20000) AS n")
	p.see("#summary", "The first 10,000 of 20,000 rows")
	p.click("th button")
	p.click("th button")
	p.see("tbody tr", "10000")

	p.keepLive("SELECT item, max(qty) AS \"limit\" FROM sale /* order by */ GROUP BY item -- limit\nORDER BY 2 DESC\nLIMIT 1;")
	p.see("#state", "Live")
	harness.Run(t, admin, "INSERT INTO sale VALUES ('tea', 7), ('jam', 3)")
	p.click("#as-bar")
	p.see(".bars", "tea 7")
	p.click("#as-line")
	p.see(".legend", "tea 7")
	p.click("#make-view")
	p.press("peak")
	p.press(kb.Enter, chromedp.ModifierCtrl)
	p.see("#relations", "peak")
	if got := harness.Run(t, admin, "INSERT INTO sale VALUES ('tea', 1), ('jam', 2); SELECT * FROM peak ORDER BY 1"); got != "jam|2\ntea|1" {
		t.Errorf("the new view holds %q", got)
	}

	p.keepLive("SELECT item FROM sale WHERE qty > 1")
	p.see("#make-view", "Make a stream")
	harness.Run(t, admin, "INSERT INTO sale VALUES ('oil', 2), ('tea', 1), ('jam', 3)")
	p.see("tbody", "jam oil")

	checkDownload(p)
	p.run("ALTER ROLE ann PASSWORD 'hunter2'")
	p.see("#messages", "ALTER ROLE")
	if stored := p.eval("JSON.stringify([sessionStorage, localStorage])"); strings.Contains(stored, "hunter2") {
		t.Errorf("the browser keeps a password: %s", stored)
	}
	p.click("#log-out")
	p.see("#login", "Log in")
	harness.Eventually(t, "the session closes", func() bool { return harness.Run(t, admin, sessions) == "0" })
}

func checkDownload(p page) {
	dir := p.t.TempDir()
	if _, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}); err != nil {
		p.t.Fatal(err)
	}
	p.run(`SELECT '=1+1' AS "@a", -1.5 AS b, '-1+2' AS c, E'\t=1' AS d, 'x;=2' AS e, 'é "q",' AS f, NULL AS g, '' AS h`)
	p.see("#output", "x;=2")
	p.click("#download")
	var got []byte
	harness.Eventually(p.t, "the file is saved", func() bool {
		got, _ = os.ReadFile(filepath.Join(dir, "result.csv"))
		return len(got) > 0
	})
	const want = "\ufeff" + `"'@a","b","c","d","e","f","g","h"` + "\r\n" + `"'=1+1",-1.5,"'-1+2","'` + "\t" + `'=1","x;'=2","é ""q"",",,""` + "\r\n"
	if string(got) != want {
		p.t.Errorf("downloaded %q\nwant       %q", got, want)
	}
}
