package deploy

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Postgres holds the settings of a postgres target.
type Postgres struct {
	// URL is a connection string, in either of libpq's forms.
	URL Secret
	// User and Password, if set, win over those in the URL.
	User     string
	Password Secret
	// Schema is "" for the first one in the search path.
	Schema string
	// Table may hold {stream}, and in Volt's file {generation}.
	Table string
	// CreateTables lets weir create missing tables and add missing columns.
	CreateTables bool
	Timeout      time.Duration
}

func defaultPostgres() *Postgres {
	return &Postgres{Table: "{stream}", CreateTables: true, Timeout: DefaultTimeout}
}

func (r *reader) postgresFields(t *Target) map[string]field {
	p := defaultPostgres()
	t.Postgres = p
	return map[string]field{
		"url":           scalar(r, &p.URL, parsePostgresURL),
		"password":      scalar(r, &p.Password, parseSecret),
		"schema":        scalar(r, &p.Schema, parseName),
		"table":         scalar(r, &p.Table, parseTable),
		"create_tables": scalar(r, &p.CreateTables, parseBool),
		"timeout":       scalar(r, &p.Timeout, parseDuration),
	}
}

// parsePostgresURL never passes on the driver's message, which quotes the URL.
func parsePostgresURL(text string) (Secret, error) {
	if _, err := pgxpool.ParseConfig(text); err != nil {
		return "", errors.New("expected a URL such as postgres://user@host:5432/database, with special characters percent-encoded, valid options, and certificate files that can be read")
	}
	// An unescaped / ? # or @ in a password would turn the rest of it into names that errors show.
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		if at := strings.LastIndex(rest, "@"); at >= 0 && strings.Contains(rest[:at], ":") && strings.ContainsAny(rest[:at], "/?#@") {
			return "", errors.New("the URL is ambiguous: write @ as %40 except before the host, and percent-encode the password or give it apart")
		}
	}
	return Secret(text), nil
}

// parseName accepts what PostgreSQL keeps whole as a name.
func parseName(text string) (string, error) {
	if len(text) > 63 || strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%q is not a name of at most 63 bytes", text)
	}
	return text, nil
}

func parseTable(text string) (string, error) {
	fixed := strings.ReplaceAll(text, "{stream}", "")
	if strings.ContainsAny(fixed, "{}") {
		return "", errors.New("the only placeholder is {stream}")
	}
	if strings.Contains(fixed, ".") {
		return "", fmt.Errorf("%q has a dot; give the schema in the key schema", text)
	}
	_, err := parseName(fixed)
	return text, err
}
