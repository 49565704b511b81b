package aggregate

import (
	"slices"
	"unsafe"

	"github.com/weirdb/weir/sql/types"
)

const (
	pageShift   = 8
	pageEntries = 1 << pageShift
	wordBytes   = 8
	// slabWords is the most that a large table allocates at a time.
	slabWords = 2 << 20
)

// An entry points at one group's words: its key, then its states. Keeping them
// together makes a row cost one cache miss, however many aggregates it feeds.
//
// This file holds all of the package's pointer arithmetic. It is safe because
// offsets come only from the Layout that sized the pages, or from a string's length.
type entry struct{ first *uint64 }

func (e entry) word(offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(e.first), offset*wordBytes))
}

func (e entry) words(n int) []uint64 { return unsafe.Slice(e.first, n) }

func (e entry) record() *record { return (*record)(unsafe.Pointer(e.first)) }

// blocksOf returns blocks that cover a string which is inBlocks.
func blocksOf(text []byte) (a, b, c, d *block) {
	first, last := unsafe.Pointer(unsafe.SliceData(text)), len(text)-blockBytes
	return (*block)(first), (*block)(unsafe.Add(first, lesser(blockBytes, last))), (*block)(unsafe.Add(first, lesser(2*blockBytes, last))), (*block)(unsafe.Add(first, last))
}

// lesser is min with no branch. The compiler's own branches when it leads to an address.
func lesser(a, b int) int { return b + (a-b)&(int(int64(a-b)>>63)) }

// pages is an array of entries with no pointers for the collector to scan.
// Unused entries are zero, which is the empty state of every accumulator.
type pages struct {
	stride    int // words in an entry
	directory []entry
	// spare is memory for further pages.
	spare   []uint64
	sharing sharing
}

func (p *pages) entry(group int32) entry {
	return entry{p.directory[group>>pageShift].word(int(group&(pageEntries-1)) * p.stride)}
}

func (p *pages) size() int { return len(p.directory) * pageEntries * p.stride * wordBytes }

// entries returns the entry of each group, reusing dst.
func (p *pages) entries(dst []entry, groups []int32) []entry {
	dst = types.Resized(dst, len(groups))
	findEntries(dst, p.directory, groups, p.stride)
	return dst
}

// findEntriesPortable fills dst with the entries of as many groups. One that no page has gets nil.
func findEntriesPortable(dst, directory []entry, groups []int32, stride int) {
	for i, group := range groups[:len(dst)] {
		if dst[i] = (entry{}); uint(group>>pageShift) < uint(len(directory)) {
			dst[i].first = directory[group>>pageShift].word(int(group&(pageEntries-1)) * stride)
		}
	}
}

// fetch starts to bring some elements of an array into the cache.
func fetch[T any](array []T, places []int32) {
	prefetch(unsafe.Pointer(unsafe.SliceData(array)), places, unsafe.Sizeof(array[0]))
}

// fetchObjects starts to bring the objects of some groups into the cache, if there are too many to be there.
func (p *objectPages) fetchObjects(groups []int32) {
	const cachedPages, atOnce = 4, 64
	if len(p.directory) <= cachedPages || len(groups) < atOnce {
		return
	}
	var addresses [atOnce]unsafe.Pointer
	for some := range slices.Chunk(groups, atOnce) {
		for offset := range p.stride {
			for i, group := range some {
				// The second word of an interface points at its value.
				addresses[i] = (*[2]unsafe.Pointer)(unsafe.Pointer(&p.slot(group, offset).value))[1]
			}
			prefetchEach(addresses[:len(some)])
		}
	}
}

func (p *pages) page(number int) []uint64 { return p.directory[number].words(pageEntries * p.stride) }

// reach makes sure that the entry of group, at most one past the last, exists.
func (p *pages) reach(group int32) {
	if int(group>>pageShift) == len(p.directory) {
		p.addPage()
	}
}

func (p *pages) addPage() {
	words := pageEntries * p.stride
	if len(p.spare) == 0 {
		count := 1
		if len(p.directory)*words >= slabWords/8 {
			count = max(1, min(2*len(p.directory), slabWords/words))
		}
		p.spare = allocate[uint64](count * words)
	}
	p.directory, p.spare = append(p.directory, entry{&p.spare[0]}), p.spare[words:]
}

// own copies those pages of the given groups that a frozen table may be reading.
func (p *pages) own(groups []int32) {
	copyOnWrite(&p.sharing, &p.directory, groups, func(number int) entry {
		return entry{&slices.Clone(p.page(number))[0]}
	})
}

// clear zeroes the first n entries.
func (p *pages) clear(n int) {
	for number := 0; n > 0; number, n = number+1, n-pageEntries {
		clear(p.page(number)[:min(n, pageEntries)*p.stride])
	}
}

// sharing records which pages of a directory a frozen table may be reading:
// those that existed at the last freeze and have not been copied since.
type sharing struct {
	frozenPages int
	copied      map[int32]struct{}
}

func (s *sharing) freeze(pages int) { *s = sharing{frozenPages: pages} }

func copyOnWrite[Page any](s *sharing, directory *[]Page, groups []int32, clone func(number int) Page) {
	for _, group := range groups {
		if len(s.copied) == s.frozenPages {
			return
		}
		number := group >> pageShift
		if _, done := s.copied[number]; done || int(number) >= s.frozenPages {
			continue
		}
		if s.copied == nil {
			s.copied = map[int32]struct{}{}
			*directory = slices.Clone(*directory)
		}
		s.copied[number] = struct{}{}
		(*directory)[number] = clone(int(number))
	}
}
