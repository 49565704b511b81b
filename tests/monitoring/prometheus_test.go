//go:build peers

package monitoring

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const samples = "../../deploy/monitoring"

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(samples, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func program(t *testing.T, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join(harness.Installed(t, "WEIR_TEST_PROMETHEUS_BIN"), name), args...)
}

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	command := program(t, "promtool", args...)
	command.Dir, command.Stdin = samples, strings.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", args, err, output)
	}
}

func TestPromtoolPassesTheRules(t *testing.T) {
	promtool(t, "", "check", "config", "--lint-fatal", "prometheus.yml")
	promtool(t, "", "test", "rules", "alerts_test.yml")
	for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(sample(t, "alerts.yml"), -1) {
		if !strings.Contains(sample(t, "alerts_test.yml"), "alertname: "+alert[1]+"\n") {
			t.Errorf("%s has no test", alert[1])
		}
	}
}

// startPrometheus runs the sample configuration against a server, at a faster pace, and returns its address.
func startPrometheus(t *testing.T, target string) string {
	dir := t.TempDir()
	for _, name := range []string{"prometheus.yml", "alerts.yml"} {
		text := strings.NewReplacer("weir:7480", target, "15s", "500ms").Replace(sample(t, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := program(t, "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0")
	command.Dir = dir
	log, err := command.StderrPipe()
	if err := cmp.Or(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // The end of the test kills it.
	var seen string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		seen += lines.Text() + "\n"
		if address := regexp.MustCompile(`msg="Listening on" .*address=(\S+)`).FindStringSubmatch(seen); address != nil && strings.Contains(seen, "Server is ready") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address[1]
		}
	}
	t.Fatalf("Prometheus did not start:\n%s", seen)
	return ""
}

// hasData reports whether a query returns a number.
func hasData(t *testing.T, prometheus, query string) bool {
	t.Helper()
	response, err := http.PostForm("http://"+prometheus+"/api/v1/query", url.Values{"query": {query}})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	type series struct{ Value [2]any }
	var answer struct {
		Error string
		Data  struct{ Result []series }
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error != "" {
		t.Fatalf("%s: %v %s", query, err, answer.Error)
	}
	return slices.ContainsFunc(answer.Data.Result, func(s series) bool { return s.Value[1] != "NaN" })
}

func dashboardQueries(t *testing.T, instance string) (queries []string) {
	type panel struct{ Targets []struct{ Expr string } }
	var dashboard struct{ Panels []panel }
	text := strings.NewReplacer("$instance", instance, "$__rate_interval", "5m").Replace(sample(t, "dashboard.json"))
	if err := json.Unmarshal([]byte(text), &dashboard); err != nil {
		t.Fatal(err)
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	variable := regexp.MustCompile(`label_values\((\w+), instance\)`).FindStringSubmatch(text)
	if variable == nil || len(queries) != strings.Count(text, `"expr"`) {
		t.Fatalf("found %d queries, and the variable %q", len(queries), variable)
	}
	return append(queries, variable[1])
}

func TestPrometheusAnswersEveryQueryOfTheDashboard(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: "export: {archive: {type: csv, dir: export}}"})
	prometheus, conn := startPrometheus(t, server.HTTPAddress), harness.Connect(t, server.URL())
	harness.Run(t, conn, `
		CREATE STREAM s EXPORT TO TARGET archive (day date);
		CREATE STREAM lost EXPORT TO TARGET undeclared (x int);
		CREATE MATERIALIZED VIEW v USING TTL 7 DAYS ON COLUMN day AS SELECT day, count(*) FROM s GROUP BY day`)
	harness.Eventually(t, "Prometheus scrapes", func() bool { return hasData(t, prometheus, "weir_view_groups") })
	harness.Run(t, conn, "INSERT INTO s VALUES (current_date), ('2001-01-01'); INSERT INTO lost VALUES (1)")
	if _, err := conn.Exec(t.Context(), "SELECT 1/0"); err == nil {
		t.Fatal("no error")
	}
	for _, query := range append(dashboardQueries(t, server.HTTPAddress), `ALERTS{alertname="WeirExportDown", stream="lost"}`) {
		harness.Eventually(t, query+" has data", func() bool { return hasData(t, prometheus, query) })
	}

	_, metrics := server.Get(t, "/metrics")
	promtool(t, metrics, "check", "metrics")
	// The rules' own tests make their series up. Importers and clusters need Kafka.
	for _, name := range regexp.MustCompile(`(?m)^ *expr:.*`).FindAllString(sample(t, "alerts.yml"), -1) {
		for _, metric := range regexp.MustCompile(`weir_\w+`).FindAllString(name, -1) {
			if metric != "weir_import_up" && metric != "weir_cluster_up" && !hasData(t, prometheus, metric) {
				t.Errorf("a rule reads %s, which does not exist", metric)
			}
		}
	}
}
