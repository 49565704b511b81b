package deploy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// The defaults of a target.
const (
	DefaultRollEvery = time.Hour
	DefaultRollSize  = 256 << 20
)

// A Target is one entry of the export section.
type Target struct {
	Type string
	// Dir is the absolute path of the folder for the files.
	Dir       string
	RollEvery time.Duration
	RollSize  int64
	// Keep is how long finished files stay. Zero means forever.
	Keep time.Duration
	// MaxBacklog is in bytes. Zero means a quarter of the data folder's disk.
	MaxBacklog int64
}

// TargetName returns the one spelling of a name that may come in any letter case.
func TargetName(name string) string { return strings.ToLower(name) }

func (r *reader) targets(section ast.Node) (map[string]Target, error) {
	entries, err := r.entries(section)
	if err != nil {
		return nil, err
	}
	targets, owners := map[string]Target{}, map[string]string{}
	for _, entry := range entries {
		name := TargetName(keyOf(entry))
		if _, repeated := targets[name]; repeated {
			return nil, r.errorf(entry.Key, "target %q is declared twice; letter case does not count", name)
		}
		target, err := r.target(entry)
		if err != nil {
			return nil, err
		}
		// Each target numbers a stream's rows from 1, so file names would collide.
		if owner, taken := owners[target.Dir]; taken {
			return nil, r.errorf(entry.Key, "targets %q and %q have the same dir; give each its own", owner, name)
		}
		targets[name], owners[target.Dir] = target, name
	}
	return targets, nil
}

func (r *reader) target(entry *ast.MappingValueNode) (Target, error) {
	t := Target{RollEvery: DefaultRollEvery, RollSize: DefaultRollSize}
	err := r.fields(entry.Value, map[string]field{
		"type":        scalar(r, &t.Type, choice("csv", "tsv", "jsonl", "parquet", "http", "postgres", "kafka", "discard")),
		"compress":    scalar(r, new(string), choice("none", "gzip", "zstd")),
		"dir":         scalar(r, &t.Dir, r.parsePath),
		"roll_every":  scalar(r, &t.RollEvery, parseDuration),
		"roll_size":   scalar(r, &t.RollSize, ParseSize),
		"keep":        scalar(r, &t.Keep, parseKeep),
		"max_backlog": scalar(r, &t.MaxBacklog, ParseSize),
	})
	switch {
	case err != nil:
		return t, err
	case t.Type == "":
		return t, r.errorf(entry.Key, `target %q needs a type, such as "type: csv"`, keyOf(entry))
	case t.Dir == "":
		return t, r.errorf(entry.Key, "target %q needs a dir, the folder for its files", keyOf(entry))
	}
	return t, nil
}

// choice accepts one word, and tells the words that are not supported from mistakes.
func choice(supported string, unsupported ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		switch word := strings.ToLower(text); {
		case word == supported:
			return word, nil
		case slices.Contains(unsupported, word):
			return "", fmt.Errorf("%q is not supported; use %s", text, supported)
		default:
			return "", fmt.Errorf("%q is unknown; use %s", text, supported)
		}
	}
}

func parseKeep(text string) (time.Duration, error) {
	if strings.EqualFold(text, "forever") {
		return 0, nil
	}
	keep, err := parseDuration(text)
	if err != nil {
		return 0, errors.New(err.Error() + ", or forever")
	}
	return keep, nil
}
