package file

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

const (
	activePrefix = "active-"
	rowDigits    = 20
	// maxStreamBytes leaves room for the rest of a name within 255 bytes.
	maxStreamBytes = 190
)

// A Start describes a file that is about to be created.
type Start struct {
	target.Source
	// First is the number of its first row, and ShapeSince that of the first row with its columns.
	First, ShapeSince int64
	Columns           []types.Column
	Time              time.Time
	Extension         string
	// Clashes counts the names for this file that turned out to be taken.
	Clashes int
}

// A Naming says what a folder's files are called, and when they are finished.
type Naming interface {
	// Names returns a file's paths within the folder, while it grows and after.
	// If a clash does not change them, delivery waits until they are free.
	Names(Start) (active, finished string)
	// Beside returns small files to write along with a file, by path within the folder.
	Beside(Start) map[string][]byte
	// Due returns when a file that was begun at some time is to be finished.
	Due(begun time.Time, rollEvery time.Duration) time.Time
	// Owns reports whether an entry of the folder is finished, and holds a source's rows. Only these expire.
	Owns(source target.Source, name string) bool
}

// numbered is weir's own naming: the stream, its generation and the number of the first row.
type numbered struct{}

func (numbered) Names(s Start) (active, finished string) {
	name := fmt.Sprintf("%s%0*d%s", seriesName(s.Source), rowDigits, s.First, s.Extension)
	return activePrefix + name, name
}

func (numbered) Beside(Start) map[string][]byte { return nil }

func (numbered) Due(begun time.Time, rollEvery time.Duration) time.Time { return begun.Add(rollEvery) }

func (numbered) Owns(source target.Source, name string) bool {
	_, ok := firstRow(seriesName(source), name)
	return ok
}

// seriesName returns what the names of a stream's finished files start with.
func seriesName(source target.Source) string {
	return fmt.Sprintf("%s-%d-", Escape(source.Stream), source.Generation)
}

// Escape percent-encodes whatever could leave the folder, hide the file, upset
// a shell, or make a finished file look active.
func Escape(stream string) string {
	var name strings.Builder
	for i, r := range stream {
		if name.Len() > maxStreamBytes-12 {
			fmt.Fprintf(&name, "~%08x", crc32.ChecksumIEEE([]byte(stream)))
			break
		}
		plain := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || (r == '-' || r == '.') && i > 0
		if plain && (i > 0 || !strings.HasPrefix(strings.ToLower(stream)+"-", activePrefix)) {
			name.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&name, "%%%02X", b)
		}
	}
	return name.String()
}

// extensions are those that a numbered file may have, whatever the target's type is now.
var extensions = regexp.MustCompile(`^\.((csv|tsv|jsonl)(\.gz|\.zst)?|parquet)$`)

// firstRow returns the row number in the name of a finished file of a series.
func firstRow(series, name string) (int64, bool) {
	rest, ok := strings.CutPrefix(name, series)
	if !ok || len(rest) < rowDigits || !extensions.MatchString(rest[rowDigits:]) {
		return 0, false
	}
	first, err := strconv.ParseUint(rest[:rowDigits], 10, 63)
	return int64(first), err == nil
}
