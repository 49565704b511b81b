package parquet

import (
	"encoding/binary"
	"encoding/json"
	"math"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/sql/types"
)

// A row group waits in memory until it has so many rows, or so many bytes.
const (
	groupRows  = 1 << 18
	groupBytes = 16 << 20
)

var codecs = map[*compress.Codec]format.CompressionCodec{nil: format.Uncompressed, compress.Gzip: format.Gzip, compress.Zstd: format.Zstd}

// An assembler gathers pages into row groups, and ends a file with the footer that lists them.
type assembler struct {
	columns []types.Column
	codec   format.CompressionCodec
	chunks  []chunk
	footer  format.FileMetaData
	// offset is the size of the file so far. held is that of the chunks, and noted that of the footer's misfits.
	offset, held, noted int64
}

// A chunk is the pages of one column in the next row group.
type chunk struct {
	pages []byte
	summary
	misfits misfits
}

func newAssembler(columns []types.Column, codec *compress.Codec) *assembler {
	a := &assembler{
		columns: columns, codec: codecs[codec], chunks: make([]chunk, len(columns)), offset: int64(len(magic)),
		footer: format.FileMetaData{Version: 1, Schema: schemaOf(columns), CreatedBy: "weir"},
	}
	for c := range a.chunks {
		a.chunks[c].reset()
		a.footer.ColumnOrders = append(a.footer.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	return a
}

func (c *chunk) reset() {
	*c = chunk{pages: c.pages[:0], summary: summary{Least: math.MaxInt64, Greatest: math.MinInt64}, misfits: misfits{}}
}

func (a *assembler) Held() int64 { return a.held + a.noted }

func (a *assembler) Add(encoded []byte, write func([]byte) error) error {
	for c := range a.chunks {
		var s summary
		if _, err := binary.Decode(encoded, binary.LittleEndian, &s); err != nil {
			return err
		}
		encoded = encoded[summaryBytes:]
		if err := a.chunks[c].add(s, encoded[:s.Bytes], encoded[s.Bytes:][:s.MisfitBytes]); err != nil {
			return err
		}
		encoded, a.held, a.noted = encoded[s.Bytes+s.MisfitBytes:], a.held+s.Bytes, a.noted+s.MisfitBytes
	}
	if a.held < groupBytes && a.chunks[0].Rows < groupRows {
		return nil
	}
	return a.writeGroup(write)
}

func (c *chunk) add(s summary, page, unfit []byte) error {
	if len(unfit) > 0 {
		var added misfits
		if err := json.Unmarshal(unfit, &added); err != nil {
			return err
		}
		for text, positions := range added {
			for _, position := range positions {
				c.misfits[text] = append(c.misfits[text], c.Entries+position)
			}
		}
	}
	c.pages = append(c.pages, page...)
	c.Rows, c.Entries, c.Nulls, c.Unpacked = c.Rows+s.Rows, c.Entries+s.Entries, c.Nulls+s.Nulls, c.Unpacked+s.Unpacked
	c.Least, c.Greatest = min(c.Least, s.Least), max(c.Greatest, s.Greatest)
	return nil
}

func (a *assembler) writeGroup(write func([]byte) error) error {
	group := format.RowGroup{
		NumRows: a.chunks[0].Rows, FileOffset: a.offset, TotalCompressedSize: a.held,
		Ordinal: int16(min(len(a.footer.RowGroups), math.MaxInt16)),
	}
	for i := range a.chunks {
		c := &a.chunks[i]
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: a.describe(c, a.columns[i])})
		group.TotalByteSize += c.Unpacked
		if err := write(c.pages); err != nil {
			return err
		}
		a.offset += int64(len(c.pages))
		c.reset()
	}
	a.footer.RowGroups, a.footer.NumRows, a.held = append(a.footer.RowGroups, group), a.footer.NumRows+group.NumRows, 0
	return nil
}

func (a *assembler) describe(c *chunk, column types.Column) format.ColumnMetaData {
	meta := format.ColumnMetaData{
		Type: leafOf(column.Type).physical, PathInSchema: pathOf(column), Encoding: []format.Encoding{format.Plain, format.RLE},
		Codec: a.codec, NumValues: c.Entries, TotalUncompressedSize: c.Unpacked, TotalCompressedSize: int64(len(c.pages)),
		DataPageOffset: a.offset, Statistics: format.Statistics{NullCount: c.Nulls},
	}
	if c.Least <= c.Greatest {
		width := 8
		if meta.Type == format.Int32 {
			width = 4
		}
		meta.Statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(c.Least))[:width]
		meta.Statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(c.Greatest))[:width]
	}
	if len(c.misfits) > 0 {
		meta.KeyValueMetadata = []format.KeyValue{{Key: misfitsKey, Value: string(c.misfits.encode())}}
	}
	return meta
}

func (a *assembler) End(write func([]byte) error) error {
	if a.held > 0 {
		if err := a.writeGroup(write); err != nil {
			return err
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &a.footer)
	if err != nil {
		return err
	}
	return write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}
