package expr

import (
	"cmp"
	"iter"
	"strings"

	"github.com/weirdb/weir/sql/expr/pattern"
	"github.com/weirdb/weir/sql/types"
)

const patterns Family = "Pattern matching"

func init() {
	f := patterns
	for prefix, negated := range map[string]bool{"": false, "!": true} {
		f.defineEach("text bpchar name", prefix+"~~($, text) bool", like(characters, identity, negated))
		f.defineEach("text bpchar name", prefix+"~~*($, text) bool", like(characters, lowerASCII, negated))
		f.Define(prefix+"~~(bytea, bytea) bool", like(octets, identity, negated))
		f.defineEach("text bpchar name", prefix+"~($, text) bool", matches("", negated))
		f.defineEach("text bpchar name", prefix+"~*($, text) bool", matches("i", negated))
	}
	f.defineEach("text bytea", "like_escape($, $) $", Try2(pattern.Reescape))
	f.Define(`similar_to_escape(text, text=\) text`, Try2(pattern.FromSimilar))
	f.Define("substring(text, text) text", PerRow(substringMatching))
	f.Define("substring(text, text, text) text", PerRow(substringSimilar))
	const searched = "(string text, pattern text, "
	f.Define("regexp_like"+searched+"flags text=) bool", PerRow(regexpLike))
	f.Define("regexp_match"+searched+"flags text=) text[]", packed(regexpMatch))
	f.DefineSet("regexp_matches"+searched+"flags text=) setof text[]", emitted(regexpMatches))
	f.Define("regexp_count"+searched+"start int4=1, flags text=) int4", PerRow(regexpCount))
	f.Define("regexp_substr"+searched+"start int4=1, N int4=1, flags text=, subexpr int4=0) text", PerRow(regexpSubstr))
	f.Define("regexp_instr"+searched+"start int4=1, N int4=1, endoption int4=0, flags text=, subexpr int4=0) int4", PerRow(regexpInstr))
	f.Define("regexp_replace"+searched+"replacement text, flags text=) text", Builds(regexpReplace))
	f.Define("regexp_replace"+searched+"replacement text, start int4, N int4=1, flags text=) text", Builds(regexpReplace))
	f.Define("regexp_split_to_array"+searched+"flags text=) text[]", packed(regexpSplit("regexp_split_to_array")))
	f.DefineSet("regexp_split_to_table"+searched+"flags text=) setof text", emitted(regexpSplit("regexp_split_to_table")))
}

func like(u unit, fold func(string) string, negated bool) Impl {
	return func(call *Call, env *Env) Kernel {
		var last memo[*pattern.Like]
		return Try2(func(text, source string) (int64, error) {
			compiled, _ := last.get(source, func(source string) (*pattern.Like, error) {
				return pattern.CompileLike(fold(source), u == octets), nil
			})
			matched, err := compiled.Match(fold(text))
			return types.BoolInt(matched != negated), err
		})(call, env)
	}
}

// A search is a compiled regular expression with its flags.
type search struct {
	*pattern.Regexp
	global bool
}

// searchOf compiles argument 1 of r, unless it and flags are as in the last row.
func searchOf(r *Row, flags string) (search, error) { return searchFor(r, r.Text(1), flags) }

func searchFor(r *Row, source, flags string) (search, error) {
	byPattern, _ := recall(r, flags, func(string) (*memo[search], error) { return new(memo[search]), nil })
	return byPattern.get(source, func(source string) (s search, err error) {
		options, err := pattern.ParseFlags(flags)
		if s.global = options.Global; err == nil {
			s.Regexp, err = pattern.Compile(source, options)
		}
		return s, err
	})
}

// singleSearch is searchOf for a function that has no use for the flag g.
func singleSearch(r *Row, function, flags string) (search, error) {
	s, err := searchOf(r, flags)
	if !s.global {
		return s, err
	}
	refusal := invalidParameter(`%s() does not support the "global" option`, function)
	if function == "regexp_match" {
		refusal.Hint = "Use the regexp_matches function instead."
	}
	return s, refusal
}

// from yields the matches from the character at start on, counting from 1.
func (s search) from(text string, start int64) iter.Seq[[]int] {
	if start > 1 && start-1 > characters.length(text) {
		return func(func([]int) bool) {}
	}
	return s.All(text, characters.offset(text, start-1))
}

func matches(flags string, negated bool) Impl {
	return PerRow(func(r *Row) (int64, error) {
		s, err := searchOf(r, flags)
		return types.BoolInt(err == nil && s.Match(r.Text(0)) != negated), err
	})
}

func regexpLike(r *Row) (int64, error) {
	s, err := singleSearch(r, "regexp_like", r.Text(2))
	return types.BoolInt(err == nil && s.Match(r.Text(0))), err
}

// group returns the text of group n of a match, which may be nil.
func group(text string, match []int, n int) (string, error) {
	if 2*n >= len(match) || match[2*n] < 0 {
		return "", ErrNull
	}
	return text[match[2*n]:match[2*n+1]], nil
}

func substringMatching(r *Row) (string, error) { return firstGroup(r, r.Text(1)) }

func substringSimilar(r *Row) (string, error) {
	source, err := pattern.FromSimilar(r.Text(1), r.Text(2))
	if err != nil {
		return "", err
	}
	return firstGroup(r, source)
}

// firstGroup returns the first group of a match in the first argument, or the whole match if it has none.
func firstGroup(r *Row, source string) (string, error) {
	s, err := searchFor(r, source, "")
	if err != nil {
		return "", err
	}
	return group(r.Text(0), s.Find(r.Text(0), 0), min(s.Groups(), 1))
}

// appendGroups appends each group of a match, or the whole match if it has none.
func appendGroups(groups *types.Vector, text string, match []int) {
	for n := min(1, len(match)/2-1); n < len(match)/2; n++ {
		if part, err := group(text, match, n); err != nil {
			groups.AppendNull()
		} else {
			groups.AppendString(part)
		}
	}
}

func regexpMatch(r *Row, groups *types.Vector) error {
	s, err := singleSearch(r, "regexp_match", r.Text(2))
	if err != nil {
		return err
	}
	match := s.Find(r.Text(0), 0)
	if match == nil {
		return ErrNull
	}
	appendGroups(groups, r.Text(0), match)
	return nil
}

func regexpMatches(r *Row, arrays *types.Vector) error {
	s, err := searchOf(r, r.Text(2))
	if err != nil {
		return err
	}
	groups := types.NewVector(types.Text.Type())
	for match := range s.All(r.Text(0), 0) {
		groups.Reset()
		appendGroups(groups, r.Text(0), match)
		arrays.AppendString(types.PackArray(groups))
		if err = checkElements(int64(arrays.Len())); err != nil || !s.global {
			break
		}
	}
	return err
}

// atLeast fails if argument k, the parameter with the given name, is below least.
func atLeast(r *Row, k int, name string, least int64) error {
	if r.Int(k) < least {
		return badParameter(name, r.Int(k))
	}
	return nil
}

func badParameter(name string, value int64) error {
	return invalidParameter(`invalid value for parameter "%s": %d`, name, value)
}

func regexpCount(r *Row) (count int64, _ error) {
	s, err := singleSearch(r, "regexp_count", r.Text(3))
	if err = cmp.Or(atLeast(r, 2, "start", 1), err); err != nil {
		return 0, err
	}
	for range s.from(r.Text(0), r.Int(2)) {
		count++
	}
	return count, nil
}

// nthMatch returns the bounds of the group and match that the arguments select, or nil.
func nthMatch(r *Row, function string) ([]int, error) {
	last := len(r.Args) - 1
	s, err := singleSearch(r, function, r.Text(last-1))
	if err = cmp.Or(atLeast(r, 2, "start", 1), atLeast(r, 3, "n", 1), atLeast(r, last, "subexpr", 0), err); err != nil {
		return nil, err
	}
	n, at := r.Int(3), 2*int(r.Int(last))
	if at == 2 && s.Groups() == 0 {
		at = 0
	}
	for match := range s.from(r.Text(0), r.Int(2)) {
		if n--; n == 0 && at < len(match) && match[at] >= 0 {
			return match[at : at+2], nil
		} else if n == 0 {
			break
		}
	}
	return nil, nil
}

func regexpSubstr(r *Row) (string, error) {
	bounds, err := nthMatch(r, "regexp_substr")
	if err != nil {
		return "", err
	}
	return group(r.Text(0), bounds, 0)
}

func regexpInstr(r *Row) (int64, error) {
	end := r.Int(4)
	if end != 0 && end != 1 {
		return 0, badParameter("endoption", end)
	}
	bounds, err := nthMatch(r, "regexp_instr")
	if bounds == nil {
		return 0, err
	}
	return characters.length(r.Text(0)[:bounds[end]]) + 1, nil
}

// regexpReplace replaces match number N, or all of them for 0 or the flag g.
func regexpReplace(dst []byte, r *Row) ([]byte, error) {
	s, err := searchOf(r, r.Text(len(r.Args)-1))
	text, start, wanted := r.Text(0), int64(1), types.BoolInt(!s.global)
	if r.Has(4) {
		start, wanted, err = r.Int(3), r.Int(4), cmp.Or(atLeast(r, 3, "start", 1), atLeast(r, 4, "n", 0), err)
	}
	if err != nil {
		return nil, err
	}
	copied, n := 0, int64(0)
	for match := range s.from(text, start) {
		if n++; n < wanted {
			continue
		}
		dst, err = appendReplacement(append(dst, text[copied:match[0]]...), r.Text(2), text, match)
		if copied = match[1]; n == wanted || err != nil {
			break
		}
	}
	return append(dst, text[copied:]...), err
}

func appendReplacement(dst []byte, replacement, text string, match []int) ([]byte, error) {
	for {
		plain, rest, escaped := strings.Cut(replacement, `\`)
		dst = append(dst, plain...)
		if err := checkSize(int64(len(dst))); err != nil || !escaped {
			return dst, err
		}
		switch code := rest[:min(1, len(rest))]; {
		case code == "&":
			dst, replacement = append(dst, text[match[0]:match[1]]...), rest[1:]
		case code >= "1" && code <= "9":
			part, _ := group(text, match, int(code[0]-'0'))
			dst, replacement = append(dst, part...), rest[1:]
		default:
			dst, replacement = append(dst, '\\'), strings.TrimPrefix(rest, `\`)
		}
	}
}

func regexpSplit(function string) lister {
	return func(r *Row, parts *types.Vector) error {
		s, err := singleSearch(r, function, r.Text(2))
		if err != nil {
			return err
		}
		text, copied := r.Text(0), 0
		for match := range s.All(text, 0) {
			// An empty match splits nothing at either end, or right after another.
			if match[0] < len(text) && match[1] > copied {
				parts.AppendString(text[copied:match[0]])
				copied = match[1]
			}
			if err := checkElements(int64(parts.Len())); err != nil {
				return err
			}
		}
		parts.AppendString(text[copied:])
		return nil
	}
}
