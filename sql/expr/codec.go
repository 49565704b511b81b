package expr

import "github.com/weirdb/weir/sql/types"

// A textCodec is the part of a vector that reads and writes external forms.
type textCodec interface {
	AppendText(text string, f *types.Format) error
	AppendBinary(data []byte, f *types.Format) error
	Text(dst []byte, i int, f *types.Format) []byte
}

func codec(v *types.Vector) textCodec { return any(v).(textCodec) }
