package session

import "github.com/weirdb/weir/sql"

// backup runs BACKUP, which sends the whole database as the data of a COPY.
func (s *Session) backup() error {
	if !s.rights().IsSuperuser(s.settings.User) {
		return sql.Errorf(sql.InsufficientPrivilege, "permission denied to back up the database").
			WithDetail("A backup holds every row and password, so it takes a superuser.")
	}
	if err := s.client.CopyOut(1, true); err != nil {
		return err
	}
	if err := s.registry.db.Backup(backupWriter{s}); err != nil {
		return err
	}
	return s.client.CopyDone()
}

type backupWriter struct{ *Session }

func (w backupWriter) Write(data []byte) (int, error) {
	if err := w.canceled(); err != nil {
		return 0, err
	}
	return len(data), w.client.CopyData(data)
}
