package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sort"

	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/formats"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/export/volt"
	"github.com/weirdb/weir/sql/types"
)

// An archive is the files of a target, as a place to read delivered rows from.
type archive interface {
	// list covers the rows that were delivered under a source's generation, from first up to the cursor.
	list(source target.Source, first int64, cursor target.Cursor) (finder, error)
}

// A finder gives a part of a shape its Read, and may shorten it.
type finder func(part *Part, of shape)

// archiveOf returns nil for a destination that writes no files.
func archiveOf(destination target.Destination) archive {
	switch d := destination.(type) {
	case *file.Folder:
		return numberedArchive{d}
	case *volt.Destination:
		if folder, ok := d.Inner.(*file.Folder); ok {
			return voltArchive{d, folder}
		}
	}
	return nil
}

// noArchive stands for a target that is not declared.
type noArchive struct{}

func (noArchive) list(source target.Source, _ int64, _ target.Cursor) (finder, error) {
	return func(part *Part, _ shape) {
		gap := &Gap{Reason: fmt.Sprintf(`the target is not declared, and rows %d to %d of stream "%s" have left its outbox`, part.First, part.Last, source.Stream)}
		part.Read = func([]types.Column, func(*types.Batch) error) error { return gap }
	}, nil
}

// A numberedArchive knows a file's rows by its name and that of the next.
type numberedArchive struct{ *file.Folder }

func (a numberedArchive) list(source target.Source, _ int64, cursor target.Cursor) (finder, error) {
	files, err := a.List(source, cursor)
	return func(part *Part, of shape) {
		next := sort.Search(len(files), func(i int) bool { return files[i].First > part.First })
		if next < len(files) {
			part.Last = min(part.Last, files[next].First-1)
		}
		// The last file may have grown since the cursor was taken.
		span := fileSpan{folder: a.Folder, stream: source.Stream, first: part.First, last: part.Last, whole: part.Last < cursor.Row, open: openNumbered}
		if next > 0 && files[next-1].First >= of.Since {
			found := files[next-1]
			span.files, span.start = []file.Stored{found}, found.First
			part.Keeps = func(t types.Type) bool { return formats.Exact(found.Name, t) }
		}
		part.Read = span.read
	}, err
}

func openNumbered(name string, data *io.SectionReader, columns []types.Column) (formats.Reader, error) {
	return formats.Open(name, data, columns, nil)
}

// lastFinishedRow returns the last row of a source's newest finished file, as far as that can be read, or 0.
func (a numberedArchive) lastFinishedRow(source target.Source) (int64, error) {
	files, err := a.List(source, target.Cursor{})
	if len(files) == 0 {
		return 0, err
	}
	newest := files[len(files)-1]
	return max(newest.First-1, fileSpan{folder: a.Folder, open: openNumbered}.lastRow(newest, nil)), nil
}

// A voltArchive can only tell which files have a shape.
type voltArchive struct {
	destination *volt.Destination
	folder      *file.Folder
}

func (a voltArchive) list(source target.Source, first int64, _ target.Cursor) (finder, error) {
	files, err := a.destination.List(a.folder, source)
	return func(part *Part, of shape) {
		part.Read = fileSpan{
			folder: a.folder, stream: source.Stream, files: files[source.ShapeGeneration(of.Since)],
			start: max(of.Since, first), first: part.First, last: part.Last,
			open: a.opener(of),
		}.read
	}, err
}

func (a voltArchive) opener(of shape) opener {
	return func(name string, data *io.SectionReader, columns []types.Column) (formats.Reader, error) {
		return a.destination.NewReader(name, data, of.Columns, columns)
	}
}

// lastFinishedRow returns the last row of an earlier generation that a finished file is sure to hold, or 0.
// Without the metadata columns, only a file that the cursor names has a known first row.
func (a voltArchive) lastFinishedRow(o *outbox, source target.Source, old ancestor) (last int64, _ error) {
	if a.destination.Config.SkipInternals {
		named, err := a.folder.List(source, old.Cursor)
		for _, stored := range named {
			if of, _ := o.shapeOf(stored.First); of.Columns != nil && a.destination.Quotes(stored.Name) {
				last = max(last, fileSpan{folder: a.folder, open: a.opener(of)}.lastRow(file.Stored{First: stored.First, Name: stored.Name}, nil))
			}
		}
		return last, err
	}
	files, err := a.destination.List(a.folder, source)
	for row := old.Last; row > old.Cursor.Row && last == 0; {
		of, _ := o.shapeOf(row)
		finished := slices.DeleteFunc(files[source.ShapeGeneration(of.Since)], func(s file.Stored) bool {
			return s.Growing != s.Name || !a.destination.Quotes(s.Name)
		})
		if row = of.Since - 1; len(finished) > 0 {
			last = fileSpan{folder: a.folder, open: a.opener(of)}.lastRow(finished[len(finished)-1], []types.Column{volt.SequenceColumn})
		}
	}
	return last, err
}

type opener func(name string, data *io.SectionReader, columns []types.Column) (formats.Reader, error)

// A fileSpan is the rows from first to last, in files whose rows count from start.
type fileSpan struct {
	folder             *file.Folder
	stream             string
	files              []file.Stored
	start, first, last int64
	// whole is set if the files must end with the last row.
	whole bool
	open  opener
}

func (s fileSpan) read(columns []types.Column, visit func(*types.Batch) error) error {
	next := s.start
	var visitErr error
	for _, stored := range s.files {
		err := s.eachBatch(stored, columns, func(batch *types.Batch) bool {
			from, to := max(s.first-next, 0), min(s.last+1-next, int64(batch.Len))
			if next += int64(batch.Len); from < to {
				visitErr = visit(slice(batch, int(from), int(to)))
			}
			return visitErr == nil && (next <= s.last || s.whole)
		})
		switch {
		case visitErr != nil:
			return visitErr
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return &Gap{Reason: fmt.Sprintf(`file "%s" cannot be read`, stored.Name), Cause: err}
		case s.whole && next > s.last+1:
			return &Gap{Reason: fmt.Sprintf(`file "%s" has more rows than were written to it`, stored.Name)}
		}
	}
	if next <= s.last {
		return &Gap{Reason: fmt.Sprintf(`rows %d to %d of stream "%s" are in no file`, max(next, s.first), s.last, s.stream)}
	}
	return nil
}

// lastRow returns the number of the last row that can be read of a file, or 0. It counts rows, unless a column numbers them.
func (s fileSpan) lastRow(stored file.Stored, numbering []types.Column) (last int64) {
	var count int64
	err := s.eachBatch(stored, numbering, func(batch *types.Batch) bool {
		if count += int64(batch.Len); numbering == nil {
			last = stored.First - 1 + count
		} else if batch.Len > 0 {
			last = batch.Columns[0].Ints[batch.Len-1]
		}
		return true
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.folder.Logger.Warn("cannot read an export file of the server that was backed up; its rows may be delivered again", "file", stored.Name, "error", err)
	}
	return last
}

// eachBatch reads a file until visit returns false.
func (s fileSpan) eachBatch(stored file.Stored, columns []types.Column, visit func(*types.Batch) bool) error {
	return s.folder.Read(stored, func(data *io.SectionReader) error {
		reader, err := s.open(stored.Name, data, columns)
		if err != nil {
			return err
		}
		defer reader.Close()
		for {
			if batch, err := reader.Next(); batch == nil || err != nil || !visit(batch) {
				return err
			}
		}
	})
}

// slice returns the rows of a batch from first up to end.
func slice(batch *types.Batch, first, end int) *types.Batch {
	if end-first == batch.Len {
		return batch
	}
	part := types.NewBatch(batch.Types()...)
	part.AppendRange(batch, first, end)
	return part
}
