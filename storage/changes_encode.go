package storage

import (
	"encoding/binary"
	"errors"
)

const changeBlockBytes = 64 << 10

// Encode gives out all the changes in order, in blocks that are valid during the call.
// A change is its key's length, then 0 for a deletion or else 1 more than its value's length, and then both.
func (c *Changes) Encode(out func(block []byte) error) error {
	var block []byte
	all := c.merged()
	for all.Next() {
		value, deleted := all.Value()
		size := uint64(len(value) + 1)
		if deleted {
			size = 0
		}
		block = binary.AppendUvarint(binary.AppendUvarint(block, uint64(len(all.Key()))), size)
		if block = append(append(block, all.Key()...), value...); len(block) >= changeBlockBytes {
			if err := out(block); err != nil {
				return err
			}
			block = block[:0]
		}
	}
	if err := all.Err(); err != nil || len(block) == 0 {
		return err
	}
	return out(block)
}

// Decode adds the changes of a block from Encode.
func (c *Changes) Decode(block []byte) error {
	for len(block) > 0 {
		keyLen, n := binary.Uvarint(block)
		size, m := binary.Uvarint(block[max(n, 0):])
		valueLen := max(size, 1) - 1
		if left := uint64(len(block) - n - m); n <= 0 || m <= 0 || keyLen > left || valueLen > left-keyLen {
			return errors.New("a change runs past its block")
		}
		key, rest := block[n+m:][:keyLen], block[n+m:][keyLen:]
		if block = rest[valueLen:]; size == 0 {
			c.Delete(key)
		} else {
			c.Set(key, rest[:valueLen])
		}
	}
	return nil
}

// EachChunk visits the chunks of a payload. Each is valid during the call.
func (s *Store) EachChunk(payload Payload, visit func(chunk []byte) error) (err error) {
	chunks := s.Chunks(payload)
	defer chunks.Close()
	for chunk := []byte(nil); err == nil && chunks.offset < payload.size; {
		if chunk, err = chunks.Next(chunk[:0]); err == nil {
			err = visit(chunk)
		}
	}
	return err
}
