package console

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// These tests stand in for another machine and for the clock. The rest are in tests/console.

const here, elsewhere = "127.0.0.1:50000", "192.0.2.1:50000"

func newConsole(t *testing.T, certificate *tls.Certificate) *Console {
	logger := slog.New(slog.DiscardHandler)
	db, err := engine.Open(engine.Options{Dir: t.TempDir(), Memory: 64 << 20, Deployment: &deploy.Deployment{}, Logger: logger})
	if err != nil {
		t.Fatal(err)
	}
	c := New(Options{Sessions: session.NewRegistry(db, "test", 10), Logger: logger, Certificate: certificate})
	t.Cleanup(func() {
		c.stop()
		if err := db.Close(); err != nil || c.Sessions.Len() > 0 {
			t.Errorf("%d sessions are left: %v", c.Sessions.Len(), err)
		}
	})
	return c
}

// post returns the token or the SQLSTATE that a request gets.
func post(c *Console, peer, origin, action, token, body string) (answer struct{ Token, Code string }) {
	request, reply := httptest.NewRequest(http.MethodPost, origin+"/api/"+action, strings.NewReader(body)), httptest.NewRecorder()
	request.RemoteAddr, request.Header = peer, http.Header{"Origin": {origin}, "Weir-Token": {token}}
	c.ServeHTTP(reply, request)
	_ = json.Unmarshal(reply.Body.Bytes(), &answer) // Events are not JSON.
	return answer
}

const local, superuser = "http://localhost", `{"role": "weir"}`

func TestOtherMachines(t *testing.T) {
	plain, secure := newConsole(t, nil), newConsole(t, &tls.Certificate{Leaf: &x509.Certificate{DNSNames: []string{"db.example"}}})
	for _, c := range []*Console{plain, secure} {
		post(c, here, local, "query", post(c, here, local, "login", "", superuser).Token, `{"sql": "CREATE USER ann PASSWORD 'p'"}`)
	}
	const ann = `{"role": "ann", "password": "p"}`
	for i, test := range []struct {
		console            *Console
		origin, body, want string
	}{
		{plain, local, superuser, "28P01"},
		{plain, local, ann, ""}, // through a container's port
		{plain, "http://192.0.2.2", ann, "28000"},
		{secure, local, ann, "28000"},
		{secure, "https://db.example", ann, ""},
		{secure, "https://db.example", superuser, "28P01"},
	} {
		if got := post(test.console, elsewhere, test.origin, "login", "", test.body); got.Code != test.want || (got.Token != "") != (test.want == "") {
			t.Errorf("case %d: got %+v, want %q", i, got, test.want)
		}
	}
	reply := httptest.NewRecorder()
	if secure.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://db.example:7480/", nil)); reply.Header().Get("Location") != "https://db.example:7480/" {
		t.Errorf("plain HTTP got %d, %v", reply.Code, reply.Header())
	}
}

func TestLoginsLapse(t *testing.T) {
	c := newConsole(t, nil)
	for _, test := range []struct {
		actions []string
		later   time.Duration
		want    string
	}{
		{nil, sql.MaxConsoleIdle - time.Minute, ""},
		{[]string{"ping"}, sql.MaxConsoleIdle + time.Minute, "57P05"},
		{[]string{"leave"}, time.Minute, "08006"},
		{[]string{"leave", "ping"}, time.Minute, ""},
	} {
		token := post(c, here, local, "login", "", superuser).Token
		for _, action := range test.actions {
			post(c, here, local, action, token, "{}")
		}
		l, _ := c.find(token)
		l.review(time.Now().Add(test.later))
		if got := post(c, here, local, "ping", token, "{}").Code; got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
	if c.review(time.Now().Add(24 * time.Hour)); len(c.logins) > 0 {
		t.Errorf("%d logins are remembered after a day", len(c.logins))
	}
}

func TestOnlyUseKeepsALogin(t *testing.T) {
	c := newConsole(t, nil)
	for body, want := range map[string]string{`{"active": true}`: "", "{}": "57P05"} {
		token := post(c, here, local, "login", "", superuser).Token
		l, _ := c.find(token)
		l.used = l.used.Add(-sql.MaxConsoleIdle / 2)
		post(c, here, local, "ping", token, body)
		l.review(time.Now().Add(sql.MaxConsoleIdle * 3 / 4))
		if got := post(c, here, local, "ping", token, "{}").Code; got != want {
			t.Errorf("after the ping %s: got %q, want %q", body, got, want)
		}
	}
}
