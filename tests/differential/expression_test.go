//go:build peers

package differential

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// levels lists PostgreSQL's precedences, loosest first.
var levels = strings.Fields("or and not is comparison pattern other sum product power zone collate sign cast atom")

func level(name string) int { return slices.Index(levels, name) }

var atomLevel = level("atom")

// An expression is SQL text. Left and right are the loosest operators that are
// open to either side, and so could lose an operand to a neighbour.
type expression struct {
	text        string
	kind        kind
	left, right int
}

func atom(text string, k kind) expression { return expression{text, k, atomLevel, atomLevel} }

func (e expression) String() string { return e.text }

func (e expression) enclosed() expression { return atom("("+e.text+")", e.kind) }

// A scope is what an expression may read.
type scope struct {
	columns []expression
	// computed holds aggregates, window functions and grouped expressions, which subqueries do not see.
	computed []expression
	// outer holds the columns of the queries around this one.
	outer []expression
	// flat rules out subqueries.
	flat bool
}

func (s scope) all() []expression { return slices.Concat(s.columns, s.computed, s.outer) }

func (s scope) inner() scope { return scope{outer: slices.Concat(s.columns, s.outer)} }

// A generator makes one case, or one set of tables.
type generator struct {
	*rand.Rand
	// wild allows edge values, forms that can fail, and operands of other types.
	wild bool
	// parts lists the expressions built so far, innermost first.
	parts []string
	// casts spells out the casts that their operands may get implicitly.
	casts []string

	tables []table
	// reads is how many more tables the statement may read, which bounds its work.
	reads int
	names int
}

func pick[T any](g *generator, list []T) T { return list[g.IntN(len(list))] }

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func ofKind(list []expression, k kind) []expression {
	return filter(list, func(e expression) bool { return e.kind == k })
}

func (g *generator) oneOf(choices ...string) string { return pick(g, choices) }

func (g *generator) percent(chance int) bool { return g.IntN(100) < chance }

// maybe returns text, or more often than not nothing.
func (g *generator) maybe(text string) string { return g.oneOf(text, "", "") }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// kindOf picks from a family. In a query it favours the kinds of the columns at hand.
func (g *generator) kindOf(family []kind, s scope) kind {
	if g.wild {
		return pick(g, family)
	}
	present := filter(s.all(), func(e expression) bool { return slices.Contains(family, e.kind) })
	if len(present) > 0 && g.percent(90) {
		return pick(g, present).kind
	}
	return pick(g, filter(family, func(k kind) bool { return modestValues[k] != nil }))
}

// value returns a literal with no type.
func (g *generator) value(k kind) string {
	values := modestValues[k]
	if g.wild && (values == nil || g.percent(45)) {
		values = edgeValues[k]
	}
	if values == nil || g.percent(8) {
		return "NULL"
	}
	return "'" + strings.ReplaceAll(pick(g, values), "'", "''") + "'"
}

var bareLiterals = map[kind]*regexp.Regexp{
	"int4":    regexp.MustCompile(`^-?\d+$`),
	"numeric": regexp.MustCompile(`^-?\d+[.e]`),
	"bool":    regexp.MustCompile(`^(true|false)$`),
}

func (g *generator) literal(k kind) expression {
	value := g.value(k)
	if bare := strings.Trim(value, "'"); bareLiterals[k] != nil && bareLiterals[k].MatchString(bare) {
		if bare[0] == '-' {
			return expression{bare, k, atomLevel, level("sign")}
		}
		return atom(bare, k)
	}
	if value != "NULL" && !strings.HasSuffix(k, "[]") && g.percent(30) {
		return atom(typeName(k)+" "+value, k)
	}
	return expression{value + "::" + typeName(k), k, level("cast"), atomLevel}
}

func (g *generator) leaf(k kind, s scope) expression {
	for _, list := range [][]expression{s.computed, s.columns, s.all()} {
		if list = ofKind(list, k); len(list) > 0 && g.percent(55) {
			return pick(g, list)
		}
	}
	return g.literal(k)
}

// expression returns one of kind k, with at most depth levels of operators.
func (g *generator) expression(k kind, s scope, depth int) expression {
	if depth <= 0 || k == "spelled" {
		return g.leaf(k, s)
	}
	if !s.flat && g.reads > 0 && g.percent(15) {
		return g.subquery(k, s)
	}
	usable := filter(forms, func(f form) bool { return (g.wild || f.total) && f.gives(k) })
	f := pick(g, usable)
	if f.result == "ANY" || f.result == "SORTED" {
		f = pick(g, usable) // These fit every kind, and would crowd out the rest.
	}
	e := g.fill(f, k, s, depth, nil)
	g.parts = append(g.parts, e.text)
	return e
}

// operand is expression, but when wild it may leave the type for the server to work out.
func (g *generator) operand(k kind, s scope, depth int) expression {
	switch {
	case !g.wild:
	case g.percent(7):
		return atom(g.value(k), k)
	case g.percent(1):
		k = pick(g, families["ANY"])
	case g.percent(10):
		for _, name := range relatives {
			if at := slices.Index(families[name], k); at >= 0 {
				k = pick(g, families[name])
				if name != "STRING" && g.percent(80) {
					k = pick(g, families[name][:at+1]) // These have an implicit cast to it.
				}
			}
		}
	}
	return g.expression(k, s, depth-g.IntN(2))
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// fill builds an expression of kind k from a form. Given has the text of further placeholders.
func (g *generator) fill(f form, k kind, s scope, depth int, given map[string]string) expression {
	base, _, suffix := variable(f.result)
	b := builder{generator: g, scope: s, bound: map[string]string{base: strings.TrimSuffix(k, suffix)}}
	own := level(f.heading)
	if own < 0 {
		own = level("cast") // An aggregate may end in one.
	}
	result, done := atom("", k), 0
	if f.text[0] == '{' && !b.isWord(f.text[1:strings.Index(f.text, "}")]) || strings.Contains(f.text, " ") && !prefixForm.MatchString(f.text) {
		result.left = own
	}
	if !postfixForm(f) {
		result.right = own
	}
	for _, span := range placeholder.FindAllStringIndex(f.text, -1) {
		name := f.text[span[0]+1 : span[1]-1]
		result.text += f.text[done:span[0]]
		done = span[1]
		if text, ok := given[name]; ok {
			result.text += text
			continue
		}
		if b.isWord(name) {
			result.text += b.word(name)
			continue
		}
		wanted := b.kind(strings.TrimPrefix(name, "^"))
		e := g.operand(wanted, s, depth-1)
		g.casts = append(g.casts, e.enclosed().text+"::"+typeName(wanted))
		first, last := span[0] == 0, span[1] == len(f.text)
		if needsParentheses(e, own, first, last, name[0] == '^') && (!g.wild || g.percent(97)) {
			e = e.enclosed()
		}
		if first {
			result.left = min(own, e.left)
		}
		if last {
			result.right = min(own, e.right)
		}
		if b.first == "" {
			b.first = e.text
		}
		result.text += e.text
	}
	result.text += f.text[done:]
	return result
}

var prefixForm = regexp.MustCompile(`^(NOT|-|~|@|\|/|\{-;\+\}) `)

// postfixForm reports whether nothing that follows the form can bind to its last token.
func postfixForm(f form) bool {
	switch f.heading {
	case "is":
		return !strings.Contains(f.text, "DISTINCT")
	case "comparison", "pattern":
		return strings.Contains(f.text, "ALL") || strings.Contains(f.text, "IN (")
	}
	return f.heading == "cast" || f.heading == "collate"
}

func needsParentheses(e expression, own int, first, last, restricted bool) bool {
	associates := own < level("is") || own > level("pattern")
	switch {
	case restricted:
		open := min(e.left, e.right)
		return open < level("other") || open < atomLevel && (strings.Contains(e.text, " AT ") || strings.Contains(e.text, "COLLATE"))
	case first:
		return e.right < own || e.right == own && !associates
	}
	return last && e.left <= own
}

// A builder holds the choices made within one form.
type builder struct {
	*generator
	scope scope
	bound map[string]string
	first string
}

func (b *builder) kind(name string) kind {
	base, family, suffix := variable(name)
	if family == nil {
		return name
	}
	if b.bound[base] == "" {
		if b.bound[base] = b.kindOf(family, b.scope); !b.wild && modestValues[b.bound[base]+suffix] == nil {
			b.bound[base] = "int4"
		}
	}
	return b.bound[base] + suffix
}

func (b *builder) isWord(name string) bool {
	return strings.Contains(name, ";") || name[0] == '@' || words[name] != nil || name == "same" || name == "column"
}

// word returns the text of a placeholder that is no operand. A named one is the same throughout its form.
func (b *builder) word(name string) string {
	switch {
	case strings.Contains(name, ";"):
		return b.oneOf(strings.Split(name, ";")...)
	case name[0] == '@':
		return typeName(b.kind(name[1:]))
	case name == "same":
		return b.first
	case b.bound[name] != "" && name != "digit" && name != "key":
	case name == "column":
		b.bound[name] = pick(b.generator, append(ofKind(b.scope.columns, "int4"), atom("3", "int4"))).text
	default:
		b.bound[name] = pick(b.generator, words[name])
	}
	return b.bound[name]
}
