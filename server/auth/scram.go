package auth

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"strings"

	"github.com/xdg-go/scram"

	"github.com/weirdb/weir/sql"
)

const (
	plainMechanism = "SCRAM-SHA-256"
	// boundMechanism also proves that both ends see the same certificate.
	boundMechanism = "SCRAM-SHA-256-PLUS"
)

// An Exchange is the server's half of one SCRAM-SHA-256 login: Start, then Finish.
type Exchange struct {
	user string
	keys scram.StoredCredentials
	// doomed is set when no password is right. The client cannot tell before the end.
	doomed       bool
	binding      scram.ChannelBinding
	conversation *scram.ServerConversation
}

// channelBinding is empty without TLS, and for a kind of certificate that has no defined hash.
func channelBinding(certificate *x509.Certificate) (binding scram.ChannelBinding) {
	if certificate != nil {
		// The library hashes the certificate that a client's state would hold.
		binding, _ = scram.NewTLSServerEndpointBinding(&tls.ConnectionState{PeerCertificates: []*x509.Certificate{certificate}})
	}
	return binding
}

// Mechanisms returns what the client may choose from, best first.
func (e *Exchange) Mechanisms() []string {
	if e.binding.IsSupported() {
		return []string{boundMechanism, plainMechanism}
	}
	return []string{plainMechanism}
}

// Start answers the client's first message with a challenge.
func (e *Exchange) Start(mechanism, message string) (string, error) {
	if !slices.Contains(e.Mechanisms(), mechanism) {
		return "", sql.Errorf(sql.ProtocolViolation, "client selected an invalid SASL authentication mechanism")
	}
	// The name in the message does not count: the start-up packet has said who logs in.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return e.keys, nil })
	if err != nil {
		return "", err
	}
	e.conversation = server.NewConversationWithChannelBinding(e.binding)
	challenge, err := e.conversation.Step(message)
	switch {
	case challenge == scram.ErrServerDoesSupportChannelBinding:
		return "", sql.Errorf(sql.InvalidAuthorizationSpecification, "SCRAM channel binding negotiation error").
			WithDetail("The client believes that the server cannot bind the channel, and it can.")
	case err != nil || strings.HasPrefix(message, "p=") != (mechanism == boundMechanism):
		return "", sql.Errorf(sql.ProtocolViolation, "malformed SCRAM message")
	case e.conversation.AuthzID() != "":
		return "", sql.Unsupported("an authorization identity in SCRAM")
	}
	return challenge, nil
}

// Finish checks the client's proof, and returns the server's own.
func (e *Exchange) Finish(message string) (string, error) {
	signature, err := e.conversation.Step(message)
	if err != nil || !e.conversation.Valid() || e.doomed {
		return "", e.wrongPassword()
	}
	return signature, nil
}

func (e *Exchange) wrongPassword() error {
	return sql.Errorf(sql.InvalidPassword, `password authentication failed for user "%s"`, e.user)
}
