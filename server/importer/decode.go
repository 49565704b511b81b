package importer

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// pieceBytes is how much text is decoded at once, which then stays in the processor's cache.
const pieceBytes = 128 << 10

var errNoValue = sql.Errorf(sql.NullValueNotAllowed, "the message has no value")

// A visitor takes rows, and the marks of session.Load.Add.
type visitor func(rows *types.Batch, defaults [][]bool) error

// A format gives visit a row for each value, up to the first that is bad. It then returns
// the fault. An error of visit ends it too, and comes second.
type format func(values [][]byte, visit visitor) (fault, err error)

// A decoder turns each message into one row, or into the reason why it is none.
type decoder struct {
	columns []types.Column
	// settings is a copy that the format points to, since each transaction has its own time.
	settings types.Format
	format   format
	values   [][]byte
}

// prepare keeps the buffers while the columns stay the same.
func (d *decoder) prepare(config *deploy.Importer, columns []types.Column, settings *types.Format) {
	if d.settings = *settings; d.format != nil && slices.Equal(columns, d.columns) {
		return
	}
	switch d.columns = columns; {
	case config.Volt:
		d.format = voltFormat(config, columns, &d.settings)
	case config.Format == "json":
		d.format = jsonFormat(columns, &d.settings)
	default:
		d.format = newCSV(config, columns, &d.settings).decode
	}
}

// each passes good messages to add, in order and with their rows, and bad ones to reject.
func (d *decoder) each(messages []*kgo.Record, add func([]*kgo.Record, *types.Batch, [][]bool) error, reject func(*kgo.Record, error)) error {
	// A fault wastes the work on what follows it, so pieces shrink where faults are frequent.
	for most := types.BatchRows; len(messages) > 0; {
		if messages[0].Value == nil {
			reject(messages[0], errNoValue)
			messages = messages[1:]
			continue
		}
		good := 0
		fault, err := d.format(d.piece(messages[:min(most, len(messages))]), func(rows *types.Batch, defaults [][]bool) error {
			good += rows.Len
			return add(messages[good-rows.Len:good], rows, defaults)
		})
		if err != nil {
			return err
		}
		if messages, most = messages[good:], min(2*most, types.BatchRows); fault != nil {
			reject(messages[0], fault)
			messages, most = messages[1:], 2*good+1
		}
	}
	clear(d.values[:cap(d.values)])
	return nil
}

// piece returns the values of the first messages, up to one that has none.
func (d *decoder) piece(messages []*kgo.Record) [][]byte {
	d.values = d.values[:0]
	for i, size := 0, 0; i < len(messages) && size < pieceBytes && messages[i].Value != nil; i++ {
		d.values, size = append(d.values, messages[i].Value), size+len(messages[i].Value)
	}
	return d.values
}

func jsonFormat(columns []types.Column, settings *types.Format) format {
	d := jsonl.NewDecoder(columns, settings)
	return func(values [][]byte, visit visitor) (fault, err error) {
		if fault = d.Decode(values); d.Batch.Len > 0 {
			err = visit(d.Batch, d.Missing())
		}
		return fault, err
	}
}
