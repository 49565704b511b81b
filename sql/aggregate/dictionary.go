package aggregate

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/weirdb/weir/sql/types"
)

// A dictionary numbers the strings that are too long to lie in a key's words.
// It only grows, so frozen copies share its arrays.
type dictionary struct {
	count   int32
	records pages
	// rest has the strings that do not fit their records.
	rest  []byte
	slots slots
}

// A record fills a line of the cache, so that one miss gives a string and its group.
type record struct {
	length uint32
	// owner is the string's group plus one, in an index whose key is that string alone.
	owner int32
	// text has the string or, if that is longer, its place in the dictionary's rest.
	text [recordWords*wordBytes - 8]byte
}

const (
	recordWords = 8
	// Four blocks, which may overlap, cover a string in a record with no branch on its length.
	blockBytes = 16
)

type block = [blockBytes]byte

// inBlocks reports whether a string of n bytes is hashed and compared by blocks.
func inBlocks(n int) bool { return n >= blockBytes && n <= len(record{}.text) }

var blockSeeds = func() (seeds [4][2]uint64) {
	for i := range seeds {
		seeds[i] = [2]uint64{rand.Uint64(), rand.Uint64()}
	}
	return seeds
}()

func hashBlock(b *block, seeds *[2]uint64) uint64 {
	return mixPair(seeds[0], binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[wordBytes:]), seeds[1])
}

func hashText(text string) uint64 {
	if !inBlocks(len(text)) {
		return xxh3.HashStringSeed(text, hashSeed)
	}
	a, b, c, d := blocksOf(types.Bytes(text))
	return finishHash(uint64(len(text)) + hashBlock(a, &blockSeeds[0]) + hashBlock(b, &blockSeeds[1]) + hashBlock(c, &blockSeeds[2]) + hashBlock(d, &blockSeeds[3]))
}

func (d *dictionary) bytes(id int32) []byte { return d.bytesIn(d.records.entry(id).record()) }

func (d *dictionary) bytesIn(r *record) []byte {
	if int(r.length) <= len(r.text) {
		return r.text[:r.length]
	}
	return d.rest[binary.LittleEndian.Uint64(r.text[:]):][:r.length]
}

func (d *dictionary) holds(r *record, text string) bool {
	if len(text) != int(r.length) || !inBlocks(len(text)) {
		return string(d.bytesIn(r)) == text
	}
	a, b, c, e := blocksOf(types.Bytes(text))
	w, x, y, z := blocksOf(r.text[:len(text)])
	return *a == *w && *b == *x && *c == *y && *e == *z
}

// lookup returns the id of text. If it is absent, it is added or the id is -1.
func (d *dictionary) lookup(text string, add bool) int32 {
	if add {
		d.reserve(1)
	} else if d.count == 0 {
		return -1
	}
	return d.search(text, hashText(text), add)
}

func (d *dictionary) reserve(more int) {
	d.slots.reserve(int(d.count), more, func(id int32) uint64 { return hashText(types.Borrow(d.bytes(id))) })
}

func (d *dictionary) search(text string, hash uint64, add bool) int32 {
	id, at := d.slots.next(hash, home(hash), d.count)
	for id >= 0 && !d.holds(d.records.entry(id).record(), text) {
		id, at = d.slots.next(hash, at+1, d.count)
	}
	if id >= 0 || !add {
		return id
	}
	d.records.stride = recordWords
	d.records.reach(d.count)
	r := d.records.entry(d.count).record()
	if r.length, r.owner = uint32(len(text)), 0; len(text) <= len(r.text) {
		copy(r.text[:], text)
	} else {
		binary.LittleEndian.PutUint64(r.text[:], uint64(len(d.rest)))
		d.rest = append(d.rest, text...)
	}
	d.slots.fill(at, hash, d.count)
	d.count++
	return d.count - 1
}

// longTexts is the buffers for looking up some rows of a column.
type longTexts struct {
	// owners has each row's record.owner, or 0. open has the places in rows whose id is not known yet.
	rows, ids, owners, open, likely []int32
	hashes                          []uint64
	records                         []entry
}

// lookupAll sets t.ids to what lookup gives for the texts in t.rows. It takes
// each step for all of them before the next, so that the cache misses overlap.
func (d *dictionary) lookupAll(t *longTexts, texts []string, add bool) {
	n := len(t.rows)
	if t.ids, t.owners = types.Resized(t.ids, n), types.Resized(t.owners, n); d.count == 0 || n <= 1 {
		for i, row := range t.rows {
			t.ids[i], t.owners[i] = d.lookup(texts[row], add), 0
		}
		return
	}
	t.hashes, t.open = types.Resized(t.hashes, n), t.open[:0]
	for i, row := range t.rows {
		t.hashes[i] = hashText(texts[row])
	}
	d.slots.guess(t.hashes, t.ids, d.count)
	t.records = d.records.entries(t.records, t.ids)
	d.fetchRest(t)
	records, owners := t.records[:n], t.owners[:n]
	for i, row := range t.rows {
		r := records[i].record()
		if owners[i] = r.owner; !d.holds(r, texts[row]) {
			t.open = append(t.open, int32(i))
		}
	}
	if add {
		d.reserve(len(t.open))
	}
	t.likely = d.slots.likely(t.likely, t.hashes, t.open, d.count)
	t.records = d.records.entries(t.records, t.likely)
	for _, i := range t.open {
		if t.ids[i], owners[i] = d.search(texts[t.rows[i]], t.hashes[i], add), 0; t.ids[i] >= 0 {
			owners[i] = d.records.entry(t.ids[i]).record().owner
		}
	}
}

// fetchRest starts to fetch both ends of those strings of t.records that lie elsewhere.
func (d *dictionary) fetchRest(t *longTexts) {
	if len(d.rest) == 0 {
		return
	}
	t.likely = t.likely[:0]
	for _, e := range t.records {
		if r := e.record(); int(r.length) > len(r.text) {
			start := binary.LittleEndian.Uint32(r.text[:])
			t.likely = append(t.likely, int32(start), int32(start+r.length-1))
		}
	}
	fetch(d.rest, t.likely)
}

func (d *dictionary) size() int { return d.records.size() + cap(d.rest) + 4*len(d.slots.cells) }

func (d *dictionary) reset() {
	d.slots.reset(int(d.count))
	d.count, d.rest = 0, d.rest[:0]
}
