package expr

import (
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A Row is the arguments of one call of a function.
type Row struct {
	Env   *Env
	Args  []*types.Vector
	Index int
	// state belongs to the function, and lasts as long as the evaluator.
	state     any
	buffer    []byte
	arena     strings.Builder
	arrays    []unpacker
	zones     memo[*time.Location]
	zonesOf   *time.Location // The session's zone when those were read.
	wallClock types.WallClock
	// built counts the bytes of the results made for this batch.
	built  int64
	memory spill.Account
	// result is the type of the call.
	result types.Type
}

func arg[T Value](r *Row, k int) T { return Values[T](r.Args[k])[r.Index] }

// stateOf returns what a function keeps from row to row, which starts as zero.
func stateOf[T any](r *Row) *T {
	state, ok := r.state.(*T)
	if !ok {
		state = new(T)
		r.state = state
	}
	return state
}

// Has reports whether the call has an argument k, counting from 0.
func (r *Row) Has(k int) bool { return k < len(r.Args) }

// IsNull reports whether argument k is NULL.
func (r *Row) IsNull(k int) bool { return r.Args[k].IsNull(r.Index) }

// Int returns argument k, of class Ints.
func (r *Row) Int(k int) int64 { return r.Args[k].Ints[r.Index] }

// Bool returns argument k, a boolean.
func (r *Row) Bool(k int) bool { return r.Int(k) != 0 }

// Float returns argument k, of class Floats.
func (r *Row) Float(k int) float64 { return r.Args[k].Floats[r.Index] }

// Text returns argument k, of class Strings.
func (r *Row) Text(k int) string { return r.Args[k].Strings[r.Index] }

// Decimal returns argument k, a numeric.
func (r *Row) Decimal(k int) types.Decimal { return r.Args[k].Decimals[r.Index] }

// Span returns argument k, an interval.
func (r *Row) Span(k int) types.Span { return r.Args[k].Spans[r.Index] }

// AppendOutput appends the text form of argument k, which is not NULL.
func (r *Row) AppendOutput(dst []byte, k int) []byte {
	return r.Args[k].Text(dst, r.Index, &r.Env.Format)
}

// maxArenaBytes bounds a block of strings, and so what one kept string can pin.
const maxArenaBytes = 8 << 10

// build returns what write appends as a string. Small strings share blocks that
// are never reused, so they may be kept, yet cost no allocation each.
func (r *Row) build(write func(dst []byte) ([]byte, error)) (string, error) {
	text, err := write(r.buffer[:0])
	if err == nil {
		err = r.charge(int64(len(text)))
	}
	if err != nil || len(text) > maxArenaBytes {
		return string(text), err
	}
	r.buffer = text
	if size := r.arena.Cap(); len(text) > size-r.arena.Len() {
		r.arena.Reset()
		r.arena.Grow(max(len(text), min(2*size, maxArenaBytes)))
	}
	r.arena.Write(text)
	return r.arena.String()[r.arena.Len()-len(text):], nil
}

// Builds adapts a function that appends its result, of class Strings, to dst.
func Builds(f func(dst []byte, r *Row) ([]byte, error)) Impl {
	return PerRow(func(r *Row) (string, error) {
		return r.build(func(dst []byte) ([]byte, error) { return f(dst, r) })
	})
}

var errTooLarge = sql.Errorf(sql.ProgramLimitExceeded, "requested length too large")

// checkSize fails if a value of so many bytes is not allowed.
func checkSize(bytes int64) error {
	if bytes > sql.MaxValueBytes {
		return errTooLarge
	}
	return nil
}

// charge is checkSize for a result, which also counts towards the bound on a batch.
func (r *Row) charge(bytes int64) error {
	if r.built += bytes; bytes <= sql.MaxValueBytes && r.built > sql.MaxComputedBytes {
		return sql.Errorf(sql.ProgramLimitExceeded, "the results of a function are too large").
			WithDetail("Rows are computed %d at a time, and their results may take %d bytes.", types.BatchRows, sql.MaxComputedBytes)
	}
	if err := checkSize(bytes); err != nil || r.built <= spill.Allowance || r.Env == nil {
		return err
	}
	if r.memory.Workspace != r.Env.Memory {
		r.memory = spill.Account{Workspace: r.Env.Memory}
	}
	return r.memory.Need(int(r.built), "The results of a function for one batch of rows")
}

// A memo keeps what was last made from a string, such as a compiled pattern,
// since that argument is mostly the same for all rows.
type memo[T any] struct {
	key   string
	value T
	valid bool
}

func (m *memo[T]) get(key string, build func(string) (T, error)) (_ T, err error) {
	if !m.valid || key != m.key {
		// The key may borrow a client's buffer.
		m.key = strings.Clone(key)
		m.value, err = build(m.key)
		m.valid = err == nil
	}
	return m.value, err
}

// recall is memo.get for a function whose only state is that memo.
func recall[T any](r *Row, key string, build func(string) (T, error)) (T, error) {
	return stateOf[memo[T]](r).get(key, build)
}

func invalidParameter(format string, args ...any) *sql.Error {
	return sql.Errorf(sql.InvalidParameterValue, format, args...)
}
