package expr

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

var (
	update   = flag.Bool("update", false, "rewrite docs/functions.md, and with -postgres the recorded calls")
	postgres = flag.String("postgres", "", "compare random calls with the PostgreSQL at this URL")
	draws    = flag.Int("draws", 12, "how many random calls to make of each function")
)

const (
	recordedCalls = "testdata/calls.tsv"
	testZone      = "America/New_York"
	// maxSetRows is how much of a set is compared.
	maxSetRows = 6
)

// approximate lists the functions whose last digits depend on PostgreSQL's C library.
var approximate = strings.Fields("cbrt ||/ erf erfc gamma lgamma sinh cosh tanh asinh acosh atanh")

// knownDifference matches the calls where weir does not follow PostgreSQL: the zone
// of an infinite timestamp, which is refused as that of any other; the last digit
// for an enormous angle; and to_char of NaN, or of an integer that V overflows.
var knownDifference = regexp.MustCompile(`'timezone\w*'.*(infinity|Nowhere)|"(sin|cos)"\('1e308|"to_char"\('(NaN.*(S|th)'|-?\d{10,}'::int.*V)`)

// A trial is one call of a function, or for the name "::type" a cast.
type trial struct {
	name string
	args []sample
}

func (c trial) sql() string {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		if args[i] = QuoteLiteral(arg.text); arg.text == "NULL" {
			args[i] = "NULL"
		}
		args[i] += "::" + quoteType(arg.typeName)
	}
	switch {
	case strings.HasPrefix(c.name, "::"):
		return args[0] + "::" + quoteType(c.name[2:])
	case c.name == "greatest" || c.name == "least":
		return c.name + "(" + strings.Join(args, ", ") + ")"
	case !isOperator(c.name):
		return `"` + c.name + `"(` + strings.Join(args, ", ") + ")"
	}
	return strings.Join(slices.Insert(args, len(args)-1, c.name), " ")
}

func quoteType(name string) string {
	if name == "char" {
		return `"char"`
	}
	return name
}

func testEnv(t testing.TB) *Env {
	env := &Env{Format: types.DefaultFormat()}
	env.Format.Zone = must(types.LoadZone(testZone))(t)
	return env
}

// must fails the test on an error, and otherwise gives the value.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (s sample) appendTo(t testing.TB, v *types.Vector, env *Env) *types.Vector {
	if s.text == "NULL" {
		v.AppendNull()
	} else if err := v.AppendText(s.text, &env.Format); err != nil {
		t.Fatal(err)
	}
	return v
}

func (c trial) bind(args []Expr) (Expr, error) {
	if to, isCast := strings.CutPrefix(c.name, "::"); isCast {
		return new(Typer).Coerce(args[0], parseSlot(to).Type, Explicit)
	}
	return new(Typer).Call(c.name, args)
}

// run returns the result's type and values, or its SQLSTATE.
func (c trial) run(t *testing.T, env *Env) string {
	e, result, err := c.evaluate(t, env)
	if err != nil {
		return "ERROR " + string(sql.AsError(err).Code)
	}
	values := texts(result, env)
	return c.describe(e.Type(), values[:min(len(values), maxSetRows)])
}

func (c trial) evaluate(t *testing.T, env *Env) (Expr, *types.Vector, error) {
	var args []Expr
	for _, arg := range c.args {
		args = append(args, &Const{Value: arg.appendTo(t, types.NewVector(arg.typ()), env)})
	}
	e, err := c.bind(args)
	if err == nil {
		e, err = Fold(e)
	}
	if err != nil {
		return nil, nil, err
	}
	result, err := firstValues(e, env)
	return e, result, err
}

func firstValues(e Expr, env *Env) (*types.Vector, error) {
	if !IsSet(e) {
		return Compile(e, env).Eval(OneRow)
	}
	set := CompileSet(e.(*Call), env)
	if err := errors.Join(set.Load(OneRow), set.Start(0)); err != nil {
		return nil, err
	}
	values := types.NewVector(e.Type())
	for values.Len() < maxSetRows {
		more, err := set.NextValues()
		if more == nil {
			return values, err
		}
		values.AppendRange(more, 0, more.Len())
	}
	return values, nil
}

func texts(v *types.Vector, env *Env) []string {
	values := make([]string, v.Len())
	for i := range values {
		if values[i] = "NULL"; !v.IsNull(i) {
			values[i] = string(v.Text(nil, i, &env.Format))
		}
	}
	return values
}

// describe puts a result on one line, of bounded length.
func (c trial) describe(t types.Type, values []string) string {
	if x, err := strconv.ParseFloat(strings.Join(values, ""), 64); err == nil && slices.Contains(approximate, c.name) {
		values = []string{strconv.FormatFloat(x, 'g', 11, 64)}
	}
	text := strings.Join(append([]string{t.InternalName()}, values...), " ¦ ")
	if len(text) > 300 {
		text = fmt.Sprintf("%.100s… %d bytes …%s", text, len(text), text[len(text)-30:])
	}
	return strings.NewReplacer("\n", "⏎", "\t", "⇥").Replace(text)
}

// TestRecordedCalls replays calls whose results PostgreSQL 18 gave. Each line has
// a name, the arguments as type:text, and the result.
func TestRecordedCalls(t *testing.T) {
	if *postgres != "" {
		compareWithPostgreSQL(t)
		return
	}
	env := testEnv(t)
	for line := range strings.Lines(string(must(os.ReadFile(recordedCalls))(t))) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		c, want := trial{name: cells[0]}, cells[len(cells)-1]
		for _, cell := range cells[1 : len(cells)-1] {
			typeName, text, _ := strings.Cut(cell, ":")
			c.args = append(c.args, sample{typeName, text})
		}
		if got := c.run(t, env); got != want {
			t.Errorf("%s\n got %s\nwant %s", c.sql(), got, want)
		}
	}
}

// randomTrials draws calls of all functions that PostgreSQL has too, and all casts.
func randomTrials() (trials []trial) {
	for _, f := range Functions() {
		if f.Volatility >= Stable || f.Name == "time_bucket" || f.Family == Volt || f.Name == "pg_typeof" {
			continue
		}
		s, n := newSampler(f), *draws
		if f.Family == comparisons {
			n /= 4
		}
		for range n {
			if names, ok := s.types(); ok {
				trials = append(trials, trial{f.Name, s.arguments(names)})
			}
		}
	}
	names, s := slices.Sorted(maps.Keys(samples)), newSampler(notFunction)
	for _, from := range names {
		for _, to := range names {
			if from == "oidvector" && strings.HasSuffix(to, "[]") {
				continue // PostgreSQL's array would count from 0.
			}
			for i := 0; i == 0 || i < *draws/3 && CanCoerce(parseSlot(from).Type, parseSlot(to).Type, Explicit); i++ {
				trials = append(trials, trial{"::" + to, s.arguments([]string{from})})
			}
		}
	}
	return trials
}

func (c trial) ask(t *testing.T, conn *pgconn.PgConn) string {
	result := conn.ExecParams(t.Context(), "SELECT "+c.sql()+" LIMIT "+strconv.Itoa(maxSetRows), nil, nil, nil, nil)
	var typ types.Type
	for _, field := range result.FieldDescriptions() {
		typ, _ = types.FromOID(field.DataTypeOID)
	}
	read := result.Read()
	if failure, ok := errors.AsType[*pgconn.PgError](read.Err); ok {
		return "ERROR " + failure.Code
	}
	var values []string
	for _, row := range must(read.Rows, read.Err)(t) {
		if values = append(values, string(row[0])); row[0] == nil {
			values[len(values)-1] = "NULL"
		}
	}
	return c.describe(typ, values)
}

// compareWithPostgreSQL runs random calls on both, and with -update records them.
func compareWithPostgreSQL(t *testing.T) {
	conn, env := must(pgconn.Connect(t.Context(), *postgres))(t), testEnv(t)
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), "SET timezone = '"+testZone+"'").ReadAll())(t)
	var recording strings.Builder
	seen := map[string]bool{}
	for _, c := range randomTrials() {
		if seen[c.sql()] || knownDifference.MatchString(c.sql()) {
			continue
		}
		seen[c.sql()] = true
		got, want := c.run(t, env), c.ask(t, conn)
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", c.sql(), got, want)
			continue
		}
		recording.WriteString(c.name)
		for _, arg := range c.args {
			recording.WriteString("\t" + arg.typeName + ":" + arg.text)
		}
		recording.WriteString("\t" + want + "\n")
	}
	if *update {
		must(0, os.WriteFile(recordedCalls, []byte(recording.String()), 0o644))(t)
	}
}
