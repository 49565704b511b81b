//go:build peers

package psql

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// eachVersion runs a test once for each psql, against one server.
func eachVersion(t *testing.T, test func(t *testing.T, psql string)) {
	for version, psql := range map[string]string{
		"15": os.Getenv("WEIR_TEST_PSQL"),
		"18": filepath.Join(os.Getenv("WEIR_TEST_POSTGRES_BIN"), "psql"),
	} {
		t.Run(version, func(t *testing.T) { test(t, psql) })
	}
}

// withSchema creates the shared definitions, and then more, in the database at url.
func withSchema(t *testing.T, url, more string) string {
	schema, err := os.ReadFile("testdata/schema.sql")
	if err != nil {
		t.Fatal(err)
	}
	harness.Run(t, harness.Connect(t, url), string(schema)+more)
	return url
}

const streams = `CREATE STREAM bids EXPORT TO TARGET archive (item bigint NOT NULL, amount numeric DEFAULT 1);
	CREATE MATERIALIZED VIEW best AS SELECT item, max(amount) FROM bids GROUP BY item`

// describe returns what a backslash command prints, with no padding.
func describe(t *testing.T, psql, url, command string) string {
	t.Helper()
	run := exec.CommandContext(t.Context(), psql, "--no-psqlrc", "--no-align", "--command", command, url)
	run.Env = harness.CleanEnv()
	output, err := run.CombinedOutput()
	if strings.Contains(string(output), "ERROR") || len(output) == 0 {
		t.Errorf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func TestDescribeAsOnPostgres(t *testing.T) {
	weir, postgres := withSchema(t, harness.Serve(t, harness.Config{}).URL(), ""), withSchema(t, harness.Postgres(t), "")
	owner := harness.Run(t, harness.Connect(t, postgres), "SELECT current_user")
	owners := regexp.MustCompile(`\b(weir|pg_database_owner|` + owner + `)\b`)
	sizes := regexp.MustCompile(`\d+ (bytes|kB)`)
	neutral := func(output string) string {
		return sizes.ReplaceAllString(owners.ReplaceAllString(output, "OWNER"), "SIZE")
	}
	eachVersion(t, func(t *testing.T, psql string) {
		for _, command := range []string{
			`\d`, `\d+`, `\d items`, `\d+ items`, `\d shop.*`, `\d cheap`, `\d+ cheap`, `\d tickets`, `\d items_line_seq`,
			`\d items_id_seq`, `\d+ items_by_price`, `\d nothing`, `\dt`, `\dt+ shop.*`, `\dm`, `\dv`, `\di`, `\di+`, `\ds`,
			`\dn`, `\dp`, `\df`, `\df repeat`, `\da`, `\dT`, `\dD`, `\dy`, `\dE`, `\dP`, `\ddp`, `\sv cheap`,
		} {
			if got, want := describe(t, psql, weir, command), describe(t, psql, postgres, command); neutral(got) != neutral(want) {
				t.Errorf("%s printed\n%s\nand on PostgreSQL\n%s", command, got, want)
			}
		}
	})
}

func TestDescribeWhatIsWeirsOwn(t *testing.T) {
	weir := withSchema(t, harness.Serve(t, harness.Config{}).URL(), streams)
	eachVersion(t, func(t *testing.T, psql string) {
		for command, want := range map[string]string{
			`\dt`:             "public|bids|table|weir",
			`\dt+ bids`:       "|permanent|stream|",
			`\d+ bids`:        "amount|numeric|||1|",
			`\dm`:             "public|best|materialized view|weir",
			`\d+ best`:        "View definition:\n SELECT item, max(amount) FROM bids GROUP BY item;",
			`\d weir_exports`: "backlog_bytes|bigint",
			`\dS`:             "pg_catalog|pg_class|table|weir",
			`\dn+`:            "shop|weir||what we sell",
			`\l+`:             "|pg_default|",
			`\du`:             "weir|Superuser",
			`\du+`:            "weir|Superuser",
			`\l`:              "weir|weir|UTF8|",
			`\df+ lower`:      "pg_catalog|lower|text|text|func|immutable",
			`\dfa count`:      "pg_catalog|count|bigint|",
			`\dTS integer`:    "pg_catalog|integer",
			`\dx`:             "(0 rows)",
			`\dconfig *zone`:  "TimeZone|",
		} {
			if got := describe(t, psql, weir, command); !strings.Contains(got, want) {
				t.Errorf("%s printed\n%s\nwithout %q", command, got, want)
			}
		}
	})
}

func TestTabCompletion(t *testing.T) {
	weir := withSchema(t, harness.Serve(t, harness.Config{}).URL(), streams)
	completions := [][2]string{
		{"SELECT * FROM che", "cheap"}, {"SELECT * FROM sho", "shop."}, {"SELECT * FROM shop.o", "shop.orders"},
		{"INSERT INTO bi", "bids"}, {"UPDATE items SET sto", "stock"}, {"DROP MATERIALIZED VIEW be", "best"},
		{"DROP INDEX items_b", "items_by_price"}, {"ALTER SEQUENCE tic", "tickets"}, {"DROP SCHEMA sh", "shop"},
		{"ALTER TABLE items DROP CONSTRAINT items_st", "items_stock_check"}, {"DROP TYPE pg_node", "pg_node_tree"},
		{"ALTER ROLE we", "weir"}, {"DROP DATABASE we", "weir"}, {"SET statement_t", "statement_timeout"},
		{"SHOW search_", "search_path"}, {"DROP FUNCTION pg_size_pr", "pg_size_pretty"},
	}
	eachVersion(t, func(t *testing.T, psql string) {
		// After the tab, control-A goes to the start of the line, to echo it and not run it.
		var keys strings.Builder
		for _, completion := range completions {
			keys.WriteString(completion[0] + "\t\x01\\echo >\n")
		}
		// script gives psql the terminal without which it completes nothing.
		run := exec.CommandContext(t.Context(), "script", "--quiet", "--command", psql+" --no-psqlrc '"+weir+"'", os.DevNull)
		run.Env = append(harness.CleanEnv(), "TERM=dumb", "PSQL_HISTORY="+os.DevNull)
		run.Stdin = strings.NewReader(keys.String() + "\\q\n")
		output, err := run.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		for _, completion := range completions {
			typed := completion[0][:strings.LastIndex(completion[0], " ")+1]
			if !strings.Contains(string(output), "\n>"+typed+completion[1]) {
				t.Errorf("%q was not completed to %q", completion[0], completion[1])
			}
		}
		if t.Failed() {
			t.Logf("%s", output)
		}
	})
}
