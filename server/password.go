package server

import (
	"context"
	"fmt"
	"net"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql/catalog"
)

// secure gives the superuser its first password, and keeps a server that has none off the network.
func (s *Server) secure(ctx context.Context) error {
	first, password := s.db.Catalog().Role(catalog.BootstrapRole), s.config.Password
	switch {
	case first.Verifier == "" && password != "":
		return s.setFirstPassword(ctx, password)
	case first.Verifier == "":
		const reason = "without a password, weir listens only on loopback addresses such as 127.0.0.1; set WEIR_PASSWORD"
		return requireLoopback(reason, s.config.Listen, s.config.HTTP)
	case password != "" && !auth.Matches(first.Verifier, password):
		s.config.Logger.Warn("WEIR_PASSWORD has no effect: the superuser has another password, which ALTER ROLE changes")
	}
	return nil
}

func (s *Server) setFirstPassword(ctx context.Context, password string) error {
	verifier, err := auth.NewVerifier(password)
	if err != nil {
		return fmt.Errorf("WEIR_PASSWORD: %w", err)
	}
	txn := s.db.Begin(engine.TxnOptions{})
	statement, err := txn.Start(ctx, engine.Access{Writes: true})
	if err != nil {
		txn.Rollback()
		return err
	}
	first := *statement.Catalog().Role(catalog.BootstrapRole)
	first.Verifier = verifier
	statement.SetCatalog(statement.Catalog().Put(&first))
	statement.Close()
	return txn.Commit(ctx)
}

// requireLoopback fails, for a reason, if other machines could reach an address.
func requireLoopback(reason string, addresses ...string) error {
	for _, address := range addresses {
		tcp, err := net.ResolveTCPAddr("tcp", address)
		if err != nil {
			return fmt.Errorf("cannot listen on %q: %w", address, err)
		}
		if !tcp.IP.IsLoopback() {
			return fmt.Errorf("refusing to listen on %s: %s", address, reason)
		}
	}
	return nil
}
