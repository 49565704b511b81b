package pgwire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// A choppy source gives its bytes in random amounts, and is often woken.
type choppy struct {
	data   []byte
	random *rand.Rand
}

func (c *choppy) Read(p []byte) (int, error) {
	if len(c.data) == 0 {
		return 0, io.EOF
	}
	if c.random.IntN(4) == 0 {
		return 0, errWoken
	}
	n := copy(p[:min(len(p), 1+c.random.IntN(1<<c.random.IntN(20)))], c.data)
	c.data = c.data[n:]
	return n, nil
}

func appendMessage(dst []byte, kind byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(dst, kind), uint32(len(body)+4)), body...)
}

func TestReaderLosesNothing(t *testing.T) {
	for seed := range byte(20) {
		source := rand.NewChaCha8([32]byte{seed})
		random := rand.New(source)
		var sent, received []byte
		for range 50 {
			body := make([]byte, random.IntN(1<<random.IntN(21)))
			_, _ = source.Read(body)
			sent = appendMessage(sent, "Qd"[random.IntN(2)], body)
		}
		r := reader{source: &choppy{sent, random}}
		for {
			kind, body, err := r.next()
			if errors.Is(err, errWoken) {
				r.trim()
				continue
			}
			if err != nil {
				break
			}
			for r.unread > 0 {
				piece, _ := r.piece()
				body = append(body, piece...)
			}
			received = appendMessage(received, kind, body)
		}
		if !bytes.Equal(sent, received) {
			t.Fatalf("seed %d: received other messages than were sent", seed)
		}
	}
}

func TestReaderTrustsNoLength(t *testing.T) {
	claim := func(length uint32) (*reader, error) {
		r := &reader{source: bytes.NewReader(binary.BigEndian.AppendUint32([]byte{'Q'}, length))}
		_, _, err := r.next()
		return r, err
	}
	if r, err := claim(sql.MaxMessageBytes + 4); !errors.Is(err, io.EOF) || len(r.buffer) > smallBuffer {
		t.Errorf("the longest message: %v, with a buffer of %d bytes", err, len(r.buffer))
	}
	for _, length := range []uint32{0, 3, sql.MaxMessageBytes + 5, 1 << 31} {
		if _, err := claim(length); sql.AsError(err).Code != sql.ProtocolViolation {
			t.Errorf("length %d: %v", length, err)
		}
	}
}

func TestParseOptions(t *testing.T) {
	got, err := parseOptions(` -c a=1  -cb=x\ y\\ --lock-timeout=2s`)
	want := []session.Assignment{{Name: "a", Value: "1"}, {Name: "b", Value: `x y\`}, {Name: "lock_timeout", Value: "2s"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, options := range []string{"-c", "-c a", "a=1", "=", "-x a=1", `\`} {
		if _, err := parseOptions(options); err == nil {
			t.Errorf("%q is accepted", options)
		}
	}
}
