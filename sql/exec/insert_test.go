package exec

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A sink is a store with one stream, s, whose rows it collects.
type sink struct {
	Store
	stream *catalog.Relation
	ctx    *plan.Context
	rows   *types.Batch
}

func newSink(columns ...catalog.Column) *sink {
	stream := &catalog.Relation{Schema: catalog.PublicSchema, Name: "s", Kind: catalog.Stream, Columns: columns}
	for i := range columns {
		columns[i].ID = catalog.ColumnID(i + 1)
	}
	id, definitions := catalog.New().NewID()
	stream.ID = id
	scope := definitions.Put(stream).Scope([]string{"public"})
	return &sink{stream: stream, ctx: &plan.Context{Scope: scope}, rows: types.NewBatch(stream.Types()...)}
}

func (s *sink) Insert(_ *catalog.Relation, rows *types.Batch) error {
	s.rows.AppendRange(rows, 0, rows.Len)
	return nil
}

func (s *sink) prepare(text string, params ...*types.Vector) (*Executor, error) {
	statements, err := parser.Parse(text)
	if err != nil {
		return nil, err
	}
	p, err := plan.Build(statements[0], s.ctx)
	return New(p, &expr.Env{Format: types.DefaultFormat(), Params: params}), err
}

func (s *sink) run(t testing.TB, e *Executor) error {
	s.rows.Reset()
	defer e.Close()
	return e.Open(t.Context(), s)
}

// outcome returns the stored form of the rows that a statement inserts, or its error.
func (s *sink) outcome(t *testing.T, text string, params ...*types.Vector) string {
	e, err := s.prepare(text, params...)
	if err == nil {
		err = s.run(t, e)
	}
	if err != nil {
		return err.Error()
	}
	var encoded []byte
	for row := range s.rows.Len {
		for _, column := range s.rows.Columns {
			encoded = column.Encode(encoded, row)
		}
	}
	return fmt.Sprintf("%x", encoded)
}

func TestLiteralsReadAsExpressions(t *testing.T) {
	cells := strings.Split("NULL|true|0|-0|-0.0|-0e5|007|32768|2147483648|99999999999999999999|1.5|2.50|1e3|1e-400|1e39|16777217|0.1|"+
		"''|'1'|' t '|'1.55'|'abcd'|'ab  '|'2027-01-04 09:00:00.6'|'{1}'|'1'::int|1::text|1.5::float8|'a '::bpchar|'1'::interval|"+
		"'2027-01-04 09:00:00.6'::timestamp|NULL::date|'abcd'::varchar|true::int", "|")
	for _, name := range []string{
		"boolean", "smallint", "integer", "bigint", "real", "float8", "numeric", "numeric(3,1)", "text", "varchar(3)",
		"char(3)", "timestamp(0)", "interval day", "integer[]", "jsonb",
	} {
		null, err := parser.ParseExpr("NULL::" + name)
		if err != nil {
			t.Fatal(err)
		}
		typed, err := plan.BindExpr(null, nil, "", &plan.Context{Scope: catalog.New().Scope(nil)})
		if err != nil {
			t.Fatal(err)
		}
		s := newSink(catalog.Column{Name: "c", Type: typed.Type()})
		for _, cell := range cells {
			if got, want := s.outcome(t, "INSERT INTO s VALUES ("+cell+")"), s.outcome(t, "INSERT INTO s SELECT "+cell); got != want {
				t.Errorf("%s into %s: got %s, want %s", cell, name, got, want)
			}
		}
	}
}

func bidSink() *sink {
	return newSink(
		catalog.Column{Name: "item", Type: types.Int4.Type(), NotNull: true},
		catalog.Column{Name: "price", Type: types.Int4.Type(), Default: &catalog.Source{SQL: "6 * 7"}},
		catalog.Column{Name: "note", Type: types.Text.Type()},
	)
}

func TestLongListMixesConstantsAndParameters(t *testing.T) {
	s, one := bidSink(), expr.Int(types.Int4, 1).Value
	list := strings.Repeat("(2, $1), ($1, DEFAULT), (3, NULL), ", 1000)
	got := s.outcome(t, "INSERT INTO s VALUES "+list+"(4, 5)", one)
	if want := s.outcome(t, "INSERT INTO s VALUES "+list+"(4, 2 + 3)", one); got != want || s.rows.Len != 3001 {
		t.Errorf("got %.60s, want %.60s", got, want)
	}
}

func TestPreparedInsertDoesNotAllocate(t *testing.T) {
	s := bidSink()
	e, err := s.prepare("INSERT INTO s (note, item) VALUES ($1, $2)", expr.Text("a").Value, expr.Int(types.Int4, 1).Value)
	if err != nil {
		t.Fatal(err)
	}
	allocations := testing.AllocsPerRun(100, func() { err = s.run(t, e) })
	if err != nil || allocations > 0 || e.RowsAffected() != 1 || s.rows.Columns[1].Ints[0] != 42 {
		t.Errorf("%v allocations, %d rows, error %v", allocations, e.RowsAffected(), err)
	}
}

func TestRowBuilder(t *testing.T) {
	s := bidSink()
	target, err := plan.BindCopy(s.stream, []string{"price", "item"}, s.ctx)
	if err != nil {
		t.Fatal(err)
	}
	builder := NewRowBuilder(target, &expr.Env{})
	input := types.NewBatch(types.Int4.Type(), types.Int4.Type())
	input.Len, input.Columns[0].Ints, input.Columns[1].Ints = 3, []int64{1, 2, 3}, []int64{4, 5, 6}

	rows, _, err := builder.Build(input, [][]bool{{false, true, false}, nil})
	if err != nil || !slices.Equal(rows.Columns[1].Ints, []int64{1, 42, 3}) || !rows.Columns[2].IsNull(2) || input.Columns[0].Ints[1] != 2 {
		t.Errorf("got %+v, %v", rows, err)
	}
	_, failing, err := builder.Build(input, [][]bool{nil, {false, true, true}})
	if got := sql.AsError(err); failing != 1 || got.Code != sql.BadCopyFileFormat {
		t.Errorf("asking for a default that there is not: row %d: %+v", failing, *got)
	}
	input.Columns[1].SetNull(1)
	input.Columns[1].SetNull(2)
	_, failing, err = builder.Build(input, nil)
	if got := sql.AsError(err); failing != 1 || got.Code != sql.NotNullViolation ||
		got.Schema != "public" || got.Table != "s" || got.Column != "item" || got.Detail != "Failing row contains (null, 2, null)." {
		t.Errorf("row %d: %+v", failing, *got)
	}
}

func BenchmarkLiteralInsert(b *testing.B) {
	for _, rows := range []int{1, 1000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			s, text := bidSink(), "INSERT INTO s (item, note) VALUES "+strings.Repeat("(12345, 'a note'), ", rows-1)+"(1, '')"
			b.ReportAllocs()
			for b.Loop() {
				e, err := s.prepare(text)
				if err != nil || s.run(b, e) != nil {
					b.Fatal("the insert failed")
				}
			}
		})
	}
}
