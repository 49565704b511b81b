package client

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
)

var numericTypes = []uint32{
	pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID, pgtype.OIDOID,
}

// A table collects a result in order to print it in aligned columns.
type table struct {
	names   []string
	numeric []bool // aligned to the right
	widths  []int
	rows    [][]string // not printed yet
	headed  bool
	printed int
}

func newTable(fields []pgproto3.FieldDescription) *table {
	t := &table{}
	for _, field := range fields {
		t.names = append(t.names, string(field.Name))
		t.numeric = append(t.numeric, slices.Contains(numericTypes, field.DataTypeOID))
		t.widths = append(t.widths, utf8.RuneCount(field.Name))
	}
	return t
}

func (t *table) add(values [][]byte) {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = string(value)
		t.widths[i] = max(t.widths[i], utf8.RuneCount(value))
	}
	t.rows = append(t.rows, row)
}

// liveColumns lead the result of a subscription, which has no end to wait for.
var liveColumns = []string{"weir_op", "weir_row", "weir_commit"}

// printLive prints at once what has come of a subscription. Its columns widen as they need to.
func (t *table) printLive(to io.Writer) error {
	if len(t.names) < len(liveColumns) || !slices.Equal(t.names[:len(liveColumns)], liveColumns) {
		return nil
	}
	out := bufio.NewWriter(to)
	t.printRows(out)
	return out.Flush()
}

// print prints the rest of a result that has ended.
func (t *table) print(to io.Writer) error {
	out := bufio.NewWriter(to)
	if t.printRows(out); t.printed == 1 {
		fmt.Fprint(out, "(1 row)\n\n")
	} else {
		fmt.Fprintf(out, "(%d rows)\n\n", t.printed)
	}
	return out.Flush()
}

// printRows prints the rows at hand and forgets them. The first call prints the heading too.
func (t *table) printRows(out io.Writer) {
	if !t.headed {
		rules := make([]string, len(t.widths))
		for i, width := range t.widths {
			rules[i] = strings.Repeat("-", width+2)
		}
		t.printRow(out, t.names, func(_, spare int) int { return spare / 2 })
		fmt.Fprintln(out, strings.Join(rules, "+"))
	}
	for _, row := range t.rows {
		t.printRow(out, row, func(column, spare int) int {
			if t.numeric[column] {
				return spare
			}
			return 0
		})
	}
	t.headed, t.printed, t.rows = true, t.printed+len(t.rows), t.rows[:0]
}

// printRow pads each cell to its column, with indent deciding how much goes in front.
func (t *table) printRow(out io.Writer, cells []string, indent func(column, spare int) int) {
	padded := make([]string, len(cells))
	for i, cell := range cells {
		spare := t.widths[i] - utf8.RuneCountInString(cell)
		before := indent(i, spare)
		padded[i] = strings.Repeat(" ", before+1) + cell + strings.Repeat(" ", spare-before+1)
	}
	fmt.Fprintln(out, strings.TrimRight(strings.Join(padded, "|"), " "))
}
