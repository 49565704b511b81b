package limits

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func checkBothSides(t *testing.T, memory string, cases []Case) {
	server := harness.Serve(t, harness.Config{Args: []string{"--memory", memory}})
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			conn := harness.Connect(t, server.URL())
			// The size that fits comes last, to show that a refusal leaves the session whole.
			for _, n := range append(c.Past, c.Within) {
				harness.Run(t, conn, "BEGIN")
				_, err := conn.Exec(t.Context(), c.Statements(n))
				refusal, refused := errors.AsType[*pgconn.PgError](err)
				if n == c.Within && err != nil || n != c.Within && (!refused || sql.Code(refusal.Code) != c.Code) {
					t.Errorf("with %d: %.300v", n, err)
				}
				harness.Run(t, conn, "ROLLBACK; DEALLOCATE ALL")
			}
		})
	}
}

func TestEachLimitHoldsOnBothSides(t *testing.T) { checkBothSides(t, "4GiB", Cases()) }

func TestWhatOutgrowsTheMemoryFailsAlone(t *testing.T) { checkBothSides(t, Memory, MemoryCases()) }

func TestTheManualHasEveryLimit(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	source, err := parser.ParseFile(token.NewFileSet(), "../../sql/limits.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(source) {
		if limit, ok := node.(*ast.ValueSpec); ok && !strings.Contains(string(page), "`"+limit.Names[0].Name+"`") {
			t.Errorf("docs/limits.md lacks %s", limit.Names[0].Name)
		}
	}
}
