package importer

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

var (
	errOpenQuote   = sql.Errorf(sql.BadCopyFileFormat, "unterminated CSV quoted field")
	errSeveralRows = sql.Errorf(sql.BadCopyFileFormat, "unquoted newline found in data").WithDetail("A message holds one row.")
)

// A csv decodes messages as the lines of one text, with COPY's decoder.
type csv struct {
	decoder *copyformat.Decoder
	text    []byte
}

func newCSV(config *deploy.Importer, columns []types.Column, settings *types.Format) *csv {
	options := copyformat.Defaults(copyformat.CSV)
	options.Delimiter, options.Null = config.Delimiter, config.Null
	return &csv{decoder: copyformat.NewDecoder(options, "", columns, settings)}
}

func (c *csv) decode(values [][]byte, visit visitor) (fault, err error) {
	fault = c.join(values)
	for c.decoder.StartLines(c.text); ; {
		rows, earlier := c.decoder.Next()
		if earlier != nil {
			return withoutLine(earlier), nil
		} else if rows == nil {
			return fault, nil
		}
		if err := visit(rows, nil); err != nil {
			return nil, err
		}
	}
}

// join makes a line of each value, up to one that would be more or less than a row.
func (c *csv) join(values [][]byte) error {
	text := c.text[:0]
	for _, value := range values {
		text = append(append(text, withoutLineEnd(value)...), '\n')
	}
	c.text = slices.Grow(text, len(text)/8+256) // The decoder unescapes into the room behind.
	oneLineEach := bytes.Count(text, []byte{'\n'}) == len(values)
	if oneLineEach && bytes.IndexByte(text, '"') < 0 {
		return nil
	}
	start := 0
	for _, value := range values {
		value = withoutLineEnd(value)
		if fault := checkRow(value, oneLineEach); fault != nil {
			c.text = c.text[:start]
			return fault
		}
		start += len(value) + 1
	}
	return nil
}

func withoutLineEnd(value []byte) []byte {
	if n := len(value); n > 0 && value[n-1] == '\n' {
		return bytes.TrimSuffix(value[:n-1], []byte{'\r'})
	}
	return value
}

func checkRow(value []byte, oneLine bool) error {
	quotes := 0
	for more := true; more; {
		line := value
		if more = false; !oneLine {
			line, value, more = bytes.Cut(value, []byte{'\n'})
		}
		if quotes += bytes.Count(line, []byte{'"'}); more && quotes%2 == 0 {
			return errSeveralRows
		}
	}
	if quotes%2 == 1 {
		return errOpenQuote
	}
	return nil
}

var copyLine = regexp.MustCompile(`(?s)^COPY , line \d+(, |.*)`)

// withoutLine keeps only the column of an error's context, since a message has no line number.
func withoutLine(err error) error {
	fault := *sql.AsError(err)
	fault.Where = copyLine.ReplaceAllString(fault.Where, "")
	return &fault
}
