package parser

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
)

// With -postgres, the tests that have recorded answers also ask a real
// PostgreSQL 18, about random inputs too, and -update records its answers anew.
var (
	postgresURL = flag.String("postgres", "", "URL of a PostgreSQL database to compare with, as a superuser")
	randomCases = flag.Int("cases", 5000, "how many random inputs to compare with -postgres")
	randomSeed  = flag.Uint64("seed", 1, "seed of those inputs")
)

func connect(t *testing.T) *pgconn.PgConn {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), *postgresURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Conn().Close() })
	return conn
}

const valid = "valid"

// postgresVerdict returns the error that PostgreSQL's grammar finds in input.
// Nothing runs: after parsing two statements, it refuses to prepare them.
func postgresVerdict(t *testing.T, conn *pgconn.PgConn, input string) string {
	t.Helper()
	const prefix = "end;end;"
	_, err := conn.Prepare(t.Context(), "", prefix+input, nil)
	problem, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		t.Fatalf("%s: %v", input, err)
	}
	if strings.HasPrefix(problem.Message, "cannot insert multiple commands") {
		return valid
	}
	return showError(problem.Code, max(0, int(problem.Position)-len(prefix)), problem.Message)
}

// verdict is like postgresVerdict, and so counts positions in characters.
func verdict(input string) string {
	_, err := Parse(input)
	if err == nil {
		return valid
	}
	problem := sql.AsError(err)
	if problem.Position > 0 {
		problem.Position = utf8.RuneCountInString(input[:problem.Position-1]) + 1
	}
	return showError(string(problem.Code), problem.Position, problem.Message)
}

func TestErrors(t *testing.T) {
	const path = "testdata/errors"
	if *postgresURL != "" {
		conn := connect(t)
		checkGolden(t, path, *update, func(input string) string { return postgresVerdict(t, conn, input) })
	}
	checkGolden(t, path, false, verdict)
}

// A mutator damages valid statements by a token or two.
type mutator struct {
	random     *rand.Rand
	statements [][]string
	tokens     []string
}

func newMutator(t *testing.T, seed uint64, files ...string) *mutator {
	m := &mutator{random: rand.New(rand.NewPCG(seed, 0))}
	for _, file := range files {
		for _, c := range readGolden(t, "testdata/trees/"+file) {
			if !strings.HasPrefix(c.input, "#") {
				m.add(strings.ReplaceAll(c.input, "↵", "\n"))
			}
		}
	}
	return m
}

func (m *mutator) add(script string) {
	var statement []string
	for l := (lexer{source: script}); ; {
		t := l.next()
		if t.kind != endToken && t.key != ";" {
			statement = append(statement, script[t.start:t.end])
			continue
		}
		if statement != nil {
			m.statements, m.tokens, statement = append(m.statements, statement), append(m.tokens, statement...), nil
		}
		if t.kind == endToken {
			return
		}
	}
}

func (m *mutator) next() string {
	tokens := slices.Clone(m.statements[m.random.IntN(len(m.statements))])
	for range min(len(tokens), 1+m.random.IntN(2)) {
		i, other := m.random.IntN(len(tokens)), m.tokens[m.random.IntN(len(m.tokens))]
		switch m.random.IntN(3) {
		case 0:
			tokens = slices.Delete(tokens, i, i+1)
		case 1:
			tokens = slices.Insert(tokens, i+1, other)
		default:
			tokens[i] = other
		}
	}
	return strings.Join(tokens, " ")
}

// With -postgres this expects a statement that PostgreSQL's grammar refuses to
// be refused. Other differences are only logged: the token blamed may be a
// neighbour, and some mistakes that PostgreSQL finds later are syntax errors here.
func TestDamagedStatements(t *testing.T) {
	m := newMutator(t, *randomSeed, "expressions", "queries", "changes", "definitions", "session")
	var conn *pgconn.PgConn
	if *postgresURL != "" {
		conn = connect(t)
	}
	for range *randomCases {
		input := m.next()
		checkInvariants(t, input)
		if got := verdict(input); conn != nil && comparesWithPostgres(input, got) {
			if want := postgresVerdict(t, conn, input); got != want {
				t.Logf("%s\n got: %s\nwant: %s", input, got, want)
				if got == valid {
					t.Fail()
				}
			}
		}
	}
}

// comparesWithPostgres leaves out weir's own syntax, what weir refuses, and
// the errors that PostgreSQL finds only after its grammar has run.
func comparesWithPostgres(input, got string) bool {
	mentions := func(text string, phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	return !mentions(input, "stream", "target", "migrate", "or replace") && !mentions(got,
		"0A000", "0LP01", "42P11", "in password", "redundant", "named argument", "number of columns", "must be qualified", "too many dotted")
}
