package settings

import (
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql/parser"
)

// pathItem is one name of a list, quoted or not, with the comma or the end after it.
var pathItem = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s,"][^\s,]*))\s*(,|$)`)

var searchPath = Kind{
	Type: "string",
	join: func(names []string) string {
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = parser.QuoteIdent(name)
		}
		return strings.Join(quoted, ", ")
	},
	parse: func(v *Values, name, value string) (string, error) {
		v.SearchPath, v.SearchPathText = nil, value
		for rest, more := value, strings.TrimSpace(value) != ""; more; {
			item := pathItem.FindStringSubmatch(rest)
			if item == nil {
				return "", invalid(name, value).WithDetail("List syntax is invalid.")
			}
			v.SearchPath = append(v.SearchPath, strings.ReplaceAll(item[1], `""`, `"`)+strings.ToLower(item[2]))
			rest, more = rest[len(item[0]):], item[3] == ","
		}
		return value, nil
	},
}
