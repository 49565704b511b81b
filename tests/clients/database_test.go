package clients

import (
	_ "embed"
	"net/url"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

//go:embed testdata/schema.sql
var schema string

const password = "open-sesame"

// serve starts weir, and returns the URL of its superuser, who has a password.
func serve(t *testing.T) *url.URL { return serveDeployment(t, "") }

func serveDeployment(t *testing.T, deployment string) *url.URL {
	t.Helper()
	server := harness.Serve(t, harness.Config{Deployment: deployment, Env: []string{"WEIR_PASSWORD=" + password}})
	return withPassword(parse(t, server.URL()), password)
}

// serveSchema is serve with the shared definitions.
func serveSchema(t *testing.T) *url.URL {
	t.Helper()
	address := serve(t)
	harness.Run(t, harness.Connect(t, address.String()), schema)
	return address
}

func parse(t *testing.T, text string) *url.URL {
	t.Helper()
	address, err := url.Parse(text)
	succeed(t, err)
	return address
}

func withPassword(address *url.URL, password string) *url.URL {
	changed := *address
	changed.User = url.UserPassword(address.User.Username(), password)
	return &changed
}

// expectRows checks a query's rows as text, on a connection that is not the client's.
func expectRows(t *testing.T, address *url.URL, query, want string) {
	t.Helper()
	if got := harness.Run(t, harness.Connect(t, address.String()), query); got != want {
		t.Errorf("%s gives\n%s\nwant\n%s", query, got, want)
	}
}

// expectSample checks what a client's sample came to. The client's own
// reading would miss a mistake that the server makes in both directions.
func expectSample(t *testing.T, address *url.URL) {
	t.Helper()
	expectRows(t, address, "SELECT * FROM seen ORDER BY flag",
		`t|-32768|2147483647|-9007199254740993|1.5|0.1|12345678901234567890.0123|it's "naïve" \ ☃|AB-1|\x00ff5c|`+
			`0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f|{"a": [1, null]}|2024-02-29|12:30:45.123|2024-02-29 12:30:45.123|`+
			`2024-02-29 10:30:45.123+00|3 days 00:00:04|{1,NULL,3}|{"a b","c,d"}`+"\n"+
			`NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL`)
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
