package storage

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// frameSalt is mixed into each checksum, so that zeros are not a valid frame.
const frameSalt = 0x72696577

// A Payload is a sequence of chunks, held inline or in a segment file.
type Payload struct {
	inline  []byte
	segment uint64
	size    int64
	spool   *Spool // the owner of the file until it is committed
}

// Size returns the payload's bytes, with their framing.
func (p Payload) Size() int64 { return p.size }

// Chunks reads the chunks of a payload, and checks each.
type Chunks struct {
	store   *Store
	payload Payload
	offset  int64
	header  [frameHeaderLen]byte

	source io.Reader // nil until the first chunk
	inline bytes.Reader
	file   vfs.File
}

// Chunks returns a reader of payload, which the caller closes.
func (s *Store) Chunks(payload Payload) *Chunks { return &Chunks{store: s, payload: payload} }

// Next appends the next chunk to dst. After the last it returns dst and io.EOF.
func (c *Chunks) Next(dst []byte) ([]byte, error) {
	if c.offset == c.payload.size {
		return dst, io.EOF
	}
	if err := c.read(c.header[:]); err != nil {
		return dst, err
	}
	length, sum := binary.LittleEndian.Uint32(c.header[:]), binary.LittleEndian.Uint32(c.header[4:])
	end := c.offset + frameHeaderLen + int64(length)
	if end > c.payload.size {
		return dst, c.damaged("has a bad chunk length")
	}
	chunk := slices.Grow(dst, int(length))[:len(dst)+int(length)]
	if err := c.read(chunk[len(dst):]); err != nil {
		return dst, err
	}
	if crc32.Checksum(chunk[len(dst):], castagnoli)^length^frameSalt != sum {
		return dst, c.damaged("fails its checksum")
	}
	c.offset = end
	return chunk, nil
}

func (c *Chunks) read(into []byte) error {
	if c.source == nil {
		if err := c.open(); err != nil {
			return err
		}
	}
	_, err := io.ReadFull(c.source, into)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return c.damaged("is cut short")
	}
	return err
}

func (c *Chunks) open() error {
	if c.payload.segment == 0 {
		c.inline.Reset(c.payload.inline)
		c.source = &c.inline
		return nil
	}
	file, err := c.store.fs.Open(c.store.segmentPath(c.payload.segment), vfs.SequentialReadsOption)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(c.store.segmentPath(c.payload.segment), "is missing")
	} else if err != nil {
		return err
	}
	// The buffer is small, so that large chunks bypass it.
	c.file, c.source = file, bufio.NewReader(file)
	return nil
}

func (c *Chunks) damaged(how string) error {
	where := "a log entry in " + c.store.path(pebbleDir)
	if c.payload.segment != 0 {
		where = c.store.segmentPath(c.payload.segment)
	}
	return damaged(where, fmt.Sprintf("%s at byte %d", how, c.offset))
}

// Close releases the file, if there is one.
func (c *Chunks) Close() {
	if c.file != nil {
		_ = c.file.Close() // It was only read.
	}
	c.file, c.source = nil, nil
}
