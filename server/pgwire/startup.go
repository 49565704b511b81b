package pgwire

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// The codes that a first packet has in place of a protocol version.
const (
	cancelRequest = 1234<<16 | 5678
	sslRequest    = 1234<<16 | 5679
	gssRequest    = 1234<<16 | 5680
)

var (
	errCancelRequest = errors.New("the connection carried a cancel request")
	errStartupLayout = sql.Errorf(sql.ProtocolViolation, "invalid startup packet layout")
)

// startUp takes the connection from its first byte to an open session.
func (c *conn) startUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.server.LoginTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { c.raw.Close() })()

	parameters, err := c.negotiate()
	if err != nil {
		return err
	}
	login, err := newLogin(parameters, c.raw.RemoteAddr())
	if err != nil {
		return err
	}
	c.server.Sessions.CatchUp(ctx)
	if err := c.authenticate(&login); err != nil {
		return err
	}
	c.out.send(&pgproto3.AuthenticationOk{})
	if c.session, err = c.server.Sessions.Open(login, c); err != nil {
		return err
	}
	c.session.ReportSettings()
	id, secret := c.session.CancelKey()
	c.out.send(&pgproto3.BackendKeyData{ProcessID: id, SecretKey: secret})
	return nil
}

// negotiate answers the packets that may come before the start-up message, and
// returns that message's parameters.
func (c *conn) negotiate() (map[string]string, error) {
	asked := map[uint32]bool{}
	for {
		packet, err := c.readPacket()
		if err != nil {
			return nil, err
		}
		switch code := binary.BigEndian.Uint32(packet); {
		case code == cancelRequest:
			var request pgproto3.CancelRequest
			if request.Decode(packet) == nil {
				c.server.Sessions.Cancel(request.ProcessID, request.SecretKey)
			}
			return nil, errCancelRequest
		case (code == sslRequest || code == gssRequest) && !asked[code]:
			asked[code] = true
			if err := c.answerEncryption(code); err != nil {
				return nil, err
			}
		case code>>16 == 3:
			return c.agreeOnVersion(packet)
		default:
			return nil, sql.Errorf(sql.FeatureNotSupported,
				"unsupported frontend protocol %d.%d: server supports 3.0 to 3.0", code>>16, code&0xffff)
		}
	}
}

// readPacket reads a message that has a length and no type.
func (c *conn) readPacket() ([]byte, error) {
	header, err := c.in.take(4)
	if err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(header)
	if length < 8 || length > sql.MaxStartupBytes {
		return nil, sql.Errorf(sql.ProtocolViolation, "invalid length of startup packet")
	}
	return c.in.take(int(length) - 4)
}

// agreeOnVersion decodes the start-up message, and tells a client that asks for
// more than protocol 3.0 what it gets.
func (c *conn) agreeOnVersion(packet []byte) (map[string]string, error) {
	newer := binary.BigEndian.Uint32(packet) != pgproto3.ProtocolVersion30
	binary.BigEndian.PutUint32(packet, pgproto3.ProtocolVersion30) // pgproto3 refuses versions that it does not know.
	var message pgproto3.StartupMessage
	if message.Decode(packet) != nil {
		return nil, errStartupLayout
	}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(message.Parameters)) {
		if strings.HasPrefix(name, "_pq_.") {
			unknown = append(unknown, name)
			delete(message.Parameters, name)
		}
	}
	if newer || len(unknown) > 0 {
		// Despite the field's name, PostgreSQL sends the whole version and libpq expects it.
		c.out.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: pgproto3.ProtocolVersion30, UnrecognizedOptions: unknown})
	}
	return message.Parameters, nil
}

// newLogin sorts the start-up parameters into who logs in and their settings.
func newLogin(parameters map[string]string, address net.Addr) (login session.Login, err error) {
	if login.Settings, err = parseOptions(parameters["options"]); err != nil {
		return login, err
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		switch value := parameters[name]; name {
		case "user":
			login.User = value
		case "database":
			login.Database = value
		case "options":
		case "replication":
			if !slices.Contains([]string{"false", "off", "no", "0"}, value) {
				return login, sql.Unsupported("replication")
			}
		default:
			login.Settings = append(login.Settings, session.Assignment{Name: name, Value: value})
		}
	}
	if login.User == "" {
		return login, sql.Errorf(sql.InvalidAuthorizationSpecification, "no PostgreSQL user name specified in startup packet")
	}
	if login.Database == "" {
		login.Database = login.User
	}
	if tcp, ok := address.(*net.TCPAddr); ok {
		login.Address = tcp.AddrPort()
	}
	return login, nil
}
