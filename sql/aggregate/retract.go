package aggregate

// A negator is an accumulator from which rows can be taken out again.
type negator interface {
	// negate turns each state into the one that cancels it in a merge.
	negate(c *cells)
}

// Negate turns a table of rows that leave into one that takes them out of any
// table that it is merged into. Its layout must be a Retractable one.
func (t *Table) Negate() {
	p := getProbe()
	defer p.release()
	p.groups = Span(p.groups, 0, t.Len())
	t.writing(&p.target, p.groups)
	if t.layout.negateStates(&p.target); t.layout.slicing() != nil {
		t.negateSlices(p, &p.target)
	}
}

func (l *Layout) negateStates(c *cells) {
	for _, in := range l.inputs {
		for _, s := range in.states {
			// The other states are the spelling of a key, which stays, and those that cancel themselves.
			if n, ok := s.accumulator.(negator); ok {
				n.negate(c)
			}
		}
	}
}

// Clear empties the states of some groups. Their keys stay.
func (t *Table) Clear(groups []int32) {
	p := getProbe()
	defer p.release()
	t.writing(&p.target, groups)
	t.recent.epoch++
	for i, e := range p.target.entries {
		clear(e.words(t.pages.stride)[t.shape.width:])
		for slot := range t.objects.stride {
			p.target.put(i, place{object: slot}, nil)
		}
	}
}

func (e entry) negateWord(offset int) { *e.word(offset) = -*e.word(offset) }

func (e entry) negateInt128(offset int) {
	*e.word(offset), *e.word(offset + 1) = ^*e.word(offset), ^*e.word(offset + 1)
	e.addInt128(offset, widen(1))
}

func (a counter) negate(c *cells) {
	for _, e := range c.entries {
		e.negateWord(a.word)
	}
}

func (a intSum) negate(c *cells) {
	for _, e := range c.entries {
		e.negateInt128(a.word)
	}
}

func (a spanSum) negate(c *cells) {
	for _, e := range c.entries {
		e.negateInt128(a.word + spanMicros)
		for word := a.word + spanDays; word < a.word+spanWords; word++ {
			e.negateWord(word)
		}
	}
}
