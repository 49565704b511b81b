package types

import "time"

// A Format holds the session's settings that reading and printing text depend
// on. Start from DefaultFormat; a nil *Format stands for it.
type Format struct {
	// Zone is the session's time zone; nil means UTC.
	Zone *time.Location
	// Now is the timestamptz that the input "now" stands for. With zero there is no
	// clock, and such words are refused.
	Now int64
	// ExtraFloatDigits is the setting of that name. Above zero, floats print
	// exactly. At zero and below they are rounded, and do not read back the same.
	ExtraFloatDigits int
	// Names resolves the values of the reg* types. Without it they are numbers,
	// except for the built-in types.
	Names Names
}

// Names translates between the numbers and the names of catalog objects. The
// kind is RegClass, RegType, RegProc, RegNamespace or RegRole.
type Names interface {
	// NameOf returns the text to print, quoted and qualified as needed.
	NameOf(kind Kind, oid uint32) (string, bool)
	// OIDOf finds the object that text names.
	OIDOf(kind Kind, text string) (uint32, error)
}

// DefaultFormat returns the settings of a new session: UTC and exact floats.
func DefaultFormat() Format { return Format{Zone: time.UTC, ExtraFloatDigits: 1} }

var defaultFormat = DefaultFormat()

func (f *Format) orDefault() *Format {
	if f == nil {
		return &defaultFormat
	}
	return f
}
