package pgwire

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
)

var errMalformed = sql.Errorf(sql.ProtocolViolation, "invalid message format")

func (c *conn) parse(body []byte) error {
	var message pgproto3.Parse
	if message.Decode(body) != nil {
		return errMalformed
	}
	if err := c.session.Prepare(message.Name, message.Query, message.ParameterOIDs); err != nil {
		return err
	}
	c.out.send(&pgproto3.ParseComplete{})
	return nil
}

func (c *conn) bind(body []byte) error {
	f, b := fields{rest: body}, &c.binding
	b.Portal, b.Statement = f.name(), f.name()
	b.BinaryValues = f.formats(b.BinaryValues[:0])
	b.Values = b.Values[:0]
	for n := f.uint16(); n > 0 && f.err == nil; n-- {
		b.Values = append(b.Values, f.value())
	}
	b.BinaryResults = f.formats(b.BinaryResults[:0])
	if err := f.end(); err != nil {
		return err
	}
	if err := c.session.Bind(b); err != nil {
		return err
	}
	c.out.send(&pgproto3.BindComplete{})
	return nil
}

func (c *conn) describe(body []byte) error {
	f := fields{rest: body}
	object, name := f.bytes(1)[0], f.name()
	if err := f.end(); err != nil {
		return err
	}
	switch object {
	case 'S':
		return c.describeStatement(name)
	case 'P':
		result, err := c.session.DescribePortal(name)
		if err == nil {
			c.Describe(result)
		}
		return err
	default:
		return sql.Errorf(sql.ProtocolViolation, "invalid DESCRIBE message subtype %d", object)
	}
}

func (c *conn) describeStatement(name string) error {
	params, result, err := c.session.DescribeStatement(name)
	if err != nil {
		return err
	}
	oids := make([]uint32, len(params))
	for i, param := range params {
		oids[i] = param.OID()
	}
	c.out.send(&pgproto3.ParameterDescription{ParameterOIDs: oids})
	c.Describe(result)
	return nil
}

func (c *conn) execute(body []byte) error {
	f := fields{rest: body}
	name, limit := f.name(), f.int32()
	if err := f.end(); err != nil {
		return err
	}
	suspended, err := c.session.Execute(name, int64(limit))
	if suspended {
		c.out.send(&pgproto3.PortalSuspended{})
	}
	return err
}

func (c *conn) close(body []byte) error {
	var message pgproto3.Close
	if message.Decode(body) != nil {
		return errMalformed
	}
	switch message.ObjectType {
	case 'S':
		c.session.CloseStatement(message.Name)
	case 'P':
		c.session.ClosePortal(message.Name)
	default:
		return sql.Errorf(sql.ProtocolViolation, "invalid CLOSE message subtype %d", message.ObjectType)
	}
	c.out.send(&pgproto3.CloseComplete{})
	return nil
}

// fields reads a message's body in place, where pgproto3 would allocate for
// each row of a pipeline. After an error it yields zeros.
type fields struct {
	rest []byte
	err  error
}

// bytes returns the next n bytes. For more than four, the caller checks the length.
func (f *fields) bytes(n int) []byte {
	if len(f.rest) < n {
		f.err = errMalformed
		return zeros[:n]
	}
	data := f.rest[:n]
	f.rest = f.rest[n:]
	return data
}

var zeros [4]byte

func (f *fields) uint16() int { return int(binary.BigEndian.Uint16(f.bytes(2))) }

func (f *fields) int32() int { return int(int32(binary.BigEndian.Uint32(f.bytes(4)))) }

// name returns a string that borrows the message.
func (f *fields) name() string {
	n := bytes.IndexByte(f.rest, 0)
	if n < 0 {
		f.err = errMalformed
		return ""
	}
	name := unsafe.String(&f.rest[0], n)
	f.rest = f.rest[n+1:]
	return name
}

// value returns a parameter, which is nil for NULL.
func (f *fields) value() []byte {
	n := f.int32()
	if n < -1 || n > len(f.rest) {
		f.err = errMalformed
	}
	if n == -1 || f.err != nil {
		return nil
	}
	return f.bytes(n)
}

// formats appends a list of format codes: true for binary, false for text.
func (f *fields) formats(list []bool) []bool {
	for n := f.uint16(); n > 0 && f.err == nil; n-- {
		code := f.uint16()
		if code > 1 {
			f.err = sql.Errorf(sql.InvalidParameterValue, "unsupported format code: %d", int16(code))
		}
		list = append(list, code == 1)
	}
	return list
}

func (f *fields) end() error {
	if f.err == nil && len(f.rest) > 0 {
		return errMalformed
	}
	return f.err
}
