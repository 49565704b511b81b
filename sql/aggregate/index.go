package aggregate

import (
	"slices"
	"sync"

	"github.com/weirdb/weir/sql/types"
)

// cachedGroups is about how many groups stay in the cache of one core.
const cachedGroups = 1 << 14

// An Index numbers distinct keys from 0, in order of arrival. NULL equals NULL
// in it. A key of no columns has the one group 0.
type Index struct {
	shape keyShape
	count int32
	slots slots
	pages pages
	long  dictionary
	// shortcut is nil until Insert has a use for it, and so is missing, a buffer of keys.
	shortcut *shortcut
	missing  *types.Batch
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
	keys   []uint64
	hashes []uint64
	bytes  []byte
	groups []int32
	from   []int32
	target cells
	source cells
	// open has the rows whose group is not known yet.
	open, likely []int32
	differences  []uint64
	slicer       *slicer
	long         longTexts
}

var probes = sync.Pool{New: func() any { return new(probe) }}

func getProbe() *probe { return probes.Get().(*probe) }

func (p *probe) release() {
	p.target.objects, p.source.objects, p.long.rows = nil, nil, p.long.rows[:0]
	if p.slicer != nil && p.slicer.slicing != nil {
		p.slicer.release()
	}
	probes.Put(p)
}

// Len returns the number of groups.
func (x *Index) Len() int { return int(x.count) }

// Size returns the bytes of memory in use.
func (x *Index) Size() int {
	return x.pages.size() + 4*len(x.slots.cells) + x.long.size()
}

// Reset empties the index and keeps its memory.
func (x *Index) Reset() {
	x.pages.clear(x.Len())
	x.slots.reset(x.Len())
	x.long.reset()
	x.count, x.shortcut = 0, nil
}

// Insert returns the group of each of n rows, adding the keys that are new. It reuses groups.
func (x *Index) Insert(keys []*types.Vector, n int, groups []int32) []int32 {
	short := x.shortcutFor(keys, n)
	if short.groups == nil {
		return x.lookup(keys, n, groups, true)
	}
	if groups = types.Resized(groups, n); !short.find(keys[0].Ints, groups) {
		x.insertMissing(keys, groups)
	}
	return groups
}

// insertMissing is Insert for the rows whose group is -1.
func (x *Index) insertMissing(keys []*types.Vector, groups []int32) {
	p := getProbe()
	defer p.release()
	if p.from = withoutGroup(p.from, groups); len(p.from) == 0 {
		return
	}
	all := &types.Batch{Columns: keys}
	if x.missing == nil {
		x.missing = types.NewBatch(all.Types()...)
	}
	x.missing.Gather(all, p.from)
	p.groups = x.lookup(x.missing.Columns, len(p.from), p.groups, true)
	for i, row := range p.from {
		groups[row] = p.groups[i]
	}
	if len(keys) == 1 {
		x.shortcut.learn(x.missing.Columns[0], p.groups, len(groups))
	}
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
	if src.long.count == 0 {
		return
	}
	for key := range slices.Chunk(p.keys, width) {
		x.shape.eachLongText(key, func(id *uint64) {
			*id = uint64(x.long.lookup(types.Borrow(src.long.bytes(int32(*id))), add))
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
	switch {
	case x.count == 0 || len(groups) == 1:
		p.hash(len(groups), x.shape.width)
		p.open = Span(p.open, 0, len(groups))
	case x.shape.isOneText() && 2*len(p.long.rows) > len(groups):
		x.takeOwners(p, groups)
	default:
		p.hash(len(groups), x.shape.width)
		x.slots.guess(p.hashes, groups, x.count)
		x.verify(p, groups)
	}
	x.approach(p)
	x.search(p, groups, add)
}

// takeOwners gives the keys that are one long string the groups that came with their ids, and leaves the other rows in p.open.
func (x *Index) takeOwners(p *probe, groups []int32) {
	for i := range groups {
		groups[i] = -1
	}
	for i, row := range p.long.rows {
		groups[row] = p.long.owners[i] - 1
	}
	p.open = withoutGroup(p.open, groups)
	p.hashes, p.likely = types.Resized(p.hashes, len(groups)), types.Resized(p.likely, len(p.open))
	for k, i := range p.open {
		p.hashes[i] = hashKey(p.keys[2*i : 2*i+2])
		p.likely[k] = int32(home(p.hashes[i]) & x.slots.mask())
	}
	fetch(x.slots.cells, p.likely)
}

// withoutGroup returns the rows whose group is -1, reusing rows.
func withoutGroup(rows, groups []int32) []int32 {
	rows, count := types.Resized(rows, len(groups)), 0
	for row, group := range groups {
		rows[count] = int32(row)
		count += int(uint32(group) >> 31)
	}
	return rows[:count]
}

// hashKey takes the words of a key in pairs, after a first by itself if they are odd in number.
func hashKey(key []uint64) uint64 {
	hash := hashSeed
	if len(key)%2 == 1 {
		hash, key = mix(hash, key[0]), key[1:]
	}
	for w := 0; w < len(key); w += 2 {
		hash = mixPair(hash, key[w], key[w+1], pairSeed)
	}
	return finishHash(hash)
}

// hash is hashKey for n keys, a step of each at a time.
func (p *probe) hash(n, width int) {
	p.hashes = types.Resized(p.hashes, n)
	hashes, keys, seed, second := p.hashes, p.keys, hashSeed, pairSeed
	if width%2 == 1 {
		for i := range hashes {
			hashes[i] = mix(seed, keys[i*width])
		}
	} else {
		for i := range hashes {
			hashes[i] = mixPair(seed, keys[i*width], keys[i*width+1], second)
		}
	}
	for w := 2 - width%2; w < width; w += 2 {
		for i := range hashes {
			hashes[i] = mixPair(hashes[i], keys[i*width+w], keys[i*width+w+1], second)
		}
	}
	for i := range hashes {
		hashes[i] = mix(hashes[i], seed)
	}
}

// verify leaves in p.open the rows whose guess is wrong.
func (x *Index) verify(p *probe, guesses []int32) {
	p.source.entries = x.pages.entries(p.source.entries, guesses)
	entries, keys, width := p.source.entries, p.keys, x.shape.width
	p.differences = types.Resized(p.differences, len(entries))
	differences := p.differences[:len(entries)]
	// Words are compared from both ends, so one pass serves the usual keys.
	for i, e := range entries {
		differences[i] = (*e.first ^ keys[i*width]) | (*e.word(width - 1) ^ keys[i*width+width-1])
	}
	for w := 1; w < width-1; w++ {
		for i, e := range entries {
			differences[i] |= *e.word(w) ^ keys[i*width+w]
		}
	}
	open, count := types.Resized(p.open, len(entries)), 0
	for i, difference := range differences {
		open[count] = int32(i)
		count += int(types.BoolInt(difference != 0))
	}
	p.open = open[:count]
}

// approach fetches the likely entries of the rows in p.open, so that search need not wait for each in turn.
func (x *Index) approach(p *probe) {
	if x.count >= cachedGroups && len(p.open) > 1 {
		p.likely = x.slots.likely(p.likely, p.hashes, p.open, x.count)
		p.source.entries = x.pages.entries(p.source.entries, p.likely)
	}
}

// search finds the groups of the rows in p.open.
func (x *Index) search(p *probe, groups []int32, add bool) {
	width := x.shape.width
	for _, i := range p.open {
		hash, key := p.hashes[i], p.keys[int(i)*width:][:width]
		group, at := x.slots.next(hash, home(hash), x.count)
		for group >= 0 && !x.pages.entry(group).hasKey(key) {
			group, at = x.slots.next(hash, at+1, x.count)
		}
		if group < 0 && add {
			group = x.addKey(key, at, hash)
		}
		groups[i] = group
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
	if x.shape.isOneText() && key[1] == longText {
		x.long.records.entry(int32(key[0])).record().owner = group + 1
	}
	return group
}

func (x *Index) addEntry() int32 {
	x.pages.reach(x.count)
	x.count++
	return x.count - 1
}
