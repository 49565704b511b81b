package importer

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A transaction takes messages into a load, and collects those that are bad.
type transaction struct {
	load *session.Load
	// careful makes a row that is refused a reject, in place of an error. It costs a savepoint for each batch.
	careful bool
	rejects []reject
}

func (t *transaction) addAll(d *decoder, messages []*kgo.Record) error {
	return d.each(messages, t.add, func(message *kgo.Record, reason error) {
		t.rejects = append(t.rejects, reject{message, sql.AsError(reason)})
	})
}

// add takes a batch with a row for each message.
func (t *transaction) add(messages []*kgo.Record, rows *types.Batch, defaults [][]bool) error {
	if !t.careful {
		if len(t.rejects) > 0 {
			return nil // Nothing will be committed, so only decoding goes on.
		}
		return t.load.Add(rows, defaults)
	}
	err := t.load.Try(rows, defaults)
	if !isFault(err) {
		return err
	}
	if rows.Len == 1 {
		t.rejects = append(t.rejects, reject{messages[0], sql.AsError(err)})
		return nil
	}
	if err := t.addPart(messages, rows, defaults, 0, rows.Len/2); err != nil {
		return err
	}
	return t.addPart(messages, rows, defaults, rows.Len/2, rows.Len)
}

func (t *transaction) addPart(messages []*kgo.Record, rows *types.Batch, defaults [][]bool, first, end int) error {
	part := types.NewBatch(rows.Types()...)
	part.AppendRange(rows, first, end)
	var partDefaults [][]bool
	for _, marks := range defaults {
		partDefaults = append(partDefaults, marks[min(first, len(marks)):min(end, len(marks))])
	}
	return t.add(messages[first:end], part, partDefaults)
}
