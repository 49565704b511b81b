package auth

import (
	"crypto/x509"
	"net/netip"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

func withPassword(t testing.TB, roles *catalog.Catalog, role catalog.Role) *catalog.Catalog {
	var err error
	if role.Verifier, err = NewVerifier("secret"); err != nil {
		t.Fatal(err)
	}
	return roles.Put(&role)
}

func TestChallenge(t *testing.T) {
	open := catalog.New()
	users := withPassword(t, open, catalog.Role{ID: catalog.FirstID, Name: "ann"})
	closed := withPassword(t, users, *open.Role(catalog.BootstrapRole))
	const remote, plain, encrypted = "192.0.2.1", 1, 2
	for _, c := range []struct {
		roles      *catalog.Catalog
		user, peer string
		tls        int
		want       string
	}{
		{open, "weir", "127.0.0.1", 0, "admit"},
		{open, "weir", "::1", plain, "admit"},
		{open, "weir", "::ffff:127.0.0.1", 0, "admit"},
		{open, "weir", remote, 0, "pretend"},
		{open, "weir", remote, encrypted, "pretend"},
		{open, "absent", "127.0.0.1", 0, "does not exist"},
		{open, "absent", remote, 0, "pretend"},
		{users, "absent", "127.0.0.1", 0, "pretend"},
		{users, "ann", "127.0.0.1", plain, "ask"},
		{closed, "weir", "127.0.0.1", 0, "ask"},
		{closed, "weir", remote, 0, "ask"},
		{closed, "weir", remote, encrypted, "ask"},
		{closed, "weir", remote, plain, "must use TLS"},
		{closed, "absent", "2001:db8::1", plain, "must use TLS"},
	} {
		attempt := Attempt{User: c.user, Peer: netip.MustParseAddr(c.peer), OffersTLS: c.tls != 0}
		if c.tls == encrypted {
			attempt.Certificate = new(x509.Certificate)
		}
		got := "ask"
		switch exchange, err := attempt.Challenge(c.roles); {
		case err != nil:
			got = err.Error()
		case exchange == nil:
			got = "admit"
		case exchange.doomed:
			got = "pretend"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s from %s, TLS %d: got %q, want %q", c.user, c.peer, c.tls, got, c.want)
		}
	}
}

func TestUnknownUsersHaveSteadySalts(t *testing.T) {
	roles := withPassword(t, catalog.New(), catalog.Role{ID: catalog.FirstID, Name: "ann"})
	salt := func(user string) string {
		exchange, _ := Attempt{User: user}.Challenge(roles)
		challenge, err := exchange.Start(plainMechanism, "n,,n=,r=x")
		if err != nil {
			t.Fatal(err)
		}
		return challenge[strings.Index(challenge, ","):]
	}
	if first := salt("bob"); first != salt("bob") || first == salt("cy") || len(first) != len(salt("ann")) {
		t.Errorf("salts %s, %s and %s tell which role exists", first, salt("cy"), salt("ann"))
	}
}

func TestChannelBindingCannotBeStripped(t *testing.T) {
	attempt := Attempt{User: "weir", Certificate: &x509.Certificate{SignatureAlgorithm: x509.ECDSAWithSHA256}}
	for _, c := range []struct {
		mechanism, header string
		want              sql.Code
	}{
		{plainMechanism, "y", sql.InvalidAuthorizationSpecification},
		{boundMechanism, "n", sql.ProtocolViolation},
		{plainMechanism, "p=tls-server-end-point", sql.ProtocolViolation},
		{boundMechanism, "p=tls-unique", sql.ProtocolViolation},
	} {
		exchange, _ := attempt.Challenge(catalog.New())
		if _, err := exchange.Start(c.mechanism, c.header+",,n=,r=x"); err == nil || sql.AsError(err).Code != c.want {
			t.Errorf("%s with %s: got %v, want %s", c.mechanism, c.header, err, c.want)
		}
	}
}

func TestVerifiersAreSalted(t *testing.T) {
	first, _ := NewVerifier("secret")
	second, _ := NewVerifier("secret")
	if first == second || !Matches(first, "secret") || !Matches(second, "secret") || Matches(first, "other") {
		t.Errorf("got %s and %s", first, second)
	}
}

func FuzzExchange(f *testing.F) {
	roles := withPassword(f, catalog.New(), catalog.Role{ID: catalog.FirstID, Name: "ann"})
	f.Add("n,,n=,r=x", "c=biws,r=x,p=AAAA")
	f.Fuzz(func(t *testing.T, first, final string) {
		parseVerifier(first)
		exchange, _ := Attempt{User: "ann"}.Challenge(roles)
		if _, err := exchange.Start(plainMechanism, first); err != nil {
			return
		}
		if _, err := exchange.Finish(final); err == nil {
			t.Error("logged in without the password")
		}
	})
}
