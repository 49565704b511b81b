package file

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/weirdb/weir/export/target"
)

// A Stored is a file that holds delivered rows.
type Stored struct {
	// First is the number of its first row.
	First int64
	// Name is its path within the folder once it is finished.
	Name string
	// Growing is its path until then, if it may not be finished. Only so many bytes count.
	Growing string
	Length  int64
}

// List returns a source's files with weir's own names, in order: those that are
// finished, and those that a cursor names. Take the cursor first, so that no rename hides one.
func (f *Folder) List(source target.Source, cursor target.Cursor) ([]Stored, error) {
	s, err := decodeState(source, cursor)
	if err != nil {
		return nil, err
	}
	names, err := f.FS.List(f.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := map[int64]Stored{}
	for _, p := range append(s.Closed, s.Active) {
		if p.Length > 0 {
			files[p.First] = Stored{p.First, p.Finished, p.Growing, p.Length}
		}
	}
	// Of a file and the copy that somebody is compressing, the shorter name comes last and counts.
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, name := range names {
		if first, ok := firstRow(seriesName(source), name); ok {
			files[first] = Stored{First: first, Name: name}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b Stored) int { return cmp.Compare(a.First, b.First) }), nil
}

// Read hands the content of a file to read, under whichever name it has by now.
func (f *Folder) Read(s Stored, read func(*io.SectionReader) error) error {
	file, err := f.FS.Open(f.path(cmp.Or(s.Growing, s.Name)))
	if errors.Is(err, fs.ErrNotExist) {
		file, err = f.FS.Open(f.path(s.Name))
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return read(io.NewSectionReader(file, 0, min(info.Size(), cmp.Or(s.Length, info.Size()))))
}
