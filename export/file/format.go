package file

import (
	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// A Format turns rows into the bytes of a file.
type Format struct {
	// Name tells this format from others with the same extension. A file is
	// continued only under the name and the extension that it was begun with.
	Name string
	// Extension ends each file's name, and starts with a dot.
	Extension  string
	NewEncoder func(columns []types.Column) target.Encoder
	// Compression, unless nil, packs each write by itself, so the file can be cut between any two.
	Compression *compress.Codec
	// NewAssembler is set for a format whose files cannot be read or continued
	// until they have their end. The cursor then moves only when one is finished.
	NewAssembler func(columns []types.Column) Assembler
}

// An Assembler lays out one file, from what the format's encoders return.
type Assembler interface {
	// Add takes the result of one call of Rows, and writes whatever is ready.
	Add(encoded []byte, write func([]byte) error) error
	// Held returns the number of bytes that are not written yet.
	Held() int64
	// End writes the rest of the file.
	End(write func([]byte) error) error
}

// Compressed returns the format with each file compressed as a whole. A nil codec changes nothing.
func (f Format) Compressed(codec *compress.Codec) Format {
	if codec != nil {
		f.Compression, f.Extension = codec, f.Extension+codec.Extension
	}
	return f
}

// tag is what the cursor records of a format.
func (f Format) tag() string { return f.Name + f.Extension }
