package views

// nextAllowed is nextRows without the groups that the request's guard hides.
// Their other aggregates are not finished, since that can fail.
func (s *scan) nextAllowed() (run, error) {
	for {
		next, err := s.nextRows()
		if next.table == nil || s.request.Guard == nil {
			return next, err
		}
		for _, at := range s.request.Guard.Columns {
			if err := next.table.Read(next.groups, s.request.Columns[at], s.batch.Columns[at], &s.view.env); err != nil {
				return run{}, err
			}
		}
		s.batch.Len = len(next.groups)
		allowed, err := s.request.Guard.Allowed(&s.batch)
		if err != nil {
			return run{}, err
		}
		s.allowed = s.allowed[:0]
		for _, at := range allowed {
			s.allowed = append(s.allowed, next.groups[at])
		}
		if len(s.allowed) > 0 {
			return run{next.table, s.allowed}, nil
		}
	}
}
