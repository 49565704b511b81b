//go:build peers

package types

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

var record = flag.Bool("record", false, "rewrite the outcomes in testdata from PostgreSQL")

// A postgres is a session with the PostgreSQL that WEIR_TEST_POSTGRES names.
type postgres struct {
	t    *testing.T
	conn *pgconn.PgConn
	zone string
}

func connect(t *testing.T) *postgres {
	url := os.Getenv("WEIR_TEST_POSTGRES")
	if url == "" {
		t.Fatal("set WEIR_TEST_POSTGRES to the URL of a PostgreSQL 18")
	}
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(t.Context()) })
	return &postgres{t: t, conn: conn}
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// evaluate returns the outcome of an expression.
func (p *postgres) evaluate(expression string) string {
	result := p.conn.ExecParams(p.t.Context(), "SELECT x, x FROM (SELECT "+expression+") t(x)", nil, nil, nil, []int16{0, 1}).Read()
	if refusal, ok := errors.AsType[*pgconn.PgError](result.Err); ok {
		return errorOutcome(refusal.Code, refusal.Message)
	} else if result.Err != nil {
		p.t.Fatal(result.Err)
	}
	return valueOutcome(result.Rows[0][0], result.Rows[0][1])
}

func (p *postgres) setZone(zone string) {
	if p.zone != zone {
		p.zone = zone
		p.evaluate("set_config('TimeZone', " + literal(zone) + ", false)")
	}
}

func (p *postgres) outcome(in input) string {
	p.setZone(in.zone)
	name := typeNamed(p.t, in.typeName).String()
	return p.evaluate(literal(in.text) + "::" + name)
}

func edgeInputs(t *testing.T) (inputs []input) {
	data, err := os.ReadFile("testdata/edges.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(data), "\n= ")[1:] {
		heading, body, _ := strings.Cut(strings.TrimSuffix(section, "\n"), "\n")
		names, zones, _ := strings.Cut(heading, "@")
		for zone := range strings.FieldsSeq(cmp.Or(zones, "UTC")) {
			for name := range strings.FieldsSeq(names) {
				for text := range strings.SplitSeq(strings.ReplaceAll(body, "\n", "|"), "|") {
					inputs = append(inputs, input{name, zone, text})
				}
			}
		}
	}
	return inputs
}

// spell fills a pattern: each 9 becomes a digit, each 5 one up to 5, and so on, and # up to 12 digits.
func spell(r *rand.Rand, pattern string) string {
	var text []byte
	for _, c := range []byte(pattern) {
		switch {
		case c == '#':
			text = append(text, spell(r, strings.Repeat("9", 1+r.IntN(1+r.IntN(12))))...)
		case isDigit(c):
			text = append(text, '0'+byte(r.IntN(int(c-'0')+1)))
		default:
			text = append(text, c)
		}
	}
	return string(text)
}

// compose spells one pattern from each list of alternatives.
func compose(r *rand.Rand, lists ...string) (text string) {
	for _, list := range lists {
		patterns := strings.Split(list, "|")
		text += spell(r, patterns[r.IntN(len(patterns))])
	}
	return text
}

func randomNumber(r *rand.Rand) string {
	return compose(r, "||-", "#|#.#|#.99|0.000#|##.##|#e9|#.#e-19")
}

func randomInterval(r *rand.Rand) string {
	const amount, unit = "9|99|-99|9.9|-9.#|#", " years | mon | w | days |h | min | s | ms "
	return compose(r, amount, unit, "||9 d |-99 mons |9-9 ", "|||29:59|-99:59:59.#|9.# sec", "||| ago")
}

func randomInputs(r *rand.Rand, zone string) []input {
	pick := func(names string) string { all := strings.Fields(names); return all[r.IntN(len(all))] }
	year := strconv.Itoa(1900 + r.IntN(200))
	moment := strings.Replace(compose(r,
		"Y-09-29|Y-09-29|Y-11-31|9999-9-19|9/19/Y|9/19/99|Y0929|Mar 19 Y|19 oct 99|19-Nov-Y|Y.299",
		"| 19:59| 19:59:59|T19:59:59.#| 29:59:69.999| 9:59 pm| 195959",
		"|||Z|+09|-19:30| -0900| EST| Europe/Paris| BC"), "Y", year, 1)
	return []input{
		{pick("int2 int4 int8"), zone, compose(r, "|-", "#|##")},
		{pick("float4 float8 numeric numeric(12,3)"), zone, randomNumber(r)},
		{"float8", zone, fmt.Sprint(math.Float64frombits(r.Uint64()))},
		{"float4", zone, fmt.Sprint(math.Float32frombits(r.Uint32()))},
		{pick("float4 float8"), zone, compose(r, "#e19|999e19")},
		{pick("date time timestamp timestamptz timestamptz"), zone, moment},
		{"interval", zone, randomInterval(r)},
	}
}

// TestAgainstPostgres compares the edge cases and many random inputs.
func TestAgainstPostgres(t *testing.T) {
	const rounds, recordedRounds = 1500, 20
	p, r := connect(t), rand.New(rand.NewPCG(1, 2))
	var recorded []byte
	compare := func(inputs []input, keep bool) {
		for _, in := range inputs {
			want := p.outcome(in)
			if got := in.outcome(t); got != want {
				t.Errorf("%q:\n got %.200s\nwant %.200s", in, got, want)
			}
			if keep {
				recorded = fmt.Appendf(recorded, recordedLine, in.typeName, in.zone, in.text, want)
			}
		}
	}
	compare(edgeInputs(t), true)
	for _, zone := range []string{"UTC", "America/Sao_Paulo", "Asia/Kathmandu"} {
		for round := range rounds {
			compare(randomInputs(r, zone), round < recordedRounds)
		}
	}
	save(t, recordedPath, recorded)
}

func randomOperand(r *rand.Rand, k Kind) string {
	rare := r.IntN(8) == 0
	switch {
	case k == Int4:
		return compose(r, "9|-9|29")
	case k == Interval && rare:
		return compose(r, "infinity|-infinity|1999999999 days|-1999999999 mons|1 day|-1 mon")
	case k == Interval:
		return compose(r, "|99 mons |-9 years ", "|99 days |-99 days ", "0:00|99:59:59.999|-999:59")
	case k == Timestamptz && rare:
		return []string{"infinity", "-infinity", "2024-03-09 02:30", "2024-11-02 01:30"}[r.IntN(4)]
	case k == Timestamptz:
		return "20" + compose(r, "39") + "-" + []string{"01-31", "03-10", "11-01"}[r.IntN(3)] + compose(r, " 19:59:59.9")
	case rare:
		return compose(r, "0|0.00|NaN|inf|-inf")
	default:
		return randomNumber(r)
	}
}

func TestArithmeticAgainstPostgres(t *testing.T) {
	const rounds, recordedRounds = 1000, 25
	p, r, f := connect(t), rand.New(rand.NewPCG(3, 4)), formatIn(t, arithmeticZone)
	p.setZone(arithmeticZone)
	all := operations(f)
	var recorded []byte
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for round := range rounds {
			o := all[name]
			left, right := randomOperand(r, o.left), randomOperand(r, o.right)
			want := p.evaluate(fmt.Sprintf("%s FROM (SELECT %s::%s a, %s::%s b) operands", o.sql, literal(left), o.left, literal(right), o.right))
			if !strings.HasPrefix(want, "ERROR") {
				want = want[:strings.LastIndexByte(want, ' ')]
			}
			if got := o.outcome(left, right, f); got != want {
				t.Errorf("%s %q %q: got %s, want %s", name, left, right, got, want)
			}
			if round < recordedRounds {
				recorded = fmt.Appendf(recorded, arithmeticLine, name, left, right, want)
			}
		}
	}
	save(t, arithmeticPath, recorded)
}

func save(t *testing.T, path string, recorded []byte) {
	if *record {
		if err := os.WriteFile(path, recorded, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
