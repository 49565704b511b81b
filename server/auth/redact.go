package auth

import (
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql"
)

// These match up to where a password would start. They do not parse, because
// text that is cut short or mistyped holds a password just the same.
var (
	possiblePassword = regexp.MustCompile(`(?is)\b(role|user|group)\b.*?password`)
	certainPassword  = regexp.MustCompile(`(?is)\b(create|alter)\s+(role|user|group)\b.*?password`)
)

// findPassword spares the pattern most texts, since it would take a second for 20 MB.
func findPassword(pattern *regexp.Regexp, query string) []int {
	if !strings.Contains(strings.ToLower(query), "password") {
		return nil
	}
	return pattern.FindStringIndex(query)
}

// Redact returns a query text without whatever follows the PASSWORD of a role.
func Redact(query string) string {
	if match := findPassword(possiblePassword, query); match != nil {
		return query[:match[1]] + " ********"
	}
	return query
}

// RedactError returns an error from parsing query, reworded if it may quote a password.
func RedactError(err error, query string) error {
	failure := sql.AsError(err)
	match := findPassword(certainPassword, query)
	if match == nil || failure.Position <= match[1]-len("password") || !strings.Contains(failure.Message, `"`) {
		return err
	}
	return sql.Errorf(failure.Code, "syntax error in or after a password").At(failure.Position).
		WithHint("Put the password in single quotes, and double any single quote within it.")
}
