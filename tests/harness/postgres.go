package harness

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"
)

// Postgres makes an empty database for the test in the PostgreSQL 18 that
// WEIR_TEST_POSTGRES names, and returns its URL. It sorts by bytes and is in UTC, as weir is.
func Postgres(t testing.TB) string {
	t.Helper()
	address, err := url.Parse(os.Getenv("WEIR_TEST_POSTGRES"))
	if err != nil || address.Host == "" {
		t.Fatal("set WEIR_TEST_POSTGRES to the URL of a superuser of a PostgreSQL 18, as .ci/run does")
	}
	admin, name := Connect(t, address.String()), "weir_"+strings.ToLower(rand.Text())
	Run(t, admin, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C' STRATEGY file_copy")
	t.Cleanup(func() {
		if _, err := admin.Exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	Run(t, admin, "ALTER DATABASE "+name+" SET timezone = 'UTC'")
	address.Path = "/" + name
	return address.String()
}
