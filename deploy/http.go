package deploy

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/textproto"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/goccy/go-yaml/ast"
)

// maxBatchSize bounds a request's body, which is held in memory until it is accepted.
const maxBatchSize = 64 << 20

// HTTP holds the settings of an http target.
type HTTP struct {
	// URL may hold {stream} after its host, and in Volt's file {generation} and {hour}.
	URL    Secret
	Method string
	// Format is "json", "jsonl" or "csv". Volt's file also has "form".
	Format  string
	Headers map[string]Secret
	// A batch has at most BatchRows rows, and at most BatchSize bytes unless it is one row.
	BatchRows, BatchSize int64
	Timeout              time.Duration
	// CA holds the certificates to trust in place of the system's, in PEM.
	CA string
}

func defaultHTTP() *HTTP {
	return &HTTP{Method: "post", Format: "json", BatchRows: DefaultBatchRows, BatchSize: DefaultBatchSize, Timeout: DefaultTimeout}
}

func (r *reader) httpFields(t *Target) map[string]field {
	h := defaultHTTP()
	t.HTTP = h
	return map[string]field{
		"url":        scalar(r, &h.URL, parseHTTPURL),
		"method":     scalar(r, &h.Method, choice([]string{"post", "put"})),
		"format":     scalar(r, &h.Format, choice([]string{"json", "jsonl", "csv"})),
		"compress":   scalar(r, &t.Compress, choice([]string{"none", "gzip"}, "zstd")),
		"headers":    func(entry *ast.MappingValueNode) (err error) { h.Headers, err = r.headers(entry.Value); return err },
		"batch_rows": scalar(r, &h.BatchRows, parseCount),
		"batch_size": scalar(r, &h.BatchSize, parseBatchSize),
		"timeout":    scalar(r, &h.Timeout, parseDuration),
		"ca":         scalar(r, &h.CA, r.readAuthorities),
	}
}

// parseHTTPURL never quotes the URL, since webhooks keep their tokens there.
func parseHTTPURL(text string) (Secret, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || strings.ContainsFunc(text, unicode.IsSpace) {
		return "", errors.New("expected a URL such as https://host/path, with special characters percent-encoded")
	}
	if strings.ContainsAny(strings.ReplaceAll(text, "{stream}", ""), "{}") {
		return "", errors.New("the only placeholder is {stream}")
	}
	return Secret(text), nil
}

func parseBatchSize(text string) (int64, error) {
	size, err := ParseSize(text)
	if size > maxBatchSize {
		return 0, fmt.Errorf("%q is more than 64MiB", text)
	}
	return size, err
}

// ownHeaders are those that describe a batch or its transport.
var ownHeaders = []string{"Connection", "Content-Encoding", "Content-Length", "Host", "Idempotency-Key", "Transfer-Encoding"}

func (r *reader) headers(section ast.Node) (map[string]Secret, error) {
	entries, err := r.entries(section)
	if err != nil {
		return nil, err
	}
	headers := map[string]Secret{}
	for _, entry := range entries {
		name := textproto.CanonicalMIMEHeaderKey(keyOf(entry))
		switch {
		case name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "":
			return nil, r.errorf(entry.Key, `expected a header's name, a colon, a space and its value`)
		case slices.Contains(ownHeaders, name) || strings.HasPrefix(name, "Weir-"):
			return nil, r.errorf(entry.Key, "weir sets the header %s itself", name)
		case headers[name] != "":
			return nil, r.errorf(entry.Key, "the header %s is given twice; letter case does not count", name)
		}
		var value Secret
		if err := scalar(r, &value, parseHeaderValue)(entry); err != nil {
			return nil, err
		}
		headers[name] = value
	}
	return headers, nil
}

func parseHeaderValue(text string) (Secret, error) {
	// A token that was read from a file often ends in a line break.
	if text = strings.TrimSpace(text); text == "" || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("a header's value is one line of text")
	}
	return Secret(text), nil
}

func (r *reader) readAuthorities(text string) (string, error) {
	path, err := r.parsePath(text)
	if err != nil {
		return "", err
	}
	pem, err := os.ReadFile(path)
	if err == nil && !x509.NewCertPool().AppendCertsFromPEM(pem) {
		err = fmt.Errorf("%q holds no certificate in PEM", text)
	}
	return string(pem), err
}
