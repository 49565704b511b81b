package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// A field is a column of generated rows, with its type in weir and in ClickHouse.
type field struct {
	name, ours, theirs string
	// value returns the next row's CSV.
	value func(*rand.Rand) string
}

// A shape is a stream unlike the bids. Its view has the count and, for each measure, the sum and the maximum.
type shape struct {
	name, about    string
	rows           int
	fields         []field
	keys, measures []string
}

// shapeCases load other types, keys and widths than those of the bids, against ClickHouse.
func shapeCases(s scale) (cases []benchmark) {
	for _, c := range shapes(s) {
		cases = append(cases, c.benchmark())
	}
	return cases
}

func shapes(s scale) []shape {
	amount := field{"amount", "double precision", "Float64", cents}
	seen := field{"seen", "timestamp", "DateTime", moment(time.DateTime)}
	device := field{"device", "text", "String", oneOf("phone", "tablet", "desktop", "television", "watch")}
	keyed := func(name, about string, keys ...field) shape {
		c := shape{name: name, about: about, rows: s.of(4_000_000), fields: append(keys, seen, amount), measures: []string{"amount"}}
		for _, key := range keys {
			c.keys = append(c.keys, key.name)
		}
		return c
	}
	wide := keyed("wide", "20 columns, of which the view reads five", field{"shop", "integer", "Int32", below(10_000)})
	for i := range 17 {
		f := []field{{"units", "bigint", "Int64", below(1_000_000)}, amount, device, {"code", "integer", "Int32", below(100)}, seen}[i%5]
		f.name += strconv.Itoa(i)
		wide.fields = append(wide.fields, f)
	}
	wide.rows, wide.measures = s.of(2_000_000), []string{"amount", "units0", "amount6", "code13"}
	untidy := keyed("nulls-quoted", "quoted text, and NULL in a tenth of the fields", field{"customer", "text", "Nullable(String)", orNull(customer)})
	untidy.fields = []field{
		untidy.fields[0],
		{"remark", "text", "Nullable(String)", orNull(oneOf(`"paid"`, `"left at the door, signed"`, `"marked ""fragile"""`, `"café"`, "\"call\nfirst\"", `""`))},
		{"seen", "timestamp", "Nullable(DateTime)", orNull(seen.value)},
		{"amount", "double precision", "Nullable(Float64)", orNull(cents)},
	}
	ticks := keyed("ticks", "trades with exact prices, by a symbol and a boolean", field{"symbol", "varchar(8)", "String", symbol}, field{"buy", "boolean", "Bool", oneOf("true", "false")})
	ticks.fields = append(ticks.fields[:2:2],
		field{"at", "timestamptz", "DateTime64(3)", moment(time.DateTime + ".000")},
		field{"price", "numeric(12,4)", "Decimal(12,4)", cents}, field{"size", "bigint", "Int64", below(5000)})
	ticks.measures = []string{"price", "size"}
	return []shape{
		keyed("keys-text", "50k keys of 20 to 40 bytes of text", field{"page", "text", "String", page}),
		keyed("keys-uuid", "100k uuid keys", field{"visitor", "uuid", "UUID", visitor}),
		keyed("keys-several", "30k keys of three columns", field{"region", "smallint", "Int16", below(200)}, device, field{"day", "date", "Date", moment(time.DateOnly)}),
		keyed("keys-skewed", "scattered bigint keys that follow Zipf's law", field{"account", "bigint", "Int64", account}),
		keyed("keys-rising", "400k ids of 19 digits, which rise", field{"visit", "bigint", "Int64", risingID()}),
		keyed("keys-emails", "500k keys of text", field{"email", "text", "String", email}),
		wide, untidy, ticks,
	}
}

func below(n int) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return strconv.Itoa(r.IntN(n)) }
}

func oneOf(values ...string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return values[r.IntN(len(values))] }
}

func orNull(value func(*rand.Rand) string) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		if r.IntN(10) == 0 {
			return ""
		}
		return value(r)
	}
}

// moment picks a second of thirty days.
func moment(layout string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return time.Unix(1_798_761_600+r.Int64N(30*86_400), 0).UTC().Format(layout) }
}

func cents(r *rand.Rand) string {
	return strconv.FormatFloat(float64(1+r.IntN(100_000))/100, 'f', -1, 64)
}

func page(r *rand.Rand) string {
	n := r.IntN(50_000)
	return "/catalog/products/" + "spare-parts-and-"[:n%17] + strconv.Itoa(n)
}

func customer(r *rand.Rand) string { return `"Customer ` + below(10_000)(r) + `, Ltd"` }

func visitor(r *rand.Rand) string {
	id := xxh3.HashString128(below(100_000)(r)).Bytes()
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

func account(r *rand.Rand) string {
	rank := rand.NewZipf(r, 1.1, 1, 1_000_000).Uint64()
	return strconv.FormatUint(rank*0x9e3779b97f4a7c15>>24, 10)
}

func symbol(r *rand.Rand) string {
	return strings.ToUpper(strconv.FormatInt(int64(2000+r.IntN(1+r.IntN(8000))*97), 36))
}

func email(r *rand.Rand) string {
	n := r.IntN(500_000)
	return fmt.Sprintf("user.%x@%s.example", n*2654435761%(1<<32), []string{"mail", "post", "university"}[n%3])
}

// risingID picks one of the latest thousand ids, of which a new one comes for every ten rows.
func risingID() func(*rand.Rand) string {
	rows := 0
	return func(r *rand.Rand) string {
		rows++
		return strconv.Itoa(1_700_000_000_000_000_000 + (rows/10+r.IntN(1000))<<22)
	}
}

func (c shape) file() dataset {
	var columns []string
	for _, f := range c.fields {
		columns = append(columns, f.name+" "+f.theirs)
	}
	write := func(_ *lab, out *bufio.Writer) (err error) {
		random, values := rand.New(rand.NewPCG(3, 4)), make([]string, len(c.fields))
		for row := 0; row < c.rows && err == nil; row++ {
			for i, f := range c.fields {
				values[i] = f.value(random)
			}
			_, err = out.WriteString(strings.Join(values, ",") + "\n")
		}
		return err
	}
	return dataset{name: fmt.Sprintf("%s-%d.csv", c.name, c.rows), rows: c.rows, format: "csv", structure: strings.Join(columns, ", "), write: write}
}

func (c shape) benchmark() benchmark {
	var columns, shown []string
	for _, f := range c.fields {
		columns = append(columns, f.name+" "+f.ours)
	}
	// As text, keys and NULLs print and sort alike on both sides.
	for _, key := range c.keys {
		shown = append(shown, fmt.Sprintf("CASE WHEN %s IS NULL THEN 'none' ELSE %[1]s::text END", key))
	}
	keys, order := strings.Join(c.keys, ", "), strings.Join(shown, ", ")
	ours, theirs, results := "count(*) AS n", "CAST(count(), 'SimpleAggregateFunction(sum, UInt64)') AS n", "n"
	for _, measure := range c.measures {
		for _, function := range []string{"sum", "max"} {
			ours += fmt.Sprintf(", %s(%s) AS %[1]s_%[2]s", function, measure)
			theirs += fmt.Sprintf(", %sSimpleState(%s) AS %[1]s_%[2]s", function, measure)
			results += fmt.Sprintf(", coalesce(%s_%s, -1)", function, measure)
		}
	}
	query := func(aggregates string) string {
		return "SELECT " + keys + ", " + aggregates + " FROM event GROUP BY " + keys
	}
	check := func(from string) string {
		return "SELECT " + order + ", " + results + " FROM " + from + " ORDER BY " + order
	}
	data := c.file()
	insert := insertFile("event", data)
	return benchmark{name: c.name, about: "COPY of " + short(float64(c.rows)) + " rows: " + c.about, unit: rowRate, sides: []side{{
		system: weir, work: copyFile("event", data), check: check("totals"),
		schema: "CREATE STREAM event (" + strings.Join(columns, ", ") + "); CREATE MATERIALIZED VIEW totals AS " + query(ours),
	}, {
		system: clickhouse, prepare: warmUp(insert, "totals"), work: insert, check: check("totals FINAL"), goal: 2,
		schema: "CREATE TABLE event (" + data.structure + `) ENGINE = Null;
			CREATE TABLE totals ENGINE = AggregatingMergeTree ORDER BY (` + keys + ")" + strings.TrimSuffix(clickhouseDurable, ";") + ", allow_nullable_key = 1 AS " + query(theirs) + `;
			CREATE MATERIALIZED VIEW keep_totals TO totals AS ` + query(theirs),
	}}}
}
