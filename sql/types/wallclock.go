package types

import (
	"math"
	"time"
)

// A WallClock converts between UTC and the local time of a zone. It remembers
// the last period with one offset, so keep it for a whole batch, on one
// goroutine. The infinities convert to themselves.
type WallClock struct {
	Zone *time.Location // nil means UTC

	from, until int64 // in UTC
	offset      int64
}

// Offset returns by how many microseconds the clock is ahead of UTC at a timestamptz.
func (c *WallClock) Offset(utc int64) int64 {
	if utc < c.from || utc >= c.until {
		c.findPeriod(utc)
	}
	return c.offset
}

func (c *WallClock) findPeriod(utc int64) {
	c.from, c.until, c.offset = math.MinInt64, math.MaxInt64, 0
	if c.Zone == nil || c.Zone == time.UTC {
		return
	}
	t := ToTime(utc).In(c.Zone)
	_, seconds := t.Zone()
	c.offset = int64(seconds) * MicrosPerSecond
	start, end := t.ZoneBounds()
	if !start.IsZero() {
		c.from = FromTime(start)
	}
	if !end.IsZero() {
		c.until = FromTime(end)
	}
}

// Local returns what the clock shows at a timestamptz.
func (c *WallClock) Local(utc int64) int64 {
	if IsInfinite(utc) {
		return utc
	}
	return utc + c.Offset(utc)
}

// UTC returns the timestamptz at which the clock shows local. A time that the
// clock skips is read with the offset before the jump, and one that it shows
// twice with the offset after, as in PostgreSQL.
func (c *WallClock) UTC(local int64) int64 {
	if IsInfinite(local) {
		return local
	}
	if local-MicrosPerDay >= c.from && local+MicrosPerDay < c.until {
		return local - c.offset
	}
	before, after := c.Offset(local-MicrosPerDay), c.Offset(local+MicrosPerDay)
	if before != after && c.Offset(local-after) == after {
		return local - after
	}
	return local - before
}

// Join returns the timestamptz of a local date and time of day, if it is in range.
func (c *WallClock) Join(date, micros int64) (int64, error) {
	if date < MinDate-1 || date > MaxTimestamp/MicrosPerDay+1 {
		return 0, ErrTimestampRange
	}
	return CheckTimestamp(c.UTC(date*MicrosPerDay + micros))
}
