package importer

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/sql/types"
)

var (
	configs = []deploy.Importer{{Format: "csv", Delimiter: ','}, {Format: "csv", Delimiter: ',', Volt: true}, {Format: "json"}}
	columns = []types.Column{{Name: "a", Type: types.Int4.Type()}, {Name: "b", Type: types.Text.Type()}, {Name: "c", Type: types.JSON.Type()}}
)

func printRow(rows *types.Batch, i int) (text []byte) {
	for _, column := range rows.Columns {
		if text = append(text, '|'); !column.IsNull(i) {
			text = column.Text(append(text, '='), i, nil)
		}
	}
	return text
}

// outcomes returns each message's row, or "bad".
func outcomes(config deploy.Importer, values ...[]byte) []string {
	var d decoder
	format, found, messages := types.DefaultFormat(), make([]string, len(values)), []*kgo.Record(nil)
	for i, value := range values {
		messages = append(messages, &kgo.Record{Value: value, Offset: int64(i)})
	}
	d.prepare(&config, columns, &format)
	_ = d.each(messages, func(good []*kgo.Record, rows *types.Batch, _ [][]bool) error {
		for i, message := range good {
			found[message.Offset] += string(printRow(rows, i))
		}
		return nil
	}, func(message *kgo.Record, _ error) { found[message.Offset] += "bad" })
	return found
}

// FuzzMessages requires that no message changes what becomes of another, and that JSON reads as it does a row at a time.
func FuzzMessages(f *testing.F) {
	f.Add([]byte("1,a,2~2,\"x~y\",3~3,\"p\nq\",4\r\n~4,a,1\n5,b,2~~\\.~6,\xc3~\xa9,1~7,a\r,1~8,NULL,~x,,~9,\"\"\"\",[]"))
	f.Add([]byte(`{"a":1,"b":"x","c":2}~{"a":"2","b":"\u00e9\n","c":"s"}~{"a":null,"b":"null","c":null}~{"a":1.5,"b":"","c":1}~{"a": 3}~{"a": 4} ~{}~{}~` +
		`{"b":"\u0000"}~{"b":"` + "\xff" + `"}~{"a":1,"a":2}~{"a":3,"a":4}~{"b":{"a":1},"c":[1]}~[]~{"a":"x"}~{"a":"","b":true}~{"a":5`))
	f.Fuzz(func(t *testing.T, text []byte) {
		values := bytes.Split(append([]byte{}, text...), []byte("~"))
		for _, config := range configs {
			var alone []string
			for _, value := range values {
				alone = append(alone, outcomes(config, value)...)
			}
			if together := outcomes(config, values...); !slices.Equal(together, alone) || slices.Contains(alone, "") {
				t.Fatalf("%+v: together %q, alone %q", config, together, alone)
			}
		}
		for i, got := range outcomes(configs[2], values...) {
			want, d := "bad", jsonl.NewDecoder(columns, nil)
			if types.CheckText(string(values[i])) == nil && d.Append(string(values[i])) == nil {
				want = string(printRow(d.Batch, 0))
			}
			if got != want {
				t.Fatalf("%s: got %q, want %q", values[i], got, want)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	bid := []types.Column{
		{Name: "item_id", Type: types.Int4.Type()}, {Name: "bidder_id", Type: types.Int8.Type()},
		{Name: "bid_time", Type: types.Timestamp.Type()}, {Name: "price", Type: types.Float8.Type()},
	}
	for i, pattern := range []string{"%d,%d,2027-01-04 09:00:00,%d.25", "%d,%d,2027-01-04 09:00:00,%d.25",
		`{"item_id": %d, "bidder_id": %d, "bid_time": "2027-01-04T09:00:00", "price": %d.25}`} {
		b.Run([]string{"csv", "volt", "json"}[i], func(b *testing.B) {
			var d decoder
			format, messages := types.DefaultFormat(), make([]*kgo.Record, 10_000)
			for k := range messages {
				messages[k] = kgo.StringRecord(fmt.Sprintf(pattern, k, k*97, k%1000))
			}
			for d.prepare(&configs[i], bid, &format); b.Loop(); {
				_ = d.each(messages, func([]*kgo.Record, *types.Batch, [][]bool) error { return nil }, func(_ *kgo.Record, err error) { b.Fatal(err) })
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(messages)), "ns/message")
		})
	}
}
