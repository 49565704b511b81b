package load

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weirdb/weir/export/compress"
)

const (
	// sampleBytes is how much text a file's layout is told from.
	sampleBytes = 1 << 20
	// heldBytes is how much of a pipe is kept, so that it can be read again.
	heldBytes = 16 << 20
)

// A Source is a file, or what comes through a pipe.
type Source struct {
	// Name is for messages, and its extension hints at the format.
	Name string
	// Progress, if set, is told how far into the file the load has come.
	Progress func(bytes int64)

	// start can be read any number of times. It is all there is, unless rest, which can be read once, follows it.
	start *io.SectionReader
	rest  io.Reader
}

// NewSource returns the source of an open file, which the caller closes.
func NewSource(name string, file *os.File) (*Source, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name the files in it", name)
	case info.Mode().IsRegular() && info.Size() > 0:
		offset, err := file.Seek(0, io.SeekCurrent)
		return &Source{Name: name, start: io.NewSectionReader(file, offset, info.Size()-offset)}, err
	}
	held, err := io.ReadAll(io.LimitReader(file, heldBytes))
	source := &Source{Name: name, start: io.NewSectionReader(bytes.NewReader(held), 0, int64(len(held)))}
	if len(held) == heldBytes {
		source.rest = file
	}
	return source, err
}

// Size returns the number of bytes, or -1 if that is not known.
func (s *Source) Size() int64 {
	if s.rest != nil {
		return -1
	}
	return s.start.Size()
}

func (s *Source) startsWith(magic string) bool { return s.hasAt(0, magic) }

func (s *Source) hasAt(offset int, magic string) bool {
	found := make([]byte, len(magic))
	n, _ := s.start.ReadAt(found, int64(offset)) // A failure shows when it is read in earnest.
	return string(found[:n]) == magic
}

// peek reads what can be read again. Short of the real end, it fails with errHeldEnd.
func (s *Source) peek() io.Reader {
	start := io.NewSectionReader(s.start, 0, s.start.Size())
	if s.rest == nil {
		return start
	}
	return io.MultiReader(start, readerFunc(func([]byte) (int, error) { return 0, errHeldEnd }))
}

var errHeldEnd = errors.New("a pipe can be read only once")

// whole reads everything, and reports its progress.
func (s *Source) whole() io.Reader {
	data, done := io.Reader(io.NewSectionReader(s.start, 0, s.start.Size())), int64(0)
	if s.rest != nil {
		data = io.MultiReader(data, s.rest)
	}
	return readerFunc(func(into []byte) (int, error) {
		n, err := data.Read(into)
		done += int64(n)
		s.report(done)
		return n, err
	})
}

func (s *Source) report(done int64) {
	if s.Progress != nil {
		s.Progress(done)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

// text unpacks and decodes the source's bytes, to UTF-8 with no byte-order mark.
func (s *Source) text(data io.Reader, encoding string) (_ io.Reader, err error) {
	switch {
	case s.startsWith("\x1f\x8b"):
		data, err = compress.Gzip.NewReader(data)
	case s.startsWith("\x28\xb5\x2f\xfd"):
		data, err = compress.Zstd.NewReader(data)
	case s.startsWith("BZh") && s.hasAt(len("BZh9"), "1AY&SY"): // The digit is the size of its blocks.
		data = bzip2.NewReader(data)
	case s.startsWith("PK\x03\x04"), s.startsWith("\xd0\xcf\x11\xe0"):
		err = errors.New("it is a workbook or a zip archive; save the sheet as CSV, or unpack it")
	case s.startsWith("\xfd7zXZ"):
		err = errors.New("it is packed with xz; send it through xz -dc to standard input")
	}
	if err != nil {
		return nil, err
	}
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try windows-1252, latin1, utf-16le or shift_jis", encoding)
		}
		// The decoder of UTF-8 would hide the bytes that are not.
		if named != unicode.UTF8 {
			decoder = named.NewDecoder()
		}
	}
	// Decoding copies every byte twice, which text that starts with no mark is spared.
	buffered := bufio.NewReader(data)
	if first, _ := buffered.Peek(1); encoding == "" && (len(first) == 0 || first[0] < 0xef) {
		return buffered, nil
	}
	return transform.NewReader(buffered, unicode.BOMOverride(decoder)), nil
}

// sample returns the start of the source's text.
func (s *Source) sample(encoding string) ([]byte, error) {
	text, err := s.text(s.peek(), encoding)
	if err != nil {
		return nil, err
	}
	sample, err := io.ReadAll(io.LimitReader(text, sampleBytes))
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(sample)) == 0:
		return nil, errors.New("it is empty")
	case bytes.HasPrefix(sample, []byte(parquetMagic)) && !s.startsWith(parquetMagic):
		return nil, errors.New("it is a packed Parquet file, which cannot be read from its end; unpack it first")
	case bytes.Count(sample, []byte{0}) > len(sample)/4:
		return nil, errors.New("it is full of NUL bytes; if it is UTF-16 with no byte-order mark, add --encoding utf-16le")
	case encoding != "" && s.isGarbled(sample):
		return nil, fmt.Errorf("it is UTF-8, which --encoding %s would garble; leave the flag out", encoding)
	}
	return sample, nil
}

// isGarbled reports whether decoding has changed text that is UTF-8 beyond ASCII, which no other encoding is by chance.
func (s *Source) isGarbled(decoded []byte) bool {
	raw, err := s.sample("")
	raw = raw[:bytes.LastIndexFunc(raw, func(r rune) bool { return r < utf8.RuneSelf })+1]
	return err == nil && utf8.Valid(raw) && utf8.RuneCount(raw) < len(raw) && bytes.IndexByte(raw, 0) < 0 && !bytes.HasPrefix(decoded, raw)
}
