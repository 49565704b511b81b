package console

import (
	"context"
	"crypto/tls"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/server/monitor"
	"github.com/weirdb/weir/sql"
)

//go:embed static
var static embed.FS

// mediaTypes are fixed, since a system's own table may give modules one that browsers refuse.
var mediaTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

const (
	// reviewInterval is how often logins are checked against the clock and the roles.
	reviewInterval = time.Second
	// bodyTimeout bounds the wait for a request's body.
	bodyTimeout = time.Minute
)

// Options say whom a console serves.
type Options struct {
	Sessions *session.Registry
	Logger   *slog.Logger
	Monitor  *monitor.Sessions
	// Certificate is the server's, or nil. With one, other machines must use TLS.
	Certificate *tls.Certificate
	// Hosts are the names by which browsers may reach the console, besides those that always work: see knowsHost.
	Hosts []string
}

// A Console is the handler of the page and its requests. It needs Run.
type Console struct {
	Options
	mux *http.ServeMux
	// hashing keeps strangers' passwords to one core.
	hashing sync.Mutex

	mutex   sync.Mutex
	logins  map[tokenHash]*login
	stopped bool
	// open counts the logins whose sessions are not yet closed.
	open sync.WaitGroup
}

// New returns a console with nobody logged in.
func New(options Options) *Console {
	c := &Console{Options: options, mux: http.NewServeMux(), logins: map[tokenHash]*login{}}
	c.mux.HandleFunc("GET /{$}", c.servePage)
	c.mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", mediaTypes[path.Ext(r.URL.Path)])
		http.ServeFileFS(w, r, static, r.URL.Path)
	})
	c.handle("login", c.logIn)
	for name, act := range map[string]func(*login, *request) error{
		"query": (*login).query, "cancel": (*login).cancel, "ping": (*login).ping, "leave": (*login).leave, "logout": (*login).logOut,
	} {
		c.handle(name, func(r *request) error {
			l, err := c.find(r.Header.Get("Weir-Token"))
			if err != nil {
				return err
			}
			return act(l, r)
		})
	}
	return c
}

// Run ends logins as they lapse. When ctx ends it ends all, and returns once their sessions are closed.
func (c *Console) Run(ctx context.Context) {
	for tick := time.Tick(reviewInterval); ; {
		select {
		case now := <-tick:
			c.review(now)
		case <-ctx.Done():
			c.stop()
			return
		}
	}
}

func (c *Console) servePage(w http.ResponseWriter, r *http.Request) {
	if c.Certificate != nil && r.TLS == nil && !peerOf(r).Addr().IsLoopback() {
		http.Redirect(w, r, "https://"+r.Host+"/", http.StatusTemporaryRedirect)
		return
	}
	http.ServeFileFS(w, r, static, "static/index.html")
}

// A request is one of the page's, with the fields that any of them has.
type request struct {
	*http.Request
	reply http.ResponseWriter
	// prefix goes before the text, and does not count in the position of an error.
	prefix string
	body   struct {
		Role, Password string
		SQL            string
		// Live subscribes to the query. Aside keeps it out of the editor's session.
		Live, Aside bool
		// Active says that somebody has used the page since its last ping.
		Active bool
	}
}

// handle routes an action. That returns an error only if it has sent nothing.
func (c *Console) handle(name string, act func(*request) error) {
	c.mux.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, raw *http.Request) {
		r := &request{Request: raw, reply: w}
		err := r.checkOrigin()
		if err == nil {
			err = r.decode()
		}
		if err == nil {
			err = act(r)
		}
		if err != nil {
			refuse(w, err)
		}
	})
}

func (r *request) decode() error {
	// A writer that has no deadlines has no slow client either.
	controller := http.NewResponseController(r.reply)
	_ = controller.SetReadDeadline(time.Now().Add(bodyTimeout))
	text, err := io.ReadAll(http.MaxBytesReader(r.reply, r.Body, sql.MaxConsoleRequestBytes))
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return sql.Errorf(sql.ProgramLimitExceeded, "the console takes at most %d bytes at a time", sql.MaxConsoleRequestBytes).
			WithHint("Run long scripts with weir sql, and load files with weir load.")
	}
	if err != nil || json.Unmarshal(text, &r.body) != nil {
		return sql.Errorf(sql.ProtocolViolation, "the request's body is not the JSON that the console expects")
	}
	_ = controller.SetReadDeadline(time.Time{})
	return nil
}

// A refusal is an error with an HTTP status other than 400.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if known, ok := errors.AsType[refusal](err); ok {
		status = known.status
	}
	answer(w, status, problemOf("ERROR", sql.AsError(err)))
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The browser may be gone.
}
