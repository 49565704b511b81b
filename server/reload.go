package server

import (
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/weirdb/weir/deploy"
)

// Reload reads the deployment file again and takes over its targets and importers. A bad file
// changes nothing, and the log says why. It must not overlap with itself or Stop.
func (s *Server) Reload() {
	if err := s.reload(); err != nil {
		s.config.Logger.Error("cannot reload the deployment file; the targets stay as they were", "error", err)
	}
}

func (s *Server) reload() error {
	if s.config.Deployment == "" {
		return errors.New("the server was started without one")
	}
	loaded, err := deploy.Load(s.config.Deployment)
	if err != nil {
		return err
	}
	if err := loaded.Anchor(s.config.Data); err != nil {
		return err
	}
	changes, err := s.db.ReloadTargets(loaded.Export)
	if err != nil {
		return err
	}
	if touched := s.importers.Reload(loaded.Import); len(touched) > 0 {
		s.config.Logger.Info("these importers were added, changed or removed", "importers", strings.Join(touched, ", "))
	}
	if keys := s.config.deployment.FixedChanges(loaded); len(keys) > 0 {
		s.config.Logger.Warn("these settings change only at the next start", "keys", strings.Join(keys, ", "))
	}
	s.config.noteUnused(loaded.Unused)
	s.config.Logger.Info("reloaded", slog.Any("added", changes.Added), slog.Any("changed", changes.Changed), slog.Any("removed", changes.Removed))
	return nil
}

// noteUnused logs the parts of Volt's file that do not apply, each only once.
func (r *resolved) noteUnused(parts []string) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(r.unused, part) })
	if len(parts) > 0 {
		r.unused = append(r.unused, parts...)
		r.Logger.Info("these parts of Volt's deployment file do not apply", "parts", strings.Join(parts, ", "))
	}
}
