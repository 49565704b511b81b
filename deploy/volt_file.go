package deploy

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxNamePart bounds the nonce and the time, so that a file's name has room for its stream.
const maxNamePart = 48

func fileConnector(t *Target) connector {
	v := t.Volt
	t.Type, t.Dir, t.RollEvery, t.RollSize, v.DateFormat = "csv", "file_export", time.Hour, math.MaxInt64, "yyyyMMddHHmmss"
	properties := withRowFormat(v, map[string]setter{
		"nonce":       property(&v.Nonce, parseNonce),
		"type":        property(&t.Type, choice([]string{"csv", "tsv"})),
		"outdir":      property(&t.Dir, parseOutdir),
		"period":      property(&t.RollEvery, parsePeriod),
		"retention":   property(&t.Keep, parsePeriod),
		"batched":     property(&v.Batched, parseBool),
		"with-schema": property(&v.WithSchema, parseBool),
		"delimiters":  property(&v.Delimiters, parseDelimiters),
		"dateformat":  property(&v.DateFormat, parseDateFormat),
		"uniquenames": property(&v.UniqueNames, parseBool),
	})
	return connector{properties, func() error {
		switch {
		case v.Nonce == "":
			return needs("nonce, which starts the names of its files")
		case t.Keep > 0 && t.Keep < t.RollEvery:
			return errors.New("needs a retention that is no shorter than its period")
		}
		return nil
	}}
}

func fitsFileName(text string) bool {
	return len(text) <= maxNamePart && utf8.ValidString(text) && !strings.ContainsAny(text, `/\`) && !strings.ContainsFunc(text, unicode.IsControl)
}

func parseNonce(text string) (string, error) {
	if !fitsFileName(text) || strings.HasPrefix(text+"-", "active-") {
		return "", fmt.Errorf(`%q cannot start a file's name: use up to %d bytes, no slash, and not "active"`, text, maxNamePart)
	}
	return text, nil
}

func parseOutdir(text string) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%q is not a path", text)
	}
	return filepath.Clean(text), nil
}

var periodUnits = map[string]time.Duration{
	"": time.Minute, "s": time.Second, "ss": time.Second, "m": time.Minute, "mn": time.Minute,
	"h": time.Hour, "hr": time.Hour, "d": 24 * time.Hour, "dy": 24 * time.Hour,
}

func parsePeriod(text string) (time.Duration, error) {
	suffix := strings.TrimLeft(text, "0123456789")
	count, err := parseCount(strings.TrimSuffix(text, suffix))
	unit := periodUnits[strings.ToLower(strings.TrimSpace(suffix))]
	if err != nil || unit == 0 || count > int64(math.MaxInt64/unit) {
		return 0, fmt.Errorf("%q is not a number of minutes above zero, or a whole number with s, m, h or d", text)
	}
	return time.Duration(count) * unit, nil
}

var javaEscape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)`)

func parseDelimiters(text string) ([]rune, error) {
	delimiters := []rune(javaEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 8); err == nil {
			return string(rune(code))
		}
		if r, _, _, err := strconv.UnquoteChar(escape, 0); err == nil {
			return string(r)
		}
		return escape[1:]
	}))
	if len(delimiters) != 4 {
		return nil, fmt.Errorf(`%q is not four characters: the separator, the quote, the escape and the line end, such as ,""\n`, text)
	}
	return delimiters, nil
}

func parseDateFormat(text string) (DateFormat, error) {
	// A Wednesday in September has the longest names.
	sample, err := DateFormat(text).format(time.Date(2025, 9, 24, 22, 22, 22, 222e6, time.UTC))
	if err == nil && !fitsFileName(sample) {
		err = fmt.Errorf("%q cannot be part of a file's name: use up to %d bytes, and no slash", text, maxNamePart)
	}
	return DateFormat(text), err
}
