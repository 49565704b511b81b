package streams

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A long default costs a client nothing to send, and is copied into every exported row.
func TestLongDefaultsTakeLittleMemory(t *testing.T) {
	const inserted, copied, width = 2048, 3000, 32 << 10
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  files: {type: csv, dir: out}\n", Env: []string{"GOMAXPROCS=2"}})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, fmt.Sprintf(`create stream s export to target files (n int, filler text default repeat('x', %d));
		insert into s (n) select generate_series(1, %d)`, width, inserted))

	// Long lines make several chunks, for several workers.
	var data strings.Builder
	for n := range copied {
		fmt.Fprintf(&data, "%300d\n", inserted+1+n)
	}
	// A failure must also end the workers that wait to hand over their rows.
	if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader("x\n"+data.String()), "copy s (n) from stdin"); err == nil {
		t.Error("a bad row was taken")
	}
	if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "copy s (n) from stdin"); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the rows are delivered", func() bool { return harness.Run(t, conn, "select backlog_bytes from weir_exports") == "0" })
	if used := server.Metric(t, "go_memstats_sys_bytes"); used > 2*inserted*width {
		t.Errorf("the server has taken %.0f MiB", used/(1<<20))
	}

	files, _ := filepath.Glob(filepath.Join(server.Dir, "out", "*.csv"))
	if len(files) != 1 {
		t.Fatalf("the files are %q", files)
	}
	file, err := os.Open(files[0])
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, filler := bufio.NewScanner(file), strings.Repeat("x", width)
	lines.Scan()
	for n := 1; n <= inserted+copied; n++ {
		if !lines.Scan() || lines.Text() != fmt.Sprint(n, ",", filler) {
			t.Fatalf("row %d is %.20q", n, lines.Text())
		}
	}
	if lines.Scan() {
		t.Errorf("the file goes on with %.20q", lines.Text())
	}
}
