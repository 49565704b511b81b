package pgwire

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzOptions wants any text read with no panic, and read back as one word once each character is escaped.
func FuzzOptions(f *testing.F) {
	f.Add(`-c a=b --c-d=e\ f -c`)
	f.Fuzz(func(t *testing.T, text string) {
		if settings, err := parseOptions(text); err == nil && len(settings) > strings.Count(text, "=") {
			t.Errorf("%q sets %q", text, settings)
		}
		escaped := `\` + strings.Join(strings.Split(text, ""), `\`)
		if words := splitOptions(escaped); text != "" && utf8.ValidString(text) && !slices.Equal(words, []string{text}) {
			t.Errorf("%q is split into %q", escaped, words)
		}
	})
}
