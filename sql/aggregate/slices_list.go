package aggregate

import (
	"encoding/binary"
	"slices"
	"sort"
	"unsafe"

	"github.com/weirdb/weir/sql/types"
)

const (
	// sliceHeader is the words before a slice's states: its span.
	sliceHeader = 2
	// runSlices bounds what is moved to insert a slice, and copied to change a shared one.
	runSlices = 16
)

// A span is the time for which a slice counts: from enter until just before leave.
// Once it has entered, enter is Always.
type span struct{ enter, leave int64 }

// firstWaiting sorts after the slices that have entered, and before the others.
var firstWaiting = span{Always + 1, Always}

func spanOf(slice entry) span { return span{int64(*slice.word(0)), int64(*slice.word(1))} }

func (a span) before(b span) bool {
	return a.enter < b.enter || a.enter == b.enter && a.leave < b.leave
}

// A run is some slices side by side, and is never empty.
type run struct {
	length  int
	words   []uint64
	objects []objectSlot
	// shared is set while another list may be reading them.
	shared bool
}

func (s *slicing) at(r *run, at int) entry { return entry{&r.words[at*s.words]} }

// copyRun makes dst some of the slices of r, and leaves each object to be cloned when it changes.
func (s *slicing) copyRun(dst, r *run, first, end int) {
	dst.length, dst.words = end-first, append(dst.words[:0], r.words[first*s.words:end*s.words]...)
	dst.objects = append(dst.objects[:0], r.objects[first*s.objects:end*s.objects]...)
	for i := range dst.objects {
		dst.objects[i].borrowed = dst.objects[i].value != nil
	}
}

// runCells presents slices to accumulators as if they were groups.
type runCells struct {
	cells
	pages objectPages
	page  [1][]objectSlot
}

func (c *runCells) point(s *slicing, r *run, first, end int) *cells {
	c.groups, c.entries, c.shift = c.groups[:0], c.entries[:0], 0
	for at := first; at < end; at++ {
		c.groups, c.entries = append(c.groups, int32(at)), append(c.entries, s.at(r, at))
	}
	if s.objects > 0 {
		c.page[0] = r.objects
		c.pages, c.objects = objectPages{stride: s.objects, directory: c.page[:], stale: c.pages.stale[:0]}, &c.pages
	}
	return &c.cells
}

// growth returns how many bytes the objects have gained since point.
func (c *runCells) growth() int {
	c.pages.measure()
	bytes := c.pages.bytes
	c.pages.bytes = 0
	return bytes
}

func (c *runCells) release() {
	c.page[0], c.objects = nil, nil
	clear(c.entries[:cap(c.entries)])
}

// A sliceList is the slices of one group, in the order of their spans.
type sliceList struct {
	*slicing
	runs []run
	// first saves most lists an allocation.
	first [1]run
	// last is a span that no slice comes after, so that the next in time is placed without reading any.
	last span
	// bytes is the memory of the runs and their objects.
	bytes int
	// totalled is set if the group's own states are kept.
	totalled bool
}

func (l *sliceList) clone() object {
	copied := &sliceList{slicing: l.slicing, totalled: l.totalled}
	copied.shareRuns(l)
	return copied
}

// shareRuns gives an empty list the slices of one that does not change any more.
func (l *sliceList) shareRuns(other *sliceList) {
	l.runs, l.last, l.bytes = append(l.first[:0], other.runs...), other.last, other.bytes
	for k := range l.runs {
		l.runs[k].shared = true
	}
}

func (l *sliceList) size() int { return int(unsafe.Sizeof(*l)) + l.bytes }

func (r *run) size() int {
	return cap(r.words)*wordBytes + cap(r.objects)*int(unsafe.Sizeof(objectSlot{}))
}

// own returns run k for writing.
func (l *sliceList) own(k int) *run {
	r := &l.runs[k]
	if r.shared {
		var copied run
		l.copyRun(&copied, r, 0, r.length)
		l.bytes, *r = l.bytes+copied.size()-r.size(), copied
	}
	return r
}

// seek returns the run and the place of the first slice that is not before when, or len(l.runs) and 0.
func (l *sliceList) seek(when span) (k, at int) {
	endsBefore := func(k int) bool {
		words := l.runs[k].words
		return spanOf(entry{&words[len(words)-l.words]}).before(when)
	}
	if k = len(l.runs); k == 0 || l.last.before(when) || endsBefore(k-1) {
		return k, 0
	}
	k = sort.Search(k-1, func(k int) bool { return !endsBefore(k) })
	r := &l.runs[k]
	if !spanOf(l.at(r, 0)).before(when) {
		return k, 0
	}
	return k, sort.Search(r.length-1, func(at int) bool { return !spanOf(l.at(r, at)).before(when) })
}

func (l *sliceList) find(when span) (k, at int, found bool) {
	k, at = l.seek(when)
	return k, at, k < len(l.runs) && spanOf(l.at(&l.runs[k], at)) == when
}

// due returns the next time at which a slice enters or leaves.
func (l *sliceList) due() int64 {
	due := int64(Never)
	if len(l.runs) == 0 {
		return due
	}
	if first := spanOf(l.at(&l.runs[0], 0)); first.enter == Always {
		due = first.leave
	}
	if k, at := l.seek(firstWaiting); k < len(l.runs) {
		due = min(due, spanOf(l.at(&l.runs[k], at)).enter)
	}
	return due
}

// insert adds an empty slice where seek has put it, and returns its place.
func (l *sliceList) insert(k, at int, when span) (int, int) {
	if len(l.runs) == 0 || l.last.before(when) {
		l.last = when
	}
	switch {
	case k > 0 && at == 0 && l.runs[k-1].length < runSlices:
		k, at = k-1, l.runs[k-1].length
	case k == len(l.runs):
		l.runs = append(l.runs, run{})
	case l.runs[k].length == runSlices:
		if l.split(k); at > runSlices/2 {
			k, at = k+1, at-runSlices/2
		}
	}
	r := l.own(k)
	l.makeRoom(r)
	r.words, r.objects = widened(r.words, at*l.words, l.words), widened(r.objects, at*l.objects, l.objects)
	r.length++
	r.words[at*l.words], r.words[at*l.words+1] = uint64(when.enter), uint64(when.leave)
	return k, at
}

// staysPut reports whether an insertion before run k is sure to move no other slice.
func (l *sliceList) staysPut(k int) bool {
	if k < len(l.runs) || k == 0 {
		return len(l.runs) == 0
	}
	r := &l.runs[k-1]
	return r.length == runSlices || l.hasRoom(r)
}

func (l *sliceList) hasRoom(r *run) bool {
	return len(r.words)+l.words <= cap(r.words) && len(r.objects)+l.objects <= cap(r.objects)
}

// makeRoom lets a run take another slice. Most groups have few, so only a first run starts small.
func (l *sliceList) makeRoom(r *run) {
	if l.hasRoom(r) {
		return
	}
	room := runSlices
	if len(l.runs) == 1 {
		room = min(max(1, 4*r.length), runSlices)
	}
	l.bytes -= r.size()
	r.words = append(make([]uint64, 0, room*l.words), r.words...)
	r.objects = append(make([]objectSlot, 0, room*l.objects), r.objects...)
	l.bytes += r.size()
}

// widened inserts n zero values into a list that has room for them.
func widened[T any](list []T, at, n int) []T {
	list = list[:len(list)+n]
	copy(list[at+n:], list[at:])
	clear(list[at : at+n])
	return list
}

func (l *sliceList) split(k int) {
	var upper run
	r := l.own(k)
	l.copyRun(&upper, r, runSlices/2, runSlices)
	clear(r.objects[runSlices/2*l.objects:])
	r.length, r.words, r.objects = runSlices/2, r.words[:runSlices/2*l.words], r.objects[:runSlices/2*l.objects]
	l.runs, l.bytes = slices.Insert(l.runs, k+1, upper), l.bytes+upper.size()
}

// remove drops the slices from first up to end of run k.
func (l *sliceList) remove(k, first, end int) {
	for _, slot := range l.runs[k].objects[first*l.objects : end*l.objects] {
		l.bytes -= int(slot.bytes)
	}
	if end-first == l.runs[k].length {
		l.bytes -= l.runs[k].size()
		l.runs = slices.Delete(l.runs, k, k+1)
		return
	}
	r := l.own(k)
	r.length -= end - first
	r.words, r.objects = slices.Delete(r.words, first*l.words, end*l.words), slices.Delete(r.objects, first*l.objects, end*l.objects)
}

// encode appends a byte that is 1 if the list is totalled, and then each slice's words and objects.
func (l *sliceList) encode(dst []byte) []byte {
	dst = append(slices.Grow(dst, l.bytes), byte(types.BoolInt(l.totalled)))
	for k := range l.runs {
		r := &l.runs[k]
		if l.objects == 0 {
			dst = appendWords(dst, r.words)
			continue
		}
		for at := range r.length {
			dst = appendWords(dst, l.at(r, at).words(l.words))
			for _, slot := range r.objects[at*l.objects:][:l.objects] {
				dst = appendObject(dst, slot.value)
			}
		}
	}
	return dst
}

func (s *slicing) decode(data []byte) (object, error) {
	l := &sliceList{slicing: s, totalled: data[0] != 0}
	l.runs, data = l.first[:0], data[1:]
	var slice runCells
	for len(data) > 0 {
		if len(data) < s.words*wordBytes {
			return nil, errDamaged
		}
		k, at := l.insert(len(l.runs), 0, span{int64(binary.LittleEndian.Uint64(data)), int64(binary.LittleEndian.Uint64(data[wordBytes:]))})
		r := &l.runs[k]
		for i := range s.words {
			r.words[at*s.words+i], data = binary.LittleEndian.Uint64(data), data[wordBytes:]
		}
		for object, decoder := range s.layout.decoders[:s.objects] {
			encoded, rest, ok := cutSized(data)
			if data = rest; !ok {
				return nil, errDamaged
			} else if len(encoded) == 0 {
				continue
			}
			value, err := decoder.decode(encoded)
			if err != nil {
				return nil, err
			}
			slice.point(s, r, at, at+1).put(0, place{object: object}, value)
			l.bytes += slice.growth()
		}
	}
	return l, nil
}
