package target

// A Recaller is a Destination that knows how far a source has been delivered.
// After a restore, that spares it the rows which the server that was backed up went on to deliver.
type Recaller interface {
	// Recall returns the last row that it has of a source, or 0. It changes nothing.
	Recall(source Source) (int64, error)
}
