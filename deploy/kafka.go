package deploy

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// Kafka says how to reach a Kafka cluster.
type Kafka struct {
	Brokers []string
	// TLS and SASL are nil unless they are used.
	TLS  *KafkaTLS
	SASL *KafkaSASL
}

// KafkaTLS says whom to trust, and who we are.
type KafkaTLS struct {
	// Authorities is PEM text. It is empty if the system's are trusted.
	Authorities string
	// Client is the certificate to show to the brokers, or nil.
	Client *tls.Certificate
}

// KafkaSASL is a login at the brokers.
type KafkaSASL struct {
	// Mechanism is plain, scram-sha-256 or scram-sha-512.
	Mechanism, User string
	Password        Secret
}

// Options returns what every client of these brokers starts from.
func (k *Kafka) Options() []kgo.Opt {
	options := []kgo.Opt{kgo.SeedBrokers(k.Brokers...), kgo.ClientID("weir"), kgo.DisableClientMetrics()}
	if k.TLS != nil {
		options = append(options, kgo.DialTLSConfig(k.TLS.config()))
	}
	if k.SASL != nil {
		options = append(options, kgo.SASL(k.SASL.mechanism()))
	}
	return options
}

func (t *KafkaTLS) config() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.Authorities != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(t.Authorities))
	}
	if t.Client != nil {
		config.Certificates = []tls.Certificate{*t.Client}
	}
	return config
}

func (s *KafkaSASL) mechanism() sasl.Mechanism {
	switch login := (scram.Auth{User: s.User, Pass: string(s.Password)}); s.Mechanism {
	case "scram-sha-256":
		return login.AsSha256Mechanism()
	case "scram-sha-512":
		return login.AsSha512Mechanism()
	}
	return plain.Auth{User: s.User, Pass: string(s.Password)}.AsMechanism()
}

// kafkaFields returns the keys that every section with brokers has.
func (r *reader) kafkaFields(k *Kafka) map[string]field {
	return map[string]field{
		"brokers": func(entry *ast.MappingValueNode) (err error) { k.Brokers, err = r.brokers(entry); return err },
		"tls":     func(entry *ast.MappingValueNode) (err error) { k.TLS, err = r.kafkaTLS(entry); return err },
		"sasl":    func(entry *ast.MappingValueNode) (err error) { k.SASL, err = r.kafkaSASL(entry); return err },
	}
}

func (r *reader) brokers(entry *ast.MappingValueNode) ([]string, error) {
	return r.list(entry, parseBrokers)
}

// list reads a list, or one value with commas.
func (r *reader) list(entry *ast.MappingValueNode, parse func(string) ([]string, error)) (all []string, err error) {
	values := []ast.Node{entry.Value}
	if list, ok := entry.Value.(*ast.SequenceNode); ok {
		values = list.Values
	}
	for _, value := range values {
		var some []string
		if err := scalar(r, &some, parse)(&ast.MappingValueNode{Key: entry.Key, Value: rejoined(value)}); err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

// rejoined mends a host:port in a list inside { }, which the YAML library takes for a key and its value.
func rejoined(node ast.Node) ast.Node {
	pair, ok := node.(*ast.MappingNode)
	if !ok || len(pair.Values) != 1 {
		return node
	}
	port, err := plainText(pair.Values[0].Value)
	if err != nil {
		return node
	}
	whole := *pair.Values[0].Key.GetToken()
	whole.Value += ":" + port
	return ast.String(&whole)
}

func parseBrokers(text string) (brokers []string, err error) {
	for broker := range strings.SplitSeq(text, ",") {
		if broker, err = parseAddress(strings.TrimSpace(broker)); err != nil {
			return nil, fmt.Errorf("%q is not a host and port, such as 127.0.0.1:9092, or several of them", text)
		}
		brokers = append(brokers, broker)
	}
	return brokers, nil
}

// kafkaTLS reads true, false, or the files of a private authority and of a client certificate.
func (r *reader) kafkaTLS(section *ast.MappingValueNode) (*KafkaTLS, error) {
	t := &KafkaTLS{}
	if _, isMapping := section.Value.(*ast.MappingNode); !isMapping {
		var on bool
		if err := scalar(r, &on, parseBool)(section); err != nil || !on {
			return nil, err
		}
		return t, nil
	}
	var cert, key string
	err := r.fields(section.Value, map[string]field{
		"ca": scalar(r, &t.Authorities, r.readAuthorities), "cert": scalar(r, &cert, r.parsePath), "key": scalar(r, &key, r.parsePath),
	})
	if err == nil && cert+key != "" {
		t.Client, err = r.keyPair(section, cert, key)
	}
	return t, err
}

func (r *reader) kafkaSASL(section *ast.MappingValueNode) (*KafkaSASL, error) {
	s := &KafkaSASL{}
	err := r.fields(section.Value, map[string]field{
		"mechanism": scalar(r, &s.Mechanism, choice([]string{"plain", "scram-sha-256", "scram-sha-512"}, "gssapi", "oauthbearer", "aws_msk_iam")),
		"user":      scalar(r, &s.User, parseText),
		"password":  scalar(r, &s.Password, parseSecret),
	})
	if err == nil && (s.Mechanism == "" || s.User == "" || s.Password == "") {
		err = r.errorf(section.Key, "sasl needs mechanism, user and password")
	}
	return s, err
}

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

func parseTopic(text string) (string, error) {
	if !topicName.MatchString(text) || text == "." || text == ".." {
		return "", fmt.Errorf("%q is not the name of a topic, which has up to 249 letters, digits, dots, dashes and underscores", text)
	}
	return text, nil
}
