package simulation

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/storage/storagetest"
)

// A consumer takes finished export files away, and checks their rows as it goes.
type consumer struct {
	// Sums has the checksum of each file taken. The consumer never syncs, so a crash can bring one back.
	Sums map[string]uint32
	// Rows counts the rows taken from each series of files.
	Rows map[string]int
	// Scratch has the ids from each scratch stream, by series, and Migrated the rows counted in each bucket.
	Scratch  map[string][]int64
	Migrated map[string]int
	// Turns counts the rows of each alert for each key.
	Turns map[string]int
}

func newConsumer() consumer {
	return consumer{map[string]uint32{}, map[string]int{}, map[string][]int64{}, map[string]int{}, map[string]int{}}
}

// take runs while no transaction is open or in doubt, so the files may hold nothing but committed rows.
func (c *consumer) take(files *vfs.MemFS, tenants []*tenant, counts map[string]int) error {
	names, _ := files.List(exportDir) // It may not exist yet.
	slices.Sort(names)
	for _, name := range names {
		if strings.HasPrefix(name, "active-") {
			continue
		}
		content := value(storagetest.ReadFile(files, exportDir+"/"+name))
		must(files.Remove(exportDir + "/" + name))
		sum := crc32.ChecksumIEEE(content)
		if before, taken := c.Sums[name]; taken && before != sum {
			return fmt.Errorf("export file %s came again with other content", name)
		} else if taken {
			continue
		}
		c.Sums[name] = sum
		rows, err := decode(name, content)
		if err == nil {
			err = c.checkFile(name, rows, tenants)
		}
		if err != nil {
			return fmt.Errorf("export file %s: %w", name, err)
		}
		counts["exported rows"] += len(rows)
	}
	return nil
}

func (c *consumer) checkFile(name string, rows []record, tenants []*tenant) error {
	parts := strings.Split(name[:strings.IndexByte(name, '.')], "-")
	stream, series, first := parts[0], parts[0]+"-"+parts[1], value(strconv.Atoi(parts[2]))
	if first != c.Rows[series]+1 || len(rows) == 0 {
		return fmt.Errorf("it has %d rows, and comes after row %d", len(rows), c.Rows[series])
	}
	kind, t := stream[:len(stream)-1], tenants[stream[len(stream)-1]-'0']
	bars := t.Committed.bars()
	for _, r := range rows {
		if err := c.checkRow(kind, series, r, t, bars); err != nil {
			return fmt.Errorf("row %d: %w", c.Rows[series]+1, err)
		}
		c.Rows[series]++
	}
	return nil
}

func (c *consumer) checkRow(kind, series string, r record, t *tenant, bars []bar) error {
	switch m, n := &t.Committed, c.Rows[series]; kind {
	case "event":
		if n >= len(m.Events) {
			return fmt.Errorf("id %s is not committed", r["id"])
		}
		e := m.Events[n]
		if got, want := row(r["id"], r["k"], r["x"], r.seconds("at"), r["extra"] == "7", r["note"]), row(e.ID, e.K, e.X, e.At, e.Extra, e.note()); got != want {
			return fmt.Errorf("got %.80q, want %.80q", got, want)
		}
	case "bars":
		if got := (bar{r.number("k"), r.number("n"), r.number("total")}); n >= len(bars) || got != bars[n] {
			return fmt.Errorf("the bar %v is not the next of %d", got, len(bars))
		}
	case "rich", "quiet":
		key := row(kind, t.Number, r["k"])
		if want := [...]string{"raised", "cleared"}[c.Turns[key]%2]; r["state"] != want {
			return fmt.Errorf("key %s is %s twice running", r["k"], r["state"])
		}
		c.Turns[key]++
	case "scratch":
		c.Scratch[series] = append(c.Scratch[series], r.number("id"))
	case "buckets":
		c.Migrated[row(t.Number, r.seconds("bucket"))] += int(r.number("n"))
	}
	return nil
}

// checkComplete requires that every committed row has been taken, and that every expired group has migrated once.
func (c *consumer) checkComplete(tenants []*tenant) error {
	migrated := map[string]int{}
	for _, t := range tenants {
		if got, want := c.rowsOf(t.own("event@")), len(t.Committed.Events); got != want {
			return fmt.Errorf("the export files of tenant %d have %d rows of %d", t.Number, got, want)
		}
		if got, want := c.scratchOf(t), t.Committed.Scratch; !slices.Equal(got, want) {
			return fmt.Errorf("the export files of tenant %d have the scratch rows %v, want %v", t.Number, got, want)
		}
		if err := c.checkDerived(t); err != nil {
			return err
		}
		for _, e := range t.Committed.Events {
			migrated[row(t.Number, e.bucket())]++
		}
	}
	if !maps.Equal(c.Migrated, migrated) {
		return fmt.Errorf("the export files have the migrated groups %v, want %v", c.Migrated, migrated)
	}
	return nil
}

func (c *consumer) checkDerived(t *tenant) error {
	m := &t.Committed
	if got, want := c.rowsOf(t.own("bars@")), len(m.bars()); got != want {
		return fmt.Errorf("the export files of tenant %d have %d bars of %d", t.Number, got, want)
	}
	for k := range int64(keyCount) {
		// By now every key that has had a row has fallen silent.
		silent := slices.ContainsFunc(m.Events, func(e event) bool { return e.K == k })
		rich, quiet := c.Turns[row("rich", t.Number, k)], c.Turns[row("quiet", t.Number, k)]
		if rich != m.Turns[k] || (quiet%2 == 1) != silent {
			return fmt.Errorf("the export files of tenant %d have %d and %d alerts for key %d, want %d and silent %t", t.Number, rich, quiet, k, m.Turns[k], silent)
		}
	}
	return nil
}

func (c *consumer) rowsOf(stream string) (total int) {
	for series, rows := range c.Rows {
		if strings.HasPrefix(series, stream+"-") {
			total += rows
		}
	}
	return total
}

// scratchOf joins a tenant's scratch streams. Their names need not sort in order, since the clock can go back.
func (c *consumer) scratchOf(t *tenant) []int64 {
	var all [][]int64
	for series, ids := range c.Scratch {
		if strings.HasPrefix(series, t.own("scratch@-")) {
			all = append(all, ids)
		}
	}
	slices.SortFunc(all, slices.Compare)
	return slices.Concat(all...)
}
