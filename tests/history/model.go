package history

import (
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"github.com/anishathalye/porcupine"
)

// patience bounds the search, which can take exponential time.
const patience = 2 * time.Minute

// A state is a whole database. Each write has a value of its own, so a state tells which writes it has, and the last of them.
type state struct {
	// Count, Sum and Last are of the rows in the streams since the last reset.
	Count, Sum, Last int64
	// Register is the table's one value.
	Register int64
}

type kind int

const (
	// add inserts a value into both streams.
	add kind = iota
	// swap sets the register, returns its old value, and also adds.
	swap
	// drain resets the views, and returns the sum that they had.
	drain
	// read returns the state in one statement, and readSnapshot in one for each relation.
	read
	readSnapshot
)

type request struct {
	kind  kind
	value int64
}

func (r request) String() string {
	return fmt.Sprint([...]string{"add ", "swap ", "drain ", "read ", "read snapshot "}[r.kind], r.value)
}

type reply struct {
	// lost says that the request took effect, but its connection ended before the reply.
	lost  bool
	value int64
	seen  view
}

// A view is what a read returns. It has each part of the state as several relations show it.
type view struct {
	state
	// ByKey, Other and RolledUp are the sum by a grouped view, a view of the second stream and a view on a view.
	ByKey, Other, RolledUp int64
	// OfTable is the register by a view on the table.
	OfTable int64
}

func (s state) view() view { return view{s, s.Sum, s.Sum, s.Sum, s.Register} }

func (s state) plus(value int64) state { return state{s.Count + 1, s.Sum + value, value, s.Register} }

// apply returns the state after a request, and its reply.
func (s state) apply(r request) (state, reply) {
	switch r.kind {
	case add:
		return s.plus(r.value), reply{}
	case swap:
		next := s.plus(r.value)
		next.Register = r.value
		return next, reply{value: s.Register}
	case drain:
		return state{Register: s.Register}, reply{value: s.Sum}
	}
	return s, reply{seen: s.view()}
}

var hashSeed = maphash.MakeSeed()

var model = porcupine.Model{
	Init: func() any { return state{} },
	Hash: func(s any) uint64 { return maphash.Comparable(hashSeed, s.(state)) },
	Step: func(before, input, output any) (bool, any) {
		after, want := before.(state).apply(input.(request))
		got := output.(reply)
		return got.lost || got == want, after
	},
	DescribeOperation: func(input, output any) string { return fmt.Sprintf("%v: %+v", input, output) },
}

// A History is the requests of all clients, with their times and replies.
type History []porcupine.Operation

// Check fails unless the history is linearizable. Then it draws the history in an HTML file at the given path.
func Check(history History, picture string) error {
	result, info := porcupine.CheckOperationsVerbose(model, history, patience)
	switch result {
	case porcupine.Ok:
		return nil
	case porcupine.Unknown:
		return fmt.Errorf("the check of %d requests did not end in %v", len(history), patience)
	}
	return errors.Join(fmt.Errorf("no order of the commits explains what clients saw; see %s", picture), porcupine.VisualizePath(model, info, picture))
}
