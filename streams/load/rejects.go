package load

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// Rejects is a CSV file of the rows that were set aside, with their reasons.
type Rejects struct {
	out   *csv.Writer
	count int64
}

// NewRejects starts the file.
func NewRejects(out io.Writer) (*Rejects, error) {
	r := &Rejects{out: csv.NewWriter(out)}
	return r, r.out.Write([]string{"file", "line", "reason", "row"})
}

func (r *Rejects) add(file string, line int64, reason error, row string) error {
	r.count++
	return r.out.Write([]string{asText(file), strconv.FormatInt(line, 10), asText(reason.Error()), asText(row)})
}

// asText keeps a spreadsheet from taking a cell for a formula.
func asText(cell string) string {
	if cell != "" && strings.IndexByte("=+-@\t\r'", cell[0]) >= 0 {
		return "'" + cell
	}
	return cell
}

// flush writes what is buffered, and returns the number of rows since the last time.
func (r *Rejects) flush() (int64, error) {
	if r == nil {
		return 0, nil
	}
	r.out.Flush()
	count := r.count
	r.count = 0
	return count, r.out.Error()
}
