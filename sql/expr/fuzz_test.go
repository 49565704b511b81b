package expr

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// FuzzArguments feeds the functions that read a small language of their own: encodings, formats,
// names, units, zones and paths. None may panic, or give text that is not UTF-8.
func FuzzArguments(f *testing.F) {
	functions := slices.DeleteFunc(Functions(), func(function *Function) bool {
		return function.Volatility >= Stable || function.Family == comparisons ||
			!slices.ContainsFunc(function.Params, func(p Slot) bool { return p.Pattern == Concrete && p.Type.Class() == types.Text.Type().Class() })
	})
	draw := func(which uint16, seed uint8) (c trial, ok bool) {
		s := sampler{rand.New(rand.NewPCG(uint64(seed), 0)), functions[int(which)%len(functions)]}
		names, ok := s.types()
		if ok {
			c = trial{s.f.Name, s.arguments(names)}
		}
		return c, ok
	}
	for which := range uint16(len(functions)) {
		c, _ := draw(which, 0)
		for at, arg := range c.args {
			f.Add(which, uint8(0), uint8(at), arg.text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, seed, at uint8, text string) {
		c, ok := draw(which, seed)
		if !ok || types.CheckText(text) != nil {
			return
		}
		env, arg := testEnv(t), &c.args[int(at)%len(c.args)]
		env.Memory = &spill.Workspace{Budget: spill.NewBudget(maxFoldedBytes, nil)}
		if arg.text = text; arg.typ().Class() != types.Text.Type().Class() || types.NewVector(arg.typ()).AppendText(text, &env.Format) != nil {
			return
		}
		_, result, err := c.evaluate(t, env)
		if err != nil && sql.AsError(err).Code == sql.InternalError {
			t.Errorf("%s fails with %v", c.sql(), err)
		} else if err == nil && types.CheckText(strings.Join(texts(result, env), " ")) != nil {
			t.Errorf("%s gives %q", c.sql(), texts(result, env))
		}
	})
}
