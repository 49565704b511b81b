package storage

import (
	"fmt"
	"strconv"
	"strings"
)

const segmentSuffix = ".seg"

func (s *Store) segmentPath(number uint64) string {
	return s.fs.PathJoin(s.dir, segmentDir, fmt.Sprintf("%012d%s", number, segmentSuffix))
}

// sweepSegments deletes the files that no commit names, and makes sure that no
// number which one does name is given out again.
func (s *Store) sweepSegments() error {
	if err := s.resumeIngestion(); err != nil {
		return err
	}
	named := map[uint64]bool{}
	err := s.Records(segmentRecords, func(number uint64, _ []byte) error {
		named[number] = true
		s.lastSegment.Store(number)
		return nil
	})
	if err != nil {
		return err
	}
	if err := MakeDir(s.fs, s.path(segmentDir), 0o700); err != nil {
		return err
	}
	names, err := s.fs.List(s.path(segmentDir))
	for _, name := range names {
		digits, isSegment := strings.CutSuffix(name, segmentSuffix)
		if number, err := strconv.ParseUint(digits, 10, 64); isSegment && err == nil && !named[number] {
			s.removeSegment(number)
		}
	}
	return err
}

// removeSegment only logs a failure, because the next start tries again.
func (s *Store) removeSegment(number uint64) {
	if err := s.fs.Remove(s.segmentPath(number)); err != nil {
		s.logger.Warn("cannot remove a segment file", "error", err)
	}
}
