package session

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// hooks is a session as expressions see it.
type hooks struct{ *Session }

func (h hooks) Setting(name string) (string, bool) { return h.settings.Get(name) }
func (h hooks) CurrentUser() string                { return h.role(h.settings.User).Name }
func (h hooks) SessionUser() string                { return h.role(h.settings.SessionUser).Name }

func (h hooks) SetSetting(name, value string, local bool) error { return h.set(name, value, local) }
func (h hooks) ResetSetting(name string, local bool) error      { return h.reset(name, local) }

func (h hooks) Schemas(withImplicit bool) []string {
	return schemaNames(inspector(h).Scope(), withImplicit)
}

func schemaNames(scope *catalog.Scope, withImplicit bool) (names []string) {
	for _, schema := range scope.Schemas(withImplicit) {
		names = append(names, schema.Name)
	}
	return names
}

func init() {
	f := expr.SessionFunctions
	f.Define("version() text", inSession(version)).Stable()
	f.Define("pg_backend_pid() int4", inSession(func(s *Session, _ *expr.Row) (int64, error) { return int64(s.id), nil })).Stable()
	f.Define("pg_postmaster_start_time() timestamptz", inSession(func(s *Session, _ *expr.Row) (int64, error) {
		return s.registry.started, nil
	})).Stable()
	f.Define("pg_is_in_recovery() bool", inSession(func(*Session, *expr.Row) (int64, error) {
		return 0, nil // No session opens before recovery has ended.
	})).Stable()
	f.Define("pg_cancel_backend(int4) bool", inSession(cancelBackend)).Volatile()
	f.Define("pg_terminate_backend(pid int4, timeout int8=0) bool", inSession(terminateBackend)).Volatile()
	f.Define("pg_notify(text, text) void", inSession(func(s *Session, r *expr.Row) (string, error) {
		return "", s.notify(textOrEmpty(r, 0), textOrEmpty(r, 1))
	})).Volatile().WithNulls()
	f.DefineSet("pg_listening_channels() setof text", func(r *expr.Row) (expr.Filler, error) {
		s, err := sessionOf(r)
		if err != nil {
			return nil, err
		}
		return expr.Emit(&types.Vector{Type: types.Text.Type(), Strings: slices.Sorted(maps.Keys(s.channels))}), nil
	}).Stable()
	f.Define("pg_advisory_unlock_all() void", inSession(func(*Session, *expr.Row) (string, error) {
		return "", nil // Pools call it on every release, though no advisory lock can be taken.
	})).Volatile()
}

func sessionOf(r *expr.Row) (*Session, error) {
	h, ok := r.Env.Session.(hooks)
	if !ok {
		return nil, sql.Unsupported("a session function outside a session")
	}
	return h.Session, nil
}

func inSession[R expr.Value](f func(*Session, *expr.Row) (R, error)) expr.Impl {
	return expr.PerRow(func(r *expr.Row) (result R, err error) {
		s, err := sessionOf(r)
		if err != nil {
			return result, err
		}
		return f(s, r)
	})
}

func textOrEmpty(r *expr.Row, k int) string {
	if r.IsNull(k) {
		return ""
	}
	return r.Text(k)
}

// version starts as PostgreSQL's does, because drivers read the number out of it.
func version(s *Session, _ *expr.Row) (string, error) {
	return fmt.Sprintf("PostgreSQL %s (weir %s) on %s-%s, compiled by %s",
		settings.ServerVersion, strings.TrimPrefix(s.registry.version, "v"), runtime.GOARCH, runtime.GOOS, runtime.Version()), nil
}

// signaled returns the session that pg_cancel_backend or pg_terminate_backend names, or nil.
func (s *Session) signaled(id int64, action string) (*Session, error) {
	target := s.registry.find(uint32(id))
	if target == nil {
		s.warn(sql.Errorf(sql.Warning, "PID %d is not a PostgreSQL backend process", id))
		return nil, nil
	}
	if err := s.checkSignal(target, action); err != nil {
		return nil, err
	}
	return target, nil
}

func cancelBackend(s *Session, r *expr.Row) (int64, error) {
	target, err := s.signaled(r.Int(0), "cancel query")
	if target != nil {
		target.interrupt(errCanceled)
	}
	return types.BoolInt(target != nil), err
}

func terminateBackend(s *Session, r *expr.Row) (int64, error) {
	milliseconds := r.Int(1)
	if milliseconds < 0 {
		return 0, sql.Errorf(sql.NumericValueOutOfRange, `"timeout" must not be negative`)
	}
	target, err := s.signaled(r.Int(0), "terminate process")
	if target == nil {
		return 0, err
	}
	if target.Terminate(errShutdown); milliseconds == 0 {
		return 1, nil
	}
	select {
	case <-target.closed:
		return 1, nil
	case <-s.ctx.Done():
		return 0, s.canceled()
	case <-time.After(time.Duration(min(milliseconds, 1<<31)) * time.Millisecond):
		s.warn(sql.Errorf(sql.Warning, "backend with PID %d did not terminate within %d milliseconds", target.id, milliseconds))
		return 0, nil
	}
}
