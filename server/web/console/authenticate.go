package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net/http"
	"time"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// A tokenHash finds a login. The time that a lookup takes then tells nothing of any token.
type tokenHash [sha256.Size]byte

// mourning is how long a login that has ended is remembered, so that a page in the background can learn why.
const mourning = 2 * time.Minute

var (
	errNoLogin  = sql.Errorf(sql.InvalidAuthorizationSpecification, "your login has ended")
	errStopping = sql.Errorf(sql.AdminShutdown, "the server is stopping")
)

// loginSettings name the session, and keep a forgotten tab from holding the writer's turn.
var loginSettings = []session.Assignment{
	{Name: "application_name", Value: "weir console"},
	{Name: "idle_in_transaction_session_timeout", Value: "5min"},
}

func (c *Console) logIn(r *request) error {
	c.Sessions.CatchUp(r.Context())
	roles := c.Sessions.Catalog()
	role, peer := roles.RoleNamed(r.body.Role), peerOf(r.Request)
	if err := c.authenticate(r, roles); err != nil {
		// A name that is no role's may be a password in the wrong field.
		c.Logger.Warn("refused a login to the console", "role", cmp.Or(role, &catalog.Role{}).Name, "client", peer, "code", sql.AsError(err).Code)
		return c.turnAway(err)
	}
	token, err := c.admit(&login{
		console: c, verifier: role.Verifier,
		as: session.Login{User: role.Name, Role: role.ID, Database: catalog.DatabaseName, Address: peer, Settings: loginSettings},
	})
	if err != nil {
		return c.turnAway(err)
	}
	answer(r.reply, http.StatusOK, map[string]string{"token": token})
	return nil
}

func (c *Console) turnAway(reason error) error {
	c.Monitor.Refused()
	return refusal{http.StatusUnauthorized, reason}
}

// authenticate applies the rules of the SQL port, and two more: a password is not taken
// in the clear, and the superuser goes without one only in a browser on this machine.
func (c *Console) authenticate(r *request, roles *catalog.Catalog) error {
	if !r.fromSecurePage() && !r.toLoopback() {
		return errClearPassword
	}
	attempt := auth.Attempt{User: r.body.Role, Peer: peerOf(r.Request).Addr(), OffersTLS: c.Certificate != nil, Now: types.FromTime(time.Now())}
	if r.TLS != nil {
		attempt.Certificate = c.Certificate.Leaf
	}
	exchange, err := attempt.Challenge(roles)
	switch {
	case err != nil:
		return err
	case exchange != nil:
		c.hashing.Lock()
		defer c.hashing.Unlock()
		return exchange.Check(r.body.Password)
	case !r.toLoopback():
		return sql.Errorf(sql.InvalidAuthorizationSpecification, "with no password, the superuser logs in only at localhost").
			WithHint("Give it one with WEIR_PASSWORD or ALTER ROLE.")
	}
	return nil
}

// admit opens a login's session, and returns its token.
func (c *Console) admit(l *login) (token string, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stopped {
		return "", errStopping
	}
	if err := l.start(); err != nil {
		return "", err
	}
	token = rand.Text()
	c.logins[sha256.Sum256([]byte(token))] = l
	c.open.Go(l.awaitEnd)
	return token, nil
}

// find returns the login of a token, if it still stands.
func (c *Console) find(token string) (*login, error) {
	c.mutex.Lock()
	l := c.logins[sha256.Sum256([]byte(token))]
	c.mutex.Unlock()
	if l == nil {
		return nil, refusal{http.StatusUnauthorized, errNoLogin}
	}
	l.review(time.Now())
	return l, l.ended()
}

// review ends the logins that have lapsed, and forgets those that ended a while ago.
func (c *Console) review(now time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for hash, l := range c.logins {
		switch l.review(now); {
		case l.ended() == nil:
			l.lastAlive = now
		case now.Sub(l.lastAlive) > mourning || errors.Is(context.Cause(l.ctx), errNoLogin):
			delete(c.logins, hash)
		}
	}
}

func (c *Console) stop() {
	c.mutex.Lock()
	c.stopped = true
	for _, l := range c.logins {
		l.end(errStopping)
	}
	c.mutex.Unlock()
	c.open.Wait()
}
