package template

import (
	"cmp"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

// ReadDate reads text as to_date does.
func (t Time) ReadDate(text string) (int64, error) {
	_, date, _, err := t.assemble(text, nil)
	if err == nil && (date < types.MinDate || date > types.MaxDate) {
		err = sql.Errorf(sql.DatetimeFieldOverflow, "date out of range: \"%s\"", text)
	}
	return date, err
}

// ReadTimestamp reads text as to_timestamp does, on clock unless it gives a zone.
func (t Time) ReadTimestamp(text string, clock *types.WallClock) (int64, error) {
	r, date, micros, err := t.assemble(text, clock.Zone)
	if err != nil {
		return 0, err
	}
	if r.precision > 0 {
		unit := powersOfTen[6-r.precision]
		micros = (micros + unit/2) / unit * unit
	}
	switch hours, minutes := r.fields[zoneHour], r.fields[zoneMinute]; {
	case r.zoneSign != 0:
		return types.JoinTimestamp(date, micros-r.zoneSign*(60*hours+minutes)*types.MicrosPerMinute)
	case r.zone != nil:
		clock = &types.WallClock{Zone: r.zone}
	}
	return clock.Join(date, micros)
}

func (t Time) assemble(text string, session *time.Location) (r *timeReader, date, micros int64, err error) {
	if r, err = t.read(text, session); err == nil {
		micros, err = r.timeOfDay()
	}
	if err == nil {
		date, err = r.date()
	}
	const maxZoneHour = 15
	if err == nil && (!within(r.fields[zoneHour], 0, maxZoneHour) || !within(r.fields[zoneMinute], 0, 59)) {
		err = sql.Errorf(sql.InvalidTimeZoneDisplacementValue, "time zone displacement out of range: \"%s\"", text)
	}
	return r, date, micros, err
}

func within(x, low, high int64) bool { return x >= low && x <= high }

func (r *timeReader) outOfRange() error {
	return sql.Errorf(sql.DatetimeFieldOverflow, "date/time field value out of range: \"%s\"", r.text)
}

func (r *timeReader) timeOfDay() (int64, error) {
	f := &r.fields
	hours, minutes, seconds := cmp.Or(f[hour], f[secondOfDay]/3600), cmp.Or(f[minute], f[secondOfDay]/60%60), cmp.Or(f[second], f[secondOfDay]%60)
	if r.halfDays {
		if !within(hours, 1, 12) {
			return 0, badText("hour \"%d\" is invalid for the 12-hour clock", hours).
				WithHint("Use the 24-hour clock, or give an hour between 1 and 12.")
		}
		hours = hours%12 + 12*f[afternoon]
	}
	fraction := 1000*f[millisecond] + f[microsecond]
	if !within(hours, 0, 23) || !within(minutes, 0, 59) || !within(seconds, 0, 59) || !within(fraction, 0, types.MicrosPerSecond-1) {
		return 0, r.outOfRange()
	}
	return ((hours*60+minutes)*60+seconds)*types.MicrosPerSecond + fraction, nil
}

// year returns the year that the fields give, where 0 is 1 BC.
func (r *timeReader) year() int64 {
	sign := 1 - 2*r.fields[beforeChrist]
	years, centuries := r.fields[year], sign*r.fields[century]
	switch {
	case centuries == 0 || years != 0 && r.yearWidth > 2:
		return sign*years + types.BoolInt(sign*years < 0)
	case years == 0 && centuries > 0:
		return 100*centuries - 99
	case years%100 == 0:
		return 100*centuries + types.BoolInt(centuries < 0)
	case centuries > 0:
		return 100*(centuries-1) + years%100
	}
	return 100*(centuries+1) - years%100 + 1
}

func (r *timeReader) date() (int64, error) {
	f, y := r.fields, int(r.year())
	switch {
	case f[julian] != 0:
		return f[julian] + types.MinDate, nil
	case r.iso && f[week] != 0:
		return calendar.ISOYearStart(y) + 7*(f[week]-1) + (cmp.Or(f[weekday], 2)+5)%7, nil
	case f[week] != 0:
		f[dayOfYear] = 7*f[week] - 6
	}
	if f[day] == 0 && f[weekOfMonth] != 0 {
		f[day] = 7*f[weekOfMonth] - 6
	}
	if f[dayOfYear] != 0 && (f[month] <= 1 || f[day] <= 1) {
		if y == 0 && f[beforeChrist] == 0 {
			return 0, badText("cannot calculate day of year without year information")
		}
		if r.iso {
			return calendar.ISOYearStart(y) + f[dayOfYear] - 1, nil
		}
		actual, m, d := types.DateToCivil(types.CivilToDate(y, 1, 1) + f[dayOfYear] - 1)
		if actual != y {
			return 0, r.outOfRange()
		}
		if f[month] <= 1 {
			f[month] = int64(m)
		}
		if f[day] <= 1 {
			f[day] = int64(d)
		}
	}
	m, d := cmp.Or(f[month], 1), cmp.Or(f[day], 1)
	if !within(m, 1, 12) || !within(d, 1, int64(types.DaysInMonth(y, int(m)))) || y != int(int32(y)) {
		return 0, r.outOfRange()
	}
	return types.CivilToDate(y, int(m), int(d)), nil
}
