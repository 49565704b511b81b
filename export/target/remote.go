package target

import (
	"errors"
	"net"
	"time"
)

// Turn is how long a slow target goes on taking blocks in one Deliver. Between
// two turns the outbox is freed, and a reload or a discard takes effect.
const Turn = 2 * time.Second

// Remote completes a Destination that keeps nothing on this machine.
type Remote struct{}

// Check never uses the network, since its callers hold up writers.
func (Remote) Check() error { return nil }

// Expire implements Destination.
func (Remote) Expire([]Source, time.Time) error { return nil }

// Unbuffered completes a Target that holds nothing between two deliveries.
type Unbuffered struct{}

// Deadline implements Target.
func (Unbuffered) Deadline() time.Time { return time.Time{} }

// Finish implements Target.
func (Unbuffered) Finish() error { return nil }

// Close implements Target.
func (Unbuffered) Close() {}

// A Postponed is a failure after which the receiver has asked for a pause.
type Postponed struct {
	Err   error
	Until time.Time
}

func (p *Postponed) Error() string { return p.Err.Error() }

// NetworkFailure returns the part of an error that is about the network, or nil.
// It leaves out the local port, so that a failure reads the same each time.
func NetworkFailure(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("cannot find the address of " + lookup.Name)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return &net.OpError{Op: failure.Op, Net: failure.Net, Addr: failure.Addr, Err: failure.Err}
	}
	return nil
}
