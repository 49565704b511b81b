package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/x509"
	"net/netip"

	"github.com/xdg-go/scram"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// An Attempt is a connection that asks to log in.
type Attempt struct {
	User string
	Peer netip.Addr
	// OffersTLS says that the server has a certificate. Certificate is that one
	// if this connection is encrypted, and otherwise nil.
	OffersTLS   bool
	Certificate *x509.Certificate
	// Now is a timestamptz.
	Now int64
}

// Challenge returns the exchange that the client must pass, or nil if it needs
// no password. Whether the role exists, has a password or has let it expire,
// the exchange looks the same.
func (a Attempt) Challenge(roles *catalog.Catalog) (*Exchange, error) {
	local, role := a.Peer.IsLoopback(), roles.RoleNamed(a.User)
	secret := anyVerifier(roles)
	switch {
	case a.OffersTLS && a.Certificate == nil && !local:
		return nil, sql.Errorf(sql.InvalidAuthorizationSpecification, "connections from other machines must use TLS").
			WithHint("Connect with sslmode=verify-full.")
	case local && role != nil && role.ID == catalog.BootstrapRole && role.Verifier == "":
		return nil, nil
	case local && role == nil && secret == "":
		// There is nothing to hide from someone who can log in as the superuser.
		return nil, sql.Errorf(sql.InvalidAuthorizationSpecification, `role "%s" does not exist`, a.User).
			WithHint("Connect as the user %s.", catalog.DatabaseName)
	}
	exchange := &Exchange{user: a.User, keys: decoyKeys(secret, a.User), doomed: true, binding: channelBinding(a.Certificate)}
	if role != nil {
		if keys, ok := parseVerifier(role.Verifier); ok {
			exchange.keys, exchange.doomed = keys, hasExpired(role, a.Now)
		}
	}
	return exchange, nil
}

func hasExpired(role *catalog.Role, now int64) bool {
	return role.ValidUntil != nil && *role.ValidUntil < now
}

// anyVerifier returns a secret that outlasts a restart, or nothing if no role has a password.
func anyVerifier(roles *catalog.Catalog) string {
	for role := range roles.Roles() {
		if role.Verifier != "" {
			return role.Verifier
		}
	}
	return ""
}

// decoyKeys have the same salt at each attempt, as real ones do.
func decoyKeys(secret, user string) scram.StoredCredentials {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(user))
	sum := mac.Sum(nil)
	return scram.StoredCredentials{KeyFactors: scram.KeyFactors{Salt: string(sum[:saltBytes]), Iters: iterations}, StoredKey: sum, ServerKey: sum}
}

// Admit applies the rules that follow the password, to a role that has some sessions open already.
func Admit(roles *catalog.Catalog, role *catalog.Role, sessions int) error {
	switch {
	case !role.Login:
		return sql.Errorf(sql.InvalidAuthorizationSpecification, `role "%s" is not permitted to log in`, role.Name)
	case role.ConnectionLimit != nil && sessions >= *role.ConnectionLimit && !role.Superuser:
		return sql.Errorf(sql.TooManyConnections, `too many connections for role "%s"`, role.Name)
	case !roles.Allows(role.ID, roles.Database().ACL(), catalog.Connect):
		return sql.Errorf(sql.InsufficientPrivilege, `permission denied for database "%s"`, catalog.DatabaseName).
			WithDetail("User does not have CONNECT privilege.")
	}
	return nil
}
