package examples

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

func TestAuctionThroughWeirSQL(t *testing.T) {
	server := serveAuction(t)
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	printed := output(t, server.Dir, binary, "sql", "--url", server.URL(), path("auction.sql"))
	compare(t, unalign(printed), "auction.out")
	checkAuctionExport(t, server)
}

func TestRoadsThroughWeirSQL(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	compare(t, unalign(output(t, server.Dir, binary, "sql", "--url", server.URL(), path("roads.sql"))), "roads.out")
}

func serveAuction(t *testing.T) *harness.Server {
	return harness.Serve(t, harness.Config{Deployment: read(t, path("auction.yaml"))})
}

// checkAuctionExport stops the server, which finishes its file.
func checkAuctionExport(t *testing.T, server *harness.Server) {
	t.Helper()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join(server.Dir, "export", "*.csv"))
	if err != nil || len(files) != 1 || !strings.HasPrefix(filepath.Base(files[0]), "bid_stream-") {
		t.Fatalf("want one finished file, got %q, %v", files, err)
	}
	compare(t, read(t, files[0]), "auction-export.csv")
}

var (
	// decoration is a command tag, the rule under a header, or an empty line.
	decoration = regexp.MustCompile(`(?m)^([A-Z][A-Z 0-9]*|[-+]*)\n`)
	padding    = regexp.MustCompile(`(?m)^ +| +$| *(\|) *`)
)

// unalign turns what weir sql prints into what psql -A -q does.
func unalign(printed string) string {
	return padding.ReplaceAllString(decoration.ReplaceAllString(printed, ""), "$1")
}

// output runs a program in dir, and returns what it prints. It must succeed with no complaint.
func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	printed, complaints := outputs(t, dir, program, args...)
	if complaints != "" {
		t.Fatalf("%s: %s%s", program, printed, complaints)
	}
	return printed
}

// outputs runs a program in dir, which must succeed, and returns its standard output and error.
func outputs(t *testing.T, dir, program string, args ...string) (printed, complaints string) {
	t.Helper()
	var out, errs strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, append(harness.CleanEnv(), "LC_ALL=C"), &out, &errs
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, &out, &errs)
	}
	return out.String(), errs.String()
}

func compare(t *testing.T, got, name string) {
	t.Helper()
	if want := read(t, path(name)); got != want {
		t.Errorf("got:\n%s\nbut %s has:\n%s", got, name, want)
	}
}

func path(name string) string { return filepath.Join(harness.Root(), "examples", name) }

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
