package parser

import "github.com/weirdb/weir/sql"

// A Watcher follows a parse.
type Watcher interface {
	// Notice gets each name that is cut short.
	Notice(*sql.Error)
	// Weighs is told, now and then, about how much memory a long text takes to parse and plan. An error ends the parse.
	Weighs(bytes int) error
}

// These are measured on long lists, with what planning adds.
const (
	// tokenBytes is for a token of the statement in hand, and treeBytes what stays of it after.
	tokenBytes = 320
	treeBytes  = 64
	cellBytes  = 96
	weighEvery = 1 << 20
)

func (p *parser) weigh(bytes int) {
	if p.weight += bytes; p.weight < p.weighed+weighEvery || p.watcher == nil {
		return
	}
	p.weighed = p.weight
	if err := p.watcher.Weighs(p.weight); err != nil {
		panic(sql.AsError(err))
	}
}
