//go:build peers

package live

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

const sales = `CREATE STREAM sale (item text, qty int); CREATE MATERIALIZED VIEW sold AS SELECT item, sum(qty) AS qty FROM sale GROUP BY item;
	INSERT INTO sale VALUES ('jam', 6)`

// watch runs a client that prints the large sales. It checks that each line comes while the client runs, and that Ctrl-C ends its subscription.
func watch(db *database, before, after string, args ...string) {
	t := db.t
	client := exec.CommandContext(t.Context(), args[0], args[1:]...)
	client.Env = harness.CleanEnv()
	output, _ := client.StdoutPipe()
	var complaints strings.Builder
	client.Stderr = &complaints
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	await := func(pattern string) {
		for wanted := regexp.MustCompile(pattern); !wanted.MatchString(lines.Text()); {
			if !lines.Scan() {
				t.Fatalf("it ends with %v before printing %s: %s", client.Wait(), pattern, &complaints)
			}
		}
	}
	await(before)
	db.run("INSERT INTO sale VALUES ('jam', 1)")
	await(after)
	// A cancel request that overtakes its statement is lost, as in PostgreSQL, and a user then presses the key again.
	ended := make(chan error)
	go func() { ended <- client.Wait() }()
	for running := true; running; {
		_ = client.Process.Signal(os.Interrupt)
		select {
		case <-ended:
			running = false
		case <-time.After(time.Second):
		}
	}
	db.awaitMetric("weir_subscriptions", 0)
}

func TestPsql(t *testing.T) {
	for name, psql := range harness.Psqls(t) {
		t.Run(name, func(t *testing.T) {
			db := setUp(t, sales)
			watch(db, `^add\t1\t\d+\tjam\t6$`, `^update\t1\t\d+\tjam\t7$`,
				"stdbuf", "-oL", psql, "-X", db.URL(), "-c", "COPY (SUBSCRIBE SELECT * FROM sold WHERE qty > 4) TO STDOUT")
		})
	}
}

func TestWeirSQL(t *testing.T) {
	weir, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{"SUBSCRIBE TABLE sold", "COPY (SUBSCRIBE TABLE sold) TO STDOUT"} {
		db := setUp(t, sales)
		watch(db, `add.*jam.*6`, `update.*jam.*7`, weir, "sql", "--url", db.URL(), "-c", statement)
	}
}

func TestPsycopgAsThePageShows(t *testing.T) {
	db := setUp(t, sales)
	program := regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(page(t))[1]
	watch(db, `^\[\['jam', 6\]\]$`, `^\[\['jam', 7\]\]$`,
		harness.Installed(t, "WEIR_TEST_PYTHON"), "-B", "-c", strings.Replace(program, "127.0.0.1:7432", db.Address, 1))
}

func TestAsyncpgCursor(t *testing.T) {
	const program = `
import asyncio, asyncpg, sys
async def main():
    connection = await asyncpg.connect(sys.argv[1])
    async with connection.transaction():
        async for change in connection.cursor("SUBSCRIBE SELECT * FROM sold WHERE qty > $1", 4):
            print(change["weir_op"], change["qty"], flush=True)
asyncio.run(main())`
	db := setUp(t, sales)
	watch(db, `^add 6$`, `^update 7$`, harness.Installed(t, "WEIR_TEST_PYTHON"), "-B", "-c", program, db.URL())
}

func TestJDBCFetchSize(t *testing.T) {
	const program = `
class Watch {
    public static void main(String[] args) throws Exception {
        var connection = java.sql.DriverManager.getConnection(args[0]);
        connection.setAutoCommit(false);
        var statement = connection.createStatement();
        statement.setFetchSize(1000);
        for (var changes = statement.executeQuery("SUBSCRIBE TABLE sold"); changes.next(); )
            System.out.println(changes.getString("weir_op") + " " + changes.getLong("qty"));
    }
}`
	db, file := setUp(t, sales), t.TempDir()+"/Watch.java"
	if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	watch(db, `^add 6$`, `^update 7$`, "java", "-XX:TieredStopAtLevel=1", "-cp", harness.Installed(t, "WEIR_TEST_JDBC"), file, "jdbc:postgresql://"+db.Address+"/weir?user=weir")
}
