package session

import (
	"crypto/subtle"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/pgcatalog"
)

var errShutdown = sql.Errorf(sql.AdminShutdown, "terminating connection due to administrator command")

// A Registry holds the open sessions of one database.
type Registry struct {
	// Imports, which may be nil, gives the rows of weir_imports. It is set before the first session.
	Imports func() []pgcatalog.Import

	db      *engine.Database
	version string
	limit   int
	started int64

	// mutex is taken before that of any session.
	mutex     sync.RWMutex
	sessions  map[uint32]*Session
	listeners map[string]map[*Session]struct{} // by channel
	lastID    uint32
	closed    bool
}

// NewRegistry returns a registry that admits up to limit sessions. The version
// is weir's own, for version() to show.
func NewRegistry(db *engine.Database, version string, limit int) *Registry {
	r := &Registry{
		db: db, version: version, limit: limit, started: db.Now(),
		sessions: map[uint32]*Session{}, listeners: map[string]map[*Session]struct{}{},
	}
	db.OnNotices(r.receiveNotices)
	return r
}

// Limit returns the most sessions that can be open at once.
func (r *Registry) Limit() int { return r.limit }

// Len returns the number of open sessions.
func (r *Registry) Len() int {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return len(r.sessions)
}

func (r *Registry) add(s *Session, role *catalog.Role) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return errShutdown
	}
	if len(r.sessions) >= r.limit {
		return sql.Errorf(sql.TooManyConnections, "sorry, too many clients already")
	}
	if err := r.admitRole(role); err != nil {
		return err
	}
	for s.id == 0 || r.sessions[s.id] != nil {
		r.lastID = r.lastID%math.MaxInt32 + 1
		s.id = r.lastID
	}
	r.sessions[s.id] = s
	return nil
}

func (r *Registry) remove(s *Session) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.sessions, s.id)
}

// find returns the session with this id, or nil.
func (r *Registry) find(id uint32) *Session {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return r.sessions[id]
}

// all returns the sessions in order of id.
func (r *Registry) all() []*Session {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return slices.SortedFunc(maps.Values(r.sessions), func(a, b *Session) int { return int(a.id) - int(b.id) })
}

// Cancel fails the running statement of the session that has this CancelKey.
func (r *Registry) Cancel(id uint32, secret []byte) {
	if s := r.find(id); s != nil && subtle.ConstantTimeCompare(s.secret[:], secret) == 1 {
		s.interrupt(errCanceled)
	}
}

// Shutdown asks every session to end, and admits no more.
func (r *Registry) Shutdown() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.closed = true
	for _, s := range r.sessions {
		s.Terminate(errShutdown)
	}
}
