package expr

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/calendar"
	"github.com/weirdb/weir/sql/types"
)

// SessionFunctions is the family of functions that ask about, or act on, the session.
const SessionFunctions Family = "Session"

const sequenceFunctions Family = "Sequence"

func init() {
	f, stable := SessionFunctions, (*Function).Stable
	f.defineAs("pg_typeof(any) regtype", func(_ *Typer, args []Expr) (Expr, error) { return typeOf(args[0]), nil })
	f.Define("pg_sleep(float8) void", Env1(sleep)).Volatile()
	f.Define("pg_sleep_for(interval) void", Env1(func(env *Env, s types.Span) (string, error) {
		return sleep(env, calendar.OfSpan(s, calendar.Epoch).Float())
	})).Volatile()
	f.Define("pg_sleep_until(timestamptz) void", Env1(func(env *Env, until int64) (string, error) {
		return sleep(env, (float64(until)-float64(types.FromTime(time.Now())))/types.MicrosPerSecond)
	})).Volatile()
	f.defineEach("current_user current_role user", "$() name", inSession(func(s Session, _ *Row) (string, error) { return s.CurrentUser(), nil }), stable)
	f.Define("session_user() name", inSession(func(s Session, _ *Row) (string, error) { return s.SessionUser(), nil })).Stable()
	f.Define("current_schema() name", inSession(currentSchema)).Stable()
	f.Define("current_schemas(bool) name[]", inSession(func(s Session, r *Row) (string, error) {
		return types.PackArray(&types.Vector{Type: types.Name.Type(), Strings: s.Schemas(r.Bool(0))}), nil
	})).Stable()
	f.Define("current_setting(text, bool=false) text", inSession(currentSetting)).Stable()
	f.Define("set_config(text, text, bool) text", inSession(setConfig)).Volatile().WithNulls()

	f = sequenceFunctions
	f.Define("nextval(regclass) int8", onSequences(func(s Sequences, r *Row) (int64, error) { return s.Next(uint32(r.Int(0))) })).Volatile()
	f.Define("currval(regclass) int8", onSequences(func(s Sequences, r *Row) (int64, error) { return s.Current(uint32(r.Int(0))) })).Volatile()
	f.Define("lastval() int8", onSequences(func(s Sequences, _ *Row) (int64, error) { return s.Last() })).Volatile()
	f.Define("setval(regclass, int8, bool=true) int8", onSequences(func(s Sequences, r *Row) (int64, error) {
		return r.Int(1), s.Set(uint32(r.Int(0)), r.Int(1), r.Bool(2))
	})).Volatile()
}

// typeOf keeps its argument, which may be an aggregate or have an effect.
func typeOf(e Expr) Expr {
	oid := int64(e.Type().OID())
	f := syntax("pg_typeof", PerRow(func(*Row) (int64, error) { return oid, nil }), nil).WithNulls()
	return &Call{Func: f, Args: []Expr{e}, T: types.RegType.Type()}
}

func sleep(env *Env, seconds float64) (string, error) {
	if !(seconds > 0) {
		return "", nil
	}
	const longest = 1e9 // seconds, which a Duration holds
	timer := time.NewTimer(time.Duration(min(seconds, longest) * float64(time.Second)))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-cmp.Or(env.Context, context.Background()).Done():
	}
	return "", env.Canceled()
}

func inSession(f func(Session, *Row) (string, error)) Impl {
	return PerRow(func(r *Row) (string, error) {
		if r.Env.Session == nil {
			return "", sql.Unsupported("a session function outside a session")
		}
		return f(r.Env.Session, r)
	})
}

func onSequences(f func(Sequences, *Row) (int64, error)) Impl {
	return PerRow(func(r *Row) (int64, error) {
		if r.Env.Sequences == nil {
			return 0, sql.Unsupported("a sequence function outside a session")
		}
		return f(r.Env.Sequences, r)
	})
}

func currentSchema(s Session, _ *Row) (string, error) {
	if schemas := s.Schemas(false); len(schemas) > 0 {
		return schemas[0], nil
	}
	return "", ErrNull
}

func currentSetting(s Session, r *Row) (string, error) {
	switch value, found := s.Setting(r.Text(0)); {
	case found:
		return value, nil
	case r.Bool(1):
		return "", ErrNull
	}
	return "", sql.Errorf(sql.UndefinedObject, "unrecognized configuration parameter \"%s\"", r.Text(0))
}

func setConfig(s Session, r *Row) (_ string, err error) {
	if r.IsNull(0) {
		return "", sql.Errorf(sql.NullValueNotAllowed, "SET requires parameter name")
	}
	name, local := strings.Clone(r.Text(0)), !r.IsNull(2) && r.Bool(2)
	if r.IsNull(1) {
		err = s.ResetSetting(name, local)
	} else {
		err = s.SetSetting(name, strings.Clone(r.Text(1)), local)
	}
	value, _ := s.Setting(name)
	return value, err
}
