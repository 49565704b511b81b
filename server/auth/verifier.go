package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/xdg-go/scram"

	"github.com/weirdb/weir/sql"
)

// The cost and the salt of a new verifier are PostgreSQL's.
const iterations, saltBytes = 4096, 16

var (
	scramVerifier = regexp.MustCompile(`^SCRAM-SHA-256\$([1-9]\d{0,8}):([^$]+)\$([^:]+):(.+)$`)
	md5Verifier   = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
)

// NewVerifier returns what is stored for a password: a salted hash, or the text
// itself if a client has hashed it already. The empty password is none.
func NewVerifier(password string) (string, error) {
	if _, hashed := parseVerifier(password); hashed || password == "" {
		return password, nil
	}
	if md5Verifier.MatchString(password) {
		return "", sql.Unsupported("an MD5-encrypted password").WithHint("Give the password itself, or a SCRAM-SHA-256 verifier.")
	}
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	keys, err := deriveKeys(password, scram.KeyFactors{Salt: string(salt), Iters: iterations})
	if err != nil {
		return "", err
	}
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", iterations, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), nil
}

// Matches reports whether a verifier is that of a password.
func Matches(verifier, password string) bool {
	stored, ok := parseVerifier(verifier)
	if !ok || verifier == password {
		return ok
	}
	keys, err := deriveKeys(password, stored.KeyFactors)
	return err == nil && hmac.Equal(keys.StoredKey, stored.StoredKey)
}

func deriveKeys(password string, factors scram.KeyFactors) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		// Clients use the bytes as they are when SASLprep refuses them.
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return scram.StoredCredentials{}, err
		}
	}
	return client.GetStoredCredentialsWithError(factors)
}

func parseVerifier(verifier string) (keys scram.StoredCredentials, ok bool) {
	match := scramVerifier.FindStringSubmatch(verifier)
	if match == nil {
		return keys, false
	}
	var parts [3][]byte
	for i := range parts {
		var err error
		if parts[i], err = base64.StdEncoding.DecodeString(match[2+i]); err != nil {
			return keys, false
		}
	}
	keys.Iters, _ = strconv.Atoi(match[1]) // The pattern admits nine digits at most.
	keys.Salt, keys.StoredKey, keys.ServerKey = string(parts[0]), parts[1], parts[2]
	return keys, len(keys.StoredKey) == sha256.Size && len(keys.ServerKey) == sha256.Size
}
