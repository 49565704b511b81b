package deploy

import (
	"reflect"
	"strings"
	"testing"
)

func TestImporters(t *testing.T) {
	d, err := read(`import:
  Feed: {type: kafka, brokers: [h:1, 127.0.0.1:2], topic: t, into: 'Shop."a.""B"', columns: [ID, '"N"'], delimiter: "\t", start: latest, lost_offsets: skip,
    sasl: {mechanism: plain, user: u, password: s3cret}}
export:
  out: {type: kafka, brokers: h:1, format: json, compress: zstd}`)
	if err != nil {
		t.Fatal(err)
	}
	want := Importer{
		Kafka: Kafka{Brokers: []string{"h:1", "127.0.0.1:2"}, SASL: &KafkaSASL{"plain", "u", "s3cret"}}, Topic: "t", DeadLetters: "t-dead-letters",
		Format: "csv", Delimiter: '\t', Into: []string{"shop", `a."B`}, Columns: []string{"id", "N"}, StartAtEnd: true, SkipLost: true,
	}
	if !reflect.DeepEqual(d.Import["feed"], want) {
		t.Errorf("got %+v", d.Import)
	}
	if got := strings.Join(d.Describe(), "\n"); got != `target "out": kafka, json to the topic {stream}, zstd`+"\n"+
		`importer "feed": csv from the topic t into shop.a."B, bad messages to t-dead-letters` {
		t.Errorf("got %s", got)
	}
}

func TestKafkaMistakes(t *testing.T) {
	importer := func(more string) string { return "import: {a: {type: kafka, brokers: h:1, topic: t, " + more + "}}" }
	volt := func(more string) string {
		return `<deployment><import><configuration type="kafka"><property name="brokers">h:1</property><property name="topics">t</property>
			<property name="procedure">p</property><property name=` + more + `</property></configuration></import></deployment>`
	}
	for text, want := range map[string]string{
		"import: {a: {topic: t}}":                          "needs a type",
		"import: {a: {type: kafka, topic: t}}":             "needs brokers",
		importer("format: json"):                           "needs either into",
		importer("into: s, call: p"):                       "needs either into",
		importer("call: p, format: json"):                  "takes the format csv",
		importer("into: s, format: avro"):                  `"avro" is not supported`,
		importer("into: s, format: json, delimiter: ';'"):  "only with the format csv",
		importer("into: a.b.c"):                            "is not a name",
		importer("into: s."):                               "is not a name",
		importer("into: s, columns: [a, A]"):               "given twice",
		importer("into: s, dead_letters: t"):               "another topic",
		importer("into: s, delimiter: ab"):                 "not one ASCII character",
		"export: {a: {type: kafka}}":                       "needs brokers",
		"export: {a: {type: kafka, topic: 'a/{stream}'}}":  "not the name of a topic",
		"export: {a: {type: kafka, message_size: 10}}":     "less than 1KiB",
		volt(`"sasl.jaas.config">M required key="s3cret"`): "expected a login module",
		volt(`"sasl.mechanism">PLAIN`):                     "does not use",
		volt(`"security.protocol">SASL_SSL`):               "needs sasl.mechanism",
		volt(`"ssl.keystore.password">s3cret`):             `"ssl.keystore.password" is not supported`,
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
