package deploy

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Deployment is what a deployment file says. A setting that it leaves out is zero.
type Deployment struct {
	Listen string
	HTTP   string
	// Data is the absolute path of the data folder.
	Data   string
	Memory int64
	// TLS is the certificate and key that the tls section names.
	TLS *tls.Certificate
	// ConsoleHosts are more names by which browsers may reach the console.
	ConsoleHosts []string
	// Export holds the targets by TargetName. It is nil if the file has no
	// export section, and empty if the section is.
	Export map[string]Target
	// Cluster is nil for a server that stands alone.
	Cluster *Cluster
	// Import holds the importers by their names in lower case.
	Import map[string]Importer
	// Unused names the parts of Volt's file that do not apply to weir.
	Unused []string
}

// An Error is a mistake in a deployment file.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s, line %d: %s", e.Path, e.Line, e.Message) }

// Load reads and checks a deployment file, weir's or Volt's. Paths in weir's are
// relative to the file; for those in Volt's, see Anchor.
func Load(path string) (*Deployment, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the deployment file: %w", err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return (&reader{path: path, dir: dir, env: os.LookupEnv}).deployment(text)
}

func (r *reader) deployment(text []byte) (*Deployment, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.path, err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		top, err := r.xmlTree(text)
		if err != nil {
			return nil, err
		}
		return r.volt(top)
	}
	root, err := r.parse(text)
	if err != nil {
		return nil, err
	}
	if entries, _ := r.entries(root); !slices.ContainsFunc(entries, hasKey("deployment")) {
		return r.settings(root)
	}
	file := &element{}
	if err := r.addYAML(file, "", 1, root); err != nil {
		return nil, err
	}
	return r.volt(file.children[0])
}

func (r *reader) settings(root ast.Node) (*Deployment, error) {
	d := &Deployment{}
	err := r.fields(root, map[string]field{
		"listen":  scalar(r, &d.Listen, parseAddress),
		"http":    scalar(r, &d.HTTP, parseAddress),
		"data":    scalar(r, &d.Data, r.parsePath),
		"memory":  scalar(r, &d.Memory, ParseSize),
		"export":  func(entry *ast.MappingValueNode) (err error) { d.Export, err = r.targets(entry.Value); return err },
		"console": func(entry *ast.MappingValueNode) (err error) { d.ConsoleHosts, err = r.consoleHosts(entry); return err },
		"tls":     func(entry *ast.MappingValueNode) (err error) { d.TLS, err = r.certificate(entry); return err },
		"import":  func(entry *ast.MappingValueNode) (err error) { d.Import, err = r.importers(entry.Value); return err },
		"cluster": func(entry *ast.MappingValueNode) (err error) { d.Cluster, err = r.cluster(entry); return err },
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// parse returns the body of the file's one document, or nil if it is empty.
func (r *reader) parse(text []byte) (ast.Node, error) {
	file, err := parser.ParseBytes(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		message := syntax.GetMessage()
		if bytes.ContainsRune(text, '\u00a0') {
			message += "; the file has a no-break space, which YAML does not take for a space"
		}
		return nil, &Error{r.path, syntax.GetToken().Position.Line, message}
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", r.path, err)
	}
	var root ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, r.errorf(document.Body, "a deployment file holds only one YAML document")
		}
		root = document.Body
	}
	return root, nil
}
