package catalog

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"
)

// Privileges is a set of things that a role may do with an object.
type Privileges uint16

// The privileges, in the order in which PostgreSQL prints them.
const (
	Insert Privileges = 1 << iota
	Select
	Update
	Delete
	Truncate
	References
	Trigger
	Execute
	Usage
	Create
	Temporary
	Connect
	Maintain

	// These apply to a role. The grant option on Member is the ADMIN option.
	Member
	Inherit
	SetRole
)

// All that can be granted on each kind of object.
const (
	TablePrivileges    = Insert | Select | Update | Delete | Truncate | References | Trigger | Maintain
	ColumnPrivileges   = Insert | Select | Update | References
	SequencePrivileges = Select | Update | Usage
	SchemaPrivileges   = Usage | Create
	DatabasePrivileges = Create | Temporary | Connect
	TargetPrivileges   = Usage
)

// privilegeLetters spell privileges in an aclitem, and on disk.
const privilegeLetters = "arwdDxtXUCTcmMIS"

var privilegeNames = [len(privilegeLetters)]string{
	"INSERT", "SELECT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER", "EXECUTE", "USAGE", "CREATE", "TEMP", "CONNECT", "MAINTAIN",
	"MEMBER", "INHERIT", "SET",
}

// PrivilegeNamed returns the privilege that GRANT calls name, in any letter case, or none.
func PrivilegeNamed(name string) Privileges {
	for p := range (Member - 1).Each() {
		if strings.EqualFold(name, p.Name()) || p == Temporary && strings.EqualFold(name, "temporary") {
			return p
		}
	}
	return 0
}

// Each yields the privileges of the set, one at a time.
func (p Privileges) Each() iter.Seq[Privileges] {
	return func(yield func(Privileges) bool) {
		for rest := p; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// Name returns the keyword of the set's first privilege.
func (p Privileges) Name() string { return privilegeNames[bits.TrailingZeros16(uint16(p))] }

// Letters spells the set as an aclitem does, with a star after each of options.
func (p Privileges) Letters(options Privileges) string {
	var text []byte
	for one := range p.Each() {
		if text = append(text, privilegeLetters[bits.TrailingZeros16(uint16(one))]); options&one != 0 {
			text = append(text, '*')
		}
	}
	return string(text)
}

// MarshalText writes the stored form.
func (p Privileges) MarshalText() ([]byte, error) { return []byte(p.Letters(0)), nil }

// UnmarshalText reads the stored form.
func (p *Privileges) UnmarshalText(text []byte) error {
	*p = 0
	for _, letter := range text {
		at := strings.IndexByte(privilegeLetters, letter)
		if at < 0 {
			return fmt.Errorf("unknown privilege %q", letter)
		}
		*p |= 1 << at
	}
	return nil
}
