package pgwire

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
)

// CopyIn asks the client for its data, and passes it on as it arrives, straight
// from the read buffer.
func (c *conn) CopyIn(ctx context.Context, columns int, binary bool, write func([]byte) error) error {
	overall, formats := copyFormats(columns, binary)
	c.out.send(&pgproto3.CopyInResponse{OverallFormat: overall, ColumnFormatCodes: formats})
	if err := c.out.flush(); err != nil {
		return err
	}
	for {
		data, done, err := c.nextCopyData()
		switch {
		case len(data) > 0:
			err = write(data)
		case done:
			return nil
		case errors.Is(err, errWoken):
			err = context.Cause(ctx)
		case err != nil:
			if _, ok := errors.AsType[fatal](err); ok {
				c.broken = err
			}
		}
		if err != nil {
			return err
		}
	}
}

// nextCopyData takes one step through the client's messages, which may yield no data.
func (c *conn) nextCopyData() (data []byte, done bool, err error) {
	if c.in.unread > 0 {
		data, err = c.in.piece()
		return data, false, err
	}
	kind, body, err := c.in.next()
	if err != nil {
		return nil, false, err
	}
	switch kind {
	case 'd', 'H', 'S':
		// Drivers send Flush and Sync before they learn that the statement is a COPY.
		return nil, false, nil
	case 'c':
		return nil, true, nil
	case 'f':
		reason, _, _ := strings.Cut(string(body), "\x00")
		return nil, false, sql.Errorf(sql.QueryCanceled, "COPY from stdin failed: %s", reason)
	default:
		return nil, false, fatal{sql.Errorf(sql.ProtocolViolation, "unexpected message type 0x%02X during COPY from stdin", kind)}
	}
}

// CopyOut starts a COPY to the client.
func (c *conn) CopyOut(columns int, binary bool) error {
	overall, formats := copyFormats(columns, binary)
	c.out.send(&pgproto3.CopyOutResponse{OverallFormat: overall, ColumnFormatCodes: formats})
	return c.out.err
}

// CopyData sends one row, since drivers count on a message for each.
func (c *conn) CopyData(row []byte) error {
	c.out.finish(append(c.out.begin('d'), row...))
	return c.out.flushIfFull()
}

// CopyDone ends a COPY to the client.
func (c *conn) CopyDone() error {
	c.out.send(&pgproto3.CopyDone{})
	return c.out.err
}

func copyFormats(columns int, binary bool) (overall byte, formats []uint16) {
	formats = make([]uint16, columns)
	for i := range formats {
		formats[i] = formatCode(binary)
	}
	return byte(formatCode(binary)), formats
}
