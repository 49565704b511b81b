package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// An Importer is one entry of the import section.
type Importer struct {
	Kafka
	Topic, DeadLetters string
	// Format is "csv" or "json". Delimiter and Null are for the first.
	Format    string
	Delimiter byte
	Null      string
	// One of Into and Call is set: the parts of the name of a relation, or of a procedure.
	Into, Call []string
	// Columns are those that messages supply. None means all.
	Columns []string
	// Role is empty for the first superuser.
	Role string
	// Group is a consumer group that says where to start, and is told how far the importer is.
	Group string
	// StartAtEnd leaves out what the topic holds when the importer first sees it.
	StartAtEnd bool
	// SkipLost goes on after offsets that the topic no longer has.
	SkipLost bool
	// Volt reads fields as Volt reads the arguments of a procedure.
	Volt bool
}

func defaultImporter() Importer { return Importer{Format: "csv", Delimiter: ','} }

func (r *reader) importers(section ast.Node) (map[string]Importer, error) {
	entries, err := r.entries(section)
	if err != nil {
		return nil, err
	}
	importers := map[string]Importer{}
	for _, entry := range entries {
		importer, err := r.importer(entry)
		if err != nil {
			return nil, err
		}
		if err := addImporter(importers, keyOf(entry), importer); err != nil {
			return nil, r.errorf(entry.Key, "%v", err)
		}
	}
	return importers, nil
}

func (r *reader) importer(entry *ast.MappingValueNode) (Importer, error) {
	i, kind := defaultImporter(), ""
	fields := map[string]field{
		"type":         scalar(r, &kind, choice([]string{"kafka"}, "kinesis")),
		"topic":        scalar(r, &i.Topic, parseTopic),
		"dead_letters": scalar(r, &i.DeadLetters, parseTopic),
		"format":       scalar(r, &i.Format, choice(messageFormats, "avro", "protobuf")),
		"delimiter":    scalar(r, &i.Delimiter, parseDelimiter),
		"null_text":    scalar(r, &i.Null, parseText),
		"into":         scalar(r, &i.Into, qualifiedName(2)),
		"call":         scalar(r, &i.Call, qualifiedName(3)),
		"columns":      func(entry *ast.MappingValueNode) (err error) { i.Columns, err = r.columns(entry); return err },
		"role":         scalar(r, &i.Role, parseText),
		"group":        scalar(r, &i.Group, parseText),
		"start":        scalar(r, &i.StartAtEnd, either("earliest", "latest")),
		"lost_offsets": scalar(r, &i.SkipLost, either("stop", "skip")),
	}
	maps.Copy(fields, r.kafkaFields(&i.Kafka))
	if err := r.fields(entry.Value, fields); err != nil {
		return i, err
	}
	if kind == "" {
		return i, r.errorf(entry.Key, `importer %q needs a type, such as "type: kafka"`, keyOf(entry))
	}
	return i, nil
}

// addImporter completes an importer, and checks its settings against each other.
func addImporter(importers map[string]Importer, name string, i Importer) error {
	if name = strings.ToLower(name); name == "" {
		return errors.New("an importer needs a name")
	}
	if _, repeated := importers[name]; repeated {
		return fmt.Errorf("importer %q is declared twice; letter case does not count", name)
	}
	i.DeadLetters = cmp.Or(i.DeadLetters, i.Topic+"-dead-letters")
	if mistake := i.mistake(); mistake != "" {
		return fmt.Errorf("importer %q %s", name, mistake)
	}
	importers[name] = i
	return nil
}

func (i Importer) mistake() string {
	switch {
	case len(i.Brokers) == 0:
		return "needs brokers, such as [127.0.0.1:9092]"
	case i.Topic == "":
		return "needs a topic"
	case (i.Into == nil) == (i.Call == nil):
		return "needs either into, a stream or table, or call, a procedure"
	case i.Call != nil && (i.Format != "csv" || i.Columns != nil):
		return "calls a procedure, which takes the format csv and no columns"
	case i.Format != "csv" && (i.Delimiter != ',' || i.Null != ""):
		return "takes a delimiter and null_text only with the format csv"
	case strings.ContainsAny(i.Null, "\"\r\n"+string(i.Delimiter)):
		return "has a quote, a line break or the delimiter in its null_text"
	case i.DeadLetters == i.Topic || !topicName.MatchString(i.DeadLetters):
		return "needs another topic for its dead_letters"
	}
	return ""
}

func (i Importer) describe() string {
	destination := "into " + strings.Join(i.Into, ".")
	if i.Call != nil {
		destination = "to the procedure " + strings.Join(i.Call, ".")
	}
	return fmt.Sprintf("%s from the topic %s %s, bad messages to %s", i.Format, i.Topic, destination, i.DeadLetters)
}

// either accepts two words, and reports whether it is the second.
func either(no, yes string) func(string) (bool, error) {
	return func(text string) (bool, error) {
		word, err := choice([]string{no, yes})(text)
		return word == yes, err
	}
}

func parseDelimiter(text string) (byte, error) {
	if len(text) != 1 || strings.ContainsAny(text, "\"\r\n\x00") {
		return 0, fmt.Errorf(`%q is not one ASCII character, such as ";" or "\t"`, text)
	}
	return text[0], nil
}

// namePart is a name of SQL, bare or quoted, and then a dot or the end.
var namePart = regexp.MustCompile(`^(?:([\pL_][\pL\d_$]*)|"((?:[^"]|"")+)")(?:\.|$)`)

// qualifiedName reads up to so many names with dots between them, as SQL does.
func qualifiedName(most int) func(string) ([]string, error) {
	return func(text string) (parts []string, err error) {
		for rest := text; rest != ""; {
			found := namePart.FindStringSubmatch(rest)
			if found == nil || len(parts) == most || strings.HasSuffix(text, ".") {
				return nil, fmt.Errorf("%q is not a name as SQL writes it", text)
			}
			parts, rest = append(parts, strings.Map(lowerASCII, found[1])+strings.ReplaceAll(found[2], `""`, `"`)), rest[len(found[0]):]
		}
		return parts, nil
	}
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func (r *reader) columns(entry *ast.MappingValueNode) (names []string, err error) {
	list, ok := entry.Value.(*ast.SequenceNode)
	if !ok || len(list.Values) == 0 {
		return nil, r.errorf(entry.Key, "columns: expected a list, such as [id, price]")
	}
	for _, value := range list.Values {
		var name []string
		if err := scalar(r, &name, qualifiedName(1))(&ast.MappingValueNode{Key: entry.Key, Value: value}); err != nil {
			return nil, err
		}
		if slices.Contains(names, name[0]) {
			return nil, r.errorf(entry.Key, "columns: %q is given twice", name[0])
		}
		names = append(names, name[0])
	}
	return names, nil
}
