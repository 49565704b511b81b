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
	rows    [][]string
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

func (t *table) print(to io.Writer) error {
	out := bufio.NewWriter(to)
	rules := make([]string, len(t.widths))
	for i, width := range t.widths {
		rules[i] = strings.Repeat("-", width+2)
	}
	t.printRow(out, t.names, func(_, spare int) int { return spare / 2 })
	fmt.Fprintln(out, strings.Join(rules, "+"))
	for _, row := range t.rows {
		t.printRow(out, row, func(column, spare int) int {
			if t.numeric[column] {
				return spare
			}
			return 0
		})
	}
	if len(t.rows) == 1 {
		fmt.Fprint(out, "(1 row)\n\n")
	} else {
		fmt.Fprintf(out, "(%d rows)\n\n", len(t.rows))
	}
	return out.Flush()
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
