package storage

import "errors"

// The journal is the log of what each commit adds to the views, by commit number.
const journalID = 0

// Journal adds a commit's journal entry. The batch must then be committed.
func (b *Batch) Journal(commit uint64, payload Payload) { b.Append(b.store.journal, commit, payload) }

// ReplayJournal calls apply for each entry after a commit, in order.
func (s *Store) ReplayJournal(after uint64, apply func(commit uint64, chunks *Chunks) error) error {
	entries := s.journal.Read(after, s.journal.Last())
	var err error
	for err == nil && entries.Next() {
		err = apply(entries.Position(), entries.Chunks())
	}
	return errors.Join(err, entries.Close())
}

// TrimJournal deletes the entries up to and including a commit, and their
// files. No crash can keep the deletion and lose a batch committed before it.
func (s *Store) TrimJournal(through uint64) error {
	_, err := s.journal.Trim(through)
	return err
}

// JournalSize returns the bytes in the journal.
func (s *Store) JournalSize() int64 { return s.journal.Size() }
