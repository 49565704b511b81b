package types

import (
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // The server must know the zones on a machine that has none installed.

	"github.com/weirdb/weir/sql"
)

// LoadZone returns the zone with the given name, in any letter case, or the
// one that a POSIX rule such as UTC+3 or CET-1CEST,M3.5.0,M10.5.0/3 describes.
// The zone's String is its canonical name.
func LoadZone(name string) (*time.Location, error) {
	if zone := namedZone(name); zone != nil {
		return zone, nil
	}
	if zone := posixZone(strings.ToUpper(name)); zone != nil {
		return zone, nil
	}
	return nil, sql.Errorf(sql.InvalidParameterValue, `time zone "%s" not recognized`, name)
}

// LoadZoneOrAbbreviation is LoadZone for AT TIME ZONE and its like, where an
// abbreviation such as PST comes first, as the session's zone means it if it does.
func LoadZoneOrAbbreviation(name string, session *time.Location) (*time.Location, error) {
	if zone := LocalAbbreviation(session, name); zone != nil {
		return zone, nil
	}
	if minutes, ok := abbreviations[strings.ToLower(name)]; ok {
		return time.FixedZone(strings.ToUpper(name), minutes*60), nil
	}
	return LoadZone(name)
}

// namedZones caches the zones found, by their names in lower case.
var namedZones sync.Map

var (
	zoneName = regexp.MustCompile(`^[a-z][a-z0-9_+-]{0,30}(/[a-z0-9_+-]{1,30}){0,2}$`)
	zoneWord = regexp.MustCompile(`[a-z]+`)
)

// oddZoneWords are the words in zone names that are neither capitalised nor a whole name in capitals.
var oddZoneWords = strings.Fields(`US GMT UTC UCT GB ACT LHI NSW IN of es au
	McMurdo DumontDUrville ComodRivadavia BajaNorte BajaSur DeNoronha EasterIsland`)

func namedZone(name string) *time.Location {
	name = strings.ToLower(name)
	if zone, ok := namedZones.Load(name); ok {
		return zone.(*time.Location)
	}
	if !zoneName.MatchString(name) || name == "local" {
		return nil
	}
	for _, spelling := range []string{zoneWord.ReplaceAllStringFunc(name, spellZoneWord), strings.ToUpper(name)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			namedZones.Store(strings.Clone(name), zone)
			return zone
		}
	}
	return nil
}

func spellZoneWord(word string) string {
	for _, odd := range oddZoneWords {
		if strings.EqualFold(word, odd) {
			return odd
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

const (
	posixName   = `(<[^>]*>|[^-+,0-9<]*)`
	posixOffset = `[-+]?(?:1[0-5]\d|16[0-7]|0?\d?\d)(?::[0-5]?\d){0,2}`
	posixChange = `,(?:M(?:1[0-2]|[1-9])\.[1-5]\.[0-6]|J?\d{1,3})(?:/` + posixOffset + `)?`
)

var posixRule = regexp.MustCompile(
	`^` + posixName + `(` + posixOffset + `)(?:(<[^>]+>|[A-Z]+)(` + posixOffset + `)?(` + posixChange + posixChange + `)?)?$`)

// posixZone returns nil unless rule is valid. The time package reads such a
// rule only at the end of a zone file, so it gets a file with nothing else.
func posixZone(rule string) *time.Location {
	parts := posixRule.FindStringSubmatch(rule)
	if parts == nil || len(rule) > 255 {
		return nil
	}
	footer := "<" + strings.Trim(parts[1], "<>") + ">" + parts[2]
	if parts[3] != "" {
		footer += "<" + strings.Trim(parts[3], "<>") + ">" + parts[4] + parts[5]
	}
	// A header that counts one zone and one byte of names, and then those.
	section := "TZif2" + strings.Repeat("\x00", 31) + "\x00\x00\x00\x01\x00\x00\x00\x01" + strings.Repeat("\x00", 7)
	zone, err := time.LoadLocationFromTZData(rule, []byte(section+section+"\n"+footer+"\n"))
	if err != nil {
		return nil
	}
	return zone
}
