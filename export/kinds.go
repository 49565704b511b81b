package export

import (
	"cmp"
	"context"
	nethttp "net/http"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/compress"
	"github.com/weirdb/weir/export/discard"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/formats"
	"github.com/weirdb/weir/export/http"
	"github.com/weirdb/weir/export/kafka"
	"github.com/weirdb/weir/export/postgres"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/export/volt"
	"github.com/weirdb/weir/sql"
)

// build makes the destination of any type of target, without touching it. The
// end of the context ends whatever it does over the network.
func (m *Manager) build(ctx context.Context, name string, config deploy.Target) (built target.Destination, err error) {
	switch config.Type {
	case "discard":
		built = discard.Destination{}
	case "postgres":
		built, err = postgres.New(ctx, name, *config.Postgres, m.logger.With("target", name))
	case "http":
		built = newEndpoint(ctx, config)
	case "kafka":
		topics := kafka.New(ctx, name, config, m.logger.With("target", name))
		if built = topics; config.Volt != nil {
			topics.NewEncoder = volt.Encoders(config.Volt, "csv")
		}
	default:
		built, err = m.newFolder(config)
	}
	if config.Volt != nil {
		built = &volt.Destination{Inner: built, Config: config.Volt, OmitNewRows: config.Postgres != nil}
	}
	return built, err
}

func newEndpoint(ctx context.Context, config deploy.Target) *http.Endpoint {
	endpoint := http.New(ctx, *config.HTTP, compress.Named(config.Compress))
	if config.Volt != nil {
		endpoint.Format.NewEncoder, endpoint.LastSuccess = volt.Encoders(config.Volt, config.HTTP.Format), nethttp.StatusAccepted
		endpoint.Format.ContentType = cmp.Or(endpoint.Format.ContentType, "application/x-www-form-urlencoded")
	}
	return endpoint
}

func (m *Manager) newFolder(config deploy.Target) (*file.Folder, error) {
	format, known := formats.Find(config.Type, config.Compress)
	if !known {
		return nil, sql.Unsupported("export target type %q", config.Type)
	}
	folder := &file.Folder{
		FS: m.store.FS(), Dir: config.Dir, Format: format, Now: time.Now, Logger: m.logger,
		RollEvery: cmp.Or(config.RollEvery, deploy.DefaultRollEvery),
		RollSize:  cmp.Or(config.RollSize, deploy.DefaultRollSize),
	}
	if config.Volt != nil {
		folder.Format = file.Format{Name: "volt", Extension: format.Extension, NewEncoder: volt.Encoders(config.Volt, config.Type)}
		folder.Naming = volt.NewNaming(config, folder.Now())
	}
	return folder, nil
}
