package deploy

import (
	"cmp"
	"errors"
	"strings"
)

func httpConnector(t *Target) connector {
	h, v := defaultHTTP(), t.Volt
	t.Type, t.HTTP, h.Format, v.SignatureName, v.SignatureHash = "http", h, "", "Signature", "sha1"
	var endpoint string
	var batched bool
	properties := withRowFormat(v, map[string]setter{
		"endpoint": func(text string) (err error) {
			endpoint = text
			h.URL, err = parseEndpoint(text)
			return err
		},
		"method":        property(&h.Method, choice([]string{"post", "get", "put"})),
		"batch.mode":    property(&batched, parseBool),
		"type":          property(&h.Format, choice([]string{"form", "csv"}, "avro")),
		"secret":        property(&v.SigningKey, parseSecret),
		"signatureName": property(&v.SignatureName, parseText),
		"signatureMethod": func(text string) error {
			method, err := choice([]string{"hmacsha1", "hmacsha256", "hmacsha512"}, "hmacmd5")(text)
			v.SignatureHash = strings.TrimPrefix(method, "hmac")
			return err
		},
	})
	return connector{properties, func() error {
		if batched {
			h.Format = cmp.Or(h.Format, "csv")
		} else {
			h.Format, h.BatchRows = cmp.Or(h.Format, "form"), 1
		}
		switch {
		case endpoint == "":
			return needs("endpoint")
		case batched != (h.Format == "csv"):
			return errors.New("sends type csv with batch.mode, and type form without")
		case batched && (h.Method == "get" || v.SigningKey != ""):
			return errors.New("takes the method get, and a secret, only without batch.mode")
		case batched && (!strings.Contains(endpoint, "%t") || !strings.Contains(endpoint, "%p") || !strings.Contains(endpoint, "%g")):
			return errors.New("needs %t, %p and %g in its endpoint for batch.mode")
		}
		return nil
	}}
}

// parseEndpoint respells Volt's placeholders. There is one partition.
func parseEndpoint(text string) (Secret, error) {
	plain := strings.NewReplacer("%t", "{stream}", "%p", "0", "%g", "{stream}", "%d", "{stream}")
	if _, err := parseHTTPURL(plain.Replace(text)); err != nil {
		return "", errors.New("expected a URL such as https://host/%t, with special characters percent-encoded")
	}
	if strings.Contains(text, "/webhdfs/v1") {
		return "", errors.New("WebHDFS is not supported")
	}
	return Secret(strings.NewReplacer("%t", "{stream}", "%p", "0", "%g", "{generation}", "%d", "{hour}").Replace(text)), nil
}
