package main

import (
	"strings"
	"testing"
)

func TestAgree(t *testing.T) {
	for _, c := range []struct {
		want, got string
		same      bool
	}{
		{"1\tBOS\t2.5", "1\tBOS\t2.5", true},
		{"0.30000000000000004", "0.3", true},
		{"12.5000000000000000", "12.5", true},
		{"120", "120.00000000000001", true},
		{"100.01", "100.02", false},
		{"9000000000000000001", "9000000000000000002", false},
		{"Seattle", "Denver", false},
		{"NULL", "0.0", false},
		{"1\t2", "1", false},
		{"1\n2", "2\n1", false},
		{"1\n2", "1", false},
	} {
		if err := agree(strings.Split(c.want, "\n"), strings.Split(c.got, "\n")); (err == nil) != c.same {
			t.Errorf("%q and %q: got %v", c.want, c.got, err)
		}
	}
}

func TestReport(t *testing.T) {
	sides := []side{{system: weir}, {system: postgres, note: "trigger", goal: 2}}
	samples := [][]sample{
		{{figure: 9e6, memory: 20 << 20}, {figure: 1e6, memory: 70 << 20}, {figure: 3e6}},
		{{figure: 1e6}, {figure: 1.2e6}, {figure: 0.5e6}},
	}
	for u, want := range map[unit]string{
		rowRate: "weir 3M rows/s (1M to 9M) 70 MiB memory goal under 64 MiB memory MISSED " +
			"PostgreSQL, trigger 1M rows/s (500k to 1.2M) weir is 3.00× this; goal 2× met",
		seconds: "weir 3M s (1M to 9M) 70 MiB memory goal under 64 MiB memory MISSED " +
			"PostgreSQL, trigger 1M s (500k to 1.2M) weir is 0.33× this; goal 2× MISSED",
	} {
		var out strings.Builder
		report(&out, benchmark{unit: u, sides: sides, under: sample{memory: 64 << 20}}, samples)
		if got := strings.Join(strings.Fields(out.String()), " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
