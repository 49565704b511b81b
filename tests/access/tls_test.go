package access

import (
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/tests/harness"
)

// serveTLS starts a server with a new certificate, and returns the options by which a client checks that.
func serveTLS(t *testing.T) (server *harness.Server, options string) {
	path, deployment := harness.Certificate(t)
	server = harness.Serve(t, harness.Config{Deployment: deployment, Env: []string{"WEIR_PASSWORD=" + password}})
	return server, "sslmode=verify-full&channel_binding=require&sslrootcert=" + path
}

func TestTLS(t *testing.T) {
	server, options := serveTLS(t)
	expectCode(t, "a wrong password", logIn(t, address(server, "weir", "wrong", options)), "28P01")
	expectCode(t, "no channel binding", logIn(t, address(server, "weir", password, "sslmode=require&channel_binding=disable")), "")
	conn, plain := harness.Connect(t, address(server, "weir", password, options)), connectAs(t, server, "weir")

	// A notification interrupts the server's read, which must leave the encryption whole.
	harness.Run(t, conn, "CREATE TABLE t (v text); LISTEN c")
	harness.Run(t, plain, "NOTIFY c")
	if _, err := conn.WaitForNotification(t.Context()); err != nil {
		t.Fatal(err)
	}
	_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(strings.Repeat("a row\n", 50_000)), "COPY t FROM STDIN")
	expectCode(t, "COPY", err, "")
	expectRows(t, conn, "SELECT count(*) FROM t", "50000")
}

func TestStartUpRefuses(t *testing.T) {
	server, _ := serveTLS(t)
	startup := &pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": "weir"}}
	first := func(mechanism, data string) pgproto3.FrontendMessage {
		return &pgproto3.SASLInitialResponse{AuthMechanism: mechanism, Data: []byte(data)}
	}
	for want, messages := range map[string][]pgproto3.FrontendMessage{
		"unencrypted data":               {&pgproto3.SSLRequest{}, startup},
		"expected SASL response":         {startup, &pgproto3.Query{String: "SELECT 1"}},
		"invalid SASL":                   {startup, first("SCRAM-SHA-256-PLUS", "p=tls-server-end-point,,n=,r=x")},
		"malformed SCRAM":                {startup, first("SCRAM-SHA-256", "nonsense")},
		"malformed SASL":                 {startup, &pgproto3.PasswordMessage{Password: password}},
		"invalid length":                 {startup, first("SCRAM-SHA-256", strings.Repeat("x", 20_000))},
		"password authentication failed": {startup, first("SCRAM-SHA-256", "n,,n=,r=x"), &pgproto3.SASLResponse{Data: []byte("c=biws,r=x,p=")}},
	} {
		if got := refusal(t, server, messages); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// refusal sends messages all at once, and returns the error that ends the connection.
func refusal(t *testing.T, server *harness.Server, messages []pgproto3.FrontendMessage) string {
	socket, err := net.Dial("tcp", server.Address)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	client := pgproto3.NewFrontend(socket, socket)
	for _, message := range messages {
		client.Send(message)
	}
	for err = client.Flush(); err == nil; {
		var reply pgproto3.BackendMessage
		switch reply, err = client.Receive(); reply := reply.(type) {
		case *pgproto3.ErrorResponse:
			return reply.Message
		case *pgproto3.AuthenticationOk:
			return "admitted"
		}
	}
	return err.Error()
}
