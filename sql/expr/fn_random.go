package expr

import (
	"crypto/rand"
	"encoding/binary"
	"math/big"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const randomValues Family = "Random values and UUIDs"

func init() {
	f, volatile := randomValues, (*Function).Volatile
	f.Define("random() float8", PerRow(func(*Row) (float64, error) { return mathrand.Float64(), nil })).Volatile()
	f.defineEach("int4 int8", "random(min $, max $) $", Try2(randomInteger), volatile)
	f.Define("random(min numeric, max numeric) numeric", Try2(randomDecimal)).Volatile()
	f.Define("random_normal(mean float8=0, stddev float8=1) float8", Fn2(func(mean, deviation float64) float64 {
		return mean + deviation*mathrand.NormFloat64()
	})).Volatile()
	f.defineEach("gen_random_uuid uuidv4", "$() uuid", Builds(func(dst []byte, _ *Row) ([]byte, error) { return appendUUID(dst, 4, nil), nil }), volatile)
	f.Define("uuidv7() uuid", Builds(timeOrderedUUID)).Volatile()
	f.Define("uuidv7(shift interval) uuid", Builds(timeOrderedUUID)).Volatile()
	f.Define("uuid_extract_version(uuid) int2", Try1(uuidVersion))
	f.Define("uuid_extract_timestamp(uuid) timestamptz", Try1(uuidTimestamp))
}

var errBoundOrder = invalidParameter("lower bound must be less than or equal to upper bound")

func randomInteger(low, high int64) (int64, error) {
	switch count := uint64(high-low) + 1; {
	case low > high:
		return 0, errBoundOrder
	case count == 0:
		return int64(mathrand.Uint64()), nil
	default:
		return low + int64(mathrand.Uint64N(count)), nil
	}
}

func randomDecimal(low, high decimal) (decimal, error) {
	switch {
	case !low.IsFinite() || !high.IsFinite():
		return low, invalidParameter("the bounds cannot be NaN or infinity")
	case low.Cmp(high) > 0:
		return low, errBoundOrder
	}
	width := high.Sub(low)
	offset, err := rand.Int(rand.Reader, new(big.Int).Add(width.Coefficient(), big.NewInt(1)))
	if err != nil {
		return low, err
	}
	return low.Add(types.DecimalFromBig(offset, width.Scale())), nil
}

// appendUUID appends a UUID that is random after the given start.
func appendUUID(dst []byte, version byte, start []byte) []byte {
	var id [16]byte
	rand.Read(id[copy(id[:], start):])
	id[6], id[8] = id[6]&0x0f|version<<4, id[8]&0x3f|0x80
	return append(dst, id[:]...)
}

// lastUUIDTick is the time of the last UUID of version 7, in 4096ths of a
// millisecond. Each takes a later one, so that they sort in order of creation.
var lastUUIDTick atomic.Int64

func nextUUIDTick() int64 {
	now := time.Now()
	tick := now.UnixMilli()<<12 | int64(now.Nanosecond()%1e6)<<12/1e6
	for {
		if last := lastUUIDTick.Load(); lastUUIDTick.CompareAndSwap(last, max(tick, last+1)) {
			return max(tick, last+1)
		}
	}
}

func timeOrderedUUID(dst []byte, r *Row) ([]byte, error) {
	tick := nextUUIDTick()
	millis := tick >> 12
	if r.Has(0) {
		shifted, err := types.AddSpan(millis*1000+types.UnixEpoch, r.Span(0), r.Env.Format.Zone)
		if millis = shifted/1000 - types.UnixEpoch/1000; err != nil || millis>>48 != 0 {
			return nil, sql.Errorf(sql.DatetimeFieldOverflow, "timestamp out of range for UUID version 7")
		}
	}
	return appendUUID(dst, 7, binary.BigEndian.AppendUint64(nil, uint64(millis<<16|tick&0xfff))), nil
}

func uuidVersion(id string) (int64, error) {
	if id[8]&0xc0 != 0x80 {
		return 0, ErrNull
	}
	return int64(id[6] >> 4), nil
}

func uuidTimestamp(id string) (int64, error) {
	head := binary.BigEndian.Uint64([]byte(id))
	switch version, _ := uuidVersion(id); version {
	case 1:
		// It counts tenths of a microsecond from the start of the Gregorian calendar.
		ticks := head&0xfff<<48 | head>>16&0xffff<<32 | head>>32
		return int64(ticks/10) + types.CivilToDate(1582, 10, 15)*types.MicrosPerDay, nil
	case 7:
		return int64(head>>16)*1000 + types.UnixEpoch, nil
	}
	return 0, ErrNull
}
