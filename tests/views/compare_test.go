package views

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

// difference describes how two results of a view differ, or is empty.
func difference(outputs []output, got, want *pgconn.Result) string {
	a, b := sortedRows(outputs, got), sortedRows(outputs, want)
	for i := range min(len(a), len(b)) {
		for c, o := range outputs {
			if !agree(o.fidelity, a[i][c], b[i][c]) {
				return fmt.Sprintf("c%d differs (%d rows; the judge has %d)\n got: %q\nwant: %q", c, len(a), len(b), a[i], b[i])
			}
		}
	}
	if len(a) != len(b) {
		return fmt.Sprintf("%d rows, but the judge has %d; the first extra one is %q", len(a), len(b), slices.Concat(a[min(len(a), len(b)):], b[min(len(a), len(b)):])[0])
	}
	return ""
}

// sortedRows gives each number one spelling where that is free. Keys come first, so they settle the order.
func sortedRows(outputs []output, result *pgconn.Result) [][]string {
	rows := each(harness.Lines(result, "\x00"), func(line string) []string {
		row := strings.Split(line, "\x00")
		for c, o := range outputs {
			if o.fidelity == spelled && o.kind != text && o.kind != instant {
				row[c] = plainSpelling(row[c])
			}
		}
		return row
	})
	slices.SortFunc(rows, slices.Compare)
	return rows
}

func plainSpelling(number string) string {
	if strings.Contains(number, ".") && !strings.Contains(number, "e") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	if number == "-0" {
		return "0"
	}
	return number
}

var tolerances = [...]float64{rounded: 1e-7, sketched: 0.05}

func agree(f fidelity, got, want string) bool {
	if got == want || f < rounded {
		return got == want
	}
	a, errA := strconv.ParseFloat(got, 64)
	b, errB := strconv.ParseFloat(want, 64)
	return errA == nil && errB == nil && math.Abs(a-b) <= tolerances[f]*max(1, math.Abs(b))
}
