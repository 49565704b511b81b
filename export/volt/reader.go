package volt

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirdb/weir/export/csv"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// List returns a source's files, finished or not, by the generation in their names. Each list is in order of last write.
func (d *Destination) List(folder *file.Folder, source target.Source) (map[int64][]file.Stored, error) {
	names, err := namesIn(folder, "", d.Config.Batched)
	pattern := regexp.MustCompile(`^(?:` + activePrefix + `)?` + regexp.QuoteMeta(d.Config.Nonce) + `-(?:[^/]*/)?(\d{16,})-` +
		regexp.QuoteMeta(streamInName(d.rename(source).Stream)) + `(?:-[^/]*)?\.[ct]sv$`)
	files, written := map[int64][]file.Stored{}, map[string]time.Time{}
	for _, name := range names {
		parts, finished := pattern.FindStringSubmatch(name), strings.TrimPrefix(name, activePrefix)
		if _, seen := written[finished]; parts == nil || seen {
			continue
		}
		if written[finished] = folder.Now(); name == finished {
			if info, err := folder.FS.Stat(folder.FS.PathJoin(folder.Dir, name)); err == nil {
				written[finished] = info.ModTime()
			}
		}
		generation, _ := strconv.ParseInt(parts[1], 10, 64) // One that is too long is nobody's.
		files[generation] = append(files[generation], file.Stored{Name: finished, Growing: name})
	}
	for _, list := range files {
		slices.SortFunc(list, func(a, b file.Stored) int {
			return cmp.Or(written[a.Name].Compare(written[b.Name]), cmp.Compare(len(a.Name), len(b.Name)), strings.Compare(a.Name, b.Name))
		})
	}
	return files, err
}

// namesIn returns the paths of the entries of a folder or, if nested, of the entries of those.
func namesIn(folder *file.Folder, within string, nested bool) (paths []string, err error) {
	names, err := folder.FS.List(folder.FS.PathJoin(folder.Dir, within))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, name := range names {
		if nested {
			inner, _ := namesIn(folder, name, false) // It need not be a folder.
			paths = append(paths, inner...)
		} else {
			paths = append(paths, path.Join(within, name))
		}
	}
	return paths, nil
}

// SequenceColumn asks a Reader for the rows' numbers, which files with the metadata columns have. No stream's column has its name.
var SequenceColumn = types.Column{Name: "\x00sequence", Type: types.Int8.Type()}

// Quotes reports whether a file's fields are quoted. In others, text with a line break passes for several rows.
func (d *Destination) Quotes(name string) bool {
	options, err := d.options(name)
	return err == nil && options.Quote != 0
}

// A Reader turns one of Volt's files into batches, as far as the format has kept the values.
type Reader struct {
	*csv.Reader
	base64 bool
	zone   *time.Location
	batch  *types.Batch
}

// NewReader returns a reader of some columns of a file, which was written from rows of a shape.
func (d *Destination) NewReader(name string, text io.Reader, shape, columns []types.Column) (*Reader, error) {
	options, err := d.options(name)
	if err != nil {
		return nil, err
	}
	written := d.translate(&target.Rows{Columns: shape}).Columns
	names := make([]string, len(written))
	if len(written) > 0 && shape[0] == changeColumn && len(shape) > 1 {
		shape = shape[1:]
	}
	// Names are told apart in their own letter case, and the metadata has none.
	first := (&translation{Destination: d}).shown()
	if first > 0 {
		names[sequenceAt] = SequenceColumn.Name
	}
	for i := range names[first:] {
		names[first+i] = shape[i].Name
	}
	r, fields := &Reader{base64: d.Config.Base64, zone: cmp.Or(d.Config.Zone, time.UTC), batch: types.NewBatch()}, slices.Clone(columns)
	for i, column := range columns {
		r.batch.Columns, fields[i].Type = append(r.batch.Columns, types.NewVector(column.Type)), types.Text.Type()
	}
	r.Reader, err = csv.NewBareReader(name, text, options, names, fields, nil)
	return r, err
}

func (d *Destination) options(name string) (copyformat.Options, error) {
	options, marks := copyformat.Defaults(copyformat.CSV), delimitersOf(d.Config, strings.TrimPrefix(path.Ext(name), "."))
	if slices.Max(marks) >= utf8.RuneSelf || marks[3] != '\n' {
		return options, sql.Unsupported("reading a file with the delimiters %q", string(marks))
	}
	// No text has a NUL, so that serves as the quote of a format with none.
	options.Delimiter, options.Quote, options.Escape, options.Null = byte(marks[0]), byte(marks[1]), byte(cmp.Or(marks[2], marks[1])), "NULL"
	return options, nil
}

// Next returns the next batch, or nil at the end.
func (r *Reader) Next() (*types.Batch, error) {
	fields, err := r.Reader.Next()
	if fields == nil || err != nil {
		return nil, err
	}
	r.batch.Reset()
	for c, column := range r.batch.Columns {
		for i, text := range fields.Columns[c].Strings {
			if fields.Columns[c].IsNull(i) || text == "NULL" {
				column.AppendNull()
			} else if err := r.parse(column, text); err != nil {
				return nil, err
			}
		}
	}
	r.batch.Len = fields.Len
	return r.batch, nil
}

func (r *Reader) parse(into *types.Vector, text string) error {
	switch t := into.Type; {
	case t.Is(types.Bytea) && r.base64:
		data, err := base64.StdEncoding.DecodeString(text)
		into.AppendString(string(data))
		return err
	case t.Is(types.Bytea):
		return into.AppendText(`\x`+text, nil)
	case t.Is(types.Timestamp), t.Is(types.Timestamptz):
		if when, err := time.ParseInLocation(time.DateTime, text, r.zone); err == nil {
			into.AppendInt(types.FromTime(when))
			return nil
		}
	}
	return into.AppendText(text, nil)
}
