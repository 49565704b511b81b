package deploy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// The defaults of a target.
const (
	DefaultRollEvery = time.Hour
	DefaultRollSize  = 256 << 20
	DefaultTimeout   = 30 * time.Second
	DefaultBatchRows = 10_000
	DefaultBatchSize = 1 << 20
)

// fileTypes are the types of target that write files.
var fileTypes = []string{"csv", "tsv", "jsonl", "parquet"}

// A Target is one entry of the export section. Only the fields of its type are set.
type Target struct {
	Type string
	// MaxBacklog is in bytes. Zero means a quarter of the data folder's disk.
	MaxBacklog int64
	// Compress is the name of a codec or "none", or "" if the file does not say.
	Compress string

	// Dir is the absolute path of the folder for the files.
	Dir       string
	RollEvery time.Duration
	RollSize  int64
	// Keep is how long finished files stay. Zero means forever.
	Keep time.Duration

	HTTP     *HTTP
	Postgres *Postgres
	Kafka    *KafkaTarget
	// Volt is set for a target of Volt's deployment file.
	Volt *Volt
}

// TargetName returns the one spelling of a name that may come in any letter case.
func TargetName(name string) string { return strings.ToLower(name) }

func (r *reader) targets(section ast.Node) (map[string]Target, error) {
	entries, err := r.entries(section)
	if err != nil {
		return nil, err
	}
	targets := map[string]Target{}
	for _, entry := range entries {
		target, err := r.target(entry)
		if err != nil {
			return nil, err
		}
		if err := addTarget(targets, keyOf(entry), target); err != nil {
			return nil, r.errorf(entry.Key, "%v", err)
		}
	}
	return targets, nil
}

func addTarget(targets map[string]Target, name string, target Target) error {
	if name = TargetName(name); name == "" {
		return errors.New("a target needs a name")
	}
	if _, repeated := targets[name]; repeated {
		return fmt.Errorf("target %q is declared twice; letter case does not count", name)
	}
	// Each target numbers a stream's rows from 1, so file names would collide.
	for owner, other := range targets {
		switch {
		case target.Dir == "" || target.Dir != other.Dir:
		case target.Volt == nil:
			return fmt.Errorf("targets %q and %q have the same dir; give each its own", owner, name)
		case target.Volt.Nonce == other.Volt.Nonce:
			return fmt.Errorf("targets %q and %q have the same outdir and nonce; give each its own", owner, name)
		}
	}
	targets[name] = target
	return nil
}

// target reads the type first, since that says which other keys there are.
func (r *reader) target(entry *ast.MappingValueNode) (t Target, err error) {
	entries, err := r.entries(entry.Value)
	if err != nil {
		return t, err
	}
	at := slices.IndexFunc(entries, hasKey("type"))
	if at < 0 {
		return t, r.errorf(entry.Key, `target %q needs a type, such as "type: csv"`, keyOf(entry))
	}
	fields := map[string]field{
		"type":        scalar(r, &t.Type, choice(slices.Concat(fileTypes, []string{"http", "postgres", "kafka", "discard"}))),
		"max_backlog": scalar(r, &t.MaxBacklog, ParseSize),
	}
	if err := fields["type"](entries[at]); err != nil {
		return t, err
	}
	maps.Copy(fields, r.fieldsOfType(&t))
	if err := r.fields(entry.Value, fields); err != nil {
		return t, err
	}
	if missing := t.missing(); missing != "" {
		return t, r.errorf(entry.Key, "target %q needs %s", keyOf(entry), missing)
	}
	return t, nil
}

// fieldsOfType sets the defaults of a target's type, and returns its keys.
func (r *reader) fieldsOfType(t *Target) map[string]field {
	switch t.Type {
	case "discard":
		return nil
	case "http":
		return r.httpFields(t)
	case "postgres":
		return r.postgresFields(t)
	case "kafka":
		return r.kafkaTargetFields(t)
	}
	t.RollEvery, t.RollSize = DefaultRollEvery, DefaultRollSize
	return map[string]field{
		"compress":   scalar(r, &t.Compress, choice([]string{"none", "gzip", "zstd"})),
		"dir":        scalar(r, &t.Dir, r.parsePath),
		"roll_every": scalar(r, &t.RollEvery, parseDuration),
		"roll_size":  scalar(r, &t.RollSize, ParseSize),
		"keep":       scalar(r, &t.Keep, parseKeep),
	}
}

// missing describes a required key that the target lacks.
func (t *Target) missing() string {
	switch {
	case t.HTTP != nil && t.HTTP.URL == "":
		return "a url, where its batches go"
	case t.Postgres != nil && t.Postgres.URL == "":
		return "a url, such as postgres://user@host/database"
	case t.Kafka != nil && len(t.Kafka.Brokers) == 0:
		return "brokers, such as [127.0.0.1:9092]"
	case slices.Contains(fileTypes, t.Type) && t.Dir == "":
		return "a dir, the folder for its files"
	}
	return ""
}

// choice accepts some words, and tells those that are not supported from mistakes.
func choice(supported []string, unsupported ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		switch word := strings.ToLower(text); {
		case slices.Contains(supported, word):
			return word, nil
		case slices.Contains(unsupported, word):
			return "", fmt.Errorf("%q is not supported; use %s", text, alternatives(supported))
		default:
			return "", fmt.Errorf("%q is unknown; use %s", text, alternatives(supported))
		}
	}
}

func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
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
