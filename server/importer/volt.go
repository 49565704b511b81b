package importer

import (
	"strconv"
	"strings"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// voltFormat splits messages into text, and reads each field as Volt reads an argument.
func voltFormat(config *deploy.Importer, columns []types.Column, settings *types.Format) format {
	var fields []types.Column
	rows := types.NewBatch()
	for _, column := range columns {
		fields = append(fields, types.Column{Name: column.Name, Type: types.Text.Type()})
		rows.Columns = append(rows.Columns, types.NewVector(column.Type))
	}
	split := newCSV(config, fields, settings)
	return func(values [][]byte, visit visitor) (fault, err error) {
		var bad error
		fault, err = split.decode(values, func(texts *types.Batch, _ [][]bool) error {
			if bad = convert(rows, texts, columns, settings); rows.Len > 0 {
				if err := visit(rows, nil); err != nil {
					bad = nil
					return err
				}
			}
			return bad
		})
		if bad != nil {
			return bad, nil
		}
		return fault, err
	}
}

// convert fills rows from texts, up to the first that has a bad field.
func convert(rows, texts *types.Batch, columns []types.Column, settings *types.Format) (fault error) {
	rows.Reset()
	rows.Len = texts.Len
	for c, column := range rows.Columns {
		for i := 0; i < rows.Len; i++ {
			if texts.Columns[c].IsNull(i) {
				column.AppendNull()
			} else if err := appendArgument(column, texts.Columns[c].Strings[i], settings); err != nil {
				located := *sql.AsError(err)
				located.Where = "column " + columns[c].Name
				rows.Len, fault = i, &located
			}
		}
	}
	for _, column := range rows.Columns {
		column.Truncate(rows.Len)
	}
	return fault
}

func appendArgument(into *types.Vector, text string, settings *types.Format) error {
	switch t := into.Type; {
	case text == "NULL" || text == `\N`:
		into.AppendNull()
		return nil
	case t.Is(types.Bytea) && !strings.HasPrefix(text, `\x`):
		text = `\x` + text
	case (t.Is(types.Timestamp) || t.Is(types.Timestamptz)) && !strings.Contains(text, ":"):
		if micros, err := strconv.ParseInt(text, 10, 64); err == nil {
			text = time.UnixMicro(micros).UTC().Format("2006-01-02 15:04:05.999999Z")
		}
	}
	return into.AppendText(text, settings)
}
