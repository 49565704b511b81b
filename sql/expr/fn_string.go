package expr

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const stringFunctions Family = "String"

func init() {
	f := stringFunctions
	f.Define("||(text, text) text", Builds(concatenate))
	f.defineAs("||(text, anynonarray) text", concatenateAsText)
	f.defineAs("||(anynonarray, text) text", concatenateAsText)
	f.defineEach("length char_length character_length", "$(text) int4", Fn1(characters.length))
	f.defineEach("length char_length character_length", "$(bpchar) int4", Fn1(func(s string) int64 { return characters.length(types.TrimPadding(s)) }))
	f.defineEach("text bpchar", "octet_length($) int4", Fn1(octets.length))
	f.Define("bit_length(text) int4", Try1(bitLength))
	f.defineEach("lower casefold", "$(text) text", Fn1(lowerASCII))
	f.Define("upper(text) text", Fn1(func(s string) string { return flipCase(s, 'a') }))
	f.Define("initcap(text) text", Builds(initcap))
	f.Define("left(text, int4) text", Fn2(func(s string, n int64) string { return s[:signedOffset(s, n)] }))
	f.Define("right(text, int4) text", Fn2(right))
	f.Define("lpad(text, int4, text= ) text", Builds(pad(true)))
	f.Define("rpad(text, int4, text= ) text", Builds(pad(false)))
	f.Define("ltrim(text, text= ) text", Fn2(strings.TrimLeft))
	f.Define("rtrim(text, text= ) text", Fn2(strings.TrimRight))
	f.Define("btrim(text, text= ) text", Fn2(strings.Trim))
	f.Define("strpos(text, text) int4", Fn2(characters.position))
	f.defineEach("^@ starts_with", "$(text, text) bool", Test2(strings.HasPrefix))
	f.Define("replace(text, text, text) text", PerRow(replace))
	f.Define("translate(text, text, text) text", Builds(translate))
	f.Define("repeat(text, int4) text", PerRow(func(r *Row) (string, error) {
		if err := r.charge(int64(len(r.Text(0))) * max(r.Int(1), 0)); err != nil {
			return "", err
		}
		return repeat(r.Text(0), r.Int(1))
	}))
	f.Define("reverse(text) text", Fn1(func(s string) string { return string(reversed([]rune(s))) }))
	f.Define("split_part(text, text, int4) text", Try3(splitPart))
	f.Define("ascii(text) int4", Fn1(firstCodePoint))
	f.Define("chr(int4) text", Try1(chr))
	for _, params := range []string{"(text, text)", "(text, text, text)"} {
		f.Define("string_to_array"+params+" text[]", packed(splitString)).WithNulls()
		f.DefineSet("string_to_table"+params+" setof text", emitted(splitString)).WithNulls()
	}
	characters.define(f, "text")
}

// A unit is what a string's positions count: characters, or bytes.
type unit bool

const characters, octets unit = false, true

// define defines the functions that text and bytea share.
func (u unit) define(f Family, name string) {
	f.defineEach("substr substring", "$("+name+", int4) "+name, PerRow(u.substringOf))
	f.defineEach("substr substring", "$("+name+", int4, int4) "+name, PerRow(u.substringOf))
	f.defineEach(name, "position($, $) int4", Fn2(u.position))
	f.defineEach(name, "overlay($, $, int4) $", Builds(u.overlay))
	f.defineEach(name, "overlay($, $, int4, int4) $", Builds(u.overlay))
}

func (u unit) length(s string) int64 {
	if u == octets {
		return int64(len(s))
	}
	return int64(utf8.RuneCountInString(s))
}

// offset returns the bytes in the first n units of s, or in all of it if it is shorter.
func (u unit) offset(s string, n int64) int {
	if n = max(n, 0); u == octets || n >= int64(len(s)) {
		return int(min(n, int64(len(s))))
	}
	for at := range s {
		if n--; n < 0 {
			return at
		}
	}
	return len(s)
}

func (u unit) position(s, sought string) int64 {
	at := strings.Index(s, sought)
	if at < 0 {
		return 0
	}
	return u.length(s[:at]) + 1
}

var errNegativeLength = sql.Errorf(sql.SubstringError, "negative substring length not allowed")

func (u unit) substringOf(r *Row) (string, error) {
	s, skipped := r.Text(0), r.Int(1)-1
	s = s[u.offset(s, skipped):]
	switch {
	case !r.Has(2):
		return s, nil
	case r.Int(2) < 0:
		return "", errNegativeLength
	}
	return s[:u.offset(s, r.Int(2)+min(skipped, 0))], nil
}

func (u unit) overlay(dst []byte, r *Row) ([]byte, error) {
	s, start, count := r.Text(0), r.Int(2), u.length(r.Text(1))
	if r.Has(3) {
		count = r.Int(3)
	}
	if start <= 0 {
		return nil, errNegativeLength
	}
	end, err := int4.add(start, count)
	return append(append(append(dst, s[:u.offset(s, start-1)]...), r.Text(1)...), s[u.offset(s, end-1):]...), err
}

func concatenate(dst []byte, r *Row) ([]byte, error) {
	if err := checkSize(int64(len(r.Text(0)) + len(r.Text(1)))); err != nil {
		return nil, err
	}
	return append(append(dst, r.Text(0)...), r.Text(1)...), nil
}

func concatenateAsText(t *Typer, args []Expr) (_ Expr, err error) {
	for i := 0; i < len(args) && err == nil; i++ {
		args[i], err = t.Coerce(args[i], types.Text.Type(), Explicit)
	}
	if err != nil {
		return nil, err
	}
	return t.Call("||", args)
}

func bitLength(s string) (int64, error) { return int4.check(8 * int64(len(s))) }

func lowerASCII(s string) string { return flipCase(s, 'A') }

// flipCase changes the case of the 26 ASCII letters that start at a.
func flipCase(s string, a byte) string {
	var flipped []byte
	for i := range len(s) {
		if s[i]-a < 26 {
			if flipped == nil {
				flipped = []byte(s)
			}
			flipped[i] ^= ' '
		}
	}
	if flipped == nil {
		return s
	}
	return string(flipped)
}

func isLetter(c byte) bool { return (c|' ')-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

func initcap(dst []byte, r *Row) ([]byte, error) {
	dst = append(dst, r.Text(0)...)
	inWord := false
	for i, c := range dst {
		if isLetter(c) && inWord {
			dst[i] |= ' '
		} else if isLetter(c) {
			dst[i] &^= ' '
		}
		inWord = isLetter(c) || isDigit(c)
	}
	return dst, nil
}

// signedOffset is the offset after n characters, counted from the end if negative.
func signedOffset(s string, n int64) int {
	if n < 0 {
		n += characters.length(s)
	}
	return characters.offset(s, n)
}

func right(s string, n int64) string {
	switch n {
	case 0:
		return ""
	case math.MinInt32: // PostgreSQL negates this to itself.
		return s
	}
	return s[signedOffset(s, -n):]
}

func pad(left bool) func([]byte, *Row) ([]byte, error) {
	return func(dst []byte, r *Row) ([]byte, error) {
		s, width, fill := r.Text(0), r.Int(1), r.Text(2)
		missing := width - characters.length(s)
		if missing <= 0 || fill == "" {
			return append(dst, s[:characters.offset(s, width)]...), nil
		}
		whole, part := missing/characters.length(fill), missing%characters.length(fill)
		padding, err := repeat(fill, whole)
		if padding += fill[:characters.offset(fill, part)]; left {
			s, padding = padding, s
		}
		return append(append(dst, s...), padding...), err
	}
}

func repeat(s string, count int64) (string, error) {
	if err := checkSize(int64(len(s)) * count); err != nil || count <= 0 {
		return "", err
	}
	return strings.Repeat(s, int(count)), nil
}

func replace(r *Row) (string, error) {
	s, from, to := r.Text(0), r.Text(1), r.Text(2)
	if from == "" {
		return s, nil
	}
	if growth := int64(len(to) - len(from)); growth > 0 {
		if err := r.charge(int64(len(s)) + growth*int64(strings.Count(s, from))); err != nil {
			return "", err
		}
	}
	return strings.ReplaceAll(s, from, to), nil
}

func translate(dst []byte, r *Row) ([]byte, error) {
	from, to := r.Text(1), r.Text(2)
	for _, c := range r.Text(0) {
		if at := strings.IndexRune(from, c); at < 0 {
			dst = utf8.AppendRune(dst, c)
		} else {
			rest := to[characters.offset(to, characters.length(from[:at])):]
			dst = append(dst, rest[:characters.offset(rest, 1)]...)
		}
	}
	return dst, nil
}

func reversed[T any](list []T) []T {
	slices.Reverse(list)
	return list
}

func splitPart(s, delimiter string, n int64) (string, error) {
	switch {
	case n == 0:
		return "", sql.Errorf(sql.InvalidParameterValue, "field position must not be zero")
	case delimiter == "" && (n == 1 || n == -1):
		return s, nil
	case delimiter == "":
		return "", nil
	case n < 0:
		n += int64(strings.Count(s, delimiter)) + 2
	}
	for part := range strings.SplitSeq(s, delimiter) {
		if n--; n == 0 {
			return part, nil
		}
	}
	return "", nil
}

func firstCodePoint(s string) int64 {
	for _, c := range s {
		return int64(c)
	}
	return 0
}

func chr(code int64) (string, error) {
	switch {
	case code < 0:
		return "", sql.Errorf(sql.InvalidParameterValue, "character number must be positive")
	case code == 0:
		return "", sql.Errorf(sql.ProgramLimitExceeded, "null character not permitted")
	case code > unicode.MaxRune:
		return "", sql.Errorf(sql.ProgramLimitExceeded, "requested character too large for encoding: %d", code)
	case !utf8.ValidRune(rune(code)):
		return "", sql.Errorf(sql.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	}
	return string(rune(code)), nil
}

// splitString splits at a delimiter, or into characters if that is NULL.
func splitString(r *Row, parts *types.Vector) error {
	if r.IsNull(0) {
		return ErrNull
	}
	s := r.Text(0)
	pieces := strings.SplitSeq(s, "")
	switch {
	case s == "" || r.IsNull(1):
	case r.Text(1) == "":
		pieces = slices.Values([]string{s})
	default:
		pieces = strings.SplitSeq(s, r.Text(1))
	}
	for piece := range pieces {
		if r.Has(2) && !r.IsNull(2) && piece == r.Text(2) {
			parts.AppendNull()
		} else {
			parts.AppendString(piece)
		}
		if err := checkElements(int64(parts.Len())); err != nil {
			return err
		}
	}
	return nil
}

// QuoteLiteral returns s as a string constant of SQL.
func QuoteLiteral(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

const whitespace = " \t\n\r\f\v"
