//go:build peers

package differential

import (
	"embed"
	"iter"
	"slices"
	"strings"
)

// A kind is the name of a type. The kind "spelled" is a numeric whose equal values print differently.
type kind = string

//go:embed testdata
var testdata embed.FS

const (
	numbers = "int2 int4 int8 numeric float4 float8"
	moments = "date timestamp timestamptz"
	scalars = numbers + " " + moments + " bool text varchar char bytea uuid time interval"
	sorted  = scalars + " jsonb int4[] text[] numeric[] date[]"
)

var (
	families = map[string][]kind{
		"ANY":      strings.Fields(sorted + " json"),
		"SORTED":   strings.Fields(sorted),
		"SCALAR":   strings.Fields(scalars),
		"EXTREME":  strings.Fields(numbers + " " + moments + " text char bytea time interval int4[] text[]"),
		"NUMBER":   strings.Fields(numbers),
		"EXACT":    {"int2", "int4", "int8", "numeric"},
		"INTEGER":  {"int2", "int4", "int8"},
		"STRING":   {"text", "varchar", "char"},
		"TEMPORAL": strings.Fields(moments + " time interval"),
		"MOMENT":   strings.Fields(moments),
		"STAMP":    {"timestamp", "timestamptz"},
		"JSON":     {"json", "jsonb"},
		"ELEMENT":  {"int4", "text", "numeric", "date"},
	}
	// relatives are the families within which implicit casts abound.
	relatives = []string{"NUMBER", "STRING", "MOMENT"}

	modestValues, edgeValues, words = readValues("modest"), readValues("edge"), readValues("words")
	forms, aggregates               = readForms("forms"), readForms("aggregates")
)

// typeName returns the type of a column of kind k.
func typeName(k kind) string {
	switch k {
	case "char":
		return "char(3)"
	case "spelled":
		return "numeric"
	}
	return k
}

// A form is a way to build an expression; testdata/forms explains it.
type form struct {
	heading, result, text string
	total                 bool
}

// variable splits a name such as ELEMENT2[] into ELEMENT2, its family and "[]".
func variable(name string) (base string, family []kind, suffix string) {
	base = strings.TrimSuffix(name, "[]")
	return base, families[strings.TrimRight(base, "23")], name[len(base):]
}

// gives reports whether the form's result can be of kind k.
func (f form) gives(k kind) bool {
	_, family, suffix := variable(f.result)
	element, fits := strings.CutSuffix(k, suffix)
	return f.result == k || fits && slices.Contains(family, element)
}

// lines yields each line of a file with the heading above it.
func lines(file string) iter.Seq2[string, string] {
	content, err := testdata.ReadFile("testdata/" + file)
	if err != nil {
		panic(err)
	}
	return func(yield func(heading, line string) bool) {
		heading := ""
		for line := range strings.SplitSeq(string(content), "\n") {
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				heading = strings.Trim(line, "[]")
			case !yield(heading, line):
				return
			}
		}
	}
}

func readValues(wanted string) map[kind][]string {
	values := map[kind][]string{}
	for heading, line := range lines("values") {
		if name, list, _ := strings.Cut(line, " "); heading == wanted {
			values[name] = strings.Split(list, ";")
		}
	}
	return values
}

func readForms(file string) (list []form) {
	for heading, line := range lines(file) {
		f := form{heading: heading}
		line, f.total = strings.CutPrefix(line, "= ")
		f.result, f.text, _ = strings.Cut(line, " ")
		list = append(list, f)
	}
	return list
}
