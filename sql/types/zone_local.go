package types

import (
	"strings"
	"sync"
	"time"
)

// The years in which zones are searched for their abbreviations.
const firstZoneYear, lastZoneYear = 1800, 2040

// localAbbreviations caches abbreviationsOf by the name of the zone.
var localAbbreviations sync.Map

// LocalAbbreviation returns what name last meant in a session's zone, or nil if that
// never used it. This outranks its usual meaning: IST in Kolkata is not Jerusalem's.
func LocalAbbreviation(session *time.Location, name string) *time.Location {
	if session == nil || session == time.UTC {
		return nil
	}
	return abbreviationsOf(session)[strings.ToUpper(name)]
}

func abbreviationsOf(zone *time.Location) map[string]*time.Location {
	if known, ok := localAbbreviations.Load(zone.String()); ok {
		return known.(map[string]*time.Location)
	}
	found := map[string]*time.Location{}
	for at := time.Date(firstZoneYear, 1, 1, 0, 0, 0, 0, zone); !at.IsZero() && at.Year() < lastZoneYear; {
		if name, offset := at.Zone(); name != "" && name[0] >= 'A' {
			found[name] = time.FixedZone(name, offset)
		}
		_, end := at.ZoneBounds()
		if !end.IsZero() && !end.After(at) {
			end = at.AddDate(0, 0, 1) // Under a zone's closing rule, a leap year's last day has no bound after it.
		}
		at = end
	}
	// A client can name any number of zones of its own, but only a few of the database's.
	if namedZone(zone.String()) != nil {
		localAbbreviations.Store(zone.String(), found)
	}
	return found
}
