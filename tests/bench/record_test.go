package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecordReplacesOnlyTheCasesThatRan(t *testing.T) {
	const kept = "| `kept` | 4M rows/s | ClickHouse | 1M | 4× | 2× | first |\n|  |  | PostgreSQL | 1M | 4× | 1× |  |\n"
	r := record{page: filepath.Join(t.TempDir(), "page.md"), cases: []string{"ran", "kept"}, run: "second"}
	if err := replaceFile(r.page, "Before.\n\n"+tableHead+kept+"| `ran` | old |\n|  | older |\n| `gone` | 1 |\n\nAfter.\n"); err != nil {
		t.Fatal(err)
	}
	b := benchmark{unit: rowRate, sides: []side{{system: weir}, {system: clickhouse, goal: 2}}, under: sample{memory: 64 << 20}}
	if err := r.update("ran", b.results([][]sample{{{figure: 3e6, memory: 32 << 20}}, {{figure: 2e6}}})); err != nil {
		t.Fatal(err)
	}
	want := "Before.\n\n" + tableHead + "| `ran` | 3M rows/s | ClickHouse | 2M | 1.5× | 2×, **missed** | second |\n" +
		"|  | 32 MiB memory |  |  | 2× | under 64 MiB memory |  |\n" + kept + "\nAfter.\n"
	if got, _ := os.ReadFile(r.page); string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	svg, _ := os.ReadFile(filepath.Join(filepath.Dir(r.page), chartFile))
	for _, want := range []string{">ran<", `"#d1495b">0.75<`, ">kept<", `"#2b7bba">2.00<`} {
		if !strings.Contains(string(svg), want) {
			t.Errorf("the chart lacks %s:\n%s", want, svg)
		}
	}
}
