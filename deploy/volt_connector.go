package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The image has no zone files.
)

// A connector translates the properties of one of Volt's types of target.
type connector struct {
	properties map[string]setter
	// finish checks the properties against each other, and completes the target.
	finish func() error
}

func (v voltReader) connector(e *element, kind string) (Target, error) {
	t := &Target{Volt: &Volt{}}
	var c connector
	switch kind {
	case "file":
		c = fileConnector(t)
	case "http":
		c = httpConnector(t)
	case "kafka":
		c = v.kafkaConnector(t)
	default:
		c = v.jdbcConnector(t)
	}
	c.properties["skipinternals"] = property(&t.Volt.SkipInternals, parseBool)
	if err := v.properties(e, kind, c.properties); err != nil {
		return *t, err
	}
	if err := c.finish(); err != nil {
		return *t, v.errorAt(e, "the %s connector %v", kind, err)
	}
	return *t, nil
}

func (v voltReader) properties(configuration *element, kind string, setters map[string]setter) error {
	seen := map[string]bool{}
	for _, e := range configuration.children {
		if e.name != "property" {
			continue
		}
		name, value := strings.TrimSpace(cmp.Or(e.child("name"), &element{}).text), cmp.Or(e.child("value"), e)
		stray := slices.ContainsFunc(e.children, func(part *element) bool {
			return part.name != "name" && part.name != "value" || len(part.children) > 0
		})
		switch set := setters[name]; {
		case stray || len(e.children) > 2:
			return v.errorAt(e, "a property has a name and one value")
		case strings.TrimSpace(value.text) == "" && (name != "separator" || value.text != "\t"):
		case seen[name]:
			return v.errorAt(e, "the property %q is given twice", name)
		case set == nil:
			return v.errorAt(e, "the property %q is not supported; the %s connector takes %s",
				name, kind, strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
		default:
			seen[name] = true
			if err := v.set(name, value, set); err != nil {
				return err
			}
		}
	}
	return nil
}

// withRowFormat adds the properties that say how values print.
func withRowFormat(volt *Volt, properties map[string]setter) map[string]setter {
	properties["timezone"] = property(&volt.Zone, parseJavaZone)
	properties["binaryencoding"] = func(text string) error {
		encoding, err := choice([]string{"hex", "base64"})(text)
		volt.Base64 = encoding == "base64"
		return err
	}
	return properties
}

var javaOffset = regexp.MustCompile(`^GMT([+-])([01]?\d|2[0-3])(?::?([0-5]\d))?$`)

// javaZones are the short names that Java has beyond those of the tz database, as far as they are in common use.
var javaZones = map[string]string{
	"PST": "America/Los_Angeles", "CST": "America/Chicago", "AST": "America/Anchorage", "IST": "Asia/Kolkata",
	"JST": "Asia/Tokyo", "CTT": "Asia/Shanghai", "AET": "Australia/Sydney",
}

func parseJavaZone(text string) (*time.Location, error) {
	if parts := javaOffset.FindStringSubmatch(text); parts != nil {
		hours, _ := strconv.Atoi(parts[1] + parts[2])
		minutes, _ := strconv.Atoi(parts[1] + cmp.Or(parts[3], "0"))
		return time.FixedZone(text, (hours*60+minutes)*60), nil
	}
	zone, err := time.LoadLocation(cmp.Or(javaZones[text], text))
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("%q is not a time zone such as GMT, GMT+02:00 or Europe/Paris", text)
	}
	return zone, nil
}

func parseText(text string) (string, error) { return text, nil }

func needs(property string) error { return errors.New("needs the property " + property) }
