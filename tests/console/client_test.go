package console

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = map[string]any

// A client makes the requests that the page makes.
type client struct {
	t     *testing.T
	http  *http.Client
	base  string
	token string
	// host and origin replace those of base.
	host, origin string
}

func newClient(t *testing.T, server *harness.Server) *client {
	return &client{t: t, http: &http.Client{Timeout: 2 * time.Minute}, base: "http://" + server.HTTPAddress}
}

func loggedIn(t *testing.T, server *harness.Server, role, password string) *client {
	t.Helper()
	c := newClient(t, server)
	if code := c.logIn(role, password); code != "" {
		t.Fatalf("%s cannot log in: %s", role, code)
	}
	return c
}

func (c *client) post(action string, body fields) *http.Response {
	c.t.Helper()
	text, _ := json.Marshal(body)
	request, _ := http.NewRequest(http.MethodPost, c.base+"/api/"+action, bytes.NewReader(text))
	if c.host != "" {
		request.Host = c.host
	}
	request.Header.Set("Origin", cmp.Or(c.origin, request.URL.Scheme+"://"+request.Host))
	request.Header.Set("Weir-Token", c.token)
	response, err := c.http.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { response.Body.Close() })
	return response
}

// logIn returns the SQLSTATE of a refusal, or else its HTTP status.
func (c *client) logIn(role, password string) string {
	c.t.Helper()
	response := c.post("login", fields{"role": role, "password": password})
	var answer struct{ Token, Code string }
	if json.NewDecoder(response.Body).Decode(&answer) != nil {
		return response.Status
	}
	c.token = answer.Token
	return answer.Code
}

// A reply yields events, each as its name, a space and its JSON. A refusal is the one event "refused".
type reply struct {
	*http.Response
	lines *bufio.Reader
}

func (c *client) start(action string, body fields) reply {
	c.t.Helper()
	response := c.post(action, body)
	return reply{response, bufio.NewReader(response.Body)}
}

func (r reply) next() string {
	first, err := r.lines.ReadString('\n')
	if err != nil {
		return ""
	}
	if r.StatusCode != http.StatusOK {
		return "refused " + strings.TrimSpace(first)
	}
	data, _ := r.lines.ReadString('\n')
	_, _ = io.CopyN(io.Discard, r.lines, 1)
	return strings.TrimSpace(strings.TrimPrefix(first, "event: ")) + " " + strings.TrimSpace(strings.TrimPrefix(data, "data: "))
}

func (r reply) rest() string {
	var all strings.Builder
	for event := r.next(); event != ""; event = r.next() {
		all.WriteString(event + "\n")
	}
	return all.String()
}

func (c *client) run(sql string) string { return c.start("query", fields{"sql": sql}).rest() }

func expect(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%.2000s", part, got)
		}
	}
}
