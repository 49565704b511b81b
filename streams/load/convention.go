package load

import "strings"

// A convention is a choice between two ways to spell, such as the day or the
// month first. Some values show which a file has made, and the others follow them.
type convention struct {
	flag string
	ways [2]string
	// chosen is what the flag says, if it is given.
	chosen string
	// shownBy has the first value that can only be read each way.
	shownBy [2]value
	// relied is set once a value has been read by what others show.
	relied bool
	// lookAhead reads on until the file shows a way. It is nil once it has run, and while it does.
	lookAhead func(until *convention)
}

// A value is a cell's text, and its line.
type value struct {
	text string
	line int64
}

func (c *convention) isShown() bool { return c.shownBy[0].line+c.shownBy[1].line > 0 }

// show notes a value that can be read only one way.
func (c *convention) show(way int, v value) error {
	if c.shownBy[way].line == 0 {
		c.shownBy[way] = value{strings.Clone(v.text), v.line}
	}
	if other := c.shownBy[1-way]; c.relied && other.line > 0 {
		return c.unclear(v, "is spelled unlike %q on line %d, so others could be read either way", other.text, other.line)
	}
	return nil
}

// settle returns the way to read a value that could be read both. It is usual, unless that is -1, if nothing shows one.
func (c *convention) settle(v value, usual int) (way int, err error) {
	if c.chosen != "" {
		return map[string]int{c.ways[1]: 1}[c.chosen], nil
	}
	if look := c.lookAhead; look != nil && !c.isShown() {
		c.lookAhead = nil
		look(c)
	}
	switch first, second := c.shownBy[0], c.shownBy[1]; {
	case first.line > 0 && second.line > 0:
		return 0, c.unclear(v, "can be read two ways, and the file has both: %q on line %d, and %q on line %d", first.text, first.line, second.text, second.line)
	case second.line > 0:
		way = 1
	case first.line > 0:
	case usual < 0:
		return 0, c.unclear(v, "can be read two ways, and no other value shows which")
	default:
		way, c.shownBy[usual] = usual, value{strings.Clone(v.text), v.line}
	}
	c.relied = true
	return way, nil
}

func (c *convention) unclear(v value, format string, args ...any) error {
	args = append(append([]any{v.text}, args...), c.flag, c.ways[0], c.flag, c.ways[1])
	return faultAt(v.line, "%q "+format+"; add %s %s or %s %s", args...)
}
