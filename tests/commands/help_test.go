package commands

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestEveryCommandHasExamplesWithItsOwnFlags(t *testing.T) {
	listed := regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	for pending := [][]string{nil}; len(pending) > 0; pending = pending[1:] {
		help := run(t, weir(t, append(pending[0], "--help")...), 0, `Examples:\n[^\n]*weir `+strings.Join(pending[0], " "))
		_, rest, _ := strings.Cut(help, "Examples:")
		examples, flags, _ := strings.Cut(rest, "\nFlags:")
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(examples, -1) {
			if !strings.Contains(flags, flag+" ") {
				t.Errorf("weir %s has no %s", pending[0], flag)
			}
		}
		if list := listed.FindStringSubmatch(help); list != nil {
			for line := range strings.Lines(list[1]) {
				if name := strings.Fields(line)[0]; name != "help" {
					pending = append(pending, strings.Fields(strings.Join(pending[0], " ")+" "+name))
				}
			}
		}
	}
}

// Each shell's script asks the binary in this way. The number says whether to offer files (0), folders (16) or neither (4).
func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"se": `^serve\t`, "serve --slow": `^--slow-statement\t`, "serve --log-format ": `^text\njson\n:4`, "load --dates ": `^dmy\n`,
		"serve --data ": `^:16`, "serve --deployment ": `^:0`, "serve --memory ": `^:4`, "check ": `^:0`, "version ": `^:4`,
	} {
		run(t, weir(t, strings.Split("__complete "+typed, " ")...), 0, want)
	}
}

func TestHealth(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	run(t, weir(t, "health", "--http", server.HTTPAddress), 0, "^ok\n$")
	for _, everywhere := range []string{"", "0.0.0.0", "[::]"} {
		command := weir(t, "health")
		command.Env = append(command.Env, "WEIR_HTTP="+strings.Replace(server.HTTPAddress, "127.0.0.1", everywhere, 1))
		run(t, command, 0, "^ok\n$")
	}
	run(t, weir(t, "health", "--http", "7480"), 1, "not an address")

	other := httptest.NewServer(http.RedirectHandler("http://"+server.HTTPAddress+"/healthz", http.StatusFound))
	defer other.Close()
	run(t, weir(t, "health", "--http", other.Listener.Addr().String()), 1, "answers 302")
	silent := httptest.NewUnstartedServer(nil)
	defer silent.Close()
	run(t, weir(t, "health", "--http", silent.Listener.Addr().String(), "--timeout", "50ms"), 1, "Timeout")
}

func TestBadLogSettings(t *testing.T) {
	serve := []string{"serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}
	run(t, weir(t, append(serve, "--log-format", "xml")...), 1, "use text or json")
	run(t, weir(t, append(serve, "--slow-statement", "-1s")...), 1, "cannot be negative")
}
