package volt

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

const (
	activePrefix = "active-"
	// maxStreamBytes leaves room for the rest of a name within 255 bytes. The generation keeps names apart.
	maxStreamBytes = 100
)

// naming is a file.Naming. Its periods count from the start of the connector.
type naming struct {
	*deploy.Volt
	started time.Time
	period  time.Duration
	// finished matches the entries that expire. For a file, it captures the stream.
	finished *regexp.Regexp
}

// NewNaming returns the names of a file connector that starts now.
func NewNaming(config deploy.Target, now time.Time) file.Naming {
	n := &naming{Volt: config.Volt, started: time.UnixMicro(now.UnixMicro()), period: config.RollEvery}
	nonce, when := regexp.QuoteMeta(n.Nonce), n.DateFormat.Regexp()+`(?:-\d{1,4})?`
	if n.Batched {
		n.finished = regexp.MustCompile(`^` + nonce + `-` + when + `$`)
	} else {
		n.finished = regexp.MustCompile(`^` + nonce + `-\d{16,}-(.+?)-` + when + `(?:-\(0\))?(?:\.[ct]sv|-schema\.json)$`)
	}
	return n
}

func (n *naming) periodOf(t time.Time) time.Time {
	return n.started.Add(max(t.Sub(n.started), 0).Truncate(n.period))
}

func streamInName(stream string) string {
	name := file.Escape(stream)
	return strings.ToValidUTF8(name[:min(len(name), maxStreamBytes)], "")
}

// stem returns a finished file's path without its extension.
func (n *naming) stem(s file.Start) string {
	when, host := n.DateFormat.Format(n.periodOf(s.Time).UTC()), ""
	if s.Clashes > 0 {
		when += "-" + strconv.Itoa(s.Clashes)
	}
	if n.UniqueNames {
		host = "-(0)"
	}
	generation, stream := s.ShapeGeneration(s.ShapeSince), streamInName(s.Stream)
	if n.Batched {
		return fmt.Sprintf("%s-%s/%d-%s%s", n.Nonce, when, generation, stream, host)
	}
	return fmt.Sprintf("%s-%d-%s-%s%s", n.Nonce, generation, stream, when, host)
}

func (n *naming) Names(s file.Start) (active, finished string) {
	name := n.stem(s) + s.Extension
	return activePrefix + name, name
}

func (n *naming) Beside(s file.Start) map[string][]byte {
	if !n.WithSchema {
		return nil
	}
	name := n.stem(s) + "-schema.json"
	if n.Batched {
		name = activePrefix + name
	}
	return map[string][]byte{name: schema(s)}
}

// Due is at once for a file that a crash has left.
func (n *naming) Due(begun time.Time, _ time.Duration) time.Time {
	if begun.Before(n.started) {
		return n.started
	}
	return n.periodOf(begun).Add(n.period)
}

func (n *naming) Owns(source target.Source, name string) bool {
	parts := n.finished.FindStringSubmatch(name)
	return parts != nil && (n.Batched || parts[1] == streamInName(source.Stream))
}

// typeNames are Volt's types for the kinds that it has. All others are written as text.
var typeNames = map[types.Kind]string{
	types.Int2: "SMALLINT", types.Int4: "INTEGER", types.Int8: "BIGINT", types.Float4: "FLOAT", types.Float8: "FLOAT",
	types.Numeric: "DECIMAL", types.Bytea: "VARBINARY", types.Timestamp: "TIMESTAMP", types.Timestamptz: "TIMESTAMP",
}

func schema(s file.Start) []byte {
	var columns []map[string]string
	for _, column := range s.Columns {
		name, known := typeNames[column.Type.Kind]
		if column == operationColumn {
			name = "TINYINT"
		} else if !known || column.Type.Array {
			name = "VARCHAR"
		}
		columns = append(columns, map[string]string{"name": column.Name, "type": name})
	}
	content := map[string]any{"table name": s.Stream, "generation id": s.ShapeGeneration(s.ShapeSince), "columns": columns}
	encoded, _ := json.MarshalIndent(content, "", "  ") // It holds only names and a number.
	return append(encoded, '\n')
}
