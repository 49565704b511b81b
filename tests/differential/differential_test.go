//go:build peers

package differential

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

var (
	firstSeed   = flag.Uint64("seed", 0, "the seed of the first case")
	cases       = flag.Uint64("cases", 6000, "the number of cases")
	maxFailures = flag.Int("failures", 10, "the number of differences that ends the run")
	showErrors  = flag.Bool("errors", false, "log the cases that fail alike on both servers")
)

const seedsPerTables = 1000

func TestMain(m *testing.M) { harness.Main(m) }

func newGenerator(seed, stream uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, stream))}
}

// A run compares the two servers, and counts what it sees.
type run struct {
	*testing.T
	weir, postgres *pgx.Conn
	seed           uint64
	// setup makes the present tables.
	setup  []string
	tables []table

	counts      map[string]int
	differences int
}

func TestAgainstPostgres(t *testing.T) {
	r := &run{T: t, counts: map[string]int{}}
	r.weir, r.postgres = harness.Connect(t, harness.Serve(t, harness.Config{}).URL()), harness.Connect(t, harness.Postgres(t))
	harness.Run(t, r.postgres, "SET jit = off")
	for r.seed = *firstSeed; r.seed < *firstSeed+*cases && r.differences < *maxFailures; r.seed++ {
		if r.tables == nil || r.seed%seedsPerTables == 0 {
			r.makeTables()
		}
		r.runCase()
	}
	t.Logf("seeds %d to %d: %d differences; %v", *firstSeed, r.seed-1, r.differences, r.counts)
	if *cases == 1 {
		t.Logf("the tables:\n%s;", strings.Join(r.setup, ";\n"))
	}
}

func (r *run) makeTables() {
	g := newGenerator(r.seed/seedsPerTables, 1)
	zone := "SET TIME ZONE '" + g.oneOf("UTC", "America/New_York", "Asia/Kolkata") + "'"
	r.setup, r.tables = append([]string{zone}, g.makeTables()...), g.tables
	harness.Run(r, r.weir, strings.Join(r.setup, ";"))
	harness.Run(r, r.postgres, strings.Join(r.setup, ";")+"; ANALYZE edges, t0, t1, t2, t3, t4, t5, t6")
}

func (r *run) runCase() {
	g := newGenerator(r.seed, 0)
	long := r.tables[len(r.tables)-1]
	g.tables, g.reads = r.tables[:len(r.tables)-1], 1+g.IntN(4)
	var topic string
	var c comparison
	switch choice := g.IntN(200); {
	case choice < 98:
		topic, c = "expressions", r.compareExpression(g)
	case choice < 110:
		topic, c = "queries", r.compare(g.edgeQuery())
	case choice < 111:
		g.reads = 1
		from := g.aliased(long)
		if g.percent(30) {
			other := g.aliased(pick(g, g.tables))
			from = combine(from, g.oneOf(" JOIN ", " LEFT JOIN ", " FULL JOIN "), other, fmt.Sprint(" ON ", from.columns[g.IntN(3)], " = ", other.columns[0]))
		}
		topic, c = "queries", r.compare(g.selectFrom(from, nil, scope{}))
	case choice < 184:
		topic, c = "queries", r.compare(g.query(g.kinds(1+g.IntN(3)), scope{}, true))
	default:
		t := pick(g, g.tables)
		check := "SELECT * FROM " + t.name + g.maybe(" WHERE "+g.condition(scope{columns: t.columns, flat: true}))
		topic, c = "changes", r.compare("BEGIN", g.change(t), check, "ROLLBACK")
	}
	r.counts[topic]++
	if slices.Contains(c.postgres.lines, "ERROR XX000") && !c.weir.failed {
		r.counts["internal errors of PostgreSQL"]++
	} else if c.differs() && r.lacksType(c) {
		r.counts["types that weir refuses by name"]++
	} else if c.differs() {
		r.differences++
		r.Errorf("seed %d (%s):\n%s", r.seed, r.setup[0], c)
	} else if c.postgres.failed {
		r.counts[topic+" that fail on both"]++
		if *showErrors {
			r.Logf("seed %d fails on both: %s: %s", r.seed, c.postgres.lines[0], strings.Join(c.statements, "; "))
		}
	}
}

var lackingType = regexp.MustCompile(`^ERROR 0A000: .*(of type (bit|time with time zone)|a multidimensional array) is not supported`)

// lacksType reports whether an operand of a stray type has led to a type that weir is known to lack.
func (r *run) lacksType(c comparison) bool {
	if len(c.statements) > 1 {
		return false
	}
	lines, err := harness.Outcome(r.Context(), r.weir.PgConn(), c.statements[0], "", true)
	return err == nil && len(lines) > 0 && lackingType.MatchString(lines[0])
}

// compareExpression compares one expression, over constants or a few rows. The
// package's documentation says why a difference makes it turn to the parts.
func (r *run) compareExpression(g *generator) comparison {
	g.wild = true
	s := scope{flat: true}
	low, count := g.IntN(edgeRows), pick(g, []int{0, 1, 1, 3, 8})
	if count > 0 {
		s.columns = edges.columns
	}
	over := func(text string, low, count int) comparison {
		if count == 0 {
			return r.compare("SELECT " + text)
		}
		return r.compare(fmt.Sprintf("SELECT %s FROM edges WHERE id BETWEEN %d AND %d ORDER BY id", text, low, low+count-1))
	}
	f := pick(g, forms)
	k := (&builder{generator: g, bound: map[string]string{}}).kind(f.result)
	text := g.fill(f, k, s, 1+g.IntN(4), nil).text
	whole := over(text, low, count)
	if !whole.differs() {
		return whole
	}
	for _, cast := range g.casts {
		// A cast explains a difference only if one server skipped it, and the other failed as it does.
		c := over(cast, low, count)
		explains := slices.Equal(c.weir.lines, whole.weir.lines) || slices.Equal(c.weir.lines, whole.postgres.lines)
		if whole.weir.failed != whole.postgres.failed && c.weir.failed && !c.differs() && explains && strings.HasPrefix(c.weir.lines[0], "ERROR 22") {
			r.counts["expressions cut to a part"]++
			return c
		}
	}
	for _, part := range append(g.parts, text) {
		c := over(part, low, count)
		if c.differs() && c.weir.failed && c.postgres.failed {
			for row := low; row < low+count; row++ {
				if c = over(part, row, 1); c.differs() || c.postgres.failed {
					break
				}
			}
		}
		if c.differs() {
			return c
		}
		if c.postgres.failed {
			r.counts["expressions cut to a part"]++
			r.Logf("seed %d is cut to %s from\n%s", r.seed, part, whole)
			return c
		}
	}
	return whole
}

// An outcome is what one server made of some statements.
type outcome struct {
	lines  []string
	failed bool
}

type comparison struct {
	statements     []string
	weir, postgres outcome
}

func (c comparison) differs() bool { return !slices.Equal(c.weir.lines, c.postgres.lines) }

// String shows the outcomes from the first line that differs.
func (c comparison) String() string {
	same := 0
	for same < min(len(c.weir.lines), len(c.postgres.lines)) && c.weir.lines[same] == c.postgres.lines[same] {
		same++
	}
	show := func(o outcome) string {
		return fmt.Sprintf("%d lines; from line %d: %.200q", len(o.lines), same+1, o.lines[same:min(same+3, len(o.lines))])
	}
	return fmt.Sprintf("%s;\nweir:       %s\nPostgreSQL: %s", strings.Join(c.statements, ";\n"), show(c.weir), show(c.postgres))
}

func (r *run) compare(statements ...string) comparison {
	c := comparison{statements, r.outcome(r.weir, statements, false), r.outcome(r.postgres, statements, false)}
	if !c.differs() {
		return c
	}
	declared := comparison{statements, r.outcome(r.weir, statements, true), r.outcome(r.postgres, statements, true)}
	if declared.differs() {
		return c
	}
	r.counts["cases with types as declared"]++
	return declared
}

// outcome runs statements. With declared, the columns are those that a statement has before it is planned.
func (r *run) outcome(conn *pgx.Conn, statements []string, declared bool) (o outcome) {
	for _, statement := range statements {
		lines, err := harness.Outcome(r.Context(), conn.PgConn(), statement, "", false)
		if err != nil {
			r.Fatalf("seed %d: %s: %v", r.seed, statement, err)
		}
		o.failed = o.failed || len(lines) == 1 && strings.HasPrefix(lines[0], "ERROR ")
		if declared && !o.failed {
			r.declare(conn, statement, lines)
		}
		o.lines = append(o.lines, lines...)
	}
	return o
}

var modifier = regexp.MustCompile(`\([-\d,]+\)|(interval) (year|month|day|hour|minute|second)( to \w+)?`)

// declare replaces the type modifiers in the heading of a result by those that Describe gives.
func (r *run) declare(conn *pgx.Conn, statement string, lines []string) {
	description, err := conn.PgConn().Prepare(r.Context(), "", statement, nil)
	if err != nil {
		r.Fatalf("seed %d: %s: %v", r.seed, statement, err)
	}
	for _, field := range description.Fields {
		lines[0] = fmt.Sprint(modifier.ReplaceAllString(lines[0], "$1"), " ", field.TypeModifier)
	}
}
