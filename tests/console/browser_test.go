//go:build peers

package console

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/weirdb/weir/tests/harness"
)

// A page is the console in headless Chromium. The test fails if it throws, or breaks its own policy.
type page struct {
	t   *testing.T
	ctx context.Context
}

func openPage(t *testing.T, server *harness.Server) page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(harness.Installed(t, "WEIR_TEST_CHROMIUM")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP weir.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, giveUp := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p, heard := page{t, ctx}, make(chan struct{})
	messages := chromedp.Console(ctx)
	go func() {
		defer close(heard)
		for message, err := range messages {
			// Chromium logs each refusal that the server is right to give.
			if err == nil && (message.Type == chromedp.ConsoleException || message.Type == chromedp.ConsoleError) && !strings.Contains(message.Text, "status of 40") {
				t.Errorf("the page says: %s", message.Text)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); closeBrowser(); giveUp(); <-heard })
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate("http://"+server.HTTPAddress+"/"))
	p.see("#login", "Log in")
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p page) eval(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return text
}

// see waits until an element shows a text, with any run of white space as one space.
func (p page) see(selector, want string) {
	p.t.Helper()
	read := fmt.Sprintf("(e => e?.checkVisibility() ? e.value || e.innerText : '')(document.querySelector(%q))", selector)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](read)) // It fails while the page loads again.
		if strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s shows %q and not %q (%v) in:\n%s", selector, got, want, err, p.eval("document.body.innerText"))
		}
	}
}

func (p page) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p page) press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// logIn uses only the keyboard, and starts in the password's field.
func (p page) logIn(role, password string) {
	p.t.Helper()
	p.press(kb.Tab, chromedp.ModifierShift)
	p.press(role + kb.Tab + password + kb.Enter)
}

// enter replaces the editor's text.
func (p page) enter(sql string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("(e => (e.focus(), e.select(), document.execCommand('insertText', false, %q)))(document.querySelector('#text'))", sql))
}

func (p page) run(sql string) {
	p.t.Helper()
	p.awaitEnd()
	p.enter(sql)
	p.press(kb.Enter, chromedp.ModifierCtrl)
}

// awaitEnd waits for the statement under way. Its last result shows before it ends, and until then the editor runs no other.
func (p page) awaitEnd() {
	p.t.Helper()
	harness.Eventually(p.t, "the statement ends", func() bool {
		return !strings.Contains(p.eval("document.querySelector('#state').textContent"), "Running")
	})
}

func (p page) keepLive(sql string) {
	p.t.Helper()
	p.awaitEnd()
	p.enter(sql)
	p.press(kb.Enter, chromedp.ModifierCtrl, chromedp.ModifierShift)
}

func (p page) toEditor() {
	p.t.Helper()
	p.see("nav", "SQL")
	p.press("2", chromedp.ModifierAlt)
	p.see("#run", "Run")
}
