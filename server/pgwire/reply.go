package pgwire

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// Describe sends a RowDescription, or NoData for a nil result.
func (c *conn) Describe(result *session.Result) {
	if result == nil {
		c.out.send(&pgproto3.NoData{})
		return
	}
	message := binary.BigEndian.AppendUint16(c.out.begin('T'), uint16(len(result.Columns)))
	for i, column := range result.Columns {
		message = append(append(message, column.Name...), 0)
		message = binary.BigEndian.AppendUint32(message, uint32(column.Table))
		message = binary.BigEndian.AppendUint16(message, uint16(column.Number))
		message = binary.BigEndian.AppendUint32(message, column.Type.OID())
		message = binary.BigEndian.AppendUint16(message, uint16(column.Type.Size()))
		message = binary.BigEndian.AppendUint32(message, uint32(column.Type.Mod-1))
		message = binary.BigEndian.AppendUint16(message, formatCode(result.IsBinary(i)))
	}
	c.out.finish(message)
}

func formatCode(binary bool) uint16 { return uint16(types.BoolInt(binary)) }

// Rows sends the rows of batch from first up to end.
func (c *conn) Rows(result *session.Result, batch *types.Batch, first, end int) error {
	for row := first; row < end; row++ {
		if err := c.out.row(result, batch, row); err != nil {
			return err
		}
		if err := c.out.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// row adds a DataRow.
func (w *writer) row(result *session.Result, batch *types.Batch, row int) error {
	columns := batch.Columns[:len(result.Columns)]
	message := binary.BigEndian.AppendUint16(w.begin('D'), uint16(len(columns)))
	for i, column := range columns {
		message = append(message, 0xff, 0xff, 0xff, 0xff) // the length, which is -1 for NULL
		if column.IsNull(row) {
			continue
		}
		start := len(message)
		if result.IsBinary(i) {
			message = column.Binary(message, row)
		} else {
			message = column.Text(message, row, result.Format)
		}
		binary.BigEndian.PutUint32(message[start-4:], uint32(len(message)-start))
		if len(message)-len(w.buffer) > sql.MaxResultRowBytes {
			return session.ErrRowTooLong
		}
	}
	w.finish(message)
	return nil
}

// Complete sends a command's tag, or EmptyQueryResponse if there was no command.
func (c *conn) Complete(tag session.Tag) {
	if tag.Command == "" {
		c.out.send(&pgproto3.EmptyQueryResponse{})
		return
	}
	message := append(c.out.begin('C'), tag.Command...)
	if tag.Counted {
		message = strconv.AppendInt(append(message, ' '), tag.Rows, 10)
	}
	c.out.finish(append(message, 0))
}

// Flush sends what has been collected.
func (c *conn) Flush() error { return c.out.flush() }

// Notice sends a message that is not an error.
func (c *conn) Notice(severity string, notice *sql.Error) {
	c.out.send((*pgproto3.NoticeResponse)(response(severity, notice, c.session.Text())))
}

// Setting reports the value of a setting that drivers follow.
func (c *conn) Setting(name, value string) {
	c.out.send(&pgproto3.ParameterStatus{Name: name, Value: value})
}

// Notify sends a notification from a channel that the session listens on.
func (c *conn) Notify(n session.Notification) {
	c.out.send(&pgproto3.NotificationResponse{PID: n.Sender, Channel: n.Channel, Payload: n.Payload})
}

// response encodes an error whose position, if any, is a byte offset in query.
func response(severity string, e *sql.Error, query string) *pgproto3.ErrorResponse {
	position := 0
	if e.Position > 0 && e.Position <= len(query)+1 {
		position = utf8.RuneCountInString(query[:e.Position-1]) + 1
	}
	return &pgproto3.ErrorResponse{
		Severity: severity, SeverityUnlocalized: severity, Code: string(e.Code), Position: int32(position),
		Message: printable(e.Message), Detail: printable(e.Detail), Hint: printable(e.Hint), Where: printable(e.Where),
		SchemaName: e.Schema, TableName: e.Table, ColumnName: e.Column, ConstraintName: e.Constraint,
		Routine: e.Routine,
	}
}

// printable mends a text that quotes bad input: a NUL would end the field, and
// drivers fail on invalid UTF-8.
func printable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", `\0`), "\uFFFD")
}
