package expr

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// A Signature is the name, parameters and result of one overload.
type Signature struct {
	Name   string
	Params []Slot
	// Variadic means that the last parameter stands for one or more arguments.
	Variadic bool
	Result   Slot
	// Set means that the function returns rows, of several Columns or of the Result.
	Set     bool
	Columns []Slot
}

// A Slot is a parameter or a result: a type, or a pattern of types.
type Slot struct {
	Name    string
	Type    types.Type
	Pattern Pattern
	// Default is the text of an optional parameter's value.
	Default  string
	Optional bool
}

// A Pattern is one of PostgreSQL's polymorphic types.
type Pattern uint8

// The patterns.
const (
	Concrete           Pattern = iota
	Any                        // any type, left as it is
	AnyElement                 // the same type in each such slot
	AnyNonArray                // as AnyElement, but no array
	AnyArray                   // an array of AnyElement
	AnyCompatible              // the common type of all such slots
	AnyCompatibleArray         // an array of AnyCompatible
)

var patternNames = [...]string{"", "any", "anyelement", "anynonarray", "anyarray", "anycompatible", "anycompatiblearray"}

// String returns the slot as a function's declaration shows it.
func (s Slot) String() string {
	text := patternNames[s.Pattern]
	if s.Pattern == Concrete {
		text = s.Type.String()
	}
	switch {
	case s.Optional && s.Type.Kind == types.Text:
		text += " = " + QuoteLiteral(s.Default)
	case s.Optional:
		text += " = " + s.Default
	}
	return strings.TrimSpace(s.Name + " " + text)
}

// String returns the name and parameters as a call is written.
func (s *Signature) String() string {
	switch {
	case !s.IsOperator() && !s.Variadic:
		return s.Name + "(" + join(s.Params, ", ") + ")"
	case s.Variadic:
		return s.Name + "(" + join(s.Params, ", ") + ", ...)"
	case len(s.Params) == 1:
		return s.Name + " " + s.Params[0].String()
	}
	return join(s.Params, " "+s.Name+" ")
}

// IsOperator reports whether the name is made of symbols.
func (s *Signature) IsOperator() bool { return isOperator(s.Name) }

func isOperator(name string) bool { return name != "" && strings.Trim(name, "+-*/<>=~!@#%^&|`?") == "" }

// MustParseSignature reads a signature as a program declares it, and panics if it
// is malformed. Types go by their pg_type names:
//
//	+(int4, int4) int4
//	concat_ws(text, ...any) text
//	make_interval(years int4=0, months int4=0) interval
//	unnest(anyarray) setof anyelement
//	jsonb_each(jsonb) setof key text, value jsonb
func MustParseSignature(text string) Signature {
	name, rest, _ := strings.Cut(text, "(")
	params, result, _ := strings.Cut(rest, ") ")
	s := Signature{Name: name, Variadic: strings.Contains(params, "...")}
	s.Params = parseSlots(strings.Replace(params, "...", "", 1))
	result, s.Set = strings.CutPrefix(result, "setof ")
	if results := parseSlots(result); len(results) == 1 {
		s.Result = results[0]
	} else {
		s.Result, s.Columns = Slot{Type: types.Record.Type()}, results
	}
	return s
}

func parseSlots(list string) (slots []Slot) {
	if list == "" {
		return nil
	}
	for text := range strings.SplitSeq(list, ", ") {
		slots = append(slots, parseSlot(text))
	}
	return slots
}

func parseSlot(text string) (slot Slot) {
	text, slot.Default, slot.Optional = strings.Cut(text, "=")
	if name, rest, named := strings.Cut(text, " "); named {
		slot.Name, text = name, rest
	}
	for pattern, name := range patternNames {
		if name == text {
			slot.Pattern = Pattern(pattern)
			return slot
		}
	}
	name, array := strings.CutSuffix(text, "[]")
	var err error
	if slot.Type, err = types.Lookup(name, nil, array); err != nil {
		panic(fmt.Sprintf("expr: bad signature: %v", err))
	}
	return slot
}
