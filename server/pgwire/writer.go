package pgwire

import (
	"encoding/binary"
	"io"

	"github.com/jackc/pgx/v5/pgproto3"
)

// flushBytes is how much of a result waits before it is sent on its way.
const flushBytes = 64 << 10

// A writer collects messages, so that a round trip takes one system call.
// Messages are built past the end of buffer and join it only when whole, so a
// panic in an encoder leaves no part of one.
type writer struct {
	sink   io.Writer
	buffer []byte
	err    error // the first failure; nothing is sent after it
}

func (w *writer) send(message pgproto3.BackendMessage) {
	buffer, err := message.Encode(w.buffer)
	if err != nil {
		w.err = fatal{err}
		return
	}
	w.buffer = buffer
}

// begin starts a message. The caller appends its body and passes that to finish.
func (w *writer) begin(kind byte) []byte { return append(w.buffer, kind, 0, 0, 0, 0) }

func (w *writer) finish(extended []byte) {
	length := extended[len(w.buffer)+1:]
	binary.BigEndian.PutUint32(length, uint32(len(length)))
	w.buffer = extended
}

func (w *writer) flush() error {
	if w.err == nil && len(w.buffer) > 0 {
		if _, err := w.sink.Write(w.buffer); err != nil {
			w.err = fatal{err}
		}
	}
	w.buffer = w.buffer[:0]
	return w.err
}

func (w *writer) flushIfFull() error {
	if len(w.buffer) < flushBytes {
		return nil
	}
	return w.flush()
}

// trim gives up a buffer that has grown.
func (w *writer) trim() {
	if len(w.buffer) == 0 && cap(w.buffer) > smallBuffer {
		w.buffer = nil
	}
}
