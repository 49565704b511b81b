package aggregate

import (
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

var errDamaged = sql.Errorf(sql.DataCorrupted, "a stored group does not fit the layout of its view")

// Encode appends the groups from first up to end, as docs/storage-format.md
// describes: each one's words, then its long key strings, then its objects.
func (t *Table) Encode(dst []byte, first, end int32) []byte {
	stride := t.pages.stride
	dst = slices.Grow(dst, int(end-first)*stride*wordBytes)
	for group := first; group < end; group++ {
		words := t.pages.entry(group).words(stride)
		dst = appendWords(dst, words)
		if t.long.count > 0 {
			t.shape.eachLongText(words, func(id *uint64) { dst = appendSized(dst, t.long.bytes(int32(*id))) })
		}
		for slot := range t.objects.stride {
			dst = appendObject(dst, t.objects.slot(group, slot).value)
		}
	}
	return dst
}

func appendWords(dst []byte, words []uint64) []byte {
	at := len(dst)
	dst = slices.Grow(dst, len(words)*wordBytes)[:at+len(words)*wordBytes]
	for i, word := range words {
		binary.LittleEndian.PutUint64(dst[at+i*wordBytes:], word)
	}
	return dst
}

func appendSized(dst, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(data))), data...)
}

// appendObject appends the length and the bytes of value. Only nil has length 0.
func appendObject(dst []byte, value object) []byte {
	at := len(dst)
	dst = appendSized(dst, nil)
	if value != nil {
		dst = value.encode(dst)
		binary.LittleEndian.PutUint32(dst[at:], uint32(len(dst)-at-4))
	}
	return dst
}

func cutSized(src []byte) (data, rest []byte, ok bool) {
	if len(src) < 4 || uint64(len(src)-4) < uint64(binary.LittleEndian.Uint32(src)) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(src))
	return src[4:end], src[end:], true
}

// Decode appends the groups that Encode wrote. Their keys are not indexed, so
// the table then serves only to be read or merged from.
func (t *Table) Decode(src []byte) (err error) {
	for len(src) > 0 && err == nil {
		src, err = t.decodeGroup(src)
	}
	return err
}

func (t *Table) decodeGroup(src []byte) ([]byte, error) {
	stride := t.pages.stride
	if len(src) < stride*wordBytes {
		return nil, errDamaged
	}
	group := t.addEntry()
	t.objects.reach(t.Len())
	words := t.pages.entry(group).words(stride)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(src[i*wordBytes:])
	}
	src = src[stride*wordBytes:]
	intact := true
	t.shape.eachLongText(words, func(id *uint64) {
		data, rest, ok := cutSized(src)
		*id, src, intact = uint64(t.long.lookup(types.Borrow(data), true)), rest, intact && ok
	})
	t.repackUUIDs(words)
	for slot, decoder := range t.layout.decoders {
		data, rest, ok := cutSized(src)
		if src, intact = rest, intact && ok; len(data) == 0 {
			continue
		}
		value, err := decoder.decode(data)
		if err != nil {
			return nil, err
		}
		t.objects.set(t.objects.slot(group, slot), value)
	}
	if !intact {
		return nil, errDamaged
	}
	return src, nil
}
