package calendar

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Unit is a field that extract reads, or that date_trunc truncates to.
type Unit uint8

// The units. Those up to Millennium are in order of size.
const (
	Microsecond Unit = iota
	Millisecond
	Second
	Minute
	Hour
	Day
	Week
	Month
	Quarter
	Year
	Decade
	Century
	Millennium
	Timezone
	TimezoneHour
	TimezoneMinute
	Epoch
	DayOfWeek
	ISODayOfWeek
	DayOfYear
	ISOYear
	Julian
)

// significantBytes is how much of a unit's name PostgreSQL compares.
const significantBytes = 10

var units = func() map[string]Unit {
	byName := map[string]Unit{}
	for unit, names := range [...]string{
		Microsecond: "microsecon us usec usecs usecond useconds", Millisecond: "millisecon ms msec msecs msecond mseconds",
		Second: "second seconds s sec secs", Minute: "minute minutes m min mins", Hour: "hour hours h hr hrs",
		Day: "day days d", Week: "week weeks w", Month: "month months mon mons", Quarter: "quarter qtr",
		Year: "year years y yr yrs", Decade: "decade decades dec decs", Century: "century centuries c cent",
		Millennium: "millennium millennia mil mils", Timezone: "timezone", TimezoneHour: "timezone_h", TimezoneMinute: "timezone_m",
		Epoch: "epoch", DayOfWeek: "dow", ISODayOfWeek: "isodow", DayOfYear: "doy", ISOYear: "isoyear", Julian: "julian j jd",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = Unit(unit)
		}
	}
	return byName
}()

// parseUnit reads the name of a unit up to last, for a value of the given kind.
func parseUnit(name string, kind types.Kind, last Unit, supported func(Unit) bool) (Unit, error) {
	name = strings.ToLower(name)
	unit, known := units[name[:min(len(name), significantBytes)]]
	switch {
	case !known || unit > last:
		return 0, sql.Errorf(sql.InvalidParameterValue, "unit \"%s\" not recognized for type %s", name, kind)
	case !supported(unit):
		return 0, unsupportedUnit(name, kind)
	}
	return unit, nil
}

func unsupportedUnit(name string, kind types.Kind) *sql.Error {
	return sql.Errorf(sql.FeatureNotSupported, "unit \"%s\" not supported for type %s", name, kind)
}

// TruncationUnit reads the first argument of date_trunc.
func TruncationUnit(name string, kind types.Kind) (Unit, error) {
	unit, err := parseUnit(name, kind, TimezoneMinute, func(u Unit) bool { return u <= Millennium })
	if unit == Week && kind == types.Interval {
		return 0, unsupportedUnit(name, kind).WithDetail("Months usually have fractional weeks.")
	}
	return unit, err
}

// FieldUnit reads the first argument of extract.
func FieldUnit(name string, kind types.Kind) (Unit, error) {
	return parseUnit(name, kind, Julian, func(u Unit) bool {
		switch kind {
		case types.Date:
			return u >= Day && !u.isZonal()
		case types.Time:
			return u <= Hour || u == Epoch
		case types.Interval:
			return u <= Millennium || u == Epoch
		default:
			return true // CheckField has the last word.
		}
	})
}

func (u Unit) isZonal() bool { return u >= Timezone && u <= TimezoneMinute }

// CheckField fails for the zone of a timestamp that has none. An infinite one
// has no such field anyway, and is not checked.
func CheckField(name string, unit Unit, kind types.Kind) error {
	if unit.isZonal() && kind == types.Timestamp {
		return unsupportedUnit(strings.ToLower(name), kind)
	}
	return nil
}

// lengths holds the microseconds in each unit up to Week.
var lengths = [...]int64{1, 1000, types.MicrosPerSecond, types.MicrosPerMinute, types.MicrosPerHour, types.MicrosPerDay, 7 * types.MicrosPerDay}

// monthsIn holds the months in each unit from Month on.
var monthsIn = [...]int64{Month: 1, Quarter: 3, Year: 12, Decade: 120, Century: 1200, Millennium: 12000}
