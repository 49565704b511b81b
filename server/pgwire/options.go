package pgwire

import (
	"strings"
	"unicode"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// parseOptions reads the settings in PGOPTIONS: "-c name=value" or "--name=value".
func parseOptions(options string) ([]session.Assignment, error) {
	var settings []session.Assignment
	for words := splitOptions(options); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		name, value, ok := strings.Cut(word, "=")
		if !ok || !strings.HasPrefix(name, "-c") && !strings.HasPrefix(name, "--") {
			return nil, sql.Errorf(sql.SyntaxError, "invalid command-line argument for server process: %s", word).
				WithHint("Write each setting as -c name=value.")
		}
		settings = append(settings, session.Assignment{Name: strings.ReplaceAll(name[2:], "-", "_"), Value: value})
	}
	return settings, nil
}

// splitOptions cuts at spaces that no backslash escapes.
func splitOptions(options string) []string {
	var words []string
	var word strings.Builder
	escaped := false
	for _, r := range options + "  " {
		switch {
		case !escaped && r == '\\':
			escaped = true
		case escaped || !unicode.IsSpace(r):
			word.WriteRune(r)
			escaped = false
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return words
}
