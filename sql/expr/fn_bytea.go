package expr

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"math/bits"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const binaryStrings Family = "Binary string"

func init() {
	f := binaryStrings
	f.Define("||(bytea, bytea) bytea", Builds(concatenate))
	f.defineEach("length octet_length", "$(bytea) int4", Fn1(octets.length))
	f.Define("bit_length(bytea) int4", Try1(bitLength))
	f.Define("bit_count(bytea) int8", Fn1(countBits))
	f.Define("ltrim(bytea, bytea) bytea", Fn2(trimLeftBytes))
	f.Define("rtrim(bytea, bytea) bytea", Fn2(trimRightBytes))
	f.Define("btrim(bytea, bytea) bytea", Fn2(func(s, set string) string { return trimLeftBytes(trimRightBytes(s, set), set) }))
	f.Define("reverse(bytea) bytea", Fn1(func(s string) string { return string(reversed([]byte(s))) }))
	f.Define("get_byte(bytea, int4) int4", Try2(getBits(8)))
	f.Define("get_bit(bytea, int8) int4", Try2(getBits(1)))
	f.Define("set_byte(bytea, int4, int4) bytea", Try3(setBits(8)))
	f.Define("set_bit(bytea, int8, int4) bytea", Try3(setBits(1)))
	f.Define("encode(bytea, text) text", Builds(encode))
	f.Define("decode(text, text) bytea", Try2(decode))
	f.Define("convert_to(text, name) bytea", Try2(func(s, encoding string) (string, error) { return s, checkUTF8(encoding) }))
	f.Define("convert_from(bytea, name) text", Try2(convertFrom))
	f.defineEach("text bytea", "md5($) text", Builds(func(dst []byte, r *Row) ([]byte, error) {
		sum := md5.Sum([]byte(r.Text(0)))
		return hex.AppendEncode(dst, sum[:]), nil
	}))
	for name, newHash := range map[string]func() hash.Hash{"sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New} {
		f.Define(name+"(bytea) bytea", Builds(func(dst []byte, r *Row) ([]byte, error) {
			h := newHash()
			h.Write([]byte(r.Text(0)))
			return h.Sum(dst), nil
		}))
	}
	for name, polynomial := range map[string]uint32{"crc32": crc32.IEEE, "crc32c": crc32.Castagnoli} {
		f.Define(name+"(bytea) int8", Fn1(func(s string) int64 { return int64(crc32.Checksum([]byte(s), crc32.MakeTable(polynomial))) }))
	}
	octets.define(f, "bytea")
}

func countBits(s string) (count int64) {
	for i := range len(s) {
		count += int64(bits.OnesCount8(s[i]))
	}
	return count
}

func trimLeftBytes(s, set string) string {
	for s != "" && strings.IndexByte(set, s[0]) >= 0 {
		s = s[1:]
	}
	return s
}

func trimRightBytes(s, set string) string {
	for s != "" && strings.IndexByte(set, s[len(s)-1]) >= 0 {
		s = s[:len(s)-1]
	}
	return s
}

// getBits reads field n of a bytea that is divided into fields of width bits.
func getBits(width int64) func(s string, n int64) (int64, error) {
	return func(s string, n int64) (int64, error) {
		if count := int64(len(s)) * 8 / width; n < 0 || n >= count {
			return 0, sql.Errorf(sql.ArraySubscriptError, "index %d out of valid range, 0..%d", n, count-1)
		}
		return int64(s[n*width/8]) >> (n * width % 8) & (1<<width - 1), nil
	}
}

func setBits(width int64) func(s string, n, value int64) (string, error) {
	return func(s string, n, value int64) (string, error) {
		old, err := getBits(width)(s, n)
		if err != nil {
			return "", err
		}
		if width == 1 && value>>1 != 0 {
			return "", invalidParameter("new bit must be 0 or 1")
		}
		changed := []byte(s)
		changed[n*width/8] ^= byte((old ^ value) << (n * width % 8))
		return string(changed), nil
	}
}

func unknownEncoding(name string) error { return invalidParameter(`unrecognized encoding: "%s"`, name) }

func encode(dst []byte, r *Row) ([]byte, error) {
	data := []byte(r.Text(0))
	switch lowerASCII(r.Text(1)) {
	case "hex":
		return hex.AppendEncode(dst, data), nil
	case "base64":
		const bytesPerLine = 57
		for ; len(data) >= bytesPerLine; data = data[bytesPerLine:] {
			dst = append(base64.StdEncoding.AppendEncode(dst, data[:bytesPerLine]), '\n')
		}
		return base64.StdEncoding.AppendEncode(dst, data), nil
	case "escape":
		for _, c := range data {
			switch {
			case c == 0 || c >= 0x80:
				dst = fmt.Appendf(dst, `\%03o`, c)
			case c == '\\':
				dst = append(dst, c, c)
			default:
				dst = append(dst, c)
			}
		}
		return dst, nil
	}
	return nil, unknownEncoding(r.Text(1))
}

func decode(text, encoding string) (string, error) {
	switch lowerASCII(encoding) {
	case "hex":
		return readString(types.Bytea, `\x`+text)
	case "base64":
		return decodeBase64(text)
	case "escape":
		// A leading byte keeps the text from being taken for the hex form.
		data, err := readString(types.Bytea, " "+text)
		return strings.TrimPrefix(data, " "), err
	}
	return "", unknownEncoding(encoding)
}

func decodeBase64(text string) (string, error) {
	text = strings.NewReplacer(" ", "", "\t", "").Replace(text)
	data, err := base64.StdEncoding.DecodeString(text)
	at, corrupt := errors.AsType[base64.CorruptInputError](err)
	if !corrupt {
		return string(data), err
	}
	for _, c := range text[min(int(at), len(text)):] {
		if c >= 0x80 || !isLetter(byte(c)) && !isDigit(byte(c)) && !strings.ContainsRune("+/=\r\n", c) {
			return "", invalidParameter(`invalid symbol "%c" found while decoding base64 sequence`, c)
		}
	}
	return "", invalidParameter("invalid base64 end sequence").WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
}

// readString reads the text form of a kind whose class is Strings.
func readString(kind types.Kind, text string) (string, error) {
	value := types.Vector{Type: kind.Type()}
	if err := value.AppendText(text, &plainFormat); err != nil {
		return "", err
	}
	return value.Strings[0], nil
}

func checkUTF8(encoding string) error {
	switch lowerASCII(encoding) {
	case "utf8", "utf-8", "unicode", "sql_ascii":
		return nil
	}
	return sql.Unsupported("the encoding \"%s\"", encoding)
}

func convertFrom(data, encoding string) (string, error) {
	if err := checkUTF8(encoding); err != nil {
		return "", err
	}
	text := types.Vector{Type: types.Text.Type()}
	return data, text.AppendBinary([]byte(data), &plainFormat)
}
