package session

import (
	"sync"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// sequences is a session's expr.Sequences. It remembers what nextval gave this session.
type sequences struct {
	session *Session
	// A COPY computes its defaults on several goroutines.
	mutex   sync.Mutex
	current map[uint32]int64
	last    uint32 // the sequence that nextval last advanced
	passed  sequencePass
	// lender is the owner of the procedure that is running, whose privileges count, or 0.
	lender catalog.ID
}

func (q *sequences) find(id uint32) (*catalog.Relation, error) {
	relation := q.session.txn.engine.Catalog().Relation(catalog.ID(id))
	switch {
	case relation == nil:
		return nil, sql.Errorf(sql.UndefinedTable, "could not open relation with OID %d", id)
	case relation.Kind != catalog.Sequence:
		return nil, sql.Errorf(sql.WrongObjectType, `"%s" is not a sequence`, relation.Name)
	default:
		return relation, nil
	}
}

func (q *sequences) findWritable(id uint32, function string) (*catalog.Relation, error) {
	if err := q.session.checkWritable(function); err != nil {
		return nil, err
	}
	return q.find(id)
}

func (q *sequences) Next(id uint32) (int64, error) {
	sequence, err := q.findWritable(id, "nextval()")
	if err != nil {
		return 0, err
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err := q.checkNext(sequence); err != nil {
		return 0, err
	}
	value, err := q.session.txn.engine.NextValue(&q.session.ctx, sequence)
	if err == nil {
		q.remember(id, value)
		q.last = id
	}
	return value, err
}

func (q *sequences) Set(id uint32, value int64, called bool) error {
	sequence, err := q.findWritable(id, "setval()")
	if err == nil {
		err = q.session.checkSequence(sequence, catalog.Update)
	}
	if err != nil {
		return err
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err = q.session.txn.engine.SetValue(&q.session.ctx, sequence, value, called); err == nil && called {
		q.remember(id, value)
	}
	return err
}

func (q *sequences) remember(id uint32, value int64) {
	if q.current == nil {
		q.current = map[uint32]int64{}
	}
	q.current[id] = value
}

func (q *sequences) Current(id uint32) (int64, error) {
	sequence, err := q.find(id)
	if err == nil {
		err = q.session.checkSequence(sequence, catalog.Usage|catalog.Select)
	}
	if err != nil {
		return 0, err
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	value, known := q.current[id]
	if !known {
		return 0, sql.Errorf(sql.ObjectNotInPrerequisiteState, `currval of sequence "%s" is not yet defined in this session`, sequence.Name)
	}
	return value, nil
}

func (q *sequences) Last() (int64, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	sequence, err := q.find(q.last)
	if err != nil {
		return 0, sql.Errorf(sql.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	return q.current[q.last], q.session.checkSequence(sequence, catalog.Usage|catalog.Select)
}

func (q *sequences) forget() { q.current, q.last = nil, 0 }
