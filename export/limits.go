package export

import "time"

const (
	// unclaimedBytes is how much waits for a target in a database that has
	// never had an export section. Past it, the oldest rows go.
	unclaimedBytes = 1 << 30

	// entryBytes is where a transaction's rows start another outbox entry. An
	// entry is the unit in which an outbox is freed.
	entryBytes = 64 << 20

	// pieceBytes is where a batch of long values is cut, so that few are in memory at once.
	pieceBytes = 1 << 20

	// roundBytes bounds one delivery, so that a long backlog is freed as it goes.
	roundBytes = 1 << 30

	// maxHeldBytes is the backlog at which a target whose cursor lags is told to finish its file.
	maxHeldBytes = 4 << 30

	// A delivery costs two fsyncs, which compete with those of commits. So a
	// loop rests for restFactor times as long as it worked, within minRest and
	// maxRest, unless urgentBytes are waiting.
	restFactor  = 20
	minRest     = 50 * time.Millisecond
	maxRest     = 500 * time.Millisecond
	urgentBytes = 4 << 20

	// A target that fails is tried again after a wait that grows between these.
	minRetry = 100 * time.Millisecond
	maxRetry = 3 * time.Second

	// checkTime is how long a start, a reload or a CREATE STREAM waits to learn whether a target works.
	checkTime = 5 * time.Second

	// drainTime is how long a clean stop goes on delivering. The rest waits for the next start.
	drainTime = 5 * time.Second

	// stopTime is how long a clean stop waits in all, since nothing interrupts a file system that hangs.
	stopTime = 20 * time.Second
)
