package deploy

import (
	"fmt"
	"strings"
	"testing"
)

func TestConsoleHosts(t *testing.T) {
	for text, want := range map[string]string{
		"console: {hosts: [a.example, b]}":     "[a.example b]",
		"console:\n  hosts: a.example, b":      "[a.example b]",
		"console: {hosts: ['https://a']}":      "no scheme, port or wildcard",
		"console: {hosts: ['a.example:7480']}": "no scheme, port or wildcard",
		"console: {hosts: ['*.example']}":      "no scheme, port or wildcard",
		"console: {host: a.example}":           "hosts",
	} {
		d, err := (&reader{path: "weir.yaml"}).deployment([]byte(text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(d.ConsoleHosts)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
