package label

import (
	"strings"

	"github.com/weirdb/weir/sql"
)

// Roles has the names of the roles that a reader holds.
type Roles map[string]bool

// Satisfy reports whether a label is empty, or is well formed and true of the roles.
func (r Roles) Satisfy(label string) bool {
	if label == "" {
		return true
	}
	p := parser{roles: r, rest: label}
	return p.terms(0) && !p.malformed && p.rest == ""
}

// A parser evaluates a label as it reads it. It never skips a part, since a fault there must still hide the row.
type parser struct {
	roles     Roles
	rest      string
	malformed bool
}

func (p *parser) accept(mark byte) bool {
	if p.rest == "" || p.rest[0] != mark {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) fail() bool {
	p.rest, p.malformed = "", true
	return false
}

// terms stops at a change of operator, which its caller then finds out of place.
func (p *parser) terms(depth int) bool {
	holds := p.term(depth)
	if strings.HasPrefix(p.rest, "&") {
		for p.accept('&') {
			holds = p.term(depth) && holds
		}
		return holds
	}
	for p.accept('|') {
		holds = p.term(depth) || holds
	}
	return holds
}

func (p *parser) term(depth int) bool {
	switch {
	case p.accept('"'):
		return p.quoted()
	case !p.accept('('):
		return p.name()
	case depth == sql.MaxLabelDepth:
		return p.fail()
	}
	holds := p.terms(depth + 1)
	if !p.accept(')') {
		return p.fail()
	}
	return holds
}

func (p *parser) name() bool {
	end := 0
	for end < len(p.rest) && isNameByte(p.rest[end]) {
		end++
	}
	if end == 0 {
		return p.fail()
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	return p.roles[name]
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c >= 0x80 || strings.IndexByte("_-.:/", c) >= 0
}

func (p *parser) quoted() bool {
	name := make([]byte, 0, sql.MaxNameBytes)
	for !p.accept('"') {
		escaped := p.accept('\\')
		if p.rest == "" || escaped && p.rest[0] != '"' && p.rest[0] != '\\' {
			return p.fail()
		}
		name, p.rest = append(name, p.rest[0]), p.rest[1:]
	}
	if len(name) == 0 {
		return p.fail()
	}
	return p.roles[string(name)]
}
