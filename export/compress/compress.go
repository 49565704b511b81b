package compress

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A Codec is one kind of compression. It is safe for concurrent use.
type Codec struct {
	Name, Extension string
	// Append appends src to dst as one frame.
	Append func(dst, src []byte) []byte
	// NewReader unpacks a series of frames.
	NewReader func(io.Reader) (io.ReadCloser, error)
}

// The codecs.
var (
	Gzip = &Codec{Name: "gzip", Extension: ".gz", Append: appendGzip, NewReader: readGzip}
	Zstd = &Codec{Name: "zstd", Extension: ".zst", Append: appendZstd, NewReader: readZstd}
)

// Named returns the codec of a name, or nil.
func Named(name string) *Codec { return map[string]*Codec{Gzip.Name: Gzip, Zstd.Name: Zstd}[name] }

// Cut takes a codec's extension off a file's name. The codec is nil if there is none.
func Cut(name string) (string, *Codec) {
	for _, codec := range []*Codec{Gzip, Zstd} {
		if stem, found := strings.CutSuffix(name, codec.Extension); found {
			return stem, codec
		}
	}
	return name, nil
}

var gzipWriters = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return writer
}}

func appendGzip(dst, src []byte) []byte {
	writer, frame := gzipWriters.Get().(*gzip.Writer), bytes.NewBuffer(dst)
	defer gzipWriters.Put(writer)
	writer.Reset(frame)
	_, _ = writer.Write(src) // Writing to memory cannot fail.
	_ = writer.Close()
	return frame.Bytes()
}

func readGzip(packed io.Reader) (io.ReadCloser, error) { return gzip.NewReader(packed) }

// zstdWindow bounds the memory of each encoder. Few frames are longer.
const zstdWindow = 1 << 20

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(zstdWindow)) // The options are valid.
	return encoder
})

func appendZstd(dst, src []byte) []byte { return zstdEncoder().EncodeAll(src, dst) }

// maxZstdWindow is the most memory that a frame may ask for, as in the zstd command.
const maxZstdWindow = 128 << 20

func readZstd(packed io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
