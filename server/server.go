package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/server/cluster"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/server/importer"
	"github.com/weirdb/weir/server/monitor"
	"github.com/weirdb/weir/server/pgwire"
	"github.com/weirdb/weir/server/web"
	"github.com/weirdb/weir/sql"
)

// httpTimeout bounds how long an HTTP client can hold a connection without a request.
const httpTimeout = time.Minute

// A Server is a running weir.
type Server struct {
	config    *resolved
	metrics   *prometheus.Registry
	monitor   *monitor.Sessions
	lag       *monitor.Lag
	db        *engine.Database
	sessions  *session.Registry
	importers *importer.Manager
	// node is nil outside a cluster.
	node *cluster.Node

	sqlListener, httpListener net.Listener
	stopServing               context.CancelFunc
	serving                   sync.WaitGroup
}

// Start opens the database and accepts connections until Stop. The context
// bounds only the start.
func Start(ctx context.Context, config Config) (s *Server, err error) {
	for range joinAttempts {
		if s, err = start(ctx, config); !errors.Is(err, cluster.ErrOutdated) {
			break
		}
	}
	return s, err
}

func start(ctx context.Context, config Config) (*Server, error) {
	addSyncSlot()
	r, err := config.resolve()
	if err != nil {
		return nil, err
	}
	limitHeap(r.memoryBytes)
	s := &Server{config: r, metrics: prometheus.NewRegistry()}
	err = s.open(ctx, engine.Options{
		Dir: r.Data, Memory: r.memoryBytes, Deployment: r.deployment, Logger: r.Logger, Metrics: s.metrics,
	})
	if err != nil {
		return nil, err
	}
	s.sessions = session.NewRegistry(s.db, Version(), r.MaxConnections)
	s.importers = importer.New(s.db, s.sessions, r.Logger)
	if err = s.setUp(ctx); err == nil {
		err = s.listen()
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	s.registerMetrics()
	s.importers.Reload(r.deployment.Import)
	s.serve()
	r.Logger.Info("ready", "listen", s.Address().String(), "http", s.HTTPAddress().String())
	return s, nil
}

func (s *Server) listen() (err error) {
	if s.sqlListener, err = net.Listen("tcp", s.config.Listen); err != nil {
		return err
	}
	if s.httpListener, err = net.Listen("tcp", s.config.HTTP); err != nil {
		s.sqlListener.Close()
	}
	return err
}

func (s *Server) serve() {
	ctx, cancel := context.WithCancel(context.Background())
	s.stopServing = cancel
	logger := s.config.Logger

	wire := &pgwire.Server{Sessions: s.sessions, Logger: logger, Monitor: s.monitor, LoginTimeout: s.config.LoginTimeout, Certificate: s.config.deployment.TLS}
	s.serving.Go(func() { s.lag.Run(ctx) })
	s.serving.Go(func() { wire.Serve(ctx, s.sqlListener) })

	site := &http.Server{
		Handler:           web.NewHandler(web.Options{Metrics: monitor.Bound(s.metrics, sql.MaxMetricSeries), Console: s.serveConsole(ctx), Profiles: s.config.Profiles}),
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: httpTimeout,
		IdleTimeout:       httpTimeout,
	}
	s.serving.Go(func() {
		if err := site.Serve(s.httpListener); !errors.Is(err, http.ErrServerClosed) {
			logger.Error("the HTTP listener has failed", "error", err)
		}
	})
	s.serving.Go(func() {
		<-ctx.Done()
		// A scrape reads the database, so it gets a moment to finish before that closes.
		grace, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if site.Shutdown(grace) != nil {
			site.Close()
		}
	})
}

// Address returns where PostgreSQL clients connect.
func (s *Server) Address() net.Addr { return s.sqlListener.Addr() }

// HTTPAddress returns where the console, metrics and health are served.
func (s *Server) HTTPAddress() net.Addr { return s.httpListener.Addr() }

// Stop ends all sessions, rolling back their open transactions, and closes the database.
func (s *Server) Stop() error {
	s.config.Logger.Info("stopping")
	s.importers.Close()
	s.stopServing()
	s.serving.Wait()
	if err := s.db.Close(); err != nil {
		return err
	}
	s.config.Logger.Info("stopped")
	return nil
}
