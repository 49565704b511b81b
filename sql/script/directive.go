package script

import (
	"errors"
	"regexp"
	"strings"
)

// A Kind tells SQL from the directives of Volt's sqlcmd.
type Kind uint8

// The kinds of statements. No statement of PostgreSQL starts as a directive does.
const (
	SQL Kind = iota
	// File includes scripts or opens a batch. It ends with its line, or at a semicolon.
	File
	// Echo prints the rest of its line.
	Echo
	// Exec calls a procedure. It ends at a semicolon.
	Exec
	// Classes is LOAD CLASSES or REMOVE CLASSES. It ends as File does, since a path is not SQL.
	Classes
	// BatchEnd is the line that closes an inline batch.
	BatchEnd
)

var (
	directiveStart = regexp.MustCompile(`^(?i)(?:(file)|(echo)|(exec)|(?:load|remove)\s+(classes))(?:[\s;]|$)`)
	// EXECUTE is PostgreSQL's if a parenthesis or nothing follows a plain name.
	voltExecute = regexp.MustCompile(`^(?i)execute\s+(?:@|[\w$]+(?:\.|\s*[,']|\s+(?:[\w.+]|-[^-])))`)
)

// kindOf returns the kind of the statement that text starts with.
func kindOf(text string) Kind {
	if text == "" || !strings.ContainsRune("eflrEFLR", rune(text[0])) {
		return SQL
	}
	if match := directiveStart.FindStringSubmatchIndex(text); match != nil {
		for kind := File; kind <= Classes; kind++ {
			if match[2*kind] >= 0 {
				return kind
			}
		}
	}
	if voltExecute.MatchString(text) {
		return Exec
	}
	return SQL
}

// IsDirective reports whether text starts with a directive rather than with SQL.
func IsDirective(text string) bool { return kindOf(strings.TrimSpace(text)) != SQL }

var (
	lineDirective = regexp.MustCompile(`^(?:[^;'\r\n]|'[^'\r\n]*'?)*;?`)
	execDirective = regexp.MustCompile(`^(?:\s(?:--|//)[^\r\n]*|[^;']|'[^']*'?)*;?`)
)

// length returns how much of text belongs to the directive that it starts with.
func (k Kind) length(text string) int {
	switch k {
	case Exec:
		return len(execDirective.FindString(text))
	case Echo, BatchEnd:
		return len(firstLine(text))
	default:
		return len(lineDirective.FindString(text))
	}
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// An argument is a word of a directive.
type argument struct {
	text   string
	quoted bool
}

var argumentPattern = regexp.MustCompile(`\s(?:--|//)[^\r\n]*|'(?:[^']|'')*'|[^\s,;']+|'`)

// arguments splits a directive, after its first word, at blanks and commas outside quotes.
func arguments(directive string) (list []argument, err error) {
	for _, word := range argumentPattern.FindAllString(directive, -1)[1:] {
		switch {
		case word == "'":
			return nil, errors.New("a quote is not closed")
		case word[0] == '\'':
			list = append(list, argument{strings.ReplaceAll(word[1:len(word)-1], "''", "'"), true})
		case word[0] > ' ': // The rest are comments.
			list = append(list, argument{text: word})
		}
	}
	return list, nil
}

// closesBatch reports whether text starts with a line that holds only a batch's tag.
func closesBatch(text, tag string) bool {
	if tag == "" || len(text) < len(tag) || !strings.EqualFold(text[:len(tag)], tag) {
		return false
	}
	rest := strings.TrimLeft(firstLine(text[len(tag):]), " \t;")
	return rest == "" || strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "//")
}
