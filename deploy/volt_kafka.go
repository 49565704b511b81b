package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// clientTuning, producerTuning and consumerTuning are the properties of Kafka's own clients
// that change neither what is sent nor who may read it. Exactly once overrides some, such as acks.
var (
	clientTuning   = []string{"client.id", "request.timeout.ms", "retry.backoff.ms", "reconnect.backoff.ms", "metadata.max.age.ms"}
	producerTuning = []string{"acks", "acks.retry.timeout", "retries", "linger.ms", "batch.size", "buffer.memory", "max.block.ms",
		"delivery.timeout.ms", "enable.idempotence", "max.in.flight.requests.per.connection"}
	consumerTuning = []string{"commit.policy", "fetch.max.bytes", "fetch.message.max.bytes", "max.partition.fetch.bytes", "max.poll.records",
		"max.poll.interval.ms", "poll.timeout.ms", "session.timeout.ms", "heartbeat.interval.ms", "socket.timeout.ms"}
)

// kafkaClient translates the properties that say how to reach the brokers.
func (v voltReader) kafkaClient(k *Kafka, tuning []string) connector {
	protocol, login, secured := "plaintext", &KafkaSASL{}, &KafkaTLS{}
	properties := map[string]setter{
		"security.protocol":       property(&protocol, choice([]string{"plaintext", "ssl", "sasl_plaintext", "sasl_ssl"})),
		"sasl.mechanism":          property(&login.Mechanism, choice([]string{"plain", "scram-sha-256", "scram-sha-512"}, "gssapi", "oauthbearer")),
		"sasl.jaas.config":        login.readJAAS,
		"ssl.truststore.location": property(&secured.Authorities, v.readAuthorities),
		"ssl.truststore.type":     property(new(string), choice([]string{"pem"}, "jks", "pkcs12")),
	}
	for _, name := range slices.Concat(clientTuning, tuning) {
		properties[name] = v.ignore(name)
	}
	return connector{properties, func() error {
		if strings.HasSuffix(protocol, "ssl") {
			k.TLS = secured
		}
		if strings.HasPrefix(protocol, "sasl") {
			k.SASL = login
		}
		switch {
		case k.SASL != nil && (login.Mechanism == "" || login.User == ""):
			return errors.New("needs sasl.mechanism and sasl.jaas.config for its security.protocol")
		case k.SASL == nil && *login != KafkaSASL{}, k.TLS == nil && secured.Authorities != "":
			return errors.New("has sasl or ssl properties that its security.protocol does not use")
		}
		return nil
	}}
}

var jaasOption = regexp.MustCompile(`(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s;]+))`)

// readJAAS never quotes its text, which holds the password.
func (s *KafkaSASL) readJAAS(text string) error {
	options := map[string]string{}
	for _, found := range jaasOption.FindAllStringSubmatch(text, -1) {
		options[found[1]] = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(found[2]) + found[3] + found[4]
	}
	if s.User, s.Password = options["username"], Secret(options["password"]); s.User == "" || s.Password == "" || len(options) > 2 {
		return errors.New(`expected a login module with username="..." and password="...", and no other option`)
	}
	return nil
}

func (v voltReader) kafkaConnector(t *Target) connector {
	k, prefix := defaultKafkaTarget(), "voltdbexport"
	t.Type, t.Kafka = "kafka", k
	client := v.kafkaClient(&k.Kafka, producerTuning)
	maps.Copy(client.properties, withRowFormat(t.Volt, map[string]setter{
		"bootstrap.servers":    property(&k.Brokers, parseBrokers),
		"metadata.broker.list": property(&k.Brokers, parseBrokers),
		"topic.prefix":         property(&prefix, parseTopic),
		"topic.key":            property(&k.Topics, byStream("topic", parseTopic)),
		"partition.key":        property(&k.Keys, byStream("column", func(name string) (string, error) { return strings.ToUpper(name), nil })),
		"type":                 property(&k.Format, choice([]string{"csv"}, "avro")),
		"compression.type":     property(&t.Compress, choice(kafkaCodecs)),
		"max.request.size":     property(&k.MessageSize, parseMessageSize),
	}))
	return connector{client.properties, func() error {
		if k.Topic = prefix + "{stream}"; k.Brokers == nil {
			return needs("bootstrap.servers")
		}
		return client.finish()
	}}
}

// byStream reads a list of the form stream.value,stream.value.
func byStream(what string, parse func(string) (string, error)) func(string) (map[string]string, error) {
	return func(text string) (_ map[string]string, err error) {
		values := map[string]string{}
		for pair := range strings.SplitSeq(text, ",") {
			stream, value, _ := strings.Cut(strings.TrimSpace(pair), ".")
			if values[strings.ToUpper(stream)], err = parse(value); err != nil || stream == "" || value == "" {
				return nil, fmt.Errorf("%q is not a list of the form stream.%s,stream.%[2]s", text, what)
			}
		}
		return values, nil
	}
}

func (v voltReader) imports(section *element) error {
	if len(section.children) == 0 {
		v.unused(section.name)
	}
	for _, e := range section.children {
		on, err := v.enabled(e)
		switch {
		case err != nil:
		case e.name != "configuration":
			err = v.errorAt(e, "%q is not supported in the import section, which holds a configuration for each importer", e.name)
		case on:
			err = v.kafkaImporter(e)
		default:
			v.unused(section.name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// kafkaImporter makes an importer for each topic. Its name, under which its
// offsets are kept, stays the same when other topics or configurations come and go.
func (v voltReader) kafkaImporter(e *element) error {
	i := defaultImporter()
	i.Volt, i.Group = true, "voltdb"
	if err := v.importAttributes(e, &i); err != nil {
		return err
	}
	var topics []string
	client := v.kafkaClient(&i.Kafka, consumerTuning)
	maps.Copy(client.properties, map[string]setter{
		"brokers":           property(&i.Brokers, parseBrokers),
		"topics":            property(&topics, parseTopics),
		"procedure":         property(&i.Call, qualifiedName(3)),
		"groupid":           property(&i.Group, parseText),
		"auto.offset.reset": property(&i.StartAtEnd, either("earliest", "latest")),
		"separator":         property(&i.Delimiter, parseDelimiter),
		"nullstring":        property(&i.Null, parseText),
		"weir.dead_letters": property(&i.DeadLetters, parseTopic),
		"weir.lost_offsets": property(&i.SkipLost, either("stop", "skip")),
	})
	if err := v.properties(e, "kafka", client.properties); err != nil {
		return err
	}
	if i.Brokers == nil || topics == nil || i.Call == nil {
		return v.errorAt(e, "the kafka importer needs the properties brokers, topics and procedure")
	}
	if err := client.finish(); err != nil {
		return v.errorAt(e, "the kafka importer %v", err)
	}
	procedure := strings.Join(i.Call, ".")
	if last := len(i.Call) - 1; last > 0 && i.Call[last] == "insert" {
		i.Into, i.Call = i.Call[:last], nil
	}
	if v.Import == nil {
		v.Import = map[string]Importer{}
	}
	for _, i.Topic = range topics {
		if err := addImporter(v.Import, i.Topic+"/"+procedure, i); err != nil {
			return v.errorAt(e, "%v", err)
		}
	}
	return nil
}

func (v voltReader) importAttributes(e *element, i *Importer) error {
	if kind := strings.TrimSpace(cmp.Or(e.child("type"), &element{text: "custom"}).text); !strings.EqualFold(kind, "kafka") {
		return v.errorAt(e, "the %q importer is not supported; only kafka is", kind)
	}
	var tabs bool
	attributes := map[string]setter{"format": property(&tabs, either("csv", "tsv")), "version": v.ignore("version"), "priority": v.ignore("priority")}
	if err := v.attributes(e, attributes, "type", "enabled", "property"); err != nil {
		return err
	}
	if tabs {
		i.Delimiter = '\t'
	}
	return nil
}

func parseTopics(text string) (topics []string, err error) {
	for topic := range strings.SplitSeq(text, ",") {
		if _, err = parseTopic(strings.TrimSpace(topic)); err != nil {
			return nil, fmt.Errorf("%q is not a list of topics, with commas between them", text)
		}
		topics = append(topics, strings.TrimSpace(topic))
	}
	return topics, nil
}
