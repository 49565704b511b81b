package storage

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// FuzzChunks reads any bytes as a payload. Whatever is accepted must be just what a spool makes of those chunks.
func FuzzChunks(f *testing.F) {
	store := &Store{fs: disk{vfs.NewMem()}}
	framed := func(chunks ...[]byte) []byte {
		spool := store.NewSpool()
		for _, chunk := range chunks {
			if err := spool.Append(chunk); err != nil {
				panic(err)
			}
		}
		payload, _ := spool.Finish()
		return payload.inline
	}
	f.Add(framed([]byte("one"), nil, []byte("three")))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = data[:min(len(data), maxInlineBytes/2)]
		var read [][]byte
		for chunks := store.Chunks(Payload{inline: data, size: int64(len(data))}); ; {
			chunk, err := chunks.Next(nil)
			if errors.Is(err, ErrDamaged) {
				return
			} else if errors.Is(err, io.EOF) {
				break
			}
			read = append(read, chunk)
		}
		if !bytes.Equal(framed(read...), data) {
			t.Errorf("%x is read as %q", data, read)
		}
	})
}
