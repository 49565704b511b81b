package protocol

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/tests/harness"
)

// patience is how long a test waits for something that should happen at once.
const patience = 30 * time.Second

// An endpoint is a server to log in to.
type endpoint struct {
	address, user, database string
	*harness.Server         // nil for PostgreSQL
}

// A client sends messages written as lines of text, and prints the replies likewise.
type client struct {
	t        testing.TB
	conn     net.Conn
	frontend *pgproto3.Frontend
	key      pgproto3.CancelRequest
}

func (e endpoint) dial(t testing.TB) *client {
	t.Helper()
	conn, err := net.Dial("tcp", e.address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &client{t: t, conn: conn, frontend: pgproto3.NewFrontend(conn, conn)}
}

// startUp sends a start-up message with the given names and values, and returns the replies.
func (e endpoint) startUp(t testing.TB, version uint32, pairs ...string) (*client, string) {
	t.Helper()
	c := e.dial(t)
	return c, c.startUp(e, version, pairs...)
}

func (c *client) startUp(e endpoint, version uint32, pairs ...string) string {
	parameters := map[string]string{"user": e.user, "database": e.database}
	for i := 0; i < len(pairs); i += 2 {
		parameters[pairs[i]] = pairs[i+1]
	}
	c.write(&pgproto3.StartupMessage{ProtocolVersion: version, Parameters: parameters})
	return c.until("Ready")
}

func (e endpoint) connect(t testing.TB, pairs ...string) *client {
	t.Helper()
	c, replies := e.startUp(t, pgproto3.ProtocolVersion30, pairs...)
	expect(t, replies, "Ready I")
	return c
}

func (c *client) write(messages ...pgproto3.FrontendMessage) {
	c.t.Helper()
	for _, message := range messages {
		c.frontend.Send(message)
	}
	if err := c.frontend.Flush(); err != nil {
		c.t.Fatal(err)
	}
}

// send writes a message for each line, in one packet.
func (c *client) send(lines ...string) {
	c.t.Helper()
	var messages []pgproto3.FrontendMessage
	for _, line := range lines {
		messages = append(messages, c.parseLine(line))
	}
	c.write(messages...)
}

// query runs a simple query and returns its replies.
func (c *client) query(sql string) string {
	c.t.Helper()
	c.send("query " + sql)
	return c.until("Ready")
}

// until returns the replies up to one that starts with prefix, or up to the end of the connection.
func (c *client) until(prefix string) string {
	c.t.Helper()
	if err := c.conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
		c.t.Fatal(err)
	}
	var replies strings.Builder
	for {
		message, err := c.frontend.Receive()
		if isTimeout(err) {
			c.t.Fatalf("no %s after:\n%s", prefix, &replies)
		}
		if err != nil {
			return replies.String() + "Closed\n"
		}
		line := c.print(message)
		if replies.WriteString(line + "\n"); strings.HasPrefix(line, prefix) {
			return replies.String()
		}
	}
}

// parseLine reads one of these, where the name - stands for the unnamed one:
//
//	query SQL
//	parse NAME [oids=23,0] SQL
//	bind PORTAL STATEMENT [results=1,0] VALUE...   (a word, NULL, or x and hex digits for binary)
//	describe S|P NAME, close S|P NAME, execute PORTAL [LIMIT], sync, flush
//	data "QUOTED", done, fail REASON
//	raw TYPE "QUOTED"
func (c *client) parseLine(line string) pgproto3.FrontendMessage {
	w := words{line}
	switch kind := w.next(); kind {
	case "query":
		return &pgproto3.Query{String: w.rest}
	case "parse":
		return &pgproto3.Parse{Name: w.next(), ParameterOIDs: numbers[uint32](&w, "oids="), Query: w.tail()}
	case "bind":
		return parseBind(&w)
	case "describe":
		return &pgproto3.Describe{ObjectType: w.next()[0], Name: w.next()}
	case "close":
		return &pgproto3.Close{ObjectType: w.next()[0], Name: w.next()}
	case "execute":
		name := w.next()
		limit, _ := strconv.Atoi(w.rest)
		return &pgproto3.Execute{Portal: name, MaxRows: uint32(limit)}
	case "sync":
		return &pgproto3.Sync{}
	case "flush":
		return &pgproto3.Flush{}
	case "data":
		return &pgproto3.CopyData{Data: c.unquote(w.rest)}
	case "done":
		return &pgproto3.CopyDone{}
	case "fail":
		return &pgproto3.CopyFail{Message: w.rest}
	case "raw":
		return &rawMessage{kind: w.next()[0], body: c.unquote(w.tail())}
	default:
		c.t.Fatalf("unknown message %q", kind)
		return nil
	}
}

func (c *client) unquote(quoted string) []byte {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		c.t.Fatalf("%s: %v", quoted, err)
	}
	return []byte(text)
}

func parseBind(w *words) *pgproto3.Bind {
	bind := &pgproto3.Bind{DestinationPortal: w.next(), PreparedStatement: w.next(), ResultFormatCodes: numbers[int16](w, "results=")}
	for _, word := range strings.Fields(w.rest) {
		value, format := []byte(word), int16(pgproto3.TextFormat)
		if binary, err := hex.DecodeString(word[1:]); err == nil && word[0] == 'x' {
			value, format = binary, pgproto3.BinaryFormat
		} else if word == "NULL" {
			value = nil
		}
		bind.Parameters, bind.ParameterFormatCodes = append(bind.Parameters, value), append(bind.ParameterFormatCodes, format)
	}
	return bind
}

type words struct{ rest string }

func (w *words) tail() string { return w.rest }

func (w *words) next() (word string) {
	if word, w.rest, _ = strings.Cut(w.rest, " "); word == "-" {
		return ""
	}
	return word
}

func numbers[T int16 | uint32](w *words, prefix string) (list []T) {
	if strings.HasPrefix(w.rest, prefix) {
		for digits := range strings.SplitSeq(w.next()[len(prefix):], ",") {
			n, _ := strconv.Atoi(digits)
			list = append(list, T(n))
		}
	}
	return list
}

// A rawMessage has any type and body.
type rawMessage struct {
	pgproto3.Sync
	kind byte
	body []byte
}

func (m *rawMessage) Encode(dst []byte) ([]byte, error) {
	encoded, err := (&pgproto3.CopyData{Data: m.body}).Encode(dst)
	encoded[len(dst)] = m.kind
	return encoded, err
}

func (c *client) print(message pgproto3.BackendMessage) string {
	switch m := message.(type) {
	case *pgproto3.ReadyForQuery:
		return "Ready " + string(m.TxStatus)
	case *pgproto3.CommandComplete:
		return "Complete " + string(m.CommandTag)
	case *pgproto3.RowDescription:
		line := "Columns"
		for _, f := range m.Fields {
			line += fmt.Sprintf(" %s:%d", f.Name, f.DataTypeOID) + strings.Repeat(":binary", int(f.Format))
		}
		return line
	case *pgproto3.DataRow:
		return printRow(m.Values)
	case *pgproto3.ParameterDescription:
		return fmt.Sprint("Parameters ", m.ParameterOIDs)
	case *pgproto3.ErrorResponse:
		return printError(m)
	case *pgproto3.NoticeResponse:
		return printError((*pgproto3.ErrorResponse)(m))
	case *pgproto3.ParameterStatus:
		return "Setting " + m.Name + "=" + m.Value
	case *pgproto3.NotificationResponse:
		return fmt.Sprintf("Notification %s %q", m.Channel, m.Payload)
	case *pgproto3.CopyInResponse:
		return fmt.Sprint("CopyIn ", m.OverallFormat, m.ColumnFormatCodes)
	case *pgproto3.CopyOutResponse:
		return fmt.Sprint("CopyOut ", m.OverallFormat, m.ColumnFormatCodes)
	case *pgproto3.CopyData:
		return fmt.Sprintf("Data %q", m.Data)
	case *pgproto3.NegotiateProtocolVersion:
		return fmt.Sprintf("Negotiate %d.%d %v", m.NewestMinorProtocol>>16, m.NewestMinorProtocol&0xffff, m.UnrecognizedOptions)
	case *pgproto3.BackendKeyData:
		c.key = pgproto3.CancelRequest(*m)
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", message), "*pgproto3.")
}

func printRow(values [][]byte) string {
	line := "Row"
	for _, value := range values {
		if value == nil {
			line += " NULL"
		} else {
			line += fmt.Sprintf(" %q", value)
		}
	}
	return line
}

func printError(e *pgproto3.ErrorResponse) string {
	line := e.Severity + " " + e.Code + " " + e.Message
	if e.Position != 0 {
		line += fmt.Sprint(" at ", e.Position)
	}
	if strings.HasPrefix(e.Where, "COPY") && e.Code != "57014" { // How far a canceled COPY has come is chance.
		line += " (" + e.Where + ")"
	}
	if e.Routine == "RevalidateCachedQuery" {
		line += " in " + e.Routine
	}
	return line
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

// expect checks that got holds the wanted parts, in order.
func expect(t testing.TB, got string, want ...string) {
	t.Helper()
	rest := got
	for _, part := range want {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("want %q in:\n%s", part, got)
		}
	}
}
