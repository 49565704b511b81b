package aggregate

import (
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/weirdb/weir/sql/types"
)

// A dictionary numbers the strings that are too long to lie in a key's words.
// It only grows, so frozen copies share its arrays.
type dictionary struct {
	data  []byte
	ends  []int
	slots slots
	// owners has the group of each string, from the first on, in an index whose key is that string alone.
	owners []int32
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

// longTexts is the buffers for looking up some rows of a column.
type longTexts struct {
	rows, ids, edges []int32
	hashes           []uint64
	bounds           [][2]int
}

// lookupAll sets t.ids to what lookup gives for the texts in t.rows. It follows
// the way to a likely match a link at a time, so that the cache misses overlap.
func (d *dictionary) lookupAll(t *longTexts, texts []string, add bool) {
	n := len(t.rows)
	t.ids, t.hashes, t.bounds = types.Resized(t.ids, n), types.Resized(t.hashes, n), types.Resized(t.bounds, n)
	if clear(t.bounds); len(d.ends) > 0 && n > 1 {
		for i, row := range t.rows {
			t.hashes[i] = xxh3.HashStringSeed(texts[row], hashSeed)
		}
		d.slots.guess(t.hashes, t.ids, int32(len(d.ends)))
		d.approach(t)
	}
	for i, row := range t.rows {
		if string(d.data[t.bounds[i][0]:t.bounds[i][1]]) != texts[row] {
			t.ids[i] = d.lookup(texts[row], add)
		}
	}
}

// approach finds where the strings of t.ids lie, and fetches both ends of each.
func (d *dictionary) approach(t *longTexts) {
	fetch(d.ends, t.ids)
	t.edges = types.Resized(t.edges, 2*len(t.ids))
	ends, edges, bounds := d.ends, t.edges, t.bounds
	for i, id := range t.ids {
		bounds[i] = [2]int{ends[max(id-1, 0)] * int(min(id, 1)), ends[id]}
		edges[2*i], edges[2*i+1] = int32(bounds[i][0]), int32(bounds[i][1]-1)
	}
	fetch(d.data, edges)
}

func (d *dictionary) size() int {
	return cap(d.data) + wordBytes*cap(d.ends) + 4*cap(d.owners) + 4*len(d.slots.cells)
}

func (d *dictionary) reset() {
	d.slots.reset(len(d.ends))
	d.data, d.ends, d.owners = d.data[:0], d.ends[:0], d.owners[:0]
}
