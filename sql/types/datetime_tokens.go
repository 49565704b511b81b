package types

import (
	"math"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// A fault is what is wrong with the text of a date, time or interval.
type fault uint8

const (
	noFault fault = iota
	badSyntax
	badField
	badMonthOrDay
	badOffset
	badIntervalField
	noClock
)

func (f fault) describe(k Kind, text string) error {
	switch f {
	case noFault:
		return nil
	case badSyntax:
		name := strings.TrimSuffix(k.String(), " without time zone")
		return sql.Errorf(sql.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, name, text)
	case noClock:
		return sql.Unsupported(`reading the time "%s" in a view on a stream`, text).
			WithHint("Such a view has no clock. Give the stream a column with DEFAULT now().")
	case badOffset:
		return sql.Errorf(sql.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
	case badIntervalField:
		return sql.Errorf(sql.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	}
	err := sql.Errorf(sql.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	if f == badMonthOrDay {
		err.Hint = `Perhaps you need a different "DateStyle" setting.`
	}
	return err
}

// A shape is what a token looks like, before anything is known of its meaning.
type shape uint8

const (
	numberShape   shape = iota // 12, 1.5, .5
	clockShape                 // 12:30:00.5
	compoundShape              // 2000-01-02, 2/jan/2000, europe/berlin
	wordShape                  // january, -infinity
	signedShape                // +05:30, -3
)

type token struct {
	shape shape
	text  string // in lower case
}

// maxTokens and maxTokenBytes bound a date, time or interval, much as in PostgreSQL.
const (
	maxTokens     = 25
	maxTokenBytes = 256
)

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// skipSet removes the leading bytes that are digits, or else in extra.
func skipSet(s, extra string, lettersToo bool) string {
	for s != "" && (isDigit(s[0]) || lettersToo && isLetter(s[0]) || strings.IndexByte(extra, s[0]) >= 0) {
		s = s[1:]
	}
	return s
}

// tokenize appends the tokens of text. Other punctuation only separates them.
func tokenize(tokens []token, text string) ([]token, fault) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && !isSpace(byte(r)) }) {
		return nil, badSyntax
	}
	size := 0
	for s := strings.ToLower(text); s != ""; {
		if c := s[0]; !isAlphanumeric(c) && c != '.' && c != '+' && c != '-' {
			s = s[1:]
			continue
		}
		var next token
		next, s = cutToken(s)
		if size += len(next.text) + 1; next.text == "" || len(tokens) == maxTokens || size > maxTokenBytes {
			return nil, badSyntax
		}
		tokens = append(tokens, next)
	}
	return tokens, noFault
}

// cutToken returns a token with no text if there is a sign with nothing after it.
func cutToken(s string) (next token, rest string) {
	switch c := s[0]; {
	case isDigit(c):
		next.shape, rest = skipNumeric(s)
	case c == '.':
		next.shape, rest = numberShape, skipSet(s[1:], "", false)
	case isLetter(c):
		next.shape, rest = skipWord(s)
	default:
		return cutSigned(s)
	}
	next.text = s[:len(s)-len(rest)]
	return next, rest
}

func skipNumeric(s string) (shape, string) {
	_, s = cutWhile(s, isDigit)
	switch {
	case strings.HasPrefix(s, ":"):
		return clockShape, skipSet(s, ":.", false)
	case s == "" || strings.IndexByte("-/.", s[0]) < 0:
		return numberShape, s
	}
	separator := s[:1]
	switch second, rest := cutWhile(s[1:], isDigit); {
	case second == "":
		return compoundShape, skipSet(rest, separator, true)
	case strings.HasPrefix(rest, separator):
		return compoundShape, skipSet(rest, separator, false)
	case separator == ".":
		return numberShape, rest
	default:
		return compoundShape, rest
	}
}

func skipWord(s string) (shape, string) {
	word, rest := cutWhile(s, isLetter)
	if rest != "" && (strings.IndexByte("-/.", rest[0]) >= 0 || (rest[0] == '+' || isDigit(rest[0])) && !isKeyword(word)) {
		return compoundShape, skipSet(rest, "+-/_.:", true)
	}
	return wordShape, rest
}

func cutSigned(s string) (next token, rest string) {
	body := skipSpace(s[1:])
	switch {
	case body == "" || !isAlphanumeric(body[0]):
		return token{}, ""
	case isDigit(body[0]):
		next.shape, rest = signedShape, skipSet(body, ":.-", false)
	default:
		next.shape = wordShape
		_, rest = cutWhile(body, isLetter)
	}
	if next.text = s[:len(s)-len(rest)]; len(body) < len(s)-1 {
		next.text = s[:1] + body[:len(body)-len(rest)]
	}
	return next, rest
}

// cutInteger reads a sign and digits. With no digits it returns 0 and all of s.
func cutInteger(s string, bitSize int) (x int64, rest string, fits bool) {
	unsigned, _ := cutSign(s)
	digits, rest := cutWhile(unsigned, isDigit)
	if digits == "" {
		return 0, s, true
	}
	x, err := strconv.ParseInt(s[:len(s)-len(rest)], 10, bitSize)
	return x, rest, err == nil
}

// parseFraction reads a point and any digits. The empty string is 0.
func parseFraction(s string) (float64, fault) {
	if s == "" || s == "." {
		return 0, noFault
	}
	if _, rest := cutWhile(s[1:], isDigit); s[0] != '.' || rest != "" {
		return 0, badSyntax
	}
	x, _ := strconv.ParseFloat(s, 64) // It is a number below 1.
	return x, noFault
}

func fractionMicros(s string) (int64, fault) {
	x, problem := parseFraction(s)
	return int64(math.RoundToEven(x * MicrosPerSecond)), problem
}

// A clockReading is a time of day, or the time part of an interval, before its hours are checked.
type clockReading struct{ hour, minute, second, micros int64 }

// parseClock reads H:M, H:M:S[.F] or M:S.F. If minutesFirst is set, H:M is M:S.
func parseClock(s string, minutesFirst bool) (c clockReading, problem fault) {
	var hourFits, minuteFits bool
	secondFits := true
	if c.hour, s, hourFits = cutInteger(s, 64); !strings.HasPrefix(s, ":") {
		return c, badSyntax
	}
	c.minute, s, minuteFits = cutInteger(s[1:], 32)
	if strings.HasPrefix(s, ":") {
		c.second, s, secondFits = cutInteger(s[1:], 32)
	} else if s != "" || minutesFirst {
		c = clockReading{minute: c.hour, second: c.minute}
	}
	if !hourFits || !minuteFits || !secondFits {
		return c, badField
	}
	if c.micros, problem = fractionMicros(s); problem != noFault {
		return c, problem
	}
	if c.hour < 0 || uint64(c.minute) > 59 || uint64(c.second) > 60 {
		return c, badField
	}
	return c, noFault
}

// total returns the microseconds, if they fit.
func (c clockReading) total() (int64, bool) {
	hours, fits := MulInt64(c.hour, MicrosPerHour)
	total, alsoFits := AddInt64(hours, c.minute*MicrosPerMinute+c.second*MicrosPerSecond+c.micros)
	return total, fits && alsoFits
}

const maxOffsetHours = 15

// parseOffset reads ±H, ±HHMM, ±H:M or ±H:M:S, as seconds east of UTC.
func parseOffset(text string) (int64, fault) {
	s, negative := cutSign(text)
	var minutes, seconds int64
	hours, rest, _ := cutInteger(s, 32) // What does not fit comes back as the nearest that does.
	if strings.HasPrefix(rest, ":") {
		if minutes, rest, _ = cutInteger(rest[1:], 32); strings.HasPrefix(rest, ":") {
			seconds, rest, _ = cutInteger(rest[1:], 32)
		}
	} else if rest == "" && len(s) > 2 {
		hours, minutes = hours/100, hours%100
	}
	switch {
	case uint64(hours) > maxOffsetHours || uint64(minutes) > 59 || uint64(seconds) > 59:
		return 0, badOffset
	case rest != "":
		return 0, badSyntax
	}
	return int64(signOf(negative)) * (3600*hours + 60*minutes + seconds), noFault
}
