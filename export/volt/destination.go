package volt

import (
	"slices"
	"strings"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
)

// changesSuffix ends the name of the stream behind a table that exports its changes.
const changesSuffix = "__changes"

// A Destination hands rows to another, with the names and columns that Volt would give them.
type Destination struct {
	Inner  target.Destination
	Config *deploy.Volt
	// OmitNewRows leaves out the new row of each update, as the jdbc connector does.
	OmitNewRows bool
}

func (d *Destination) spell(name string) string {
	if d.Config.Lowercase {
		return strings.ToLower(name)
	}
	return strings.ToUpper(name)
}

func (d *Destination) rename(source target.Source) target.Source {
	source.Stream = d.spell(strings.TrimSuffix(source.Stream, changesSuffix))
	return source
}

// Check implements target.Destination.
func (d *Destination) Check() error { return d.Inner.Check() }

// NewTarget implements target.Destination.
func (d *Destination) NewTarget(source target.Source, save func(target.Cursor) error) target.Target {
	return translator{d.Inner.NewTarget(d.rename(source), save), d}
}

// Expire implements target.Destination.
func (d *Destination) Expire(sources []target.Source, before time.Time) error {
	sources = slices.Clone(sources)
	for i, source := range sources {
		sources[i] = d.rename(source)
	}
	return d.Inner.Expire(sources, before)
}

// Recall implements target.Recaller, as far as Inner does.
func (d *Destination) Recall(source target.Source) (int64, error) {
	if inner, ok := d.Inner.(target.Recaller); ok {
		return inner.Recall(d.rename(source))
	}
	return 0, nil
}

type translator struct {
	target.Target
	destination *Destination
}

func (t translator) Deliver(rows *target.Rows) (target.Cursor, error) {
	return t.Target.Deliver(t.destination.translate(rows))
}
