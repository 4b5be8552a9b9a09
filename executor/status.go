package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
)

func (s privileged) Status(ctx context.Context) (engine.Status, error) {
	warehouse, err := storage.Resolve(s.config.Warehouse)
	if err != nil {
		return engine.Status{}, err
	}
	schema, err := s.catalog.FindSchema(ctx, nil)
	if err != nil {
		return engine.Status{}, err
	}
	status := engine.Status{Warehouse: warehouse, Catalog: schema.Root.Name, Schema: schema.Path.String()}
	if server := settings.Remote.Get(s.settings); server.Host != "" {
		status.Remote = server.String()
	}
	return status, nil
}

func (s privileged) CheckOutsideTables(ctx context.Context, path string) error {
	location, err := storage.Resolve(path)
	if err == nil {
		_, err = s.catalog.OutsideTables(ctx, location)
	}
	return err
}
