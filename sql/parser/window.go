package parser

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// over lowers what follows OVER. MySQL allows a window only after a function
// that it knows, so sum stands in.
func (p *parser) over() *ast.Window {
	window := &ast.Window{Pos: p.pos()}
	if !p.at("(") {
		window.Base, window.Bare = p.name(), true
		p.mark(nil)
		p.height++
		return window
	}
	p.emit("sum(")
	p.mark(nil)
	p.emit(") over ")
	p.windowSpec(window)
	return window
}

func (p *parser) windowDefinition() {
	window := &ast.Window{Name: p.name()}
	p.mark(nil)
	p.pass("as", " as ")
	window.Pos = p.pos()
	p.windowSpec(window)
}

// windowSpec emits (`k` partition by .. order by ..). MySQL's frames lack most
// of PostgreSQL's, so their offsets ride as further items of ORDER BY.
func (p *parser) windowSpec(window *ast.Window) {
	outer := p.enter()
	p.pass("(", "(")
	p.mark(window)
	if p.token().isName() && !p.atAny("partition", "range", "rows", "groups") {
		window.Base = p.name()
	}
	if p.acceptPhrase("partition", "by") {
		p.emit(" partition by ")
		p.expressionList()
	}
	p.emit(" order by ")
	if p.acceptPhrase("order", "by") {
		p.orderItems(&window.OrderBy)
	} else {
		p.mark(nil)
	}
	if unit, ok := frameUnits[p.token().key]; ok {
		p.advance()
		window.Frame = p.frame(unit)
	}
	p.pass(")", ")")
	p.leave(outer, 1)
}

var frameUnits = map[string]ast.FrameUnit{"range": ast.FrameRange, "rows": ast.FrameRows, "groups": ast.FrameGroups}

func (p *parser) frame(unit ast.FrameUnit) *ast.Frame {
	frame := &ast.Frame{Unit: unit, End: ast.Bound{Kind: ast.CurrentRow}}
	between := p.accept("between")
	startPos := p.frameBound(&frame.Start)
	endPos := startPos
	if between {
		p.expect("and")
		endPos = p.frameBound(&frame.End)
	}
	checkFrame(frame, between, startPos, endPos)
	if p.accept("exclude") {
		frame.Exclude = p.exclusion()
	}
	return frame
}

func (p *parser) frameBound(bound *ast.Bound) ast.Pos {
	pos := p.pos()
	switch {
	case p.accept("unbounded", "preceding"):
		bound.Kind = ast.UnboundedPreceding
	case p.accept("unbounded", "following"):
		bound.Kind = ast.UnboundedFollowing
	case p.accept("current", "row"):
		bound.Kind = ast.CurrentRow
	default:
		p.emit(",")
		p.carry(p.expression, func(e ast.Expr) { bound.Offset = e })
		if bound.Kind = ast.Following; p.expectAny("preceding", "following") == "preceding" {
			bound.Kind = ast.Preceding
		}
	}
	return pos
}

func checkFrame(frame *ast.Frame, between bool, startPos, endPos ast.Pos) {
	switch start, end := frame.Start.Kind, frame.End.Kind; {
	case start == ast.UnboundedFollowing:
		panic(errorAt(startPos, sql.WindowingError, "frame start cannot be UNBOUNDED FOLLOWING"))
	case end == ast.UnboundedPreceding:
		panic(errorAt(endPos, sql.WindowingError, "frame end cannot be UNBOUNDED PRECEDING"))
	case start <= end:
	case !between:
		panic(errorAt(startPos, sql.WindowingError, "frame starting from following row cannot end with current row"))
	case start == ast.CurrentRow:
		panic(errorAt(endPos, sql.WindowingError, "frame starting from current row cannot have preceding rows"))
	default:
		panic(errorAt(endPos, sql.WindowingError, "frame starting from following row cannot have preceding rows"))
	}
}

func (p *parser) exclusion() ast.Exclusion {
	switch {
	case p.acceptPhrase("current", "row"):
		return ast.ExcludeCurrentRow
	case p.accept("group"):
		return ast.ExcludeGroup
	case p.accept("ties"):
		return ast.ExcludeTies
	}
	p.expect("no", "others")
	return ast.ExcludeNoOthers
}
