package volt

import (
	"testing"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql/types"
)

func TestValuesPrintAsInJava(t *testing.T) {
	for kind, cases := range map[types.Kind]map[string]string{
		types.Float8: {
			"0": "0.0", "-0": "-0.0", "100": "100.0", "0.001": "0.001", "0.00099": "9.9E-4", "9999999.5": "9999999.5", "1e7": "1.0E7",
			"-1.25e300": "-1.25E300", "1e-10": "1.0E-10", "NaN": "NaN", "-inf": "-Infinity",
		},
		types.Float4: {"1.1": "1.1"},
		types.Numeric: {
			"0": "0.000000000000", "-12e3": "-12000.000000000000", "0.1234567890125": "0.123456789013", "NaN": "NaN",
			"99999999999999999999999999.5": "99999999999999999999999999.500000000000",
		},
		types.Timestamp: {"1969-12-31 23:59:59.999999": "1969-12-31 23:59:59.999", "1583-01-01": "1583-01-01 00:00:00.000", "infinity": "infinity"},
		types.Date:      {"2024-03-01": "2024-03-01"},
	} {
		for text, want := range cases {
			v := types.NewVector(kind.Type())
			if err := v.AppendText(text, nil); err != nil {
				t.Fatal(err)
			}
			if got := string(printerOf(&deploy.Volt{}, v.Type)([]byte("."), v, 0)); got != "."+want {
				t.Errorf("%s %s: got %s, want %s", kind, text, got[1:], want)
			}
		}
	}
}
