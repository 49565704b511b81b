package deploy

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

func readTarget(t *testing.T, text string) Target {
	t.Helper()
	d, err := read(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return d.Export["a"]
}

func TestRemoteTargets(t *testing.T) {
	for settings, want := range map[string]Target{
		"type: discard, max_backlog: 1kB": {Type: "discard", MaxBacklog: 1000},
		`url: "http://h/{stream}", type: HTTP, method: put, format: csv, compress: gzip, batch_rows: 5, batch_size: 1kB, timeout: 1s, headers: {x-key: "${SET}"}`: {
			Type: "http", Compress: "gzip", HTTP: &HTTP{
				URL: "http://h/{stream}", Method: "put", Format: "csv", BatchRows: 5, BatchSize: 1000, Timeout: time.Second,
				Headers: map[string]Secret{"X-Key": "x: ${y}"},
			},
		},
		`type: postgres, url: "host=h dbname=d", password: "${SET}", schema: S, table: "t_{stream}", create_tables: false`: {
			Type: "postgres", Postgres: &Postgres{URL: "host=h dbname=d", Password: "x: ${y}", Schema: "S", Table: "t_{stream}", Timeout: DefaultTimeout},
		},
	} {
		if got := readTarget(t, "export: {a: {"+settings+"}}"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v %+v %+v", settings, got, got.HTTP, got.Postgres)
		}
	}
}

// No message may quote s3cret.
var targetMistakes = map[string]string{
	"type: http":                  `target "a" needs a url`,
	"type: postgres":              `target "a" needs a url`,
	"type: discard, dir: d":       `unknown key "dir"; the keys here are max_backlog, type`,
	"type: http, url: h/s3cret":   "url: expected a URL",
	"type: http, batch_rows: 0":   `batch_rows: "0" is not a whole number`,
	"type: http, batch_size: 1GB": `batch_size: "1GB" is more than 64MiB`,
	"type: http, compress: zstd":  `compress: "zstd" is not supported`,
	"type: http, ca: absent.pem":  "ca: open /etc/weir/absent.pem",

	`type: http, url: "http://u:s3cret%zz@h"`:           "url: expected a URL",
	`type: http, url: "http://{stream}/s3cret"`:         "url: expected a URL",
	`type: http, url: "http://h/{s3cret}"`:              "url: the only placeholder is {stream}",
	`type: http, url: http://h/a,b=s3cret`:              `unknown key that is not a plain word`,
	`type: http, headers: {Host: s3cret}`:               "weir sets the header Host itself",
	`type: http, headers: {"Key s3cret"}`:               "expected a header's name",
	`type: http, headers: {a: "s3cret\nb: c"}`:          "a: a header's value is one line",
	`type: http, headers: {a: s3cret, A: s3cret}`:       "the header A is given twice",
	`type: postgres, url: "postgres://u:s3cret@h:x/d"`:  "url: expected a URL",
	`type: postgres, url: "postgres://u:12/s3cret@h/d"`: "url: the URL is ambiguous",
	`type: postgres, url: "host=h password='s3cret"`:    "url: expected a URL",
	`type: postgres, url: "host=h pool_max_conns=0"`:    "url: expected a URL",
	`type: postgres, table: a.b`:                        `table: "a.b" has a dot`,
	`type: postgres, create_tables: perhaps`:            `create_tables: "perhaps" is neither true nor false`,
}

func TestTargetMistakes(t *testing.T) {
	for settings, want := range targetMistakes {
		_, err := read("export: {a: {" + settings + "}}")
		if err == nil || !strings.HasPrefix(err.Error(), "d.yaml, line 1: "+want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s:\ngot  %v\nwant %s", settings, err, want)
		}
	}
}

func TestSecretsDoNotPrint(t *testing.T) {
	h := readTarget(t, "export: {a: {type: http, url: http://h/s3cret, headers: {a: s3cret}}}").HTTP
	if text := fmt.Sprintf("%v %+v %#v %q", h, h, h, h.URL); strings.Contains(text, "s3cret") {
		t.Error(text)
	}
}
