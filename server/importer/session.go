package importer

import (
	"context"
	"errors"
	"fmt"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// openSession logs in as the importer's role, until the context ends.
func (l *loader) openSession(ctx context.Context) error {
	definitions := l.manager.db.Catalog()
	role := definitions.Role(catalog.BootstrapRole)
	if l.config.Role != "" {
		if role = definitions.RoleNamed(l.config.Role); role == nil {
			return fmt.Errorf("role %q does not exist", l.config.Role)
		}
	}
	opened, err := l.manager.sessions.Open(session.Login{
		User: role.Name, Role: role.ID, Database: catalog.DatabaseName,
		Settings: []session.Assignment{{Name: "application_name", Value: "weir import " + l.name}},
	}, nobody{})
	if err != nil {
		return err
	}
	l.session = opened
	l.release = context.AfterFunc(ctx, func() { opened.Terminate(sql.Errorf(sql.AdminShutdown, "the importer is stopping")) })
	return nil
}

func (l *loader) closeSession() {
	if l.session != nil {
		l.release()
		l.session.Close()
		l.session = nil
	}
}

// nobody is the client of an importer's session. Loads and procedures have nothing to say to one.
type nobody struct{ session.CopyEnd }

func (nobody) Describe(*session.Result)                           {}
func (nobody) Rows(*session.Result, *types.Batch, int, int) error { return nil }
func (nobody) Complete(session.Tag)                               {}
func (nobody) Notice(string, *sql.Error)                          {}
func (nobody) Setting(_, _ string)                                {}
func (nobody) Notify(session.Notification)                        {}
func (nobody) Wake(bool)                                          {}
func (nobody) Flush() error                                       { return errors.New("an importer cannot wait for a subscription") }
