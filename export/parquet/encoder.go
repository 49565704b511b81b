package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

const magic = "PAR1"

// Format makes a file.Folder write Parquet. The codec, which may be nil, compresses the pages.
func Format(codec *compress.Codec) file.Format {
	return file.Format{
		Extension:    ".parquet",
		NewEncoder:   func(columns []types.Column) target.Encoder { return newEncoder(columns, codec) },
		NewAssembler: func(columns []types.Column) file.Assembler { return newAssembler(columns, codec) },
	}
}

// A summary tells the assembler about a page. For each column, an encoder
// appends one, then the page with its header, and then the page's misfits.
type summary struct {
	Rows, Entries, Nulls int64
	// Least and Greatest bound the values of a column of integers. Least is the greater if there are none.
	Least, Greatest int64
	// Bytes is the page's size, and Unpacked what that would be without compression.
	Bytes, Unpacked int64
	MisfitBytes     int64
}

var summaryBytes = binary.Size(summary{})

// misfits are the values that are stored as NULL because their column's type
// cannot hold them: for the text of each, its positions among the column's entries.
type misfits map[string][]int64

// misfitsKey names a column chunk's misfits in its metadata.
const misfitsKey = "weir.misfits"

type encoder struct {
	leaves []leaf
	codec  *compress.Codec
	page   page
	// These are buffers. entries has the place of each element of a column of arrays among its levels.
	repetition, definition []uint8
	entries                []int
	levels, body, packed   []byte
	header                 bytes.Buffer
	headers                *thrift.Encoder
}

func newEncoder(columns []types.Column, codec *compress.Codec) *encoder {
	e := &encoder{codec: codec}
	e.headers = thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&e.header))
	for _, column := range columns {
		e.leaves = append(e.leaves, leafOf(column.Type))
	}
	return e
}

func (*encoder) Header(dst []byte) []byte { return append(dst, magic...) }

func (e *encoder) Rows(dst []byte, batch *types.Batch, _ int64) []byte {
	for c, column := range batch.Columns {
		e.body = e.body[:0]
		if column.Type.Array {
			e.encodeArrays(e.leaves[c], column)
		} else {
			e.encodeValues(e.leaves[c], column)
		}
		e.page.Rows, e.body = int64(batch.Len), append(e.body, e.page.data...)
		dst = e.appendPage(dst)
	}
	return dst
}

func (e *encoder) encodeValues(l leaf, column *types.Vector) {
	e.page.start(column)
	l.write(&e.page, column)
	e.addDefinitions(e.page.present, 1, 1)
}

func (e *encoder) encodeArrays(l leaf, column *types.Vector) {
	elements := types.NewVector(column.Type.Element())
	e.repetition, e.definition, e.entries = e.repetition[:0], e.definition[:0], e.entries[:0]
	add := func(repetition, definition uint8) {
		e.repetition, e.definition = append(e.repetition, repetition), append(e.definition, definition)
	}
	for i, packed := range column.Strings {
		switch {
		case column.IsNull(i):
			add(0, nullList)
		case types.ArrayLen(packed) == 0:
			add(0, emptyList)
		default:
			elements.AppendElements(packed)
			for k := range types.ArrayLen(packed) {
				e.entries = append(e.entries, len(e.definition))
				add(uint8(min(k, 1)), nullElement)
			}
		}
	}
	e.page.start(elements)
	l.write(&e.page, elements)
	for k, entry := range e.entries {
		e.definition[entry] += e.page.present[k]
	}
	for i := range e.page.unfit {
		e.page.unfit[i].position = e.entries[e.page.unfit[i].position]
	}
	e.addLevels(e.repetition, 1)
	e.addDefinitions(e.definition, 2, presentElement)
}

func (e *encoder) addDefinitions(levels []uint8, bits int, present uint8) {
	e.page.Entries, e.page.Nulls = int64(len(levels)), int64(len(levels)-bytes.Count(levels, []byte{present}))
	e.addLevels(levels, bits)
}

func (e *encoder) addLevels(levels []uint8, bits int) {
	e.levels, _ = (&rle.Encoding{BitWidth: bits}).EncodeLevels(e.levels, levels) // They fit in so many bits.
	e.body = append(binary.LittleEndian.AppendUint32(e.body, uint32(len(e.levels))), e.levels...)
}

func (e *encoder) appendPage(dst []byte) []byte {
	packed := e.body
	if e.codec != nil {
		e.packed = e.codec.Append(e.packed[:0], e.body)
		packed = e.packed
	}
	e.header.Reset()
	_ = e.headers.Encode(&format.PageHeader{ // Writing to memory cannot fail.
		Type: format.DataPage, UncompressedPageSize: int32(len(e.body)), CompressedPageSize: int32(len(packed)),
		CRC: int32(crc32.ChecksumIEEE(packed)),
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(e.page.Entries), Encoding: format.Plain,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: e.page.Nulls},
		}),
	})
	s, unfit := &e.page.summary, e.page.encodeMisfits()
	s.Bytes, s.Unpacked = int64(e.header.Len()+len(packed)), int64(e.header.Len()+len(e.body))
	s.MisfitBytes = int64(len(unfit))
	dst, _ = binary.Append(dst, binary.LittleEndian, s) // It has a fixed size.
	return append(append(append(dst, e.header.Bytes()...), packed...), unfit...)
}

func (p *page) encodeMisfits() []byte {
	if len(p.unfit) == 0 {
		return nil
	}
	all := misfits{}
	for _, value := range p.unfit {
		all[value.text] = append(all[value.text], int64(value.position))
	}
	return all.encode()
}

func (m misfits) encode() []byte {
	encoded, _ := json.Marshal(m) // It holds only text and numbers.
	return encoded
}
