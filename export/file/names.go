package file

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"github.com/weirdb/weir/export/target"
)

const (
	activePrefix = "active-"
	rowDigits    = 20
	// maxStreamBytes leaves room for the rest of a name within 255 bytes.
	maxStreamBytes = 190
)

// seriesName returns what the names of a stream's finished files start with.
func seriesName(source target.Source) string {
	return fmt.Sprintf("%s-%d-", escape(source.Stream), source.Generation)
}

// escape percent-encodes whatever could leave the folder, hide the file, upset
// a shell, or make a finished file look active.
func escape(stream string) string {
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

// seriesOf returns what a file's name has before its row number, or "" if it has none.
func (f *Folder) seriesOf(name string) string {
	stem, ok := strings.CutSuffix(name, f.Format.Extension)
	cut := len(stem) - rowDigits
	if !ok || cut < 0 || strings.Trim(stem[cut:], "0123456789") != "" {
		return ""
	}
	return stem[:cut]
}

// paths returns the names of the file that starts at a row, while it grows and after.
func (t *fileTarget) paths(first int64) (active, finished string) {
	name := fmt.Sprintf("%s%0*d%s", t.series, rowDigits, first, t.Format.Extension)
	return t.FS.PathJoin(t.Dir, activePrefix+name), t.FS.PathJoin(t.Dir, name)
}
