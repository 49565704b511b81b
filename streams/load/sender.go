package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
)

// batchBytes is how much one COPY sends. Its rows are kept until then, to tell where a fault lies.
const batchBytes = 4 << 20

// A sender sends rows in batches, and sets aside those that the server refuses.
type sender struct {
	*Loader
	file      *file
	statement string
	taken     int64

	// data has the rows for COPY, and raw, if any may be set aside, has them as the file does.
	data, raw []byte
	rows      []sentRow
}

// A sentRow says where a row ends in data and raw.
type sentRow struct {
	end, rawEnd int
	line        int64
	// fault is set if it is known before the server sees the row, which then has no data.
	fault error
}

func (s *sender) isFull() bool { return len(s.data)+len(s.raw) >= batchBytes }

func (s *sender) endRow(rec *record) {
	if s.Rejects != nil {
		s.raw = append(s.raw, rec.raw...)
	}
	s.rows = append(s.rows, sentRow{end: len(s.data), rawEnd: len(s.raw), line: rec.line})
}

// refuse takes a row that cannot be sent.
func (s *sender) refuse(ctx context.Context, rec *record, fault error) error {
	s.endRow(rec)
	if s.rows[len(s.rows)-1].fault = fault; s.Rejects == nil || concernsFile(fault) {
		return s.flush(ctx)
	}
	return nil
}

// before returns where the row before one ends.
func (s *sender) before(row int) sentRow {
	if row == 0 {
		return sentRow{}
	}
	return s.rows[row-1]
}

// flush sends the batch. After a fault it goes on with a few rows at a time, and
// more with each success, so that many faults do not send the batch many times.
func (s *sender) flush(ctx context.Context) (err error) {
	for first, most := 0, len(s.rows); first < len(s.rows) && err == nil; {
		if s.rows[first].fault != nil {
			first, err = first+1, s.reject(first)
			continue
		}
		end := first + 1
		for end < min(first+most, len(s.rows)) && s.rows[end].fault == nil {
			end++
		}
		var faulty int
		if faulty, err = s.send(ctx, first, end); faulty < 0 {
			first, most = end, min(2*most, len(s.rows))
		} else if s.rows[faulty].fault, err = err, nil; s.Rejects == nil {
			first = faulty
		} else {
			most = 2 * (faulty - first + 1)
		}
	}
	s.data, s.raw, s.rows = s.data[:0], s.raw[:0], s.rows[:0]
	return err
}

var copyPlace = regexp.MustCompile(`(?m)^COPY .*?, line (\d+)(?:, column (.*?): ")?`)

// send sends some rows. If the server blames one, it returns that with the reason, and otherwise -1.
func (s *sender) send(ctx context.Context, first, end int) (faulty int, err error) {
	statement := s.statement
	if s.Rejects != nil {
		statement = "SAVEPOINT batch; " + statement + "; RELEASE batch"
	}
	if _, err = s.Conn.CopyFrom(ctx, bytes.NewReader(s.data[s.before(first).end:s.rows[end-1].end]), statement); err == nil {
		s.taken += int64(end - first)
		return -1, nil
	}
	refusal := dataFault(err)
	if refusal == nil {
		return -1, err
	}
	place := copyPlace.FindStringSubmatch(refusal.Where)
	if place == nil {
		return -1, err
	}
	if s.Rejects != nil {
		if err := s.exec(ctx, "ROLLBACK TO batch; RELEASE batch"); err != nil {
			return -1, err
		}
	}
	line, _ := strconv.Atoi(place[1]) // They are digits.
	return min(first+line, end) - 1, reason(refusal, place[2])
}

// dataFault returns the server's error if it is about the rows that it was sent.
func dataFault(err error) *pgconn.PgError {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (strings.HasPrefix(refusal.Code, "22") || strings.HasPrefix(refusal.Code, "23")) {
		return refusal
	}
	return nil
}

func reason(refusal *pgconn.PgError, column string) error {
	text := fmt.Sprintf("%s (SQLSTATE %s)", refusal.Message, refusal.Code)
	switch {
	case sql.Code(refusal.Code) == sql.CharacterNotInRepertoire:
		text += "; if the file is not UTF-8, add --encoding, such as --encoding windows-1252"
	case column != "":
		text = "column " + column + ": " + text
	case refusal.Detail != "":
		text += ": " + refusal.Detail
	}
	return errors.New(text)
}

// reject sets a row aside, or if none may be returns its fault.
func (s *sender) reject(i int) error {
	switch row := s.rows[i]; {
	case concernsFile(row.fault):
		return row.fault
	case s.Rejects == nil:
		return faultAt(row.line, "%w. --rejects FILE sets such rows aside, and --null TEXT reads a marker as NULL", row.fault)
	default:
		return s.Rejects.add(s.file.Name, row.line, row.fault, string(s.raw[s.before(i).rawEnd:row.rawEnd]))
	}
}
