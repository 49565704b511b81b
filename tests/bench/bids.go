package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/weirdb/weir/sql/types"
)

const (
	bidColumns = "(item_id integer, bidder_id bigint, bid_time timestamp, price double precision)"
	bidQuery   = `SELECT item_id, count(*) AS bids, min(price) AS low, max(price) AS high, sum(price) AS total, max(bid_time) AS latest
		FROM bid GROUP BY item_id`
	bidView   = "CREATE MATERIALIZED VIEW bid_stats AS " + bidQuery
	bidSchema = "CREATE STREAM bid " + bidColumns + ";" + bidView
	bidCheck  = "SELECT * FROM bid_stats ORDER BY item_id"

	// The times are whole seconds, so ClickHouse may use its narrowest type for them.
	clickhouseBidColumns = "item_id Int32, bidder_id Int64, bid_time DateTime, price Float64"
	clickhouseBidSchema  = "CREATE TABLE bid (" + clickhouseBidColumns + `) ENGINE = Null;
		CREATE TABLE bid_stats (
			item_id Int32, bids SimpleAggregateFunction(sum, UInt64), low SimpleAggregateFunction(min, Float64),
			high SimpleAggregateFunction(max, Float64), total SimpleAggregateFunction(sum, Float64), latest SimpleAggregateFunction(max, DateTime)
		) ENGINE = AggregatingMergeTree ORDER BY item_id` + clickhouseDurable + `
		CREATE MATERIALIZED VIEW keep_stats TO bid_stats AS ` + bidQuery + ";"
	clickhouseBidCheck = "SELECT * FROM bid_stats FINAL ORDER BY item_id"
)

type bid struct {
	item   int32
	bidder int64
	time   time.Time
	price  float64
}

// bids describes a sequence of bids, which is the same every time.
type bids struct {
	rows, items int
	// everyItem has the bids take the items in turn, in a shuffled order. Otherwise each picks one at random.
	everyItem bool
}

func (b bids) all() iter.Seq[bid] {
	return func(yield func(bid) bool) {
		random, opening := rand.New(rand.NewPCG(1, 2)), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
		item := func(int) int { return random.IntN(b.items) }
		if b.everyItem {
			order := random.Perm(b.items)
			item = func(i int) int { return order[i%b.items] }
		}
		for i := range b.rows {
			if !yield(bid{
				item:   int32(1 + item(i)),
				bidder: 1 + random.Int64N(1_000_000),
				time:   opening.Add(time.Duration(i/100) * time.Second),
				price:  float64(1+random.IntN(100_000)) / 100,
			}) {
				return
			}
		}
	}
}

// file returns the bids in one of COPY's formats.
func (b bids) file(format string) dataset {
	name := fmt.Sprintf("bids-%d-on-%d.%s", b.rows, b.items, format)
	if b.everyItem {
		name = "even-" + name
	}
	write := func(_ *lab, out *bufio.Writer) error {
		var header, trailer string
		if format == "binary" {
			header, trailer = "PGCOPY\n\xff\r\n\x00"+"\x00\x00\x00\x00"+"\x00\x00\x00\x00", "\xff\xff"
		}
		// The writer keeps its first error for the last call.
		_, _ = out.WriteString(header)
		for row := range b.all() {
			_, _ = out.Write(row.appendTo(out.AvailableBuffer(), format))
		}
		_, err := out.WriteString(trailer)
		return err
	}
	return dataset{name: name, rows: b.rows, format: format, structure: clickhouseBidColumns, write: write}
}

func (b bid) appendTo(dst []byte, format string) []byte {
	separator := byte(',')
	switch format {
	case "binary":
		big := binary.BigEndian
		dst = big.AppendUint32(big.AppendUint32(big.AppendUint16(dst, 4), 4), uint32(b.item))
		for _, value := range [...]uint64{uint64(b.bidder), uint64(types.FromTime(b.time)), math.Float64bits(b.price)} {
			dst = big.AppendUint64(big.AppendUint32(dst, 8), value)
		}
		return dst
	case "text":
		separator = '\t'
	}
	dst = append(strconv.AppendInt(dst, int64(b.item), 10), separator)
	dst = append(strconv.AppendInt(dst, b.bidder, 10), separator)
	dst = append(b.time.AppendFormat(dst, time.DateTime), separator)
	return append(strconv.AppendFloat(dst, b.price, 'f', -1, 64), '\n')
}

// listRows is the length of a VALUES list.
const listRows = 1000

// inserts returns statements that put the bids in a table as lists of literal rows. Each ends with clause.
func (b bids) inserts(table, clause string) (statements []string) {
	var list []byte
	n := 0
	for row := range b.all() {
		list = fmt.Appendf(list, ",(%d,%d,'%s',%g)", row.item, row.bidder, row.time.Format(time.DateTime), row.price)
		if n++; n%listRows == 0 || n == b.rows {
			statements = append(statements, fmt.Sprintf("INSERT INTO %s VALUES %s%s;", table, list[1:], clause))
			list = list[:0]
		}
	}
	return statements
}
