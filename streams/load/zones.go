package load

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql/types/copyformat"
)

var offsetZone = regexp.MustCompile(`^(?i:UTC|GMT)?([-+])(\d\d?)(?::?(\d\d))?$`)

// serverZone spells a zone for the server, which follows POSIX and counts offsets westward.
func serverZone(zone string) string {
	parts := offsetZone.FindStringSubmatch(zone)
	if parts == nil {
		return zone
	}
	return "UTC" + map[string]string{"+": "-", "-": "+"}[parts[1]] + parts[2] + ":" + cmp.Or(parts[3], "00")
}

// clearZone makes UTC+2 in a time a bare offset, which counts eastward. What IST means has to come from the session's zone.
func (s *speller) clearZone(v value) (string, error) {
	switch at := copyformat.UnclearZone(v.text); {
	case at < 0:
	case !strings.EqualFold(v.text[at:at+3], "IST"):
		return v.text[:at] + " " + v.text[at+3:], nil
	case s.options.TimeZone == "":
		return "", faultAt(v.line, "in %q the zone may be India's, Ireland's or Israel's; add --time-zone Asia/Kolkata, Europe/Dublin or Asia/Jerusalem", v.text)
	}
	return v.text, nil
}
