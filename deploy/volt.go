package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Volt holds what a target of Volt's deployment file has beyond weir's own settings.
type Volt struct {
	// SkipInternals leaves out the six metadata columns.
	SkipInternals bool
	// Zone is that of the timestamps in rows. Nil means UTC.
	Zone   *time.Location
	Base64 bool

	// These are the file connector's.
	Nonce                            string
	Batched, WithSchema, UniqueNames bool
	// Delimiters is empty, or the separator, the quote, the escape and the line end.
	Delimiters []rune
	DateFormat DateFormat

	// These are the http connector's. SignatureHash is "sha1", "sha256" or "sha512".
	SigningKey                   Secret
	SignatureName, SignatureHash string

	// Lowercase is the jdbc connector's.
	Lowercase bool
}

// Anchor makes the folders of Volt's targets absolute. They start at the data
// folder, which Volt's file does not name.
func (d *Deployment) Anchor(data string) error {
	root, err := filepath.Abs(data)
	for name, target := range d.Export {
		if target.Dir != "" && !filepath.IsAbs(target.Dir) {
			target.Dir = filepath.Join(root, target.Dir)
			d.Export[name] = target
		}
	}
	return err
}

// A voltReader translates Volt's deployment file.
type voltReader struct {
	*reader
	*Deployment
}

func (r *reader) volt(top *element) (*Deployment, error) {
	v := voltReader{r, &Deployment{}}
	if len(top.children) == 0 {
		return nil, &Error{r.path, 1, "expected Volt's <deployment> element"}
	}
	for i, root := range top.children {
		if i > 0 || root.name != "deployment" {
			return nil, v.errorAt(root, "Volt's file holds one deployment, and nothing else such as %q", root.name)
		}
	}
	for _, section := range top.children[0].children {
		if err := v.section(section); err != nil {
			return nil, err
		}
	}
	return v.Deployment, nil
}

func (v voltReader) errorAt(e *element, format string, args ...any) error {
	return &Error{v.path, e.line, fmt.Sprintf(format, args...)}
}

func (v voltReader) unused(name string) {
	if !slices.Contains(v.Unused, name) {
		v.Unused = append(v.Unused, name)
	}
}

// protections says what to do instead of each section that asks for protection.
var protections = map[string]string{
	"security": "give roles their passwords and privileges in SQL",
	"ssl":      "TLS needs the tls section of weir's own deployment file",
	"https":    "put a proxy in front of the HTTP address",
}

func (v voltReader) section(e *element) error {
	switch name := strings.ToLower(e.name); {
	case name == "export":
		return v.export(e)
	case name == "import":
		return v.imports(e)
	case name == "httpd" && e.child("https") != nil:
		if err := v.refuseProtection(e.child("https")); err != nil {
			return err
		}
	case protections[name] != "":
		if err := v.refuseProtection(e); err != nil {
			return err
		}
	}
	v.unused(e.name)
	return nil
}

// refuseProtection lets a section pass only if it is empty or says that it is off.
func (v voltReader) refuseProtection(e *element) error {
	on, err := v.enabled(e)
	if err != nil || !on || len(e.children) == 0 && strings.TrimSpace(e.text) == "" {
		return err
	}
	return v.errorAt(e, "the %s section is not supported, and weir does not start without the protection that it asks for; remove it: %s",
		e.name, protections[strings.ToLower(e.name)])
}

func (v voltReader) enabled(e *element) (on bool, err error) {
	on = true
	if flag := e.child("enabled"); flag != nil {
		err = v.set("enabled", flag, property(&on, parseBool))
	}
	return on, err
}

// set takes an empty value for one that is left out, since real files have such.
func (v voltReader) set(name string, value *element, set setter) error {
	written := value.text
	// A delimiter may be a tab or a blank.
	if length := len([]rune(written)); (name != "delimiters" || length != 4) && (name != "separator" || length != 1) {
		written = strings.TrimSpace(written)
	}
	if written == "" {
		return nil
	}
	if err := v.parseValue(written, set); err != nil {
		return v.errorAt(value, "%s: %v", name, err)
	}
	return nil
}

func (v voltReader) export(section *element) error {
	if v.Export == nil {
		v.Export = map[string]Target{}
	}
	on, err := v.enabled(section)
	if err != nil || !on {
		v.unused("export (disabled)")
		return err
	}
	for _, e := range section.children {
		switch e.name {
		case "enabled":
		case "configuration":
			if err := v.configuration(e); err != nil {
				return err
			}
		default:
			return v.errorAt(e, "%q is not supported in the export section, which holds a configuration for each target", e.name)
		}
	}
	return nil
}

func (v voltReader) configuration(e *element) error {
	name, kind := "", "file"
	if label := cmp.Or(e.child("target"), e.child("stream")); label != nil {
		name = strings.TrimSpace(label.text)
	}
	if on, err := v.enabled(e); err != nil || !on {
		v.unused(fmt.Sprintf("target %s (disabled)", TargetName(name)))
		return err
	}
	attributes := map[string]setter{
		"type":                 property(&kind, choice([]string{"file", "http", "jdbc", "kafka"}, "elasticsearch", "custom", "kinesis", "rabbitmq")),
		"exportconnectorclass": func(string) error { return errors.New("a custom connector in Java is not supported") },
		"threadpool":           v.ignore("threadpool"),
	}
	if err := v.attributes(e, attributes, "target", "stream", "enabled", "property"); err != nil {
		return err
	}
	target, err := v.connector(e, kind)
	if err != nil {
		return err
	}
	if err := addTarget(v.Export, name, target); err != nil {
		return v.errorAt(e, "%v", err)
	}
	return nil
}

// attributes sets those of a configuration. The others are the ones that its caller reads.
func (v voltReader) attributes(e *element, setters map[string]setter, others ...string) error {
	for _, child := range e.children {
		if set := setters[child.name]; set != nil {
			if err := v.set(child.name, child, set); err != nil {
				return err
			}
		} else if !slices.Contains(others, child.name) {
			return v.errorAt(child, "unknown attribute %q; a configuration has a target or a format, a type, enabled and properties", child.name)
		}
	}
	return nil
}

func (v voltReader) ignore(name string) setter {
	return func(string) error {
		v.unused(name)
		return nil
	}
}
