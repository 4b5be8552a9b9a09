// Package driver is lakesql's driver for database/sql. Importing it registers
// the name "lakesql":
//
//	db, err := sql.Open("lakesql", "/data/lake?read_only=true")
//
// The text before the first ? is the warehouse, as it is. After it come options,
// encoded as by [net/url.Values]: read_only, dry_run, strict,
// acknowledge_destructive, memory_limit, threads, and any setting by its dotted
// key. A warehouse with a ? in its name goes in the option warehouse.
//
// Each connection is an [executor.Session], and takes the same arguments and
// returns the same errors. What SET and USE do lasts only until the connection
// goes back to the pool, so run them on a [sql.Conn], or in one Exec with the
// statements that they are for. There are no transactions: each statement
// commits on its own.
package driver

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/storage"
)

func init() { sql.Register("lakesql", lakesql{}) }

type lakesql struct{}

func (d lakesql) Open(dsn string) (driver.Conn, error) {
	connector, err := d.OpenConnector(dsn)
	if err != nil {
		return nil, err
	}
	return connector.Connect(context.Background())
}

func (lakesql) OpenConnector(dsn string) (driver.Connector, error) {
	config, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return NewConnector(config)
}

type connector struct {
	config     executor.Config
	choiceLost *atomic.Bool
}

// NewConnector checks a configuration and returns a connector for [sql.OpenDB].
// Its limits apply to each connection. Calls to Notify and Progress never overlap,
// even from different connections.
func NewConnector(config executor.Config) (driver.Connector, error) {
	silent := config
	silent.Notify = nil
	trial, err := executor.NewSession(silent)
	if err != nil {
		return nil, err
	}
	trial.Close()
	// Connections are made later, and must agree even if the map or the working directory has changed.
	config.Settings = maps.Clone(config.Settings)
	if !storage.IsRemote(config.Warehouse) {
		if config.Warehouse, err = storage.Resolve(cmp.Or(config.Warehouse, ".")); err != nil {
			return nil, err
		}
	}
	var reporting sync.Mutex
	config.Notify, config.Progress = inTurn(&reporting, config.Notify), inTurn(&reporting, config.Progress)
	return connector{config, new(atomic.Bool)}, nil
}

func inTurn[Report any](turn *sync.Mutex, receive func(Report)) func(Report) {
	if receive == nil {
		return nil
	}
	return func(report Report) {
		turn.Lock()
		defer turn.Unlock()
		receive(report)
	}
}

func (c connector) Connect(context.Context) (driver.Conn, error) {
	session, err := executor.NewSession(c.config)
	if err != nil {
		return nil, err
	}
	return &conn{session: session, choiceLost: c.choiceLost}, nil
}

func (connector) Driver() driver.Driver { return lakesql{} }
