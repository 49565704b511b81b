package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql/script"
)

// A Runner runs SQL on a connection and prints what comes back.
type Runner struct {
	Conn *pgconn.PgConn
	// Results go to Out, and notices to Log.
	Out, Log io.Writer
	// SkipUnsupported is as for a script.Player.
	SkipUnsupported bool

	player script.Player
	// terminal is set if the statements are typed there, and so is the data of a COPY.
	terminal *terminal
}

// Script runs statements one by one, up to the first that fails. The error names
// the script and the line.
func (r *Runner) Script(ctx context.Context, name string, source io.Reader) error {
	return explain(r.playerFor(ctx).Play(name, source))
}

// File is Script for the script in a file.
func (r *Runner) File(ctx context.Context, path string) error {
	return explain(r.playerFor(ctx).PlayFile(path))
}

// Query runs text as one query, so its statements succeed or fail together. A
// COPY FROM STDIN reads data. Text that starts with a directive runs as a script.
func (r *Runner) Query(ctx context.Context, text string, data io.Reader) error {
	if script.IsDirective(text) {
		return r.Script(ctx, "-c", strings.NewReader(text))
	}
	err := r.run(ctx, text, script.NewData(data))
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(describe(failure))
	}
	return err
}

func (r *Runner) run(ctx context.Context, text string, data *script.Scanner) error {
	if strings.Contains(text, "\x00") {
		return errors.New("the text holds a NUL byte: is it UTF-16 rather than UTF-8?")
	}
	err := r.send(&pgproto3.Query{String: text})
	var failure error
	var rows *table
	copied := false
	for err == nil {
		var message pgproto3.BackendMessage
		message, err = r.Conn.ReceiveMessage(ctx)
		switch m := message.(type) {
		case *pgproto3.RowDescription:
			rows = newTable(m.Fields)
			err = rows.printLive(r.Out)
		case *pgproto3.DataRow:
			rows.add(m.Values)
			err = rows.printLive(r.Out)
		case *pgproto3.CopyInResponse:
			err = r.copyIn(data, m.OverallFormat == pgproto3.BinaryFormat)
		case *pgproto3.CopyData:
			_, err = r.Out.Write(m.Data)
		case *pgproto3.CopyDone:
			copied = true
		case *pgproto3.CommandComplete:
			if rows != nil {
				err = rows.print(r.Out)
			} else if !copied {
				_, err = fmt.Fprintf(r.Out, "%s\n", m.CommandTag)
			}
			rows, copied = nil, false
		case *pgproto3.NoticeResponse:
			fmt.Fprintln(r.Log, describe(pgconn.ErrorResponseToPgError((*pgproto3.ErrorResponse)(m))))
		case *pgproto3.NotificationResponse:
			fmt.Fprintf(r.Log, "Notification on %s: %s\n", m.Channel, m.Payload)
		case *pgproto3.ErrorResponse:
			failure = pgconn.ErrorResponseToPgError(m)
		case *pgproto3.ReadyForQuery:
			return failure
		}
	}
	return err
}

func (r *Runner) send(message pgproto3.FrontendMessage) error {
	r.Conn.Frontend().Send(message)
	return r.Conn.Frontend().Flush()
}

func (r *Runner) copyIn(data *script.Scanner, binary bool) error {
	const messageBytes = 64 << 10
	if r.terminal != nil {
		fmt.Fprintln(r.Log, `Enter the rows, and then \. on a line of its own.`)
		data = script.NewData(&typedData{terminal: r.terminal})
	}
	var gathered bytes.Buffer
	flush := func() error {
		defer gathered.Reset()
		return r.send(&pgproto3.CopyData{Data: gathered.Bytes()})
	}
	err := data.CopyData(binary, func(piece []byte) error {
		if gathered.Write(piece); gathered.Len() < messageBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return r.send(&pgproto3.CopyFail{Message: err.Error()})
	}
	return errors.Join(flush(), r.send(&pgproto3.CopyDone{}))
}

// describe prints an error or a notice with all that the server said of it.
func describe(e *pgconn.PgError) string {
	text := e.Severity + ": " + e.Message
	if e.Severity == "ERROR" || e.Severity == "FATAL" {
		text += " (SQLSTATE " + e.Code + ")"
	}
	for _, field := range [][2]string{{"DETAIL", e.Detail}, {"HINT", e.Hint}, {"CONTEXT", e.Where}} {
		if field[1] != "" {
			text += "\n" + field[0] + ": " + field[1]
		}
	}
	return text
}
