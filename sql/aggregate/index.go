package aggregate

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/types"
)

// cachedGroups is about how many groups fit the processor's own cache.
const cachedGroups = 1 << 14

// An Index numbers distinct keys from 0, in order of arrival. NULL equals NULL
// in it. A key of no columns has the one group 0.
type Index struct {
	shape keyShape
	count int32
	slots slots
	pages pages
	long  dictionary
}

// NewIndex returns an empty index for keys of the given types.
func NewIndex(keyTypes []types.Type) *Index {
	index := makeIndex(newKeyShape(keyTypes), 0)
	return &index
}

func makeIndex(shape keyShape, stateWords int) Index {
	return Index{shape: shape, pages: pages{stride: max(1, shape.width+stateWords)}}
}

// A probe holds the buffers of one batch of lookups.
type probe struct {
	keys    []uint64
	hashes  []uint64
	bytes   []byte
	groups  []int32
	from    []int32
	target  cells
	source  cells
	touched uint64 // keeps the compiler from dropping the loads of warm
}

var probes = sync.Pool{New: func() any { return new(probe) }}

func getProbe() *probe { return probes.Get().(*probe) }

func (p *probe) release() {
	p.target.objects, p.source.objects = nil, nil
	probes.Put(p)
}

// Len returns the number of groups.
func (x *Index) Len() int { return int(x.count) }

// Size returns the bytes of memory in use.
func (x *Index) Size() int {
	return len(x.pages.directory)*pageEntries*x.pages.stride*wordBytes + 4*len(x.slots.cells) + x.long.size()
}

// Reset empties the index and keeps its memory.
func (x *Index) Reset() {
	x.pages.clear(x.Len())
	x.slots.reset(x.Len())
	x.long.reset()
	x.count = 0
}

// Insert returns the group of each of n rows, adding the keys that are new. It reuses groups.
func (x *Index) Insert(keys []*types.Vector, n int, groups []int32) []int32 {
	return x.lookup(keys, n, groups, true)
}

// Find returns the group of each of n rows, or -1. It reuses groups.
func (x *Index) Find(keys []*types.Vector, n int, groups []int32) []int32 {
	return x.lookup(keys, n, groups, false)
}

func (x *Index) lookup(keys []*types.Vector, n int, groups []int32, add bool) []int32 {
	groups = types.Resized(groups, n)
	if n > 0 {
		p := getProbe()
		x.pack(p, keys, n, add)
		x.locate(p, groups, add)
		p.release()
	}
	return groups
}

// copyKeys fills p.keys with keys of src, as pack would from their values.
func (x *Index) copyKeys(p *probe, src *Index, from []entry, add bool) {
	width := x.shape.width
	p.keys = types.Resized(p.keys, len(from)*width)
	for w := range width {
		for i, e := range from {
			p.keys[i*width+w] = *e.word(w)
		}
	}
	if len(src.long.ends) == 0 {
		return
	}
	for key := range slices.Chunk(p.keys, width) {
		x.shape.eachLongText(key, func(id *uint64) {
			*id = uint64(x.long.lookup(borrow(src.long.bytes(int32(*id))), add))
		})
	}
}

// locate sets the group of each packed key in p.
func (x *Index) locate(p *probe, groups []int32, add bool) {
	switch {
	case len(groups) == 0:
		return
	case x.count == 0 && !add:
		for i := range groups {
			groups[i] = -1
		}
		return
	case x.shape.width == 0:
		clear(groups)
		if x.count == 0 {
			x.addEntry()
		}
		return
	case add:
		x.slots.reserve(x.Len(), len(groups), func(group int32) uint64 {
			return hashKey(x.pages.entry(group).words(x.shape.width))
		})
	}
	p.hash(len(groups), x.shape.width)
	if x.count > cachedGroups {
		x.warm(p, groups)
	}
	x.match(p, groups, add)
}

func hashKey(key []uint64) uint64 {
	hash := hashSeed
	for _, word := range key {
		hash = mix(hash, word)
	}
	return finishHash(hash)
}

func (p *probe) hash(n, width int) {
	p.hashes = types.Resized(p.hashes, n)
	keys := p.keys
	for i := range p.hashes {
		p.hashes[i] = hashKey(keys[i*width : i*width+width])
	}
}

// warm touches each key's slot and likely entry. These loops do not branch on
// what they load, so the cache misses of many rows overlap.
func (x *Index) warm(p *probe, guesses []int32) {
	cells, mask, last := x.slots.cells, x.slots.mask(), uint32(x.count-1)
	for i, hash := range p.hashes {
		at := home(hash) & mask
		cell, next := atomic.LoadUint32(&cells[at]), atomic.LoadUint32(&cells[(at+1)&mask])
		if (cell^uint32(hash))&^mask != 0 {
			cell = next
		}
		guesses[i] = int32(min(cell&mask-1, last))
	}
	var touched uint64
	for _, group := range guesses {
		touched += *x.pages.entry(group).first
	}
	p.touched = touched
}

func (x *Index) match(p *probe, groups []int32, add bool) {
	cells, mask, width := x.slots.cells, x.slots.mask(), x.shape.width
	keys := p.keys
	for i, hash := range p.hashes {
		key := keys[i*width : i*width+width]
		for at := home(hash) & mask; ; at = (at + 1) & mask {
			cell := atomic.LoadUint32(&cells[at])
			if cell == 0 {
				groups[i] = -1
				if add {
					groups[i] = x.addKey(key, at, hash)
				}
				break
			}
			group := int32(cell&mask) - 1
			if (cell^uint32(hash))&^mask == 0 && group < x.count && x.pages.entry(group).hasKey(key) {
				groups[i] = group
				break
			}
		}
	}
}

func (e entry) hasKey(key []uint64) bool {
	for w, word := range key {
		if *e.word(w) != word {
			return false
		}
	}
	return true
}

func (x *Index) addKey(key []uint64, at uint32, hash uint64) int32 {
	group := x.addEntry()
	e := x.pages.entry(group)
	for w, word := range key {
		*e.word(w) = word
	}
	x.slots.fill(at, hash, group)
	return group
}

func (x *Index) addEntry() int32 {
	x.pages.reach(x.count)
	x.count++
	return x.count - 1
}
