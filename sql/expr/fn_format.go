package expr

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	f := stringFunctions
	f.Define("concat(...any) text", Builds(func(dst []byte, r *Row) ([]byte, error) { return joinArguments(dst, r, 0, "") })).WithNulls().markPrinting()
	f.Define("concat_ws(text, ...any) text", Builds(concatWithSeparator)).WithNulls().markPrinting()
	f.Define("format(text) text", Builds(format))
	f.Define("format(text, ...any) text", Builds(format)).WithNulls().markPrinting()
	f.Define("quote_literal(text) text", Fn1(QuoteLiteral))
	f.Define("quote_nullable(text) text", PerRow(quoteNullable)).WithNulls()
	for _, name := range []string{"quote_literal", "quote_nullable"} {
		f.defineAs(name+"(anyelement) text", func(t *Typer, args []Expr) (Expr, error) {
			return t.Call(name, []Expr{&Cast{Arg: args[0], T: types.Text.Type()}})
		})
	}
	f.Define("quote_ident(text) text", Fn1(parser.QuoteIdent))
	f.Define("parse_ident(str text, strict bool=true) text[]", packed(parseIdent))
}

func joinArguments(dst []byte, r *Row, first int, separator string) (_ []byte, err error) {
	before := ""
	for k := first; r.Has(k) && err == nil; k++ {
		if !r.IsNull(k) {
			dst, before = r.AppendOutput(append(dst, before...), k), separator
			err = checkSize(int64(len(dst)))
		}
	}
	return dst, err
}

func concatWithSeparator(dst []byte, r *Row) ([]byte, error) {
	if r.IsNull(0) {
		return nil, ErrNull
	}
	return joinArguments(dst, r, 1, r.Text(0))
}

func quoteNullable(r *Row) (string, error) {
	if r.IsNull(0) {
		return "NULL", nil
	}
	return QuoteLiteral(r.Text(0)), nil
}

// A formatter reads the specifiers of format(): %[position$][-][width]type.
type formatter struct {
	*Row
	rest string
	// used is the argument that was taken last.
	used int
}

const formatHint = `For a single "%%" use "%%%%".`

func format(dst []byte, r *Row) (_ []byte, err error) {
	if r.IsNull(0) {
		return nil, ErrNull
	}
	for f := (formatter{Row: r, rest: r.Text(0)}); err == nil; {
		plain, rest, found := strings.Cut(f.rest, "%")
		if dst, f.rest = append(dst, plain...), rest; !found {
			break
		}
		if f.take("%") {
			dst = append(dst, '%')
		} else {
			dst, err = f.appendSpecifier(dst)
		}
	}
	return dst, err
}

func (f *formatter) take(prefix string) (ok bool) {
	f.rest, ok = strings.CutPrefix(f.rest, prefix)
	return ok
}

// number reads digits, and returns -1 if there are none.
func (f *formatter) number() (int64, error) {
	digits := f.rest[:len(f.rest)-len(strings.TrimLeft(f.rest, "0123456789"))]
	if f.rest = f.rest[len(digits):]; digits == "" {
		return -1, nil
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0, sql.Errorf(sql.NumericValueOutOfRange, "number is out of range")
	}
	return n, nil
}

// position reads "n$" if it is there, and otherwise returns 0.
func (f *formatter) position() (int, error) {
	start := f.rest
	n, err := f.number()
	switch {
	case err != nil:
		return 0, err
	case n < 0 || !f.take("$"):
		f.rest = start
		return 0, nil
	case n == 0:
		return 0, invalidParameter("format specifies argument 0, but arguments are numbered from 1")
	}
	return int(n), nil
}

// argument returns the text of the argument at position, or of the next one for 0.
func (f *formatter) argument(position int) (text string, null bool, err error) {
	if f.used++; position > 0 {
		f.used = position
	}
	switch {
	case !f.Has(f.used):
		return "", false, invalidParameter("too few arguments for format()")
	case f.IsNull(f.used):
		return "", true, nil
	}
	return string(f.AppendOutput(nil, f.used)), false, nil
}

// width reads the flags and the width, which is negative to justify to the left.
func (f *formatter) width() (width int64, err error) {
	left := false
	for f.take("-") {
		left = true
	}
	if f.take("*") {
		width, err = f.widthArgument()
	} else {
		width, err = f.number()
		width = max(width, 0)
	}
	if left {
		width = min(width, -width)
	}
	return width, err
}

func (f *formatter) widthArgument() (int64, error) {
	position, err := f.position()
	if err != nil {
		return 0, err
	}
	if f.rest != "" && isDigit(f.rest[0]) {
		return 0, invalidParameter(`width argument position must be ended by "$"`)
	}
	text, null, err := f.argument(position)
	if err != nil || null {
		return 0, err
	}
	width := types.NewVector(types.Int4.Type())
	if err := width.AppendText(text, &plainFormat); err != nil {
		return 0, err
	}
	return width.Ints[0], nil
}

func (f *formatter) appendSpecifier(dst []byte) ([]byte, error) {
	position, err := f.position()
	if err != nil {
		return nil, err
	}
	width, err := f.width()
	if err != nil {
		return nil, err
	}
	text, err := f.convert(position)
	if err != nil {
		return nil, err
	}
	if width == minInt4 {
		return nil, sql.Errorf(sql.NumericValueOutOfRange, "number is out of range")
	}
	padding, err := repeat(" ", max(width, -width)-characters.length(text))
	if width > 0 {
		text, padding = padding, text
	}
	if dst = append(append(dst, text...), padding...); err == nil {
		err = checkSize(int64(len(dst)))
	}
	return dst, err
}

func (f *formatter) convert(position int) (string, error) {
	kind, size := utf8.DecodeRuneInString(f.rest)
	if f.rest = f.rest[size:]; size == 0 {
		return "", invalidParameter("unterminated format() type specifier").WithHint(formatHint)
	} else if !strings.ContainsRune("sIL", kind) {
		return "", invalidParameter(`unrecognized format() type specifier "%c"`, kind).WithHint(formatHint)
	}
	switch text, null, err := f.argument(position); {
	case err != nil || kind == 's':
		return text, err
	case kind == 'L' && null:
		return "NULL", nil
	case kind == 'L':
		return QuoteLiteral(text), nil
	case null:
		return "", sql.Errorf(sql.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	default:
		return parser.QuoteIdent(text), nil
	}
}

func parseIdent(r *Row, parts *types.Vector) error {
	invalid := invalidParameter(`string is not a valid identifier: "%s"`, r.Text(0))
	for rest, dotted := r.Text(0), true; dotted; {
		name, after, ok := cutIdentifier(strings.TrimLeft(rest, whitespace))
		if !ok {
			return invalid
		}
		parts.AppendString(name)
		if rest, dotted = strings.CutPrefix(strings.TrimLeft(after, whitespace), "."); !dotted && rest != "" && r.Bool(1) {
			return invalid
		}
	}
	return nil
}

func cutIdentifier(s string) (name, rest string, ok bool) {
	end := 0
	if !strings.HasPrefix(s, `"`) {
		for end < len(s) && (isLetter(s[end]) || s[end] == '_' || s[end] >= utf8.RuneSelf || end > 0 && (isDigit(s[end]) || s[end] == '$')) {
			end++
		}
		return lowerASCII(s[:end]), s[end:], end > 0
	}
	for strings.HasPrefix(s[end:], `"`) {
		length := strings.IndexByte(s[end+1:], '"')
		if length < 0 {
			return "", "", false
		}
		end += length + 2
	}
	return strings.ReplaceAll(s[1:end-1], `""`, `"`), s[end:], end > 2
}
