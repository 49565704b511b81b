package exec

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// null stands for NULL in the rows of a memoryStore.
const null = -1

// A memoryStore holds tables of bigint columns, and counts the rows it is asked for.
type memoryStore struct {
	Writer
	catalog *catalog.Catalog
	tables  map[string]*types.Batch
	read    int
	open    int
	idle    []*memoryRows
}

func newMemoryStore() *memoryStore {
	return &memoryStore{catalog: catalog.New(), tables: map[string]*types.Batch{}}
}

// define adds a relation, with a primary key on its first keyColumns.
func (s *memoryStore) define(kind catalog.Kind, name, columns string, keyColumns int) {
	relation := &catalog.Relation{Schema: catalog.PublicSchema, Name: name, Kind: kind}
	relation.ID, s.catalog = s.catalog.NewID()
	key := &catalog.Index{Name: name + "_pkey", Unique: true, Primary: true}
	key.ID, s.catalog = s.catalog.NewID()
	for i, column := range strings.Fields(columns) {
		id := catalog.ColumnID(i + 1)
		relation.Columns = append(relation.Columns, catalog.Column{ID: id, Name: column, Type: types.Int8.Type()})
		if i < keyColumns {
			key.Columns, relation.Indexes = append(key.Columns, id), []*catalog.Index{key}
		}
	}
	s.catalog, s.tables[name] = s.catalog.Put(relation), types.NewBatch(relation.Types()...)
}

// fill replaces the rows of a table. They must be in the order of its key.
func (s *memoryStore) fill(name string, rows [][]int64) {
	table := s.tables[name]
	table.Reset()
	table.Len = len(rows)
	for _, row := range rows {
		for i, value := range row {
			if value == null {
				table.Columns[i].AppendNull()
			} else {
				table.Columns[i].AppendInt(value)
			}
		}
	}
}

// Scan knows keys of up to two columns, and leaves ranges to the plan's filter.
func (s *memoryStore) Scan(scan Scan) (Rows, error) {
	if len(s.idle) == 0 {
		s.idle = append(s.idle, &memoryRows{store: s})
	}
	rows := s.idle[len(s.idle)-1]
	s.idle, s.open = s.idle[:len(s.idle)-1], s.open+1
	rows.table, rows.pending = s.tables[scan.Relation.Name], rows.pending[:0]
	for row := 0; scan.Keys == nil && row < rows.table.Len; row++ {
		rows.pending = append(rows.pending, int32(row))
	}
	for probe := 0; scan.Keys != nil && probe < scan.Keys.Len; probe++ {
		keys, key := rows.table.Columns[0].Ints, scan.Keys.Columns[0].Ints[probe]
		for row, _ := slices.BinarySearch(keys, key); row < len(keys) && keys[row] == key; row++ {
			if len(scan.Keys.Columns) == 1 || rows.table.Columns[1].Ints[row] == scan.Keys.Columns[1].Ints[probe] {
				rows.pending = append(rows.pending, int32(row))
			}
		}
	}
	rows.at, rows.scan = 0, scan
	return rows, nil
}

type memoryRows struct {
	store   *memoryStore
	table   *types.Batch
	scan    Scan
	pending []int32
	at      int
	out     types.Batch
	vectors [8]types.Vector
}

func (r *memoryRows) Next() (*types.Batch, error) {
	rows := r.pending[r.at:min(r.at+types.BatchRows, len(r.pending))]
	if len(rows) == 0 {
		return nil, nil
	}
	r.at, r.store.read = r.at+len(rows), r.store.read+len(rows)
	if sieve := r.scan.Sieve; sieve != nil {
		values := &r.vectors[r.scan.SieveColumn]
		values.Type = types.Int8.Type()
		values.Gather(r.table.Columns[r.scan.Columns[r.scan.SieveColumn]], rows)
		kept := sieve.Sift(values, nil)
		for i, row := range kept {
			kept[i] = rows[row]
		}
		rows = kept
	}
	r.out.Len, r.out.Columns = len(rows), r.out.Columns[:0]
	for i, column := range r.scan.Columns {
		r.vectors[i].Type = types.Int8.Type()
		r.vectors[i].Gather(r.table.Columns[column], rows)
		r.out.Columns = append(r.out.Columns, &r.vectors[i])
	}
	return &r.out, nil
}

func (r *memoryRows) Close() { r.store.idle, r.store.open = append(r.store.idle, r), r.store.open-1 }

func (s *memoryStore) prepare(t testing.TB, text string, env *expr.Env) *Executor {
	t.Helper()
	statements, err := parser.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	p, err := plan.Build(statements[0], &plan.Context{Scope: s.catalog.Scope([]string{"public"})})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return New(p, env)
}

// each runs e, and gives every batch to consume.
func (s *memoryStore) each(ctx context.Context, e *Executor, consume func(*types.Batch)) error {
	defer e.Close()
	if err := e.Open(ctx, s); err != nil {
		return err
	}
	for {
		batch, err := e.Next()
		if batch == nil || err != nil {
			return err
		}
		consume(batch)
	}
}

// rows returns the result of e, whose columns are all integers.
func (s *memoryStore) rows(t testing.TB, e *Executor) (rows [][]int64) {
	t.Helper()
	err := s.each(t.Context(), e, func(batch *types.Batch) {
		for i := range batch.Len {
			row := slices.Repeat([]int64{null}, len(batch.Columns))
			for j, column := range batch.Columns {
				if !column.IsNull(i) {
					row[j] = column.Ints[i]
				}
			}
			rows = append(rows, row)
		}
	})
	if err != nil || s.open != 0 {
		t.Fatalf("error %v, with %d scans left open", err, s.open)
	}
	return rows
}

func sameRows(a, b [][]int64) bool { return slices.EqualFunc(a, b, slices.Equal) }
