package storage

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// A failure is a kind of error that clients tell by its SQLSTATE.
type failure struct{ message, state string }

func (f *failure) Error() string { return f.message }

// SQLState returns PostgreSQL's code for the failure.
func (f *failure) SQLState() string { return f.state }

// ErrDamaged means that stored bytes are missing or fail their checksum.
var ErrDamaged error = &failure{"stored data is damaged", "XX001"}

func damaged(path, how string) error { return fmt.Errorf("%w: %s %s", ErrDamaged, path, how) }

// readFailure names the file if Pebble has found damage.
func readFailure(err error) error {
	if err == nil {
		return nil
	}
	if info := pebble.ExtractDataCorruptionInfo(err); info != nil {
		return damaged(info.Path, fmt.Sprintf("cannot be read (%v)", info.Details))
	}
	return err
}

// reportDamage logs a damaged table file once. The server goes on, and whatever needs those bytes fails.
func (s *Store) reportDamage(info pebble.DataCorruptionInfo) {
	if _, again := s.damagedFiles.LoadOrStore(info.Path, nil); again {
		// Pebble's background work tries again at once.
		time.Sleep(watchEvery)
	} else {
		s.logger.Error("stored data is damaged", "file", info.Path, "error", info.Details.Error())
	}
}

var missingTable = regexp.MustCompile(`file (\d+) \(type sstable\) unknown`)

// openFailure is readFailure for Pebble's recovery, which gives a missing table file only by its number.
func (s *Store) openFailure(err error) error {
	if match := missingTable.FindStringSubmatch(err.Error()); match != nil {
		return damaged(s.fs.PathJoin(s.dir, pebbleDir, match[1]+".sst"), "is missing")
	}
	return readFailure(err)
}

// removeOptionsFiles keeps Pebble from reading its one file that has no checksum. It writes that anew at each start.
func (s *Store) removeOptionsFiles() {
	names, _ := s.fs.List(s.path(pebbleDir)) // Pebble reports a folder that it cannot read.
	for _, name := range names {
		if strings.HasPrefix(name, "OPTIONS-") {
			_ = s.fs.Remove(s.fs.PathJoin(s.dir, pebbleDir, name)) // One that stays is only read.
		}
	}
}
