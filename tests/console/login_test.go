package console

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'weir console'"

func TestLoginsFollowTheRulesOfTheSQLPort(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, `CREATE USER ann PASSWORD 'pässword'; CREATE USER bare; CREATE ROLE team PASSWORD 'p';
		CREATE USER late PASSWORD 'p' VALID UNTIL '2001-01-01'; CREATE USER one PASSWORD 'p' CONNECTION LIMIT 1`)
	verifier := harness.Run(t, admin, "SELECT rolpassword FROM pg_authid WHERE rolname = 'ann'")
	harness.Run(t, admin, "CREATE USER costly PASSWORD '"+strings.Replace(verifier, "$4096:", "$999999999:", 1)+"'")
	for _, test := range [][3]string{
		{"weir", "", ""}, {"ann", "pässword", ""}, {"ann", "wrong", "28P01"}, {"ann", "", "28P01"}, {"ann", verifier, "28P01"},
		{"bare", "", "28P01"}, {"nobody", "p", "28P01"}, {"", "", "28P01"}, {"late", "p", "28P01"}, {"team", "p", "28000"},
		{"one", "p", ""}, {"one", "p", "53300"}, {"costly", "p", "54000"},
	} {
		if got := newClient(t, server).logIn(test[0], test[1]); got != test[2] {
			t.Errorf("%q with %q: got %q, want %q", test[0], test[1], got, test[2])
		}
	}
	harness.Run(t, admin, "ALTER ROLE weir PASSWORD 'set now'")
	expect(t, newClient(t, server).logIn("weir", ""), "28P01")
	expect(t, server.Log(), "refused a login to the console")
	if log := server.Log(); strings.Contains(log, "nobody") || strings.Contains(log, "wrong") {
		t.Errorf("the log shows what was typed:\n%s", log)
	}
}

func TestLoginEndsWithItsRoleOrItsSession(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, "CREATE TABLE t (n int); GRANT SELECT ON t TO PUBLIC")
	for change, reason := range map[string]string{
		"DROP ROLE ann": "has been dropped",
		"DROP ROLE ann; CREATE USER ann PASSWORD 'p'":                                  "has been dropped",
		"ALTER ROLE ann PASSWORD 'other'":                                              "has changed",
		"ALTER ROLE ann VALID UNTIL '2001-01-01'":                                      "has expired",
		"ALTER ROLE ann NOLOGIN":                                                       "not permitted to log in",
		"REVOKE CONNECT ON DATABASE weir FROM PUBLIC":                                  "permission denied for database",
		"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'ann'": "57P01",
	} {
		harness.Run(t, admin, "DROP ROLE IF EXISTS ann; CREATE USER ann PASSWORD 'p'; GRANT CONNECT ON DATABASE weir TO PUBLIC")
		c := loggedIn(t, server, "ann", "p")
		live := c.start("query", fields{"sql": "TABLE t", "live": true})
		expect(t, live.next(), "heading")
		harness.Run(t, admin, change)
		harness.Eventually(t, "the session closes after "+change, func() bool {
			c.start("ping", nil).rest()
			return harness.Run(t, admin, sessions) == "0"
		})
		expect(t, live.rest(), "error ")
		expect(t, c.run("SELECT 1"), "refused", reason)
	}
}

func TestLogoutRollsBack(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin, c := harness.Connect(t, server.URL()), loggedIn(t, server, "weir", "")
	expect(t, c.run("BEGIN; CREATE TABLE t (n int)"), `ready "T"`)
	c.post("logout", nil)
	expect(t, c.run("COMMIT"), "refused", "28000")
	harness.Run(t, admin, "CREATE TABLE t (n int)")

	c = loggedIn(t, server, "weir", "")
	expect(t, c.run("SHOW idle_in_transaction_session_timeout"), `[["5min"]]`)
	expect(t, c.run("SET idle_in_transaction_session_timeout = 1; BEGIN"), `ready "T"`)
	harness.Eventually(t, "the session closes", func() bool { return harness.Run(t, admin, sessions) == "0" })
	expect(t, c.run("DROP TABLE t"), "refused", "25P03")
}

func TestOtherSitesAreRefused(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: "console: {hosts: [Weir.Example]}\n"})
	harness.Run(t, harness.Connect(t, server.URL()), "CREATE USER ann PASSWORD 'p'")
	token := loggedIn(t, server, "weir", "").token
	for _, origin := range []string{"null", " ", "http://other.example", "http://127.0.0.1:1", "http://" + server.HTTPAddress + ".other.example"} {
		c := newClient(t, server)
		c.origin, c.token = origin, token
		expect(t, c.run("SELECT 1"), "refused", "42501")
		expect(t, c.logIn("weir", ""), "42501")
	}
	for _, test := range []struct{ host, origin, role, want string }{
		{"localhost:7480", "", "weir", ""},
		{"[::1]:7480", "", "weir", ""},
		{"other.example:7480", "", "weir", "421 Misdirected Request"},
		{"localhost.other.example", "", "weir", "421 Misdirected Request"},
		{"weir.example", "", "ann", "28000"}, // in the clear
		{"192.0.2.1", "", "ann", "28000"},
		{"weir.example", "https://weir.example", "ann", ""}, // through a proxy with TLS
		{"weir.example", "https://weir.example", "weir", "28000"},
	} {
		c := newClient(t, server)
		if c.host, c.origin = test.host, test.origin; c.logIn(test.role, "p") != test.want {
			t.Errorf("%+v: got %q", test, c.logIn(test.role, "p"))
		}
	}
	expect(t, newClient(t, server).run("SELECT 1"), "refused", "28000")
}

func TestCertificateAddsHTTPS(t *testing.T) {
	path, deployment := harness.Certificate(t)
	server := harness.Serve(t, harness.Config{Deployment: deployment})
	pem, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	c := newClient(t, server)
	c.base, c.http.Transport = "https://"+server.HTTPAddress, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	c.logIn("weir", "")
	expect(t, c.run("SELECT 1"), `rows [["1"]]`)
	c.origin = "http://" + server.HTTPAddress
	expect(t, c.run("SELECT 1"), "refused", "42501")
	_, health := server.Get(t, "/healthz")
	expect(t, health, "ok")
}
