package deploy

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"golang.org/x/text/encoding/htmlindex"
)

// An element is a part of Volt's file, in either of its forms. An XML attribute
// and a YAML scalar are each a child that has only text.
type element struct {
	name     string
	line     int
	text     string
	children []*element
}

// child returns the first child of a name, or nil.
func (e *element) child(name string) *element {
	for _, child := range e.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

func (e *element) add(name string, line int, text string) *element {
	child := &element{name: name, line: line, text: text}
	e.children = append(e.children, child)
	return child
}

// xmlTree returns an element whose children are the top of the file.
func (r *reader) xmlTree(text []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		// Text in UTF-16 has been converted, or its declaration could not have been read.
		if err != nil || strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	open := []*element{{}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			line, _ = decoder.InputPos()
			return nil, &Error{r.path, line, xmlMistake(err)}
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := parent.add(token.Name.Local, line, "")
			for _, attribute := range token.Attr {
				if attribute.Name.Space == "" && attribute.Name.Local != "xmlns" {
					e.add(attribute.Name.Local, line, attribute.Value)
				}
			}
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text += string(token)
		}
	}
}

// xmlMistake leaves out the library's quotes of the text, which may be part of a password.
func xmlMistake(err error) string {
	switch message := err.Error(); {
	case strings.Contains(message, "entity"):
		return "the XML has a stray &; write it as &amp;"
	case strings.Contains(message, "closed by"):
		return "the XML closes another element than the one that is open"
	case strings.Contains(message, "unexpected EOF"):
		return "the XML ends inside an element"
	case strings.Contains(message, "charset"), strings.Contains(message, "UTF-8"):
		return "the XML is not in the encoding that it declares, or that is unknown; save it as UTF-8"
	default:
		return "the XML is not well formed"
	}
}

// addYAML adds a key's value to an element. A list repeats its key.
func (r *reader) addYAML(parent *element, name string, line int, node ast.Node) error {
	switch node := node.(type) {
	case nil, *ast.NullNode:
		parent.add(name, line, "")
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		parent.add(name, line, node.GetToken().Value)
	case *ast.LiteralNode:
		parent.add(name, line, node.Value.Value)
	case *ast.SequenceNode:
		for _, item := range node.Values {
			if err := r.addYAML(parent, name, lineOf(item), item); err != nil {
				return err
			}
		}
	default:
		entries, err := r.entries(node)
		e := parent.add(name, line, "")
		for i := 0; i < len(entries) && err == nil; i++ {
			err = r.addYAML(e, strings.TrimSpace(keyOf(entries[i])), lineOf(entries[i].Key), entries[i].Value)
		}
		return err
	}
	return nil
}
