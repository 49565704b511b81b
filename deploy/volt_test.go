package deploy

import (
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// configuration returns a file with the target "a". Each property is a name, "=" and a value.
func configuration(kind string, properties ...string) string {
	text := `<deployment><export><configuration target="A" type="` + kind + `">`
	for _, property := range properties {
		name, value, _ := strings.Cut(property, "=")
		text += `<property name="` + name + `"><![CDATA[` + value + "]]></property>"
	}
	return text + "</configuration></export></deployment>"
}

const voltXML = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<deployment xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="d.xsd">
  <cluster hostcount="1"/><httpd enabled="true"><jsonapi/></httpd><snapshot/><commandlog/><metrics/><snapshot/>
  <security enabled="false" provider="hash"/><ssl/><import><configuration type="kafka" enabled="false"/></import>
  <export>
    <!-- Old files say stream. -->
    <configuration stream="A" exportconnectorclass="">
      <property name="nonce">
        café
      </property>
      <property name="outdir"/><property name="whatever"></property>
    </configuration>
    <configuration target="b" type="kafka" enabled="false"/>
  </export>
</deployment>`

const voltYAML = `deployment:
  cluster: {hostcount: 1}
  httpd: {enabled: true}
  snapshot:
  commandlog: {enabled: true, frequency: {time: 200}}
  metrics: {enabled: true}
  security: {enabled: false}
  ssl: {}
  import: {configuration: [{type: kafka, enabled: false}]}
  export:
    configuration:
    - {target: a, type: file, enabled: true, property: [{name: nonce, value: café}, {name: outdir, value: ""}]}
    - target: b
      enabled: false
`

func TestVoltForms(t *testing.T) {
	latin, _ := charmap.ISO8859_1.NewEncoder().String(strings.Replace(voltXML, "UTF-8", "ISO-8859-1", 1))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(voltXML, "UTF-8", "UTF-16", 1))
	want := &Deployment{
		Export: map[string]Target{"a": {
			Type: "csv", Dir: "/data/file_export", RollEvery: time.Hour, RollSize: math.MaxInt64,
			Volt: &Volt{Nonce: "café", DateFormat: "yyyyMMddHHmmss"},
		}},
		Unused: []string{"cluster", "httpd", "snapshot", "commandlog", "metrics", "security", "ssl", "import", "target b (disabled)"},
	}
	for _, text := range []string{voltXML, voltYAML, latin, wide} {
		got, err := read(text)
		if err == nil {
			err = got.Anchor("/data")
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.60q: got %+v, %v", text, got, err)
		}
	}
}

func TestVoltValues(t *testing.T) {
	file := func(property string) Target { return readTarget(t, configuration("file", "nonce=n", property)) }
	for text, want := range map[string]time.Duration{
		"5": 5 * time.Minute, "5s": 5 * time.Second, "5ss": 5 * time.Second, "5m": 5 * time.Minute, "5mn": 5 * time.Minute,
		"5h": 5 * time.Hour, "5HR": 5 * time.Hour, "5d": 120 * time.Hour, "5dy": 120 * time.Hour,
	} {
		if got := file("period=" + text).RollEvery; got != want {
			t.Errorf("period %s: got %v", text, got)
		}
	}
	for text, want := range map[string]string{`,""\n`: ",\"\"\n", `\t\'\\\r`: "\t'\\\r", `\1\u0000\000é`: "\x01\x00\x00é", " '';": " '';"} {
		if got := string(file("delimiters=" + text).Volt.Delimiters); got != want {
			t.Errorf("delimiters %s: got %q", text, got)
		}
	}
	for text, want := range map[string]string{"GMT": "+0000", "GMT+2": "+0200", "GMT-03:30": "-0330", "GMT+0545": "+0545", "PST": "-0800", "Europe/Paris": "+0100"} {
		if got := time.Unix(0, 0).In(file("timezone=" + text).Volt.Zone).Format("-0700"); got != want {
			t.Errorf("timezone %s: got %s", text, got)
		}
	}
	at := time.Date(2024, 3, 10, 0, 7, 9, 25e6, time.UTC)
	for text, want := range map[string]string{
		"yyyyMMddHHmmss": "20240310000709", "yy.M.d-k-h-K-a_SSS": "24.3.10-24-12-0-AM_025", "EEE_MMMM_D_u'o''clock'Z": "Sun_March_70_7o'clock+0000",
	} {
		format := file("dateformat=" + text).Volt.DateFormat
		if got := format.Format(at); got != want || !regexp.MustCompile("^"+format.Regexp()+"$").MatchString(got) {
			t.Errorf("dateformat %s: got %s, to match %s", text, got, format.Regexp())
		}
	}
	for text, want := range map[string]Secret{
		"jdbc:postgresql:d": "postgres://localhost/d?",
		"jdbc:postgresql://h:1,i:2/d?ssl=true&currentSchema=s&password=a+b%26": "postgres://h:1,i:2/d?password=a%20b%26&search_path=s&sslmode=verify-full",
	} {
		if got := readTarget(t, configuration("jdbc", "jdbcuser=u", "jdbcurl="+text)).Postgres.URL; got != want {
			t.Errorf("jdbcurl %s: got %s", text, string(got))
		}
	}
	if got := readTarget(t, configuration("jdbc", "jdbcuser=u", "jdbcurl=jdbc:postgresql:d", "jdbcpassword=${SET}", "maxpoolsize=3")); got.Postgres.Password != "x: ${y}" {
		t.Error("the password does not come from the environment")
	}
}

func within(sections string) string { return "<deployment>" + sections + "</deployment>" }

// No message may quote s3cret.
var voltMistakes = map[string]string{
	"<config/>":               `line 1: Volt's file holds one deployment, and nothing else such as "config"`,
	"<!-- -->":                "line 1: expected Volt's <deployment> element",
	"deployment:\nlisten: :1": `line 2: Volt's file holds one deployment, and nothing else such as "listen"`,
	"<deployment>\n<export>":  "line 2: the XML ends inside an element",
	within("a&s3cret"):        "line 1: the XML has a stray &",
	within("a<s3cret>"):       "line 1: the XML closes another element",

	within("\n<security enabled='true'/>"):                         "line 2: the security section is not supported",
	within("<security provider='kerberos'/>"):                      "line 1: the security section is not supported",
	within("<ssl enabled='1'><keystore password='s3cret'/></ssl>"): "line 1: the ssl section is not supported",
	within("<httpd><https enabled='true'/></httpd>"):               "line 1: the https section is not supported",
	"deployment:\n  ssl: {enabled: false}\n  SSL: true":            "line 3: the SSL section is not supported",
	within("<import><configuration type='kafka'/></import>"):       `line 1: the kafka importer needs the properties brokers, topics and procedure`,
	within("<export target='file'/>"):                              `line 1: "target" is not supported in the export section`,
	within("<export><configuration taget='a'/></export>"):          `line 1: unknown attribute "taget"`,
	within("<export><configuration enabled='ja'/></export>"):       `line 1: enabled: "ja" is neither`,

	within("<export><configuration exportconnectorclass='a.B'/></export>"):                              "line 1: exportconnectorclass: a custom connector in Java is not supported",
	within("<export><configuration><property name='nonce'>n</property></configuration></export>"):       "line 1: a target needs a name",
	"deployment: {export: {configuration: [{target: a, property: [{name: nonce, valeu: s3cret}]}]}}":    "line 1: a property has a name and one value",
	"deployment: {export: {configuration: [{target: a, type: http, type2: file}]}}":                     `line 1: unknown attribute "type2"`,
	strings.Replace(voltYAML, "enabled: false\n", "property: [{name: nonce, value: café}]\n", 1) + "\n": `line 13: targets "a" and "b" have the same outdir and nonce`,

	configuration("elasticsearch", "endpoint=h:1"):   `line 1: type: "elasticsearch" is not supported; use file, http, jdbc or kafka`,
	configuration("elasticsearch"):                   `line 1: type: "elasticsearch" is not supported`,
	configuration("custom"):                          `line 1: type: "custom" is not supported`,
	configuration("file"):                            "line 1: the file connector needs the property nonce",
	configuration("file", "nonce=../a"):              `line 1: nonce: "../a" cannot start a file's name`,
	configuration("file", "nonce=a", "nonce=b"):      `line 1: the property "nonce" is given twice`,
	configuration("file", "nonse=a"):                 `line 1: the property "nonse" is not supported; the file connector takes batched,`,
	configuration("file", "nonce=n", "retention=59"): "line 1: the file connector needs a retention that is no shorter",
	configuration("file", "period=1.5h"):             `line 1: period: "1.5h" is not a number of minutes`,
	configuration("file", "delimiters=,"):            `line 1: delimiters: "," is not four characters`,
	configuration("file", "dateformat=yyyy/MM"):      `line 1: dateformat: "yyyy/MM" cannot be part of a file's name`,
	configuration("file", "dateformat=YYYY"):         "line 1: dateformat: the pattern letters YYYY are not supported",
	configuration("file", "timezone=Mars"):           `line 1: timezone: "Mars" is not a time zone`,
	configuration("file", "binaryencoding=raw"):      `line 1: binaryencoding: "raw" is unknown`,

	configuration("http"):                                                            "line 1: the http connector needs the property endpoint",
	configuration("http", "endpoint=s3cret"):                                         "line 1: endpoint: expected a URL",
	configuration("http", "endpoint=http://h/webhdfs/v1/s3cret"):                     "line 1: endpoint: WebHDFS is not supported",
	configuration("http", "type=avro"):                                               `line 1: type: "avro" is not supported`,
	configuration("http", "endpoint=http://h", "type=csv"):                           "line 1: the http connector sends type csv with batch.mode",
	configuration("http", "endpoint=http://h/%t", "batch.mode=true"):                 "line 1: the http connector needs %t, %p and %g",
	configuration("http", "endpoint=http://h/%t%p%g", "batch.mode=true", "secret=s"): "line 1: the http connector takes the method get, and a secret, only without",

	configuration("jdbc", "jdbcuser=u"):                                 "line 1: the jdbc connector needs the property jdbcurl",
	configuration("jdbc", "jdbcurl=jdbc:postgresql:d"):                  "line 1: the jdbc connector needs the property jdbcuser",
	configuration("jdbc", "jdbcurl=jdbc:mysql://h?password=s3cret"):     "line 1: jdbcurl: jdbc:mysql is not supported",
	configuration("jdbc", "jdbcurl=jdbc:postgresql:d?sslfactory=a.B"):   "line 1: jdbcurl: the option sslfactory is not supported",
	configuration("jdbc", "jdbcurl=jdbc:postgresql:d?password=&s3cret"): "line 1: jdbcurl: expected a URL",
	configuration("jdbc", "jdbcdriver=oracle.Driver"):                   `line 1: jdbcdriver: "oracle.Driver" is not supported`,
}

func TestVoltMistakes(t *testing.T) {
	for text, want := range voltMistakes {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), "d.yaml, "+want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

// FuzzVoltProperty reaches the parser of each property, which mutations of a whole file seldom do.
func FuzzVoltProperty(f *testing.F) {
	for _, seed := range []string{`\1\u0000\\\n`, "yyyy'T'MM", "5hr", "GMT+02:00", "jdbc:postgresql://h/d?ssl=true", "http://h/%t%20%d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseDelimiters(text)
		_, _ = parseJavaZone(text)
		_, _ = parseJDBCURL(text)
		_, _ = parseEndpoint(text)
		if period, err := parsePeriod(text); err == nil && period <= 0 {
			t.Errorf("the period is %v", period)
		}
		if format, err := parseDateFormat(text); err == nil {
			name := format.Format(time.Date(2031, 12, 28, 23, 59, 10, 0, time.UTC))
			if !regexp.MustCompile("^" + format.Regexp() + "$").MatchString(name) {
				t.Errorf("%q does not match %s", name, format.Regexp())
			}
		}
	})
}
