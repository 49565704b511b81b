package console

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// frameInterval is the least time between two frames, so a page's work does not grow with the rate of commits.
const frameInterval = 200 * time.Millisecond

var errLargeLiveResult = sql.Errorf(sql.ProgramLimitExceeded, "a live result in the console has at most %d rows and %d bytes",
	sql.MaxConsoleRows, sql.MaxConsoleResultBytes).WithHint("Add ORDER BY and LIMIT, or a filter.")

// A liveResult merges a subscription's changes into frames. Each frame takes the page's
// copy from the result at one commit to the result at a later one.
type liveResult struct {
	query *plan.Subscription
	// tail is set for a stream's raw rows, which never leave, so that only the latest are kept.
	tail bool
	// order is as much of ORDER BY as the result's columns hold.
	order []plan.OutputOrder

	// held has the rows that the page holds after the next frame, by weir_row, or in a tail by id.
	held  map[int64]heldRow
	bytes int
	// Rows get ids in the order of their arrival. In a tail, those up to dropped are gone.
	lastID, dropped int64

	changed map[int64]liveRow
	removed []int64
	// sentID is lastID as of the last frame.
	sentID int64
	sentAt time.Time
	// whole is set from a mark until the next change or frame.
	whole bool
}

type heldRow struct {
	id    int64
	bytes int
}

type liveRow struct {
	ID int64 `json:"id"`
	// Key sorts as ORDER BY does, which the page could not tell from the values' text.
	Key    string `json:"key"`
	Values values `json:"values"`
}

type frame struct {
	Changed []liveRow `json:"changed"`
	Removed []int64   `json:"removed"`
	Total   int64     `json:"total"`
}

func newLiveResult(query *plan.Subscription) *liveResult {
	l := &liveResult{
		query: query, tail: query.Raw() && query.Limit == plan.NoLimit, order: query.Order,
		held: map[int64]heldRow{}, changed: map[int64]liveRow{},
	}
	if hidden := slices.IndexFunc(l.order, func(o plan.OutputOrder) bool { return o.Output >= len(query.Columns) }); hidden >= 0 {
		l.order = l.order[:hidden]
	}
	return l
}

func (l *liveResult) kind() string {
	if l.tail {
		return "tail"
	}
	return "result"
}

func (l *liveResult) keepsOrder() bool { return len(l.order) == len(l.query.Order) }

// apply takes one row of SUBSCRIBE.
func (l *liveResult) apply(batch *types.Batch, row int, format *types.Format) error {
	op := string(batch.Columns[0].Text(nil, row, format))
	if l.whole = op == "mark"; l.whole {
		return nil
	}
	number := batch.Columns[1].Ints[row]
	if l.tail {
		number = l.lastID + 1
	}
	if op == "remove" {
		l.remove(number)
		return nil
	}
	l.put(number, batch.Columns[len(plan.ChangeColumns):][:len(l.query.Columns)], row, format)
	for l.tail && (len(l.held) > sql.MaxConsoleTailRows || l.bytes > sql.MaxConsoleResultBytes) {
		l.dropped++
		l.remove(l.dropped)
	}
	if len(l.held) > sql.MaxConsoleRows || l.bytes > sql.MaxConsoleResultBytes {
		return errLargeLiveResult
	}
	return nil
}

func (l *liveResult) put(number int64, columns []*types.Vector, row int, format *types.Format) {
	held, known := l.held[number]
	if !known {
		l.lastID++
		held.id = l.lastID
	}
	printed, size := printRow(columns, row, format)
	key := l.sortKey(columns, row)
	size += len(key)
	l.bytes += size - held.bytes
	l.held[number] = heldRow{held.id, size}
	l.changed[held.id] = liveRow{held.id, key, printed}
}

func (l *liveResult) remove(number int64) {
	held := l.held[number]
	l.bytes -= held.bytes
	delete(l.held, number)
	delete(l.changed, held.id)
	if held.id <= l.sentID {
		l.removed = append(l.removed, held.id)
	}
}

func (l *liveResult) sortKey(columns []*types.Vector, row int) string {
	const nullFirst, value, nullLast = 0, 1, 2
	var key []byte
	for _, order := range l.order {
		switch column := columns[order.Output]; {
		case column.IsNull(row) && order.NullsFirst:
			key = append(key, nullFirst)
		case column.IsNull(row):
			key = append(key, nullLast)
		default:
			start := len(key) + 1
			key = column.Key(append(key, value), row)
			for i := start; order.Descending && i < len(key); i++ {
				key[i] = ^key[i]
			}
		}
	}
	return hex.EncodeToString(key)
}

func (l *liveResult) due() bool { return l.whole && time.Since(l.sentAt) >= frameInterval }

// pause waits until a frame is due, and reports whether there is one to send.
func (l *liveResult) pause(ctx context.Context) bool {
	if l.whole {
		select {
		case <-ctx.Done():
		case <-time.After(frameInterval - time.Since(l.sentAt)):
		}
	}
	return l.whole
}

func (l *liveResult) takeFrame() frame {
	f := frame{
		Changed: slices.AppendSeq([]liveRow{}, maps.Values(l.changed)), Removed: append([]int64{}, l.removed...),
		Total: int64(len(l.held)) + l.dropped,
	}
	clear(l.changed)
	l.removed, l.sentID, l.sentAt, l.whole = nil, l.lastID, time.Now(), false
	return f
}
