package sql

import (
	"errors"
	"fmt"
)

// An Error is a failure or a notice as a client sees it. Build it where the
// cause is known, with the code that PostgreSQL gives the same mistake.
type Error struct {
	Code    Code
	Message string
	Detail  string
	Hint    string
	// Position is the 1-based byte offset in the query text, or 0. The wire
	// layer turns it into the character count that the protocol wants.
	Position int
	// Where is the context line, such as the line and column of a COPY.
	Where string

	// Drivers expose these to programs that handle constraint violations.
	Schema, Table, Column, Constraint string
	// Routine is set only where a driver tests for PostgreSQL's value.
	Routine string

	// View is the *catalog.Relation of the materialized view whose upkeep failed, or nil.
	// Such an error may quote the view's sources, which its writer need not be allowed to read.
	View any
}

// Errorf returns an error with the given code and formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses a feature by name.
func Unsupported(format string, args ...any) *Error {
	return Errorf(FeatureNotSupported, "%s is not supported", fmt.Sprintf(format, args...))
}

func (e *Error) Error() string { return e.Message }

// At returns a copy that points at position, unless e already has one.
func (e Error) At(position int) *Error {
	if e.Position == 0 {
		e.Position = position
	}
	return &e
}

// WithDetail returns a copy with the given detail.
func (e Error) WithDetail(format string, args ...any) *Error {
	e.Detail = fmt.Sprintf(format, args...)
	return &e
}

// WithHint returns a copy with the given hint.
func (e Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return &e
}

// AsError returns the *Error in err's chain, or else err as an internal error.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if failure, ok := errors.AsType[stateError](err); ok {
		return &Error{Code: Code(failure.SQLState()), Message: err.Error()}
	}
	return &Error{Code: InternalError, Message: err.Error()}
}

// A stateError comes from a package that cannot import this one, but knows its SQLSTATE.
type stateError interface {
	error
	SQLState() string
}

// Locate points err at position, unless it is nil or already has one.
func Locate(err error, position int) error {
	if err == nil {
		return nil
	}
	return AsError(err).At(position)
}
