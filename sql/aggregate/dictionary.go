package aggregate

import (
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

// A dictionary numbers the strings that are too long to lie in a key's words.
// It only grows, so frozen copies share its arrays.
type dictionary struct {
	data  []byte
	ends  []int
	slots slots
}

func (d *dictionary) bytes(id int32) []byte {
	start := 0
	if id > 0 {
		start = d.ends[id-1]
	}
	return d.data[start:d.ends[id]]
}

// lookup returns the id of text. If it is absent, it is added or the id is -1.
func (d *dictionary) lookup(text string, add bool) int32 {
	count := int32(len(d.ends))
	if add {
		d.slots.reserve(len(d.ends), 1, func(id int32) uint64 { return xxh3.HashSeed(d.bytes(id), hashSeed) })
	} else if count == 0 {
		return -1
	}
	hash, mask := xxh3.HashStringSeed(text, hashSeed), d.slots.mask()
	at := home(hash) & mask
	for ; ; at = (at + 1) & mask {
		cell := atomic.LoadUint32(&d.slots.cells[at])
		if cell == 0 {
			break
		}
		id := int32(cell&mask) - 1
		if (cell^uint32(hash))&^mask == 0 && id < count && string(d.bytes(id)) == text {
			return id
		}
	}
	if !add {
		return -1
	}
	d.data = append(d.data, text...)
	d.ends = append(d.ends, len(d.data))
	d.slots.fill(at, hash, count)
	return count
}

func (d *dictionary) size() int {
	return cap(d.data) + wordBytes*cap(d.ends) + 4*len(d.slots.cells)
}

func (d *dictionary) reset() {
	d.slots.reset(len(d.ends))
	d.data, d.ends = d.data[:0], d.ends[:0]
}
