package deploy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func read(text string) (*Deployment, error) {
	env := func(name string) (string, bool) { return "x: ${y}", name == "SET" }
	return (&reader{path: "d.yaml", dir: "/etc/weir", env: env}).deployment([]byte(text))
}

func TestSettings(t *testing.T) {
	for text, want := range map[string]Deployment{
		"":                 {},
		"# only a comment": {},
		"export:\n":        {Export: map[string]Target{}},
		"\uFEFF---\r\nlisten: 127.0.0.1:1\r\nhttp: ':2'\r\nmemory: 1.5GiB\r\ndata: ../d\r\n": {
			Listen: "127.0.0.1:1", HTTP: ":2", Memory: 3 << 29, Data: "/etc/d",
		},
		"export:\n  NewFile:\n    type: csv\n    dir: /${SET}/$a # ${UNSET}\n": {Export: map[string]Target{
			"newfile": {Type: "csv", Dir: "/x: ${y}/$a", RollEvery: time.Hour, RollSize: 256 << 20},
		}},
		"export: {a: {type: CSV, dir: 007, roll_every: 90s, roll_size: 4096, keep: 1.5d, max_backlog: 2GB, compress: none}}": {
			Export: map[string]Target{"a": {
				Type: "csv", Dir: "/etc/weir/007", RollEvery: 90 * time.Second, RollSize: 4096, Keep: 36 * time.Hour, MaxBacklog: 2e9, Compress: "none",
			}},
		},
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

const oneTarget = "export:\n  a:\n    type: csv\n    dir: out\n"

var mistakes = map[string]string{
	"\nlisen: x":                   `line 2: unknown key "lisen"; the keys here are cluster, console, data, export, http, import, listen, memory`,
	"listen: 7432":                 `line 1: listen: "7432" is not a host and port`,
	"http: a:70000":                `line 1: http: "a:70000" is not a host and port`,
	"data:":                        "line 1: data: the value is empty",
	"data: [a]":                    "line 1: data: expected one plain value",
	"data: a\ndata: b":             `line 2: mapping key "data" already defined`,
	"data: ${UNSET}":               `line 1: data: the environment variable "UNSET" is not set`,
	"data: ${SET":                  `line 1: data: "${" has no closing "}"`,
	"data: 'a":                     "line 1: ",
	"data: a\n---\ndata: b":        "line 3: a deployment file holds only one YAML document",
	"memory: 1,5GB":                `line 1: memory: "1,5GB" is not a size`,
	"memory: 9EiB":                 `line 1: memory: "9EiB" is not a size`,
	"just words":                   `line 1: expected lines of the form "key: value"`,
	"data:\u00a0a\nhttp: :1":       "line 1: unexpected key name; the file has a no-break space",
	"cluster: {}":                  "line 1: cluster needs both brokers and topic",
	"export:\n  a: &b\n    dir: c": "line 2: YAML anchors and aliases are not supported",
	"export:\n  a: {dir: d}":       `line 2: target "a" needs a type`,
	"export:\n  a: {type: csv}":    `line 2: target "a" needs a dir`,
	"export:\n  a: {type: cvs}":    `line 2: type: "cvs" is unknown`,

	"export:\n  a:\n    topic: t\n    type: pulsar": `line 4: type: "pulsar" is unknown`,
	oneTarget + "    compress: lzma":                `line 5: compress: "lzma" is unknown; use none, gzip or zstd`,
	oneTarget + "    rol_size: 1":                   `line 5: unknown key "rol_size"`,
	oneTarget + "    roll_size: 0":                  `line 5: roll_size: "0" is not a size above zero`,
	oneTarget + "    roll_every: 5":                 `line 5: roll_every: "5" is not a duration`,
	oneTarget + "    keep: 999999d":                 `line 5: keep: "999999d" is not a duration above zero, such as 30s, 1h or 7d, or forever`,
	oneTarget + "  A: {type: csv, dir: b}":          `line 5: target "a" is declared twice`,
	oneTarget + "  b: {type: csv, dir: ./out/}":     `line 5: targets "a" and "b" have the same dir`,
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), "d.yaml, "+want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestLoadResolvesPathsBesideTheFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("WEIR_TEST_FOLDER", "rows")
	path := filepath.Join(dir, "d.yaml")
	if err := os.WriteFile(path, []byte("data: ${WEIR_TEST_FOLDER}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(path); err != nil || got.Data != filepath.Join(dir, "rows") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzDeployment(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	for text := range voltMistakes {
		f.Add(text)
	}
	for settings := range targetMistakes {
		f.Add("export: {a: {" + settings + "}}")
	}
	f.Add(voltXML)
	f.Add(voltYAML)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := read(text); err != nil && !strings.HasPrefix(err.Error(), "d.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
