package target

import (
	"encoding/json"
	"fmt"
)

// commitState is the State of a target whose receiver commits rows together with a cursor of its own.
type commitState struct {
	Committing int64 `json:"committing"`
}

// BeforeCommit returns the cursor to store before a receiver commits the rows after row, up to last.
func BeforeCommit(row, last int64) Cursor {
	encoded, _ := json.Marshal(commitState{last}) // It holds only a number.
	return Cursor{Row: row, State: encoded}
}

// Committing returns the last row of a commit whose outcome is unknown, or 0. The
// receiver's cursor may be ahead by that commit alone: any other was made by another
// copy of this database, whose rows of the same numbers may be different ones.
func (c Cursor) Committing() (int64, error) {
	var s commitState
	if c.State != nil {
		if err := json.Unmarshal(c.State, &s); err != nil {
			return 0, fmt.Errorf("read the stored cursor: %w", err)
		}
	}
	return s.Committing, nil
}
