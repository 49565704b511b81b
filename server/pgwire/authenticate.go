package pgwire

import (
	"crypto/tls"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

var errSASLLayout = sql.Errorf(sql.ProtocolViolation, "malformed SASL response")

// answerEncryption replies to a request for TLS or GSSAPI, and starts TLS if it can.
func (c *conn) answerEncryption(request uint32) error {
	if request != sslRequest || c.server.Certificate == nil {
		c.out.buffer = append(c.out.buffer, 'N')
		return c.out.flush()
	}
	// Anybody on the path could have added such bytes, and they would pass for encrypted.
	if c.in.buffered() > 0 {
		return sql.Errorf(sql.ProtocolViolation, "received unencrypted data after SSL request")
	}
	c.out.buffer = append(c.out.buffer, 'S')
	if err := c.out.flush(); err != nil {
		return err
	}
	encrypted := tls.Server(c.raw, &tls.Config{
		Certificates: []tls.Certificate{*c.server.Certificate}, MinVersion: tls.VersionTLS12,
		NextProtos: []string{"postgresql"}, SessionTicketsDisabled: true,
	})
	c.stream = encrypted
	return encrypted.Handshake()
}

// authenticate has the client prove that it is login.User, and sets login.Role.
func (c *conn) authenticate(login *session.Login) error {
	attempt := auth.Attempt{
		User: login.User, Peer: login.Address.Addr(), OffersTLS: c.server.Certificate != nil, Now: types.FromTime(time.Now()),
	}
	if c.stream != c.raw {
		attempt.Certificate = c.server.Certificate.Leaf
	}
	// A name that is no role's stays out of the log: it may be a password in the wrong field.
	roles, logged := c.server.Sessions.Catalog(), ""
	if role := roles.RoleNamed(login.User); role != nil {
		login.Role, logged = role.ID, role.Name
	}
	exchange, err := attempt.Challenge(roles)
	if exchange != nil {
		err = c.converse(exchange)
	}
	// psql hangs up to ask for the password, which is no failure.
	if err != nil && sql.AsError(err).Code != sql.InternalError {
		c.server.Logger.Warn("refused a login", "role", logged, "client", login.Address, "code", sql.AsError(err).Code)
	}
	return err
}

func (c *conn) converse(exchange *auth.Exchange) error {
	var first pgproto3.SASLInitialResponse
	if err := c.ask(&pgproto3.AuthenticationSASL{AuthMechanisms: exchange.Mechanisms()}, &first); err != nil {
		return err
	}
	challenge, err := exchange.Start(first.AuthMechanism, string(first.Data))
	if err != nil {
		return err
	}
	var proof pgproto3.SASLResponse
	if err := c.ask(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &proof); err != nil {
		return err
	}
	signature, err := exchange.Finish(string(proof.Data))
	if err == nil {
		c.out.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	}
	return err
}

// ask sends one step of the exchange, and reads the client's answer.
func (c *conn) ask(question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.out.send(question)
	if err := c.out.flush(); err != nil {
		return err
	}
	switch kind, err := c.in.take(1); {
	case err != nil:
		return err
	case kind[0] == 'X':
		return errTerminate
	case kind[0] != 'p':
		return sql.Errorf(sql.ProtocolViolation, "expected SASL response, got message type %d", kind[0])
	}
	// A stranger's message has the small limit of a start-up packet.
	body, err := c.readPacket()
	if err == nil && answer.Decode(body) != nil {
		return errSASLLayout
	}
	return err
}
