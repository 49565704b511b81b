package table

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// null stands for NULL in the integer columns of a test row.
const null = 1 << 40

// A row has a primary key, a unique code, an indexed kind and a note.
type row struct {
	id, code, kind int64
	note           string
}

// A fixture is one table and a transaction that writes to it.
type fixture struct {
	testing.TB
	disk     *storage.Store
	store    *Store
	relation *catalog.Relation
	changes  *storage.Changes
}

func openDisk(t testing.TB, dir string) *storage.Store {
	disk, err := storage.Open(storage.Options{Dir: dir, CacheBytes: 32 << 20, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return disk
}

func newFixture(t testing.TB, cacheBytes int64) *fixture {
	integer := types.Int8.Type()
	f := &fixture{TB: t, disk: openDisk(t, t.TempDir()), store: NewStore(cacheBytes), changes: new(storage.Changes)}
	t.Cleanup(func() { f.check(f.disk.Close()) })
	f.relation = &catalog.Relation{
		Name: "items", Kind: catalog.Table, Storage: 1,
		Columns: []catalog.Column{
			{ID: 1, Name: "id", Type: integer}, {ID: 2, Name: "code", Type: integer},
			{ID: 3, Name: "kind", Type: integer}, {ID: 4, Name: "note", Type: types.Text.Type()},
		},
		Indexes: []*catalog.Index{
			{Name: "items_pkey", Storage: 1, Columns: []catalog.ColumnID{1}, Unique: true, Primary: true},
			{Name: "items_code", Storage: 2, Columns: []catalog.ColumnID{2}, Unique: true},
			{Name: "items_kind", Storage: 3, Columns: []catalog.ColumnID{3, 2}},
		},
	}
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) reader() storage.Reader { return storage.Overlay(f.disk, f.changes.Clone()) }

// statement returns the writer of a new statement.
func (f *fixture) statement() exec.TableWriter {
	writer, err := f.store.NewWriter(f.reader(), f.changes).Table(f.relation)
	f.check(err)
	return writer
}

func (f *fixture) insert(rows ...row) error {
	return f.statement().Apply(&exec.Change{New: batchOf(rows...)})
}

func (f *fixture) commit() {
	batch := f.disk.NewBatch()
	batch.Apply(f.changes)
	batch.Commit(false)
	f.changes = new(storage.Changes)
}

// read returns all the rows of a scan, by default with every column.
func (f *fixture) read(scan exec.Scan) *types.Batch {
	f.Helper()
	if scan.Relation = f.relation; scan.Columns == nil {
		scan.Columns = allColumns(f.relation)
	}
	rows, err := f.store.Scan(f.reader(), scan)
	f.check(err)
	defer rows.Close()
	all := &types.Batch{}
	for {
		batch, err := rows.Next()
		if f.check(err); batch == nil {
			return all
		}
		if all.Len == 0 {
			all = types.NewBatch(batch.Types()...)
		}
		all.AppendRange(batch, 0, batch.Len)
	}
}

func (f *fixture) expect(scan exec.Scan, want ...row) {
	f.Helper()
	if got := rowsOf(f.read(scan)); !slices.Equal(got, want) {
		f.Fatalf("scan %+v\n got %v\nwant %v", scan, got, want)
	}
}

func ints(values ...int64) *types.Vector {
	v := types.NewVector(types.Int8.Type())
	for i, value := range values {
		if v.AppendInt(value); value == null {
			v.SetNull(i)
		}
	}
	return v
}

func keys(values ...int64) *types.Batch {
	return &types.Batch{Len: len(values), Columns: []*types.Vector{ints(values...)}}
}

func batchOf(rows ...row) *types.Batch {
	batch := &types.Batch{Len: len(rows), Columns: []*types.Vector{ints(), ints(), ints(), types.NewVector(types.Text.Type())}}
	for _, r := range rows {
		for i, value := range []int64{r.id, r.code, r.kind} {
			batch.Columns[i].AppendFrom(ints(value), 0)
		}
		batch.Columns[3].AppendString(r.note)
	}
	return batch
}

func rowsOf(batch *types.Batch) (rows []row) {
	for i := range batch.Len {
		value := func(column int) int64 {
			if batch.Columns[column].IsNull(i) {
				return null
			}
			return batch.Columns[column].Ints[i]
		}
		rows = append(rows, row{value(0), value(1), value(2), batch.Columns[3].Strings[i]})
	}
	return rows
}

// A model is what a table should hold, by id.
type model map[int64]row

func (m model) put(r row) bool {
	for _, other := range m {
		if other.id == r.id || other.code == r.code && r.code != null {
			return false
		}
	}
	m[r.id] = r
	return true
}

// where returns the rows that pass, ordered by key and then by id.
func (m model) where(pass func(row) bool, key func(row) int64) []row {
	rows := slices.DeleteFunc(slices.Collect(maps.Values(m)), func(r row) bool { return !pass(r) })
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a.id, b.id)) })
	return rows
}

// A workload makes random changes to a table and to its model.
type workload struct {
	*fixture
	random *rand.Rand
	model  model
}

func (w *workload) value() int64 { return w.random.Int64N(600) - 300 }

func (w *workload) row() row {
	r := row{w.value(), w.value(), w.random.Int64N(3), strings.Repeat("x", w.random.IntN(200))}
	if w.random.IntN(4) == 0 {
		r.code = null
	}
	return r
}

// sortedValues returns distinct values, close enough for some to be neighbours.
func (w *workload) sortedValues() []int64 {
	values := []int64{w.value()}
	for range w.random.IntN(24) {
		values = append(values, values[len(values)-1]+1+w.random.Int64N(6))
	}
	return values
}

// step runs one random statement, and reports whether the model accepts it.
func (w *workload) step() (accepted bool, err error) {
	change, accepted := &exec.Change{}, true
	var rows []row
	if w.random.IntN(2) == 0 {
		for _, id := range w.sortedValues() {
			r := w.row()
			r.id = id
			rows, accepted = append(rows, r), w.model.put(r) && accepted
		}
		return accepted, w.insert(rows...)
	}
	change.Old = w.read(exec.Scan{Index: w.relation.Indexes[0], Keys: keys(w.sortedValues()...), RowIDs: true})
	deleting := w.random.IntN(4) == 0
	for _, old := range rowsOf(change.Old) {
		if delete(w.model, old.id); !deleting {
			r := w.row()
			r.id, r.code = []int64{r.id, old.id}[w.random.IntN(2)], []int64{r.code, old.code}[w.random.IntN(2)]
			rows, accepted = append(rows, r), w.model.put(r) && accepted
			change.New = batchOf(rows...)
		}
	}
	return accepted, w.statement().Apply(change)
}

func (w *workload) verify() {
	id, code := func(r row) int64 { return r.id }, func(r row) int64 { return r.code }
	w.expect(exec.Scan{}, w.model.where(func(row) bool { return true }, id)...)
	if got := w.read(exec.Scan{Columns: []int{}}).Len; got != len(w.model) {
		w.Fatalf("counted %d rows, want %d", got, len(w.model))
	}
	indexes, some := w.relation.Indexes, w.sortedValues()
	w.expect(exec.Scan{Index: indexes[1], Keys: keys(some...)},
		w.model.where(func(r row) bool { return slices.Contains(some, r.code) }, code)...)

	low, high, within := w.bounds()
	w.expect(exec.Scan{Index: indexes[0], Low: low, High: high}, w.model.where(func(r row) bool { return within(r.id) }, id)...)
	var want []row
	for _, kind := range []int64{2, 0} {
		want = append(want, w.model.where(func(r row) bool { return r.kind == kind && within(r.code) }, code)...)
	}
	w.expect(exec.Scan{Index: indexes[2], Keys: keys(2, 0), Low: low, High: high}, want...)
}

func (w *workload) bounds() (low, high exec.Bound, within func(int64) bool) {
	bound := func() exec.Bound {
		if w.random.IntN(3) == 0 {
			return exec.Bound{}
		}
		return exec.Bound{Value: ints(w.value()), Inclusive: w.random.IntN(2) == 0}
	}
	low, high = bound(), bound()
	passes := func(b exec.Bound, x int64, side int) bool {
		return b.Value == nil || x != null && (cmp.Compare(x, b.Value.Ints[0]) == side || b.Inclusive && x == b.Value.Ints[0])
	}
	return low, high, func(x int64) bool { return passes(low, x, 1) && passes(high, x, -1) }
}

func TestRandomChangesMatchModel(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &workload{newFixture(t, int64(seed)<<14), rand.New(rand.NewPCG(seed, 0)), model{}}
			for range 500 {
				savedModel, savedChanges := maps.Clone(w.model), w.changes.Clone()
				accepted, err := w.step()
				if _, duplicate := errors.AsType[*exec.DuplicateError](err); accepted != (err == nil) || !accepted && !duplicate {
					t.Fatalf("the model accepts: %v, but the table says: %v", accepted, err)
				}
				if accepted {
					w.verify()
				}
				if !accepted || w.random.IntN(5) == 0 {
					w.model, w.changes = savedModel, savedChanges
				} else if w.random.IntN(3) == 0 {
					w.commit()
				}
				w.verify()
			}
		})
	}
}

func TestColumnsChangeWithoutRewrite(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.relation.Indexes = nil
	f.check(f.insert(row{1, 2, 3, "old"}))
	f.expect(exec.Scan{}, row{1, 2, 3, "old"})

	// Drop code and note, then add an integer and a text with a default.
	note := types.NewVector(types.Text.Type())
	note.AppendString("missing")
	f.relation = f.relation.Clone()
	columns := f.relation.Columns
	f.relation.Columns = []catalog.Column{
		columns[0], columns[2], {ID: 5, Type: types.Int8.Type()}, {ID: 6, Type: note.Type, Missing: note.Encode(nil, 0)},
	}
	f.expect(exec.Scan{}, row{1, 3, null, "missing"})
	f.check(f.insert(row{1, 5, 6, "new"}))
	f.expect(exec.Scan{}, row{1, 3, null, "missing"}, row{1, 5, 6, "new"})
}

func TestCacheServesOnlyItsVersion(t *testing.T) {
	f := newFixture(t, 1<<20)
	isCached := func() bool {
		rows, err := f.store.Scan(f.reader(), exec.Scan{Relation: f.relation, Columns: []int{0, 3}})
		f.check(err)
		defer rows.Close()
		_, cached := rows.(*cachedRows)
		return cached
	}
	f.check(f.insert(row{1, 1, 1, "rolled back"}))
	f.read(exec.Scan{})
	if !isCached() {
		t.Error("a scanned table is not cached")
	}
	f.changes = new(storage.Changes)
	f.check(f.insert(row{1, 1, 1, "kept"}))
	f.expect(exec.Scan{}, row{1, 1, 1, "kept"})

	f.check(f.insert(row{2, 2, 2, strings.Repeat("x", 1<<20)}))
	f.read(exec.Scan{})
	if cache := f.store.cache; isCached() || cache.used > cache.budget || cache.filling != 0 {
		t.Errorf("a table past the budget left %d bytes used and %d reserved", cache.used, cache.filling)
	}
}

func TestUntouchedSkipsChangedRows(t *testing.T) {
	f := newFixture(t, 0)
	f.check(f.insert(row{1, 1, 0, ""}, row{2, 2, 0, ""}, row{3, 3, 0, ""}, row{4, 4, 0, ""}))
	stored := f.read(exec.Scan{RowIDs: true})
	pick := func(rows ...int32) *types.Batch {
		picked := types.NewBatch(stored.Types()...)
		picked.Gather(stored, rows)
		return picked
	}
	writer := f.statement()
	f.check(writer.Apply(&exec.Change{Old: pick(0)}))
	f.check(writer.Apply(&exec.Change{Old: pick(1), New: batchOf(row{2, 2, 1, ""})}))
	if got := writer.Untouched(nil, rowIDs(pick(3, 0, 2, 1, 3, 2))); !slices.Equal(got, []int32{0, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestFindConflicts(t *testing.T) {
	f := newFixture(t, 0)
	f.check(f.insert(row{1, 10, 0, "a"}, row{2, null, 0, "b"}))
	writer := f.statement()
	proposed := batchOf(row{5, 10, 0, ""}, row{6, null, 0, ""}, row{2, null, 0, ""}, row{6, 7, 0, ""})
	found := exec.Conflicts{Stored: types.NewBatch(append(f.relation.Types(), types.Bytea.Type())...)}
	f.check(writer.FindConflicts(proposed, 0, 4, f.relation.Indexes[:2], &found))
	if !slices.Equal(found.With, []int32{0, -1, 1}) || found.Rewritten ||
		!slices.Equal(rowsOf(found.Stored), []row{{1, 10, 0, "a"}, {2, null, 0, "b"}}) {
		t.Fatalf("first run: %+v", found)
	}
	f.check(writer.Apply(&exec.Change{New: batchOf(row{6, null, 0, ""})}))
	f.check(writer.FindConflicts(proposed, 3, 4, f.relation.Indexes[:2], &found))
	if !slices.Equal(found.With, []int32{0}) || !found.Rewritten {
		t.Fatalf("second run: %+v", found)
	}
}

func TestBuildIndex(t *testing.T) {
	f := newFixture(t, 0)
	f.check(f.insert(row{1, null, 8, ""}, row{2, null, 7, ""}))
	build := func(index *catalog.Index) error {
		return f.store.NewWriter(f.reader(), f.changes).BuildIndex(t.Context(), f.relation, index)
	}
	byKind := &catalog.Index{Storage: 4, Columns: []catalog.ColumnID{3}, Unique: true}
	f.check(build(byKind))
	f.expect(exec.Scan{Index: byKind}, row{2, null, 7, ""}, row{1, null, 8, ""})

	err := sql.AsError(build(&catalog.Index{Name: "i", Storage: 5, Columns: []catalog.ColumnID{2}, Unique: true, NullsNotDistinct: true}))
	if err.Message != `could not create unique index "i"` || err.Detail != "Key (code)=(null) is duplicated." {
		t.Errorf("got %+v", err)
	}
}

func TestLongBatchesFindEveryConflict(t *testing.T) {
	f, random := newFixture(t, 0), rand.New(rand.NewPCG(1, 1))
	var stored []row
	for id := int64(0); id < 20000; id += 2 {
		stored = append(stored, row{id, -id, 0, ""})
	}
	f.check(f.insert(stored...))
	f.commit()
	for _, span := range []int{500, 2000, 20000} {
		var proposed, fresh, conflicting []row
		for _, n := range random.Perm(span)[:500] {
			r := row{int64(n), -int64(n), 0, ""}
			if proposed = append(proposed, r); n%2 == 0 {
				conflicting = append(conflicting, r)
			} else {
				fresh = append(fresh, r)
			}
		}
		for _, arbiter := range f.relation.Indexes[:2] {
			found := exec.Conflicts{Stored: types.NewBatch(append(f.relation.Types(), types.Bytea.Type())...)}
			f.check(f.statement().FindConflicts(batchOf(proposed...), 0, len(proposed), []*catalog.Index{arbiter}, &found))
			if !slices.Equal(rowsOf(found.Stored), conflicting) {
				t.Errorf("keys below %d in %s: got %d conflicts, want %d", span, arbiter.Name, found.Stored.Len, len(conflicting))
			}
		}
		err := f.insert(append(fresh, row{-1, conflicting[0].code, 0, ""})...)
		if duplicate, ok := errors.AsType[*exec.DuplicateError](err); !ok || duplicate.Row != len(fresh) {
			t.Errorf("keys below %d: got %v", span, err)
		}
		f.changes = new(storage.Changes)
	}
}

func FuzzDecodeRow(f *testing.F) {
	relation := &catalog.Relation{Columns: []catalog.Column{
		{ID: 1, Type: types.Int8.Type()}, {ID: 3, Type: types.Numeric.Type()}, {ID: 4, Type: types.Text.Type()},
	}}
	f.Add([]byte{7, 2, 1, 2, 0, 3, 1, 1, 30, 2, 2, 'a'})
	f.Fuzz(func(t *testing.T, value []byte) {
		first, second := types.NewBatch(relation.Types()...), types.NewBatch(relation.Types()...)
		if decodeRow(first, relation, allColumns(relation), value) != nil {
			return
		}
		encoded := encodeRow(nil, relation, first, 0, 1)
		if err := decodeRow(second, relation, allColumns(relation), encoded); err != nil ||
			!slices.Equal(encodeRow(nil, relation, second, 0, 1), encoded) {
			t.Errorf("%x does not survive a round trip: %v", value, err)
		}
	})
}
