//go:build peers

package clients

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

// interpreter returns the command that runs a program, by its file's extension.
func interpreter(t *testing.T, file string) []string {
	switch filepath.Ext(file) {
	case ".py":
		return []string{harness.Installed(t, "WEIR_TEST_PYTHON"), "-B", file}
	case ".cjs":
		return []string{"env", "NODE_PATH=" + harness.Installed(t, "WEIR_TEST_NODE_MODULES"), "node", file}
	case ".java":
		return []string{"java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp", harness.Installed(t, "WEIR_TEST_JDBC"), file}
	case ".go":
		return []string{"go", "run", file}
	}
	return []string{"env", "PATH=" + harness.Installed(t, "WEIR_TEST_POSTGRES_BIN") + ":" + os.Getenv("PATH"), "bash", "-e", file}
}

// run runs a client, which finds the database in its environment, and returns all that it prints.
func run(t *testing.T, address *url.URL, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	password, _ := address.User.Password()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	// A zone away from UTC shows up any value that is wrongly converted.
	command.Env = append(harness.CleanEnv(), "TZ=Asia/Kolkata", "LC_ALL=C.UTF-8", "PSQLRC="+os.DevNull,
		"PGHOST="+address.Hostname(), "PGPORT="+address.Port(), "PGDATABASE="+address.Path[1:],
		"PGUSER="+address.User.Username(), "PGPASSWORD="+password)
	if root := address.Query().Get("sslrootcert"); root != "" {
		command.Env = append(command.Env, "PGSSLMODE=verify-full", "PGSSLROOTCERT="+root, "NODE_EXTRA_CA_CERTS="+root)
	}
	output, err := command.CombinedOutput()
	return string(output), err
}

// passes runs a program that has its own assertions.
func passes(t *testing.T, address *url.URL, program string, args ...string) {
	t.Helper()
	if output, err := run(t, address, append(interpreter(t, filepath.Join("programs", program)), args...)...); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// postgresSchema has PostgreSQL stand in for weir: tables for the streams, and triggers that refresh the views.
func postgresSchema(t *testing.T) *url.URL {
	address := harness.Postgres(t)
	harness.Run(t, harness.Connect(t, address), strings.ReplaceAll(schema, "CREATE STREAM", "CREATE TABLE")+`
		CREATE FUNCTION refresh() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN EXECUTE 'REFRESH MATERIALIZED VIEW ' || TG_ARGV[0]; RETURN NULL; END $$;
		CREATE TRIGGER refresh AFTER INSERT ON bids EXECUTE FUNCTION refresh('totals');
		CREATE TRIGGER refresh AFTER INSERT ON samples EXECUTE FUNCTION refresh('seen')`)
	return parse(t, address)
}

// onBoth runs a client against weir and against PostgreSQL.
func onBoth(t *testing.T, name string, client func(t *testing.T, address *url.URL)) {
	for server, start := range map[string]func(*testing.T) *url.URL{"weir": serveSchema, "PostgreSQL": postgresSchema} {
		t.Run(name+"/"+server, func(t *testing.T) {
			t.Parallel()
			address := start(t)
			client(t, address)
			expectSample(t, address)
		})
	}
}

func TestDrivers(t *testing.T) {
	for name, program := range map[string][]string{
		"psycopg":             {"use_psycopg.py"},
		"psycopg2":            {"use_psycopg2.py"},
		"asyncpg":             {"use_asyncpg.py"},
		"SQLAlchemy-psycopg":  {"use_sqlalchemy.py", "psycopg"},
		"SQLAlchemy-psycopg2": {"use_sqlalchemy.py", "psycopg2"},
		"node-postgres":       {"use_pg.cjs"},
		"JDBC":                {"UseJdbc.java"},
	} {
		onBoth(t, name, func(t *testing.T, address *url.URL) { passes(t, address, program[0], program[1:]...) })
	}
}

// TestTLS has a driver on each TLS library check the certificate, and then do all its work.
func TestTLS(t *testing.T) {
	for _, program := range []string{"use_psycopg.py", "use_asyncpg.py", "use_pg.cjs", "UseJdbc.java"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			root, deployment := harness.Certificate(t)
			address := serveDeployment(t, deployment)
			address.RawQuery = url.Values{"sslmode": {"verify-full"}, "sslrootcert": {root}}.Encode()
			harness.Run(t, harness.Connect(t, address.String()), schema)
			passes(t, address, program)
			expectSample(t, address)
		})
	}
}

func TestPsql(t *testing.T) {
	want, err := os.ReadFile("programs/use_psql.out")
	succeed(t, err)
	for version, psql := range harness.Psqls(t) {
		onBoth(t, version, func(t *testing.T, address *url.URL) {
			// The script ends in a cancel, which psql counts as a failure.
			got, _ := run(t, address, psql, "--no-align", "--tuples-only", "--file", "programs/use_psql.sql")
			if got = strings.ReplaceAll(got, "psql:programs/use_psql.sql:", "line "); got != string(want) {
				t.Errorf("psql printed\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// psql 15 sends the line that ends inline CSV as data, which PostgreSQL 18 refuses.
func TestPsqlInlineCSV(t *testing.T) {
	address, script := serveSchema(t), filepath.Join(t.TempDir(), "load.sql")
	succeed(t, os.WriteFile(script, []byte("COPY bids (item, amount) FROM STDIN CSV;\n1,2.5\n\\.\n"), 0o600))
	for version, psql := range harness.Psqls(t) {
		if got, err := run(t, address, psql, "--file", script); got != "COPY 1\n" {
			t.Errorf("%s: %v\n%s", version, err, got)
		}
	}
	expectTotal(t, address, 1, "2|5.00")
}
