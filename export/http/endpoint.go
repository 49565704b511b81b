package http

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/csv"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

const (
	// maxPause bounds Retry-After, so that one wrong answer does not stop delivery for days.
	maxPause = time.Hour
	// maxReplyBytes is how much of a reply is read in order to use its connection again.
	maxReplyBytes = 64 << 10
	// maxIdleConnections is how many streams keep their connections between batches.
	maxIdleConnections = 64
)

// A Format turns rows into the body of a request.
type Format struct {
	ContentType string
	NewEncoder  func(columns []types.Column) target.Encoder
	// array joins the encoder's lines into a JSON array.
	array bool
}

var formats = map[string]Format{
	"json":  {"application/json", jsonl.NewEncoder, true},
	"jsonl": {"application/x-ndjson", jsonl.NewEncoder, false},
	"csv":   {"text/csv; charset=utf-8", csv.NewEncoder, false},
}

// An Endpoint is a target.Destination.
type Endpoint struct {
	target.Remote
	Format Format
	// LastSuccess is the highest status that acknowledges a batch.
	LastSuccess int

	ctx    context.Context
	config deploy.HTTP
	codec  *compress.Codec
	client *http.Client
}

// New returns a destination. The codec may be nil. The end of the context ends
// its requests, and its connections.
func New(ctx context.Context, config deploy.HTTP, codec *compress.Codec) *Endpoint {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.DisableCompression = maxIdleConnections, true
	// A request that times out leaves its connection in use by HTTP/2, even if that is dead.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: config.Timeout}
	if config.CA != "" {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(config.CA))
	}
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	// A redirect could turn the request into a GET with no rows, or take its secrets elsewhere.
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Endpoint{Format: formats[config.Format], LastSuccess: 299, ctx: ctx, config: config, codec: codec, client: client}
}

// NewTarget implements target.Destination.
func (e *Endpoint) NewTarget(source target.Source, save func(target.Cursor) error) target.Target {
	return &sender{Endpoint: e, source: source, save: save}
}

// escape makes a name safe in a URL's path, in its query and in a header.
func escape(name string) string {
	var escaped []byte
	for i, c := range []byte(name) {
		if c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.' && i > 0 {
			escaped = append(escaped, c)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		}
	}
	return string(escaped)
}

func (s *sender) newRequest(ctx context.Context, b *batch) (*http.Request, error) {
	stream, method, body := escape(s.source.Stream), strings.ToUpper(s.config.Method), b.body
	address := strings.NewReplacer(
		"{stream}", stream,
		"{generation}", strconv.FormatInt(s.source.ShapeGeneration(b.shapeSince), 36),
		"{hour}", time.Now().UTC().Format("2006010215"),
	).Replace(string(s.config.URL))
	if method == http.MethodGet {
		body = nil
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if method == http.MethodGet {
		request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+string(b.body), "&")
	}
	request.Header = http.Header{
		"Content-Type":    {s.Format.ContentType},
		"User-Agent":      {"weir"},
		"Idempotency-Key": {fmt.Sprintf("%s-%d-%d-%d", stream, s.source.Generation, b.first, b.last)},
		"Weir-Stream":     {stream},
		"Weir-Generation": {strconv.FormatInt(s.source.Generation, 10)},
		"Weir-First-Row":  {strconv.FormatInt(b.first, 10)},
		"Weir-Last-Row":   {strconv.FormatInt(b.last, 10)},
	}
	if s.codec != nil {
		request.Header.Set("Content-Encoding", s.codec.Name)
	}
	for name, value := range s.config.Headers {
		request.Header.Set(name, string(value))
	}
	return request, nil
}

// post sends a batch once. The status is 0 if there was no answer. No error quotes
// the URL or the reply, since either may hold a secret.
func (s *sender) post(b *batch) (status int, err error) {
	ctx, cancel := context.WithTimeoutCause(s.ctx, s.config.Timeout, fmt.Errorf("no answer within %s", s.config.Timeout))
	defer cancel()
	request, err := s.newRequest(ctx, b)
	if err != nil {
		return 0, errors.New("the url is not valid")
	}
	reply, err := s.client.Do(request)
	if err != nil {
		return 0, cmp.Or(context.Cause(ctx), explain(err))
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes) // Only the status counts.
	if status = reply.StatusCode; status >= http.StatusOK && status <= s.LastSuccess {
		return status, nil
	}
	err = fmt.Errorf("rows %d to %d were refused with %s", b.first, b.last, strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
	if pause := parseRetryAfter(reply.Header.Get("Retry-After"), time.Now()); pause > 0 {
		err = &target.Postponed{Err: err, Until: time.Now().Add(pause)}
	}
	return status, err
}

func explain(err error) error {
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificate
	}
	switch {
	case errors.Is(err, http.ErrSchemeMismatch):
		return http.ErrSchemeMismatch
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the connection was closed with no answer")
	}
	return cmp.Or(target.NetworkFailure(err), errors.New("the connection gave no valid HTTP answer"))
}

// parseRetryAfter reads a number of seconds or a date, and gives 0 for anything else.
func parseRetryAfter(text string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(text, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, uint64(maxPause/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(max(date.Sub(now), 0), maxPause)
	}
	return 0
}
