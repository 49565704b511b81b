package server

import (
	"cmp"
	"errors"
	"log/slog"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql"
)

// The defaults of a Config.
const (
	DefaultData   = "weir-data"
	DefaultListen = "127.0.0.1:7432"
	DefaultHTTP   = "127.0.0.1:7480"
)

// A Config says how to run a server. What it leaves at zero comes from the
// deployment file, or else is the default.
type Config struct {
	Data       string // the data folder
	Deployment string // the deployment file
	Init       string // a script to run on a new database
	// SkipUnsupported leaves out of Init what weir does not support.
	SkipUnsupported bool
	Listen          string
	HTTP            string
	Memory          string // a size, such as 2GiB
	Password        string // the superuser's first

	// LeaveCluster makes the folder of a cluster's node a database of its own.
	LeaveCluster bool

	MaxConnections int
	LoginTimeout   time.Duration
	SlowStatement  time.Duration // from which a statement is logged; zero logs none
	Profiles       bool          // whether to serve /debug/pprof/
	Logger         *slog.Logger
}

// resolved is a Config that is complete and checked.
type resolved struct {
	Config
	deployment  *deploy.Deployment
	memoryBytes int64
	// unused holds what noteUnused has logged.
	unused []string
}

func (c Config) resolve() (*resolved, error) {
	r := &resolved{Config: c, deployment: &deploy.Deployment{}}
	var err error
	if c.Deployment != "" {
		if r.deployment, err = deploy.Load(c.Deployment); err != nil {
			return nil, err
		}
	}
	r.Data = cmp.Or(c.Data, r.deployment.Data, DefaultData)
	if err := r.deployment.Anchor(r.Data); err != nil {
		return nil, err
	}
	r.noteUnused(r.deployment.Unused)
	r.Listen = cmp.Or(c.Listen, r.deployment.Listen, DefaultListen)
	r.HTTP = cmp.Or(c.HTTP, r.deployment.HTTP, DefaultHTTP)
	r.MaxConnections = cmp.Or(c.MaxConnections, sql.DefaultMaxConnections)
	r.LoginTimeout = cmp.Or(c.LoginTimeout, sql.DefaultLoginTimeout)
	if r.MaxConnections < 0 || r.LoginTimeout < 0 || r.SlowStatement < 0 {
		return nil, errors.New("the connection limit, the login timeout and the time of a slow statement cannot be negative")
	}
	if r.memoryBytes, err = memoryBudget(c.Memory, r.deployment.Memory); err != nil {
		return nil, err
	}
	if c.Profiles {
		return r, requireLoopback("--pprof needs an HTTP address on loopback, since profiles ask for no password", r.HTTP)
	}
	return r, nil
}
