package cluster

import (
	"bufio"
	"bytes"
	"io"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/storage"
)

// partPatience is how long a message may go without its next part, by the times in the journal.
// Then its node is taken for dead, so that the journal can be trimmed past the message.
const partPatience = time.Minute

// An assembler puts messages together. What it does with one follows from the records since that
// message's first, so every node comes to the same end, wherever before that it began to read.
type assembler struct {
	newFile func() *storage.Scratch
	open    map[messageID]*message
}

// A message is the parts so far: the early ones in a file, and the last in memory.
type message struct {
	first   int64
	touched time.Time
	file    *storage.Scratch
	early   []span
	last    []byte
	size    int64
}

type span struct {
	offset int64
	size   int
}

// add takes the next record, and returns the message that it completes, if any.
// The caller closes that. After a failure it may be given the same record again.
func (a *assembler) add(record *kgo.Record, k key) (*message, error) {
	for id, m := range a.open {
		if record.Timestamp.Sub(m.touched) > partPatience || id == k.id && (k.kind == abandoned || int(k.part) != len(m.early)) {
			m.close()
			delete(a.open, id)
		}
	}
	m := a.open[k.id]
	if k.kind != earlyPart && k.kind != lastPart || m == nil && k.part > 0 {
		return nil, nil
	} else if m == nil {
		m = &message{first: record.Offset}
	}
	if k.kind == lastPart {
		delete(a.open, k.id)
		m.last, m.size = record.Value, m.size+int64(len(record.Value))
		return m, nil
	}
	if a.open[k.id], m.touched = m, record.Timestamp; m.file == nil {
		m.file = a.newFile()
	}
	offset, err := m.file.Append(record.Value)
	if err == nil {
		m.early, m.size = append(m.early, span{offset, len(record.Value)}), m.size+int64(len(record.Value))
	}
	return nil, err
}

// oldest returns the offset of the first record of any open message, or with none limit.
func (a *assembler) oldest(limit int64) int64 {
	for _, m := range a.open {
		limit = min(limit, m.first)
	}
	return limit
}

func (a *assembler) close() {
	for _, m := range a.open {
		m.close()
	}
}

func (m *message) close() {
	if m.file != nil {
		m.file.Close()
	}
}

func (m *message) source() engine.Source {
	if m.file == nil {
		return bytes.NewReader(m.last)
	}
	return bufio.NewReader(io.MultiReader(&partReader{file: m.file, parts: m.early}, bytes.NewReader(m.last)))
}

type partReader struct {
	file         *storage.Scratch
	parts        []span
	part, unread []byte
}

func (r *partReader) Read(into []byte) (n int, err error) {
	for len(r.unread) == 0 {
		if len(r.parts) == 0 {
			return 0, io.EOF
		}
		if r.part, err = r.file.Read(r.parts[0].offset, r.parts[0].size, r.part); err != nil {
			return 0, err
		}
		r.unread, r.parts = r.part, r.parts[1:]
	}
	n = copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
