package expr

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Resolution is the overload that a call means.
type Resolution struct {
	// Index is the overload's position among the signatures given.
	Index int
	// Args are the arguments, cast to the types of the parameters, with defaults added.
	Args   []Expr
	Result types.Type
}

// Resolve picks among overloads by PostgreSQL's rules. It fails with 42883 if none
// takes the arguments, and with 42725 if several do equally well.
func (t *Typer) Resolve(name string, overloads []Signature, args []Expr) (Resolution, error) {
	return t.resolve(name, len(overloads), func(i int) *Signature { return &overloads[i] }, args, nil)
}

// A candidate is an overload with the parameter that each argument would fill.
type candidate struct {
	index int
	slots []Slot
	// order gives each argument's parameter, if any argument is named.
	order []int
}

func (t *Typer) resolve(name string, n int, overload func(int) *Signature, args []Expr, names []string) (Resolution, error) {
	given := TypesOf(args)
	for i := range n {
		if s := overload(i); len(names) == 0 && s.takesExactly(given) {
			return t.instantiate(s, candidate{index: i, slots: s.Params}, args)
		}
	}
	var candidates []candidate
	for i := range n {
		if c, ok := arrange(overload(i), len(args), names); ok && accepts(c.slots, given) {
			c.index = i
			candidates = append(candidates, c)
		}
	}
	operator := isOperator(name)
	if candidates = narrow(candidates, given, operator); len(candidates) != 1 {
		return Resolution{}, unresolved(name, given, names, operator, len(candidates) > 1)
	}
	return t.instantiate(overload(candidates[0].index), candidates[0], args)
}

// takesExactly reports whether the parameters have just the given types. No other overload can beat that.
func (s *Signature) takesExactly(given []types.Type) bool {
	if len(s.Params) != len(given) {
		return false
	}
	for i, t := range given {
		if isUnknown(t) || !exact(&s.Params[i], t) {
			return false
		}
	}
	return true
}

func exact(s *Slot, t types.Type) bool { return s.Pattern == Concrete && s.Type == t.Plain() }

// arrange matches n arguments, of which the last len(names) are named, to parameters.
func arrange(s *Signature, n int, names []string) (candidate, bool) {
	positional := n - len(names)
	switch {
	case n > len(s.Params):
		if !s.Variadic || len(names) > 0 {
			return candidate{}, false
		}
		extra := slices.Repeat(s.Params[len(s.Params)-1:], n-len(s.Params))
		return candidate{slots: slices.Concat(s.Params, extra)}, true
	case len(names) == 0:
		return candidate{slots: s.Params[:n]}, n == len(s.Params) || s.Params[n].Optional
	}
	var c candidate
	for i := range n {
		at := i
		if i >= positional {
			at = slices.IndexFunc(s.Params, func(p Slot) bool { return p.Name == names[i-positional] })
		}
		if at < 0 || slices.Contains(c.order, at) {
			return c, false
		}
		c.order, c.slots = append(c.order, at), append(c.slots, s.Params[at])
	}
	for at, param := range s.Params {
		if !param.Optional && !slices.Contains(c.order, at) {
			return c, false
		}
	}
	return c, true
}

// accepts reports whether arguments of the given types convert implicitly to slots.
func accepts(slots []Slot, given []types.Type) bool {
	polymorphic := false
	for i := range slots {
		if slots[i].Pattern != Concrete {
			polymorphic = true
		} else if !CanCoerce(given[i], slots[i].Type, Implicit) {
			return false
		}
	}
	if !polymorphic {
		return true
	}
	_, ok := bindPatterns(slots, given)
	return ok
}

// narrow keeps the candidates that fit best.
func narrow(candidates []candidate, given []types.Type, operator bool) []candidate {
	if len(candidates) <= 1 {
		return candidates
	}
	assumed, hasAssumed := soleKnownType(given)
	if operator && hasAssumed {
		for i, c := range candidates {
			if !slices.ContainsFunc(c.slots, func(s Slot) bool { return !exact(&s, assumed) }) {
				return candidates[i : i+1]
			}
		}
	}
	candidates = keepBest(candidates, given, exact)
	candidates = keepBest(candidates, given, func(s *Slot, t types.Type) bool {
		return exact(s, t) || s.preferred() && s.category() == t.Category()
	})
	if len(candidates) == 1 || !slices.ContainsFunc(given, isUnknown) {
		return candidates
	}
	candidates = narrowByCategory(candidates, given)
	if len(candidates) > 1 && hasAssumed {
		all := slices.Repeat([]types.Type{assumed}, len(given))
		if kept := filter(candidates, func(c candidate) bool { return accepts(c.slots, all) }); len(kept) == 1 {
			return kept
		}
	}
	return candidates
}

// keepBest keeps the candidates for which most typed arguments are good.
func keepBest(candidates []candidate, given []types.Type, good func(*Slot, types.Type) bool) []candidate {
	best, kept := -1, candidates[:0]
	for _, c := range candidates {
		score := 0
		for i, t := range given {
			if !isUnknown(t) && good(&c.slots[i], t) {
				score++
			}
		}
		if score > best {
			best, kept = score, kept[:0]
		}
		if score == best {
			kept = append(kept, c)
		}
	}
	return kept
}

// narrowByCategory guesses a category for each untyped argument: string if any
// candidate takes one there, or else the one that all candidates take.
func narrowByCategory(candidates []candidate, given []types.Type) []candidate {
	kept := candidates
	for i, t := range given {
		if !isUnknown(t) {
			continue
		}
		guess := byte(stringCategory)
		inGuess := func(c candidate) bool { return c.slots[i].category() == guess }
		if !slices.ContainsFunc(candidates, inGuess) {
			guess = candidates[0].slots[i].category()
			if len(filter(candidates, inGuess)) < len(candidates) {
				return candidates
			}
		}
		preferred := func(c candidate) bool { return inGuess(c) && c.slots[i].preferred() }
		if slices.ContainsFunc(candidates, preferred) {
			kept = filter(kept, preferred)
		} else {
			kept = filter(kept, inGuess)
		}
	}
	if len(kept) == 0 {
		return candidates
	}
	return kept
}

// soleKnownType returns the type of the typed arguments, if they all have one.
func soleKnownType(given []types.Type) (sole types.Type, ok bool) {
	for _, t := range given {
		if isUnknown(t) {
			continue
		}
		if ok && t.Plain() != sole {
			return sole, false
		}
		sole, ok = t.Plain(), true
	}
	return sole, ok
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// instantiate casts args to the parameters of the chosen overload.
func (t *Typer) instantiate(s *Signature, c candidate, args []Expr) (Resolution, error) {
	bound, _ := bindPatterns(c.slots, TypesOf(args))
	r := Resolution{Index: c.index, Args: make([]Expr, max(len(args), len(s.Params)))}
	for i, arg := range args {
		want, err := bound.typeOf(c.slots[i])
		// An int2vector stays one, to keep counting from 0.
		if pattern := c.slots[i].Pattern; err == nil && pattern != Any && (pattern != AnyArray || !arg.Type().IsList()) {
			arg, err = t.coerceKind(arg, want)
		}
		if err != nil {
			return r, err
		}
		if c.order != nil {
			i = c.order[i]
		}
		r.Args[i] = arg
	}
	var err error
	for i, arg := range r.Args {
		if arg == nil {
			if r.Args[i], err = t.Coerce(Literal(s.Params[i].Default, 0), s.Params[i].Type, Implicit); err != nil {
				return r, err
			}
		}
	}
	r.Result, err = bound.typeOf(s.Result)
	return r, err
}

func unresolved(name string, given []types.Type, names []string, operator, ambiguous bool) error {
	list := ""
	for i, t := range given {
		switch {
		case operator && i == len(given)-1 && i > 0:
			list += " " + name + " "
		case operator && len(given) == 1:
			list += name + " "
		case i > 0:
			list += ", "
		}
		if named := i - (len(given) - len(names)); named >= 0 {
			list += names[named] + " => "
		}
		list += t.Plain().String()
	}
	const addCasts = "You might need to add explicit type casts."
	switch {
	case operator && ambiguous:
		return sql.Errorf(sql.AmbiguousFunction, "operator is not unique: %s", list).
			WithHint("Could not choose a best candidate operator. " + addCasts)
	case ambiguous:
		return sql.Errorf(sql.AmbiguousFunction, "function %s(%s) is not unique", name, list).
			WithHint("Could not choose a best candidate function. " + addCasts)
	case operator && len(given) == 1:
		return sql.Errorf(sql.UndefinedFunction, "operator does not exist: %s", list).
			WithHint("No operator matches the given name and argument type. You might need to add an explicit type cast.")
	case operator:
		return sql.Errorf(sql.UndefinedFunction, "operator does not exist: %s", list).
			WithHint("No operator matches the given name and argument types. " + addCasts)
	}
	return sql.Errorf(sql.UndefinedFunction, "function %s(%s) does not exist", name, list).
		WithHint("No function matches the given name and argument types. " + addCasts)
}
