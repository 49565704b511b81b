package views

import "github.com/weirdb/weir/sql/types"

// encodedBlockBytes is what Encode fills a block of spilled groups to.
const encodedBlockBytes = 64 << 10

// Encode gives out the groups, each once, in blocks for Decode that are valid during the call.
func (d *Delta) Encode(out func(block []byte) error) error {
	if d.failure != nil {
		return d.failure
	}
	if d.IsSpilled() {
		return d.encodeSpilled(out)
	}
	for first, step := 0, d.groupsPerChunk(); first < d.Groups.Len(); first += step {
		d.encoded = d.Groups.Encode(d.encoded[:0], int32(first), int32(min(first+step, d.Groups.Len())))
		if err := out(d.encoded); err != nil {
			return err
		}
	}
	return nil
}

// groupsPerChunk is a batch, or fewer if a buffer for so many would not stay in the processor's cache.
func (d *Delta) groupsPerChunk() int {
	const chunkBytes = 512 << 10
	size := d.Groups.Size()
	// The size of a recycled table says little about its present groups.
	if size <= maxPooledBytes {
		return types.BatchRows
	}
	return min(1+d.Groups.Len()/(size/chunkBytes), types.BatchRows)
}

func (d *Delta) encodeSpilled(out func([]byte) error) error {
	if err := d.consolidate(); err != nil {
		return d.View.named(err)
	}
	var block []byte
	groups := d.spilled[0].Cursor()
	for groups.Next() {
		if len(block) >= encodedBlockBytes {
			if err := out(block); err != nil {
				return err
			}
			block = block[:0]
		}
		value, _ := groups.Value()
		block = append(block, value...)
	}
	if err := groups.Err(); err != nil {
		return err
	}
	return out(block)
}

// Decode adds a block from Encode.
func (d *Delta) Decode(block []byte) error {
	return d.Take(Contribution{Chunks: []Chunk{{Data: block}}})
}

// Encode returns the stored form of the rows' batch.
func (r *Rows) Encode() ([]byte, error) {
	batch, err := r.load()
	if err != nil {
		return nil, err
	}
	return batch.Encode(nil), nil
}
