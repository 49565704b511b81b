package catalog

import "fmt"

// IsNew reports whether the catalog is that of a database in which nothing has been defined yet.
func (c *Catalog) IsNew() bool { return c.unstored }

// Apply is the reverse of Diff: it returns the catalog that some writes turn c into.
// The objects that they leave alone keep their identity.
func (c *Catalog) Apply(records []Record) (*Catalog, error) {
	written := &Catalog{counters: c.counters}
	for _, record := range records {
		// Names may pass from one object to another, so all are freed first.
		if c = c.Remove(record.ID); record.Data == nil {
			continue
		}
		if err := written.load(record); err != nil {
			return nil, fmt.Errorf("catalog record %d: %w", record.ID, err)
		}
	}
	for _, object := range written.objects {
		c = c.Put(object)
	}
	for last := c.lastID.Load(); last < uint32(written.counters.NextID-1); last = c.lastID.Load() {
		c.lastID.CompareAndSwap(last, uint32(written.counters.NextID-1))
	}
	return c.withCounters(written.counters), nil
}
