package auth

import (
	"crypto/hmac"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// Check takes the place of Start and Finish for a client that sends the password itself.
func (e *Exchange) Check(password string) error {
	if e.keys.Iters > sql.MaxConsoleIterations {
		return sql.Errorf(sql.ProgramLimitExceeded, "the console does not check a password of more than %d SCRAM iterations", sql.MaxConsoleIterations)
	}
	keys, err := deriveKeys(password, e.keys.KeyFactors)
	if err != nil || !hmac.Equal(keys.StoredKey, e.keys.StoredKey) || e.doomed {
		return e.wrongPassword()
	}
	return nil
}

// StillAdmitted fails if a role that logged in while it had this verifier could not do so again. Now is a timestamptz.
func StillAdmitted(roles *catalog.Catalog, id catalog.ID, verifier string, now int64) error {
	switch role := roles.Role(id); {
	case role == nil:
		return sql.Errorf(sql.InvalidAuthorizationSpecification, "your role has been dropped")
	case role.Verifier != verifier:
		return sql.Errorf(sql.InvalidPassword, "your role's password has changed")
	case verifier != "" && hasExpired(role, now):
		return sql.Errorf(sql.InvalidPassword, "your role's password has expired")
	default:
		return Admit(roles, role, -1) // Its sessions have their room already.
	}
}
