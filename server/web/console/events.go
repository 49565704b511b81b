package console

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf16"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// cellBytes is about what a value costs beyond its text.
const cellBytes = 8

var errCopy = sql.Unsupported("COPY from or to the console").WithHint("Use Download CSV, weir load, or psql's \\copy.")

// events turns a session's output into the server-sent events that static/api.js lists.
// The zero value drops it, as is right between requests.
type events struct {
	ctx     context.Context
	request *request
	source  *session.Session
	// broken is set once the browser cannot be written to.
	broken error

	// These belong to the present result.
	rows, bytes int
	cut         bool
	live        *liveResult
}

func newEvents(ctx context.Context, r *request, source *session.Session) events {
	r.reply.Header().Set("Content-Type", "text/event-stream")
	r.reply.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back.
	return events{ctx: ctx, request: r, source: source}
}

func (e *events) send(name string, data any) {
	if e.request == nil || e.broken != nil {
		return
	}
	// The browser never learns of a commit that a crash could undo.
	e.source.AwaitDurable()
	text, err := json.Marshal(data)
	if err == nil {
		_, err = fmt.Fprintf(e.request.reply, "event: %s\ndata: %s\n\n", name, text)
	}
	e.broken = err
}

func (e *events) flush() error {
	if e.broken == nil {
		e.broken = http.NewResponseController(e.request.reply).Flush()
	}
	return e.broken
}

// Flush comes before a subscription waits, so the changes so far are all there is to send.
func (e *events) Flush() error {
	if e.live != nil && e.live.pause(e.ctx) {
		e.send("frame", e.live.takeFrame())
	}
	return e.flush()
}

type column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Category string `json:"category"`
}

func (e *events) Describe(result *session.Result) {
	e.rows, e.bytes, e.cut, e.live = 0, 0, false, nil
	columns, kind := result.Columns, ""
	if result.Subscription != nil {
		e.live = newLiveResult(result.Subscription)
		columns, kind = columns[len(plan.ChangeColumns):], e.live.kind()
	}
	described := make([]column, len(columns))
	for i, c := range columns {
		described[i] = column{c.Name, c.Type.String(), string(c.Type.Category())}
	}
	e.send("heading", map[string]any{"columns": described, "live": kind})
	if e.live != nil && !e.live.keepsOrder() {
		e.Notice("NOTICE", sql.Errorf(sql.SuccessfulCompletion, "the rows do not stay in order as they change, since ORDER BY uses what the result does not show").
			WithHint("Add that to the select list."))
	}
}

// Rows drops those past the limits. The statement goes on, so it has the same effect and count as anywhere.
func (e *events) Rows(result *session.Result, batch *types.Batch, first, end int) error {
	if e.live != nil {
		return e.changes(result, batch, first, end)
	}
	if e.cut {
		return e.broken
	}
	rows := []values{}
	for row := first; row < end && !e.cut; row++ {
		printed, size := printRow(batch.Columns[:len(result.Columns)], row, result.Format)
		e.rows, e.bytes = e.rows+1, e.bytes+size
		if e.cut = e.rows > sql.MaxConsoleRows || e.bytes > sql.MaxConsoleResultBytes; !e.cut {
			rows = append(rows, printed)
		}
	}
	if e.send("rows", rows); e.cut {
		e.send("cut", nil)
	}
	return e.flush()
}

func (e *events) changes(result *session.Result, batch *types.Batch, first, end int) error {
	for row := first; row < end; row++ {
		if err := e.live.apply(batch, row, result.Format); err != nil {
			return err
		}
		if e.live.due() {
			e.send("frame", e.live.takeFrame())
			_ = e.flush() // It stays in broken.
		}
	}
	return e.broken
}

// values are a row's, as text. NULL is nil.
type values []*string

// printRow stops early at a row that is larger than any result may be.
func printRow(columns []*types.Vector, row int, format *types.Format) (printed values, size int) {
	printed = make(values, len(columns))
	for i, column := range columns {
		if size += cellBytes; !column.IsNull(row) && size <= sql.MaxConsoleResultBytes {
			printed[i] = new(string(column.Text(nil, row, format)))
			size += len(*printed[i])
		}
	}
	return printed, size
}

func (e *events) Complete(tag session.Tag) {
	done := map[string]any{"command": tag.Command, "rows": nil}
	if tag.Counted {
		done["rows"] = tag.Rows
	}
	e.send("done", done)
}

func (e *events) Notice(severity string, notice *sql.Error) { e.report("notice", severity, notice) }

func (e *events) Notify(n session.Notification) {
	e.send("notification", map[string]string{"channel": n.Channel, "payload": n.Payload})
}

func (*events) Setting(_, _ string)                                         {}
func (*events) CopyIn(context.Context, int, bool, func([]byte) error) error { return errCopy }
func (*events) CopyOut(int, bool) error                                     { return errCopy }
func (*events) CopyData([]byte) error                                       { return errCopy }
func (*events) CopyDone() error                                             { return errCopy }

// A problem is an error or a notice as the page takes it.
type problem struct {
	Severity string   `json:"severity"`
	Code     sql.Code `json:"code"`
	Message  string   `json:"message"`
	Detail   string   `json:"detail,omitempty"`
	Hint     string   `json:"hint,omitempty"`
	Where    string   `json:"where,omitempty"`
	// Position counts from 1, in the UTF-16 units of JavaScript's strings.
	Position int `json:"position,omitempty"`
}

func problemOf(severity string, e *sql.Error) problem {
	return problem{Severity: severity, Code: e.Code, Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where}
}

func (e *events) report(name, severity string, cause *sql.Error) {
	if e.request == nil {
		return
	}
	// The changes that came before an error still count.
	if name == "error" && e.live != nil && e.live.whole {
		e.send("frame", e.live.takeFrame())
	}
	p, prefix, text := problemOf(severity, cause), e.request.prefix, e.request.body.SQL
	if at := cause.Position - 1 - len(prefix); at >= 0 && at <= len(text) && e.source.Text() == prefix+text {
		p.Position = len(utf16.Encode([]rune(text[:at]))) + 1
	}
	e.send(name, p)
}
