package derived

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

type row struct{ id, k, x int }

// A condition is a clause and its meaning, given a window's rows up to the one that has just arrived.
type condition struct {
	text  string
	holds func(window []row) bool
}

func last(window []row) row { return window[len(window)-1] }

func values(window []row) (xs []int) {
	for _, r := range window {
		xs = append(xs, r.x)
	}
	return xs
}

func sum(window []row) (total int) {
	for _, r := range window {
		total += r.x
	}
	return total
}

func distinct(window []row) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values(window)))))
}

var (
	openings = []condition{
		{},
		{},
		{"x % 7 = 0", func(w []row) bool { return last(w).x%7 == 0 }},
		{"nullif(x, 3) < 30", func(w []row) bool { return last(w).x != 3 && last(w).x < 30 }},
	}
	endings = []condition{
		{"x >= 95", func(w []row) bool { return last(w).x >= 95 }},
		{"count(*) % 5 = 0", func(w []row) bool { return len(w)%5 == 0 }},
		{"sum(x) % 1000 > 900", func(w []row) bool { return sum(w)%1000 > 900 }},
		{"max(x) - min(x) > 90 AND x < 20", func(w []row) bool { return slices.Max(values(w))-slices.Min(values(w)) > 90 && last(w).x < 20 }},
		{"abs(lastval(x) - firstval(x)) = k % 5 + 1", func(w []row) bool { return max(last(w).x-w[0].x, w[0].x-last(w).x) == w[0].k%5+1 }},
		{"count(DISTINCT x) % 9 = 0", func(w []row) bool { return distinct(w)%9 == 0 }},
	}
)

// A model is a predicate window as the manual describes it.
type model struct {
	open, emit, closes condition
}

func (m model) clause() (text string) {
	for i, c := range []condition{m.open, m.emit, m.closes} {
		if c.text != "" {
			text += " " + []string{"OPEN", "EMIT", "CLOSE"}[i] + " WHEN " + c.text
		}
	}
	return text
}

func (m model) emitted(rows []row) (lines []string) {
	groups := map[int][][]row{}
	for _, r := range rows {
		windows := groups[r.k]
		if m.open.holds == nil && len(windows) == 0 || m.open.holds != nil && m.open.holds([]row{r}) {
			windows = append(windows, nil)
		}
		for i := range windows {
			windows[i] = append(windows[i], r)
			if w := windows[i]; m.emit.holds == nil && m.closes.holds(w) || m.emit.holds != nil && m.emit.holds(w) {
				lines = append(lines, fmt.Sprintf("%d,%d,%d,%d,%d", r.k, w[0].id, r.id, len(w), sum(w)))
			}
		}
		groups[r.k] = slices.DeleteFunc(windows, m.closes.holds)
	}
	return lines
}

// poison makes a view below a window fail, so that the committer rejects its transaction.
const poison = 1000

var rejectPoison = fmt.Sprintf(`CREATE STREAM last AS SELECT max(x) FROM input WINDOW CLOSE WHEN x = %d;
	CREATE VIEW fails AS SELECT sum(1 / (max - %[1]d)) FROM last`, poison)

// A writer sends seeded transactions, and keeps the ids of the rows that it knows to be committed or undone.
type writer struct {
	*rand.Rand
	conn              *pgx.Conn
	nextID, groups    int
	committed, undone [][]int
}

func newWriters(seed uint64, groups int) (writers []*writer) {
	for i := range 4 {
		writers = append(writers, &writer{Rand: rand.New(rand.NewPCG(seed, uint64(1+i))), nextID: i * 1_000_000, groups: groups})
	}
	return writers
}

func (w *writer) insert(x func() int) (statement string, ids []int) {
	var rows []string
	for range 1 + w.IntN([]int{1, 5, 5, 40, 40, 300}[w.IntN(6)]) {
		w.nextID++
		rows, ids = append(rows, fmt.Sprintf("(%d, %d, %d)", w.nextID, w.IntN(w.groups), x())), append(ids, w.nextID)
	}
	return fmt.Sprintf("INSERT INTO %c VALUES %s;", 'a'+w.IntN(2), strings.Join(rows, ",")), ids
}

// transact reports whether the server is still there.
func (w *writer) transact(t *testing.T) bool {
	text, kept := "BEGIN;", []int(nil)
	for range 1 + w.IntN(4) {
		statement, ids := w.insert(func() int { return w.IntN(100) })
		switch w.IntN(5) {
		case 0:
			text, w.undone = text+"SAVEPOINT s;"+statement+"ROLLBACK TO s;", append(w.undone, ids)
		case 1:
			text, kept = text+"SAVEPOINT s;"+statement+"RELEASE s;", append(kept, ids...)
		default:
			text, kept = text+statement, append(kept, ids...)
		}
	}
	poisoned, _ := w.insert(func() int { return poison })
	ending := w.IntN(8)
	_, err := w.conn.Exec(t.Context(), text+[]string{"ROLLBACK", "SELECT 1 / 0", poisoned + "COMMIT", "COMMIT"}[min(ending, 3)], pgx.QueryExecModeSimpleProtocol)
	if w.conn.IsClosed() {
		return false
	}
	if (err != nil) != (ending == 1 || ending == 2) {
		t.Errorf("ending %d gave %v", ending, err)
	}
	if ending < 3 {
		w.undone = append(w.undone, kept)
	} else {
		w.committed = append(w.committed, kept)
	}
	_, err = w.conn.Exec(t.Context(), "ROLLBACK")
	return err == nil
}

func TestWindowsMatchAModel(t *testing.T) {
	for seed, groups := range []int{1, 6, 150} {
		t.Run(fmt.Sprintf("seed %d with %d groups", seed, groups), func(t *testing.T) {
			// The export of input gives the order of the commits.
			db := start(t, `CREATE STREAM a (id int, k int, x int); CREATE STREAM b (id int, k int, x int);
				CREATE STREAM input EXPORT TO TARGET files AS TABLE a UNION ALL TABLE b`)
			models := defineModels(db, rand.New(rand.NewPCG(uint64(seed), 0)))
			db.run(rejectPoison)
			writers := newWriters(uint64(seed), groups)
			for range 3 {
				writeUntilKilled(db, writers)
			}
			rows := committedRows(db, writers)
			for i, m := range models {
				db.compare(m.clause(), strings.Join(db.exported(fmt.Sprint("w", i)), "\n"), m.emitted(rows))
			}
		})
	}
}

func defineModels(db *database, random *rand.Rand) (models []model) {
	for i := range 2 * len(endings) {
		m := model{open: openings[random.IntN(len(openings))], closes: endings[i%len(endings)]}
		if random.IntN(2) == 0 {
			m.emit = endings[random.IntN(len(endings))]
		}
		models = append(models, m)
		db.run(fmt.Sprintf(`CREATE STREAM w%d EXPORT TO TARGET files AS SELECT k, firstval(id), lastval(id), count(*), sum(x)
			FROM %s GROUP BY k WINDOW %s`, i, []string{"input", "(TABLE a UNION ALL TABLE b) AS ab"}[random.IntN(2)], m.clause()))
	}
	return models
}

// writeUntilKilled kills the server once the first writer has done its share, while the others go on.
func writeUntilKilled(db *database, writers []*writer) {
	var running sync.WaitGroup
	for _, w := range writers {
		w.conn = harness.Connect(db.T, db.server.URL())
	}
	for _, w := range writers[1:] {
		running.Go(func() {
			for n := 0; n < 60 && w.transact(db.T); {
				n++
			}
		})
	}
	for range 25 {
		writers[0].transact(db.T)
	}
	db.crash()
	running.Wait()
}

// committedRows returns the rows of input, after checking that each transaction's are together and in order, or absent.
func committedRows(db *database, writers []*writer) (rows []row) {
	places := map[int]int{}
	for i, line := range db.exported("input") {
		var numbers [3]int
		for f, field := range strings.Split(line, ",") {
			numbers[f], _ = strconv.Atoi(field)
		}
		rows, places[numbers[0]] = append(rows, row{numbers[0], numbers[1], numbers[2]}), i+1
	}
	for _, w := range writers {
		for _, ids := range w.committed {
			for i, id := range ids {
				if places[id] == 0 || places[id] != places[ids[0]]+i {
					db.Fatalf("committed row %d is missing or out of place", id)
				}
			}
		}
		if slices.ContainsFunc(slices.Concat(w.undone...), func(id int) bool { return places[id] != 0 }) {
			db.Fatal("a row that was undone is exported")
		}
	}
	return rows
}

// A COPY this large is decoded on several cores, and waits for the committer in a file.
func TestLargeCopyMatchesAModel(t *testing.T) {
	db := start(t, `CREATE STREAM a (id int, k int, x int); CREATE STREAM b (id int, k int, x int); CREATE STREAM input AS TABLE a UNION ALL TABLE b`)
	random := rand.New(rand.NewPCG(7, 7))
	models := defineModels(db, random)
	var rows []row
	var data strings.Builder
	for id := range 100_000 {
		rows = append(rows, row{id, random.IntN([]int{1, 3000, 8}[id/20_000%3]), random.IntN(100)})
		fmt.Fprintf(&data, "%d,%d,%d\n", id, rows[id].k, rows[id].x)
	}
	db.run("BEGIN; SAVEPOINT s")
	for _, ending := range []string{"ROLLBACK TO s", "COMMIT"} {
		if err := db.copyIn("a", data.String()); err != nil {
			t.Fatal(err)
		}
		db.run(ending)
	}
	for i, m := range models {
		db.compare(m.clause(), strings.Join(db.exported(fmt.Sprint("w", i)), "\n"), m.emitted(rows))
	}
}
