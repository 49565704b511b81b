package export

import (
	"errors"

	"github.com/weirdb/weir/sql/types"
)

// A Heading says what some Rows are, for another node of a cluster to make them again.
type Heading struct {
	Route   Route
	Era     int    `json:",omitzero"`
	Key     string `json:",omitzero"`
	Columns []types.Column
	// Stamp is the time of the rows, in its stored form.
	Stamp []byte `json:",omitzero"`
}

// Heading describes the rows.
func (r *Rows) Heading() Heading {
	return Heading{r.route, r.route.Era, r.route.Key, r.columns, r.stamp}
}

// Encode gives out finished rows in chunks for Decode. Each is valid during the call.
func (r *Rows) Encode(out func(chunk []byte) error) (err error) {
	for i := 0; i < len(r.entries) && err == nil; i++ {
		err = r.manager.store.EachChunk(r.entries[i].payload, func(chunk []byte) error {
			if rows, _ := splitChunk(chunk); rows == 0 {
				return nil
			}
			return out(chunk)
		})
	}
	return err
}

// RowsUnder is NewRows for the rows that a heading describes.
func (m *Manager) RowsUnder(h Heading) *Rows {
	h.Route.Era, h.Route.Key = h.Era, h.Key
	r := m.NewRows(h.Route, h.Columns)
	r.stamp = append(r.stamp[:0], h.Stamp...)
	return r
}

// Decode adds a chunk from Encode.
func (r *Rows) Decode(chunk []byte) error {
	rows, batch := splitChunk(chunk)
	if rows <= 0 {
		return errors.New("a chunk of exported rows has no count")
	}
	return r.AddEncoded(batch, int(rows))
}
