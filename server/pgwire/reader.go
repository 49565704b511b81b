package pgwire

import (
	"encoding/binary"
	"io"

	"github.com/weirdb/weir/sql"
)

const (
	headerBytes = 5 // a message's type and length

	// A connection starts with small buffers, and returns to them when idle.
	smallBuffer = 4 << 10
	// largeBuffer takes a whole pipeline, or several CopyData messages, in one
	// system call, and still fits the processor's cache.
	largeBuffer = 256 << 10
)

// A reader frames messages. The bytes that it returns lie in its buffer, and
// are valid until the next call. A failed read loses nothing, so it can be
// interrupted and tried again.
type reader struct {
	source     io.Reader
	buffer     []byte
	start, end int // the bytes that are read and not yet consumed
	// unread is what remains of a body that is taken in pieces.
	unread int
	// admit, if set, may refuse a message that outgrows largeBuffer.
	admit func(length int) error
}

// A refusal says why a message was skipped. The connection can go on.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func (r *reader) buffered() int { return r.end - r.start }

// peek returns the next n bytes without consuming them.
func (r *reader) peek(n int) ([]byte, error) {
	for r.buffered() < n {
		r.makeRoom(n)
		count, err := r.source.Read(r.buffer[r.end:])
		r.end += count
		if err != nil && r.buffered() < n {
			return nil, err
		}
	}
	return r.buffer[r.start : r.start+n : r.start+n], nil
}

// makeRoom frees the end of the buffer, on the way to holding n bytes. The
// buffer grows with the bytes that arrive, never with a length that is claimed.
func (r *reader) makeRoom(n int) {
	buffer, filled := r.buffer, r.end == len(r.buffer)
	switch {
	case len(buffer) == 0:
		buffer = make([]byte, smallBuffer)
	case filled && len(buffer) < largeBuffer:
		buffer = make([]byte, len(buffer)*4)
	case filled && r.start == 0:
		buffer = make([]byte, min(n, len(buffer)*4))
	case r.start == 0:
		return
	}
	r.end = copy(buffer, r.buffer[r.start:r.end])
	r.buffer, r.start = buffer, 0
}

// take consumes the next n bytes.
func (r *reader) take(n int) ([]byte, error) {
	data, err := r.peek(n)
	r.start += len(data)
	return data, err
}

// next returns the next message. The body of CopyData is left for piece, and
// is skipped if nobody takes it.
func (r *reader) next() (kind byte, body []byte, err error) {
	for r.unread > 0 {
		if _, err := r.piece(); err != nil {
			return 0, nil, err
		}
	}
	header, err := r.peek(headerBytes)
	if err != nil {
		return 0, nil, err
	}
	kind, length := header[0], int(int32(binary.BigEndian.Uint32(header[1:])))-4
	if length < 0 || length > sql.MaxMessageBytes {
		return 0, nil, fatal{sql.Errorf(sql.ProtocolViolation, "invalid message length").
			WithDetail("A message may hold %d bytes at most.", sql.MaxMessageBytes)}
	}
	if kind == 'd' {
		r.start += headerBytes
		r.unread = length
		return kind, nil, nil
	}
	if length > largeBuffer && r.admit != nil {
		if err := r.admit(length); err != nil {
			r.start, r.unread = r.start+headerBytes, length
			return kind, nil, refusal{err}
		}
	}
	message, err := r.take(headerBytes + length)
	if err != nil {
		return 0, nil, err
	}
	return kind, message[headerBytes:], nil
}

// piece returns as much of the unread body as has arrived, at least one byte.
func (r *reader) piece() ([]byte, error) {
	if _, err := r.peek(1); err != nil {
		return nil, err
	}
	n := min(r.unread, r.buffered())
	r.unread -= n
	return r.take(n)
}

// trim gives up a buffer that has grown.
func (r *reader) trim() {
	if r.buffered() == 0 && len(r.buffer) > smallBuffer {
		r.buffer, r.start, r.end = nil, 0, 0
	}
}
