package deploy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

var hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.?$`)

func (r *reader) consoleHosts(section *ast.MappingValueNode) (hosts []string, err error) {
	err = r.fields(section.Value, map[string]field{
		"hosts": func(entry *ast.MappingValueNode) (err error) { hosts, err = r.list(entry, parseHosts); return err },
	})
	return hosts, err
}

func parseHosts(text string) (hosts []string, err error) {
	for host := range strings.SplitSeq(text, ",") {
		if host = strings.TrimSpace(host); !hostName.MatchString(host) {
			return nil, fmt.Errorf("%q is not a name such as weir.example.com, with no scheme, port or wildcard", host)
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}
