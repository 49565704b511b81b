package deploy

import (
	"strings"
	"testing"
)

func TestTLSMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"tls:":                   "line 1: tls needs both cert and key",
		"tls:\n  cert: a":        "line 1: tls needs both cert and key",
		"tls:\n  certificate: a": `line 2: unknown key "certificate"`,
		"tls: {cert: a, key: b}": "line 1: cannot load the certificate",
	} {
		_, err := (&reader{path: "weir.yaml", dir: t.TempDir()}).deployment([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
