package client

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

func TestOnlyASubscriptionIsPrintedAsItArrives(t *testing.T) {
	for first, live := range map[string]bool{"weir_op": true, "op": false} {
		rows := newTable([]pgproto3.FieldDescription{{Name: []byte(first)}, {Name: []byte("weir_row")}, {Name: []byte("weir_commit")}})
		var out strings.Builder
		for _, op := range []string{"add", "mark"} {
			rows.add([][]byte{[]byte(op), nil, []byte("7")})
			if err := rows.printLive(&out); err != nil || strings.Contains(out.String(), op) != live {
				t.Errorf("%s: after %s it has printed %q, %v", first, op, &out, err)
			}
		}
		err := rows.print(&out)
		if text := out.String(); err != nil || strings.Count(text, "weir_row") != 1 || strings.Count(text, "add") != 1 || !strings.HasSuffix(text, "(2 rows)\n\n") {
			t.Errorf("%s: in all it has printed %q, %v", first, text, err)
		}
	}
}
