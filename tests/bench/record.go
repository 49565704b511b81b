package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	tableStart = "| case | weir | beside | its rate | ratio | goal |"
	tableHead  = tableStart + " run |\n|---|---|---|---|---|---|---|\n"
	missedMark = ", **missed**"
	chartFile  = "performance.svg"
)

// A result is a row of the table of results. Only the first of a case has its name and its run.
type result struct{ name, ours, beside, theirs, ratio, goal, run string }

func (r *result) cells() []*string {
	return []*string{&r.name, &r.ours, &r.beside, &r.theirs, &r.ratio, &r.goal, &r.run}
}

// A record is a Markdown page with a table of results, and the chart beside it.
// The table is the only store, so a case that does not run keeps its rows.
type record struct {
	page string
	// cases has the names of all, in the table's order, and run says which run this is.
	cases []string
	run   string
}

// results returns the rows of a case: one for each other side, and one for each bound.
func (b benchmark) results(samples [][]sample) (rows []result) {
	ours, _, _ := summarize(samples[0])
	for i, s := range b.sides[1:] {
		theirs, _, _ := summarize(samples[i+1])
		ratio := b.ratio(ours, theirs)
		row := result{beside: s.label(), theirs: short(theirs.figure), ratio: times(ratio)}
		if s.goal > 0 {
			row.goal = marked(times(s.goal), ratio >= s.goal)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 && b.under.figure == 0 {
		rows = append(rows, result{})
	}
	if len(rows) > 0 {
		rows[0].ours = short(ours.figure) + " " + string(b.unit)
		if note := b.sides[0].note; note != "" {
			rows[0].ours += ", " + note
		}
	}
	for _, bound := range b.bounds(ours) {
		rows = append(rows, result{ours: bound.value, ratio: times(bound.room), goal: marked("under "+bound.limit, bound.met())})
	}
	return rows
}

func marked(goal string, met bool) string {
	if met {
		return goal
	}
	return goal + missedMark
}

// update replaces the rows of one case, and draws the chart again.
func (r record) update(name string, rows []result) error {
	before, table, after, err := r.read()
	if err != nil {
		return err
	}
	rows[0].name, rows[0].run = "`"+name+"`", r.run
	table[name] = rows
	var text strings.Builder
	var bars []bar
	for _, name := range r.cases {
		for _, row := range table[name] {
			for _, cell := range row.cells() {
				fmt.Fprintf(&text, "| %s ", *cell)
			}
			text.WriteString("|\n")
		}
		if worst, ok := worstGoal(name, table[name]); ok {
			bars = append(bars, worst)
		}
	}
	if err := replaceFile(r.page, before+tableHead+text.String()+after); err != nil {
		return err
	}
	return replaceFile(filepath.Join(filepath.Dir(r.page), chartFile), chart(bars))
}

// read returns the rows of each case, and the text around them.
func (r record) read() (before string, table map[string][]result, after string, err error) {
	page, err := os.ReadFile(r.page)
	if err != nil {
		return "", nil, "", err
	}
	before, rest, found := strings.Cut(string(page), tableStart)
	if !found {
		return "", nil, "", fmt.Errorf("%s has no table that starts with %q", r.page, tableStart)
	}
	lines := slices.Collect(strings.Lines(rest))
	lines = lines[min(2, len(lines)):]
	table = map[string][]result{}
	for name := ""; len(lines) > 0 && strings.HasPrefix(lines[0], "|"); lines = lines[1:] {
		var row result
		texts, cells := strings.Split(lines[0], "|")[1:], row.cells()
		for i := range min(len(texts), len(cells)) {
			*cells[i] = strings.TrimSpace(texts[i])
		}
		if row.name != "" {
			name = strings.Trim(row.name, "`")
		}
		table[name] = append(table[name], row)
	}
	return before, table, strings.Join(lines, ""), nil
}

// replaceFile leaves the old text or the new, whenever the command is stopped.
func replaceFile(path, text string) error {
	if err := os.WriteFile(path+".new", []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
