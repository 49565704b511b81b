package server

import (
	"context"
	"net"
	"net/http"

	"github.com/weirdb/weir/server/web"
	"github.com/weirdb/weir/server/web/console"
)

// serveConsole runs the console until ctx ends, and lets the HTTP address take TLS if there is a certificate.
func (s *Server) serveConsole(ctx context.Context) http.Handler {
	deployment := s.config.deployment
	if deployment.TLS != nil {
		s.httpListener = web.AlsoTLS(s.httpListener, *deployment.TLS, httpTimeout)
	}
	host, _, _ := net.SplitHostPort(s.config.HTTP) // The listener has taken this address.
	site := console.New(console.Options{
		Sessions: s.sessions, Logger: s.config.Logger, Monitor: s.monitor, Certificate: deployment.TLS,
		Hosts: append([]string{host}, deployment.ConsoleHosts...),
	})
	s.serving.Go(func() { site.Run(ctx) })
	return site
}
