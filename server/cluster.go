package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/weirdb/weir/server/cluster"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/storage"
)

// joinAttempts bounds how often a start is overtaken by the trimming of the journal, or by another node's first definitions.
const joinAttempts = 5

// open opens the database. A node of a cluster has then caught up.
func (s *Server) open(ctx context.Context, options engine.Options) (err error) {
	folder, section := storage.Options{Dir: options.Dir, Logger: options.Logger}, s.config.deployment.Cluster
	switch {
	case s.config.LeaveCluster && section != nil:
		return errors.New("--leave-cluster needs a deployment file with no cluster section")
	case s.config.LeaveCluster:
		if err := cluster.Leave(folder); err != nil {
			return err
		}
	case section != nil:
		if s.node, err = cluster.Join(ctx, section, folder); err != nil {
			return fmt.Errorf("cannot join the cluster: %w", err)
		}
		return s.openNode(ctx, options)
	}
	s.db, err = engine.Open(options)
	return err
}

func (s *Server) openNode(ctx context.Context, options engine.Options) (err error) {
	options.Cluster = s.node
	if s.db, err = engine.Open(options); err != nil {
		s.node.Close()
		return err
	}
	if err := s.node.Start(ctx, s.db); err != nil {
		return errors.Join(fmt.Errorf("cannot join the cluster: %w", err), s.db.Close())
	}
	options.Metrics.MustRegister(s.node)
	return nil
}

// setUp runs the init script on a new database, and sets the first password.
func (s *Server) setUp(ctx context.Context) (err error) {
	for range joinAttempts {
		wasNew := s.db.IsNew()
		if err = nil; s.config.Init != "" && wasNew {
			err = runInit(ctx, s.sessions, s.config.Init, s.config.SkipUnsupported, s.config.Logger)
		}
		if err == nil {
			err = s.secure(ctx)
		}
		// Nodes that start together all try, and one of them is first.
		if err == nil || s.node == nil || s.db.Sync(ctx) != nil || wasNew == s.db.IsNew() && sql.AsError(err).Code != sql.SerializationFailure {
			break
		}
	}
	return err
}

// Halted is closed if the server is a node that can no longer follow its cluster. Call Rejoin then.
func (s *Server) Halted() <-chan struct{} {
	if s.node == nil {
		return nil
	}
	return s.node.Halted()
}

// Rejoin stops a halted server. If a snapshot can mend it, it returns one that has taken its place.
func (s *Server) Rejoin(ctx context.Context) (*Server, error) {
	cause, config := s.node.Err(), s.config.Config
	config.Listen, config.HTTP = s.Address().String(), s.HTTPAddress().String()
	config.Logger.Warn("this node can no longer follow the cluster's journal", "error", cause)
	if err := s.Stop(); err != nil || !errors.Is(cause, cluster.ErrOutdated) {
		return nil, errors.Join(cause, err)
	}
	return Start(ctx, config)
}
