package access

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

// hashed is what PostgreSQL stores for password.
const hashed = "SCRAM-SHA-256$4096:FMH2a0I2WTs4wp1RGvM0dg==$DEi40V4ehXg5xZ9e6Rl6km0WsADch8ZZ5VH+NJvJG+E=:zeyLDmcrGPUxHR7HqshZ9WtFLMk8kwvOdzB0AYLMtsE="

func TestWhoGetsIn(t *testing.T) {
	server, _ := setUp(t, strings.ReplaceAll(`
		CREATE USER ann PASSWORD 'PW'; CREATE USER hashed PASSWORD '`+hashed+`'; CREATE USER bare; CREATE ROLE grp PASSWORD 'PW';
		CREATE USER expired PASSWORD 'PW' VALID UNTIL '2001-01-01'; CREATE USER valid PASSWORD 'PW' VALID UNTIL 'infinity';
		CREATE USER limited PASSWORD 'PW' CONNECTION LIMIT 1; CREATE USER barred PASSWORD 'PW'; CREATE USER root SUPERUSER;
		CREATE USER spaced PASSWORD U&'a\00A0b'; CREATE USER odd PASSWORD U&'bell\0007';
		REVOKE CONNECT ON DATABASE weir FROM PUBLIC; GRANT CONNECT ON DATABASE weir TO ann, hashed, valid, limited, spaced, odd`, "PW", password))
	server.Crash(t)
	connectAs(t, server, "limited")
	for _, c := range []struct{ user, password, options, code string }{
		{"weir", "", "", ""},
		{"ann", password, "", ""},
		{"hashed", password, "", ""},
		{"valid", password, "", ""},
		{"spaced", "a b", "", ""},
		{"odd", "bell\a", "", ""},
		{"ann", "wrong", "", "28P01"},
		{"ann", "", "", "28P01"},
		{"hashed", hashed, "", "28P01"},
		{"absent", password, "", "28P01"},
		{"bare", "", "", "28P01"},
		{"root", "", "", "28P01"},
		{"expired", password, "", "28P01"},
		{"grp", "wrong", "", "28P01"},
		{"grp", password, "", "28000"},
		{"limited", password, "", "53300"},
		{"barred", password, "", "42501"},
		{"ann", password, "&role=weir", "42501"},
		{"ann", password, "&session_authorization=weir", "42501"},
		{"ann", password, "&is_superuser=on", "55P02"},
	} {
		url := address(server, c.user, c.password, "sslmode=disable"+c.options)
		failure := expectCode(t, url, logIn(t, url), c.code)
		if c.code == "28P01" && failure.Message+failure.Detail+failure.Hint != `password authentication failed for user "`+c.user+`"` {
			t.Errorf("%s: the error tells too much: %#v", url, failure)
		}
	}
}

func TestFirstPassword(t *testing.T) {
	init := filepath.Join(t.TempDir(), "init.sql")
	if err := os.WriteFile(init, []byte("CREATE TABLE made (v int);"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := harness.Serve(t, harness.Config{Env: []string{"WEIR_PASSWORD=" + password}, Args: []string{"--init", init}})
	for _, env := range [][]string{nil, {"WEIR_PASSWORD=second"}} {
		server.Env = env
		server.Crash(t)
		expectCode(t, "no password", logIn(t, server.URL()), "28P01")
		expectRows(t, connectAs(t, server, "weir"), "SELECT count(*) FROM made", "0")
	}
	if !strings.Contains(server.Log(), "WEIR_PASSWORD has no effect") {
		t.Error("the log does not say that the second password is not used")
	}
}

func TestProfilesStayOnLoopback(t *testing.T) {
	server := &harness.Server{Dir: t.TempDir(), Config: harness.Config{Env: []string{"WEIR_PASSWORD=" + password}, Args: []string{"--pprof", "--http", ":0"}}}
	defer server.Kill()
	if err := server.Start(); err == nil || !strings.Contains(err.Error(), "--pprof needs an HTTP address on loopback") {
		t.Errorf("got %v", err)
	}
}

func TestPasswordsAreNeverShown(t *testing.T) {
	server := harness.Serve(t, harness.Config{Env: []string{"WEIR_PASSWORD=" + password}, Args: []string{"--log-level", "debug"}})
	admin, watcher := connectAs(t, server, "weir"), connectAs(t, server, "weir")
	check := func(where, text string) {
		if strings.Contains(text, password) || strings.Contains(text, "SCRAM-SHA-256$") {
			t.Errorf("%s shows a password: %.300s", where, text)
		}
	}
	for _, statement := range []string{
		"CREATE USER ann PASSWORD 'PW'", "SELECT 1; alter /**/ role ann with encrypted\npassword $$PW$$", "ALTER USER ann PASSWORD '" + hashed + "'",
		"CREATE USER ann PASSWORD 'PW'", "ALTER USER ann PASSWORD PW", "ALTER USER ann PASSWORD 'PW", `ALTER USER ann PASSWORD "PW"`,
		"ALTER USER ann PASSWORD 'it' PW'", "ALTER USER ann PASSWORD = 'PW'", "ALTER USER ann PASSWORD 'a' 'PW'", "ALTER USER PASSWORD 'PW'",
		"ALTER USER ann PASSWORD 'PW" + strings.Repeat("x", 2000) + "'",
	} {
		statement = strings.ReplaceAll(statement, "PW", password)
		if err := try(t, admin, statement); err != nil {
			check("the error of "+statement, err.Error())
		}
		check("pg_stat_activity", harness.Run(t, watcher, "SELECT query FROM pg_stat_activity"))
	}
	expectCode(t, "a password in place of the user", logIn(t, address(server, password, password, "sslmode=disable")), "28P01")
	check("pg_roles", harness.Run(t, watcher, "SELECT * FROM pg_roles, pg_user"))
	check("the log", server.Log())
	_, metrics := server.Get(t, "/metrics")
	check("the metrics", metrics)

	server.Kill()
	err := filepath.WalkDir(server.DataDir(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if strings.Contains(string(data), password) {
			t.Errorf("%s holds the password", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
