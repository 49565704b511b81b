package parser

import "strings"

// NextStatement finds the first statement of script at or after offset. It is
// script[start:end], from its first token through its semicolon, or to the end
// of the script if it has none. Comments and empty statements before it are
// skipped, and start is len(script) if nothing else is left. Semicolons between
// the BEGIN and END of a procedure end nothing.
//
// It reads nothing past end, so the caller can take what follows as the data
// of a COPY, and go on from after that. It finds no errors; Parse does.
func NextStatement(script string, offset int) (start, end int) {
	s := splitter{lexer: lexer{source: script, offset: offset}}
	return s.statement()
}

// StartInFile returns where the first statement starts in the text of a file, in
// which // starts a comment too.
func StartInFile(script string) int {
	s := splitter{lexer: lexer{source: script}, slashes: true}
	return s.start()
}

// FirstInFile returns the statement that the text of a file starts with, and turns
// its // comments into -- ones. It also ends before any line for which stops,
// given the text from that line's first token on, is true.
func FirstInFile(script string, stops func(string) bool) string {
	s := splitter{lexer: lexer{source: script}, slashes: true, stops: stops}
	start, end := s.statement()
	if len(s.comments) == 0 {
		return script[start:end]
	}
	text := []byte(script[:end])
	for _, at := range s.comments {
		copy(text[at:], "--")
	}
	return string(text[start:])
}

type splitter struct {
	lexer
	// slashes makes // start a comment. comments are the offsets of those within the statement.
	slashes  bool
	comments []int
	stops    func(string) bool
}

func (s *splitter) start() int {
	for s.skipComments() && s.at(s.offset) == ';' {
		s.offset++
	}
	s.comments = nil
	return s.offset
}

// skipComments is skipBlanks for comments of all kinds.
func (s *splitter) skipComments() bool {
	for s.skipBlanks() {
		if !s.slashes || s.at(s.offset) != '/' || s.at(s.offset+1) != '/' {
			return true
		}
		s.comments, s.offset = append(s.comments, s.offset), s.lineEnd(s.offset)
	}
	return false
}

func (s *splitter) token() token {
	before := s.offset
	s.skipComments()
	if s.stops != nil && strings.Contains(s.source[before:s.offset], "\n") && s.stops(s.source[s.offset:]) {
		s.source = s.source[:s.offset]
	}
	t := s.next()
	if s.slashes && t.kind == operatorToken {
		if at := strings.Index(t.text, "//"); at > 0 {
			s.offset = int(t.start) + at
		}
	}
	return t
}

func (s *splitter) statement() (start, end int) {
	start = s.start()
	// head says that the tokens so far could be CREATE OR REPLACE, and routine that PROCEDURE or FUNCTION followed.
	head, routine, before := true, false, ""
	for depth := 0; ; {
		t := s.token()
		switch {
		case t.key == "(":
			depth++
		case t.key == ")" && depth > 0:
			depth--
		case t.key == ";" && depth == 0, t.kind == endToken:
			return start, s.offset
		case routine && depth == 0 && (before == "as" && t.key == "begin" || before == "begin" && t.key == "atomic"):
			s.skipBlock()
		}
		if head {
			routine = before != "" && (t.key == "procedure" || t.key == "function")
			head = t.key == "create" || before != "" && (t.key == "or" || t.key == "replace")
		}
		before = t.key
	}
}

func (s *splitter) skipBlock() {
	var nesting blockNesting
	for t := s.token(); t.kind != endToken && !nesting.closedBy(t.key); {
		t = s.token()
	}
}
