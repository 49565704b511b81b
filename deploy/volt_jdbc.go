package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

func (v voltReader) jdbcConnector(t *Target) connector {
	p := defaultPostgres()
	t.Type, t.Postgres = "postgres", p
	var ignoreGenerations bool
	properties := map[string]setter{
		"jdbcurl":           property(&p.URL, parseJDBCURL),
		"jdbcuser":          property(&p.User, parseText),
		"jdbcpassword":      property(&p.Password, parseSecret),
		"jdbcdriver":        checkDriver,
		"schema":            property(&p.Schema, parseName),
		"createtable":       property(&p.CreateTables, parseBool),
		"ignoregenerations": property(&ignoreGenerations, parseBool),
		"lowercase":         property(&t.Volt.Lowercase, parseBool),
	}
	for _, name := range []string{"minpoolsize", "maxpoolsize", "maxidletime", "maxstatementcached"} {
		properties[name] = v.ignore(name)
	}
	return connector{properties, func() error {
		switch {
		case p.URL == "":
			return needs("jdbcurl")
		case p.User == "":
			return needs("jdbcuser")
		case p.CreateTables && !ignoreGenerations && t.Volt.Lowercase:
			p.Table = "e{generation}_{stream}"
		case p.CreateTables && !ignoreGenerations:
			p.Table = "E{generation}_{stream}"
		}
		return nil
	}}
}

func checkDriver(class string) error {
	if class != "org.postgresql.Driver" {
		return fmt.Errorf("%q is not supported; only org.postgresql.Driver is", class)
	}
	return nil
}

var jdbcURL = regexp.MustCompile(`(?s)^jdbc:(\w+):([^?]*)\??(.*)$`)

// jdbcOptions are the options of PostgreSQL's JDBC driver that have a name in libpq.
var jdbcOptions = map[string]string{
	"user": "user", "password": "password", "options": "options", "currentSchema": "search_path",
	"ApplicationName": "application_name", "connectTimeout": "connect_timeout", "ssl": "sslmode",
	"sslmode": "sslmode", "sslcert": "sslcert", "sslkey": "sslkey", "sslpassword": "sslpassword", "sslrootcert": "sslrootcert",
}

var optionName = regexp.MustCompile(`^[A-Za-z]+$`)

func parseJDBCURL(text string) (Secret, error) {
	malformed := errors.New("expected a URL such as jdbc:postgresql://host:5432/database, with special characters percent-encoded")
	parts := jdbcURL.FindStringSubmatch(text)
	if parts == nil {
		return "", malformed
	}
	driver, address := parts[1], parts[2]
	if driver != "postgresql" {
		return "", fmt.Errorf("jdbc:%s is not supported; only jdbc:postgresql is", driver)
	}
	given, err := url.ParseQuery(parts[3])
	if err != nil {
		return "", malformed
	}
	options := url.Values{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !optionName.MatchString(name) || given.Get(name) == "" && jdbcOptions[name] == "" {
			return "", malformed
		} else if jdbcOptions[name] == "" {
			return "", fmt.Errorf("the option %s is not supported", name)
		} else if name != "ssl" {
			options.Set(jdbcOptions[name], given.Get(name))
		}
	}
	if given.Has("ssl") && !strings.EqualFold(given.Get("ssl"), "false") {
		options.Set("sslmode", cmp.Or(given.Get("sslmode"), "verify-full"))
	}
	if !strings.HasPrefix(address, "//") {
		address = "//localhost/" + strings.TrimPrefix(address, "/")
	}
	return parsePostgresURL("postgres:" + address + "?" + strings.ReplaceAll(options.Encode(), "+", "%20"))
}
