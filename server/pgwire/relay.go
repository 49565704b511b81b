package pgwire

import (
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views/live"
)

// Relay returns the means to send a result's rows while the connection's goroutine waits, or nil.
// An encrypted connection has none, since it cannot stop a write halfway.
func (c *conn) Relay(result *session.Result) live.Relay {
	if c.stream != c.raw || !canWriteNow {
		return nil
	}
	formats := make([]byte, len(result.Columns))
	for i := range formats {
		formats[i] = byte(formatCode(result.IsBinary(i)))
	}
	return &relay{c, result, string(formats)}
}

// A relay shares its bytes with those of the same formats. All else that shapes them is the same for one feed's readers.
type relay struct {
	conn    *conn
	result  *session.Result
	formats string
}

func (r *relay) Relay(changes *types.Batch, shared live.Encodings) (sent bool) {
	messages, known := shared[r.formats]
	if !known {
		var out writer
		for row := range changes.Len {
			_ = out.row(r.result, changes, row) // No row of a small batch is too long.
		}
		messages, shared[r.formats] = out.buffer, out.buffer
	}
	rest := messages[r.conn.writeNow(messages):]
	r.conn.out.buffer = append(r.conn.out.buffer, rest...)
	return len(rest) == 0
}
