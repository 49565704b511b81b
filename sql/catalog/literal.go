package catalog

import (
	"fmt"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// Format returns the settings by which to read the literals of text that is
// bound through s. Stored text keeps the time zone, the 'now' and the regclass
// values that it had. The session's format may be nil.
func (s *Scope) Format(session *types.Format) (_ *types.Format, err error) {
	if !s.stored && !s.recording {
		return session, nil
	}
	format := types.DefaultFormat()
	if session != nil {
		format = *session
	}
	format.Names = literalNames{s, format.Names}
	if s.stored && s.source.Zone != "" {
		format.Now = s.source.Now
		if format.Zone, err = types.LoadZone(s.source.Zone); err != nil {
			return nil, fmt.Errorf("time zone of a stored definition: %w", err)
		}
	}
	return &format, nil
}

// literalNames records or replays regclass literals, and leaves the rest to the session.
type literalNames struct {
	scope   *Scope
	session types.Names
}

func (n literalNames) NameOf(kind types.Kind, oid uint32) (string, bool) {
	if n.session == nil {
		return "", false
	}
	return n.session.NameOf(kind, oid)
}

func (n literalNames) OIDOf(kind types.Kind, text string) (uint32, error) {
	source := &n.scope.source
	for _, literal := range source.Literals {
		if kind == types.RegClass && literal.Text == text {
			return uint32(literal.ID), nil
		}
	}
	if n.session == nil {
		return 0, sql.Unsupported("a name of type %s outside a session", kind)
	}
	oid, err := n.session.OIDOf(kind, text)
	if err == nil && kind == types.RegClass && n.scope.recording {
		source.Literals = append(source.Literals, Literal{text, ID(oid)})
	}
	return oid, err
}
