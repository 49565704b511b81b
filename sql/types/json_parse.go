package types

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weirdb/weir/sql"
)

// ParseJSON parses a json value. Objects keep the order and repeats of their
// keys, and numbers their spelling.
func ParseJSON(text string) (JSONValue, error) { return parseJSON(text, keepSpelling) }

// ParseJSONB parses text as jsonb does: keys are sorted, and numbers are numerics.
func ParseJSONB(text string) (JSONValue, error) { return parseJSON(text, normalize) }

type jsonMode uint8

const (
	checkOnly jsonMode = iota // build no tree, and let \u escapes mean anything
	keepSpelling
	normalize
)

var (
	errJSONSyntax = sql.Errorf(sql.InvalidTextRepresentation, "invalid input syntax for type json")
	errJSONEnd    = errJSONSyntax.WithDetail("The input string ended unexpectedly.")
)

// A jsonParser reads one token ahead.
type jsonParser struct {
	mode     jsonMode
	input    string
	start    int    // of the token
	token    string // empty at the end
	content  string // of a string token
	previous int    // the end of the token before
	// growth is how many bytes longer numbers have become: 1e9999 is short only as input.
	growth int
}

func parseJSON(text string, mode jsonMode) (JSONValue, error) {
	p := jsonParser{mode: mode, input: text}
	if err := p.advance(); err != nil {
		return JSONValue{}, err
	}
	j, err := p.value(0)
	if err == nil && p.token != "" {
		err = p.expected("end of input")
	}
	return j, err
}

func (p *jsonParser) expected(what string) error {
	if p.token == "" {
		return errJSONEnd
	}
	return errJSONSyntax.WithDetail(`Expected %s, but found "%s".`, what, p.token)
}

func (p *jsonParser) value(depth int) (j JSONValue, err error) {
	start := p.start
	switch {
	case depth > sql.MaxNesting:
		return j, sql.Errorf(sql.StatementTooComplex, "stack depth limit exceeded").
			WithDetail("JSON may be nested %d levels deep.", sql.MaxNesting)
	case p.token == "[":
		j.Kind = JSONArray
		err = p.items(&j, "]", depth)
	case p.token == "{":
		j.Kind = JSONObject
		err = p.items(&j, "}", depth)
	case p.token == "null":
	case p.token == "true" || p.token == "false":
		j = JSONValue{Kind: JSONBool, Text: p.token}
	case p.atString():
		j = JSONValue{Kind: JSONString, Text: p.content}
	case p.token != "" && (p.token[0] == '-' || isDigit(p.token[0])):
		j.Kind = JSONNumber
		j.Text, err = p.number()
	default:
		err = p.expected("JSON value")
	}
	if err != nil {
		return JSONValue{}, err
	}
	err = p.advance()
	j.Source = p.input[start:p.previous]
	return j, err
}

func (p *jsonParser) atString() bool { return strings.HasPrefix(p.token, `"`) }

func (p *jsonParser) number() (string, error) {
	if p.mode != normalize || len(p.token) < MaxScale && !strings.ContainsAny(p.token, "-eE") {
		return p.token, nil
	}
	d, err := ParseDecimal(p.token)
	text := d.String()
	if p.growth += len(text) - len(p.token); p.growth > sql.MaxValueBytes {
		return "", sql.Errorf(sql.ProgramLimitExceeded, "jsonb value exceeds the maximum of %d bytes", sql.MaxValueBytes)
	}
	return text, err
}

// items reads from an opening bracket up to the closing one.
func (p *jsonParser) items(j *JSONValue, closing string, depth int) error {
	if err := p.advance(); err != nil || p.token == closing {
		return err
	}
	if j.Kind == JSONObject && !p.atString() {
		return p.expected(`string or "}"`)
	}
	for {
		if err := p.item(j, depth); err != nil {
			return err
		}
		if p.token == closing {
			break
		}
		if p.token != "," {
			return p.expected(`"," or "` + closing + `"`)
		}
		if err := p.advance(); err != nil {
			return err
		}
	}
	if p.mode == normalize {
		j.SortKeys()
	}
	return nil
}

func (p *jsonParser) item(j *JSONValue, depth int) error {
	if j.Kind == JSONObject {
		if !p.atString() {
			return p.expected("string")
		}
		if p.mode != checkOnly {
			j.Keys = append(j.Keys, p.content)
		}
		if err := p.advance(); err != nil {
			return err
		}
		if p.token != ":" {
			return p.expected(`":"`)
		}
		if err := p.advance(); err != nil {
			return err
		}
	}
	item, err := p.value(depth + 1)
	if p.mode != checkOnly {
		j.Items = append(j.Items, item)
	}
	return err
}

// advance reads the next token.
func (p *jsonParser) advance() (err error) {
	p.previous = p.start + len(p.token)
	_, s := cutWhile(p.input[p.previous:], func(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' })
	p.start = len(p.input) - len(s)
	switch {
	case s == "":
		p.token = ""
	case s[0] == '"':
		err = p.scanString(s)
	case strings.IndexByte("{}[],:", s[0]) >= 0:
		p.token = s[:1]
	default:
		p.token, err = scanJSONWord(s)
	}
	return err
}

func invalidJSONToken(token string) error {
	return errJSONSyntax.WithDetail(`Token "%s" is invalid.`, token)
}

// scanJSONWord returns the number or keyword that s begins with.
func scanJSONWord(s string) (string, error) {
	rest, isNumber := s, false
	if s[0] == '-' || isDigit(s[0]) {
		rest, isNumber = skipJSONNumber(s)
	}
	tail, rest := cutWhile(rest, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= utf8.RuneSelf })
	word := s[:max(len(s)-len(rest), 1)]
	if isNumber && tail == "" || word == "true" || word == "false" || word == "null" {
		return word, nil
	}
	return "", invalidJSONToken(word)
}

func skipJSONNumber(s string) (rest string, valid bool) {
	digits, s := cutWhile(strings.TrimPrefix(s, "-"), isDigit)
	valid = digits == "0" || digits != "" && digits[0] != '0'
	if strings.HasPrefix(s, ".") {
		digits, s = cutWhile(s[1:], isDigit)
		valid = valid && digits != ""
	}
	if s != "" && lower(s[0]) == 'e' {
		s, _ = cutSign(s[1:])
		digits, s = cutWhile(s, isDigit)
		valid = valid && digits != ""
	}
	return s, valid
}

func (p *jsonParser) scanString(s string) error {
	var content []byte // used once there is an escape
	for rest := s[1:]; ; {
		plain, special := cutWhile(rest, func(c byte) bool { return c >= ' ' && c != '"' && c != '\\' })
		switch {
		case special == "" || special == `\`:
			return invalidJSONToken(s)
		case special[0] < ' ':
			return errJSONSyntax.WithDetail("Character with value 0x%02x must be escaped.", special[0])
		case special[0] == '"':
			p.token, p.content = s[:len(s)-len(special)+1], plain
			if content != nil {
				p.content = Borrow(append(content, plain...))
			}
			return nil
		}
		r, size, err := p.unescape(special)
		if err != nil {
			return err
		}
		if rest = special[size:]; p.mode != checkOnly {
			content = utf8.AppendRune(append(content, plain...), r)
		}
	}
}

// unescape decodes the escape that s begins with.
func (p *jsonParser) unescape(s string) (r rune, size int, err error) {
	if known := strings.IndexByte(jsonEscapes, s[1]); known >= 0 {
		return rune(jsonEscaped[known]), 2, nil
	}
	if s[1] != 'u' {
		r, _ = utf8.DecodeRuneInString(s[1:])
		return 0, 0, errJSONSyntax.WithDetail(`Escape sequence "\%c" is invalid.`, r)
	}
	const width = len(`\u0000`)
	r, ok := unicodeEscape(s)
	switch {
	case !ok:
		return 0, 0, errJSONSyntax.WithDetail(`"\u" must be followed by four hexadecimal digits.`)
	case p.mode == checkOnly || r != 0 && !utf16.IsSurrogate(r):
		return r, width, nil
	case r == 0:
		return 0, 0, sql.Errorf(sql.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`)
	}
	low, _ := unicodeEscape(s[width:])
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
		return 0, 0, errJSONSyntax.WithDetail("Unicode low surrogate must follow a high surrogate.")
	}
	return r, 2 * width, nil
}

func unicodeEscape(s string) (rune, bool) {
	digits, ok := strings.CutPrefix(s, `\u`)
	if !ok || len(digits) < 4 {
		return 0, false
	}
	code, err := strconv.ParseUint(digits[:4], 16, 16)
	return rune(code), err == nil
}
