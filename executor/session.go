package executor

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spark"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner"
	"github.com/lakesql/lakesql/internal/secret"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/object"
	"github.com/lakesql/lakesql/internal/table"
)

// Session runs statements one at a time, and holds what SET and USE have chosen.
// It is not for concurrent use. Its errors are of type [*Error].
type Session struct {
	handle
	hooks engine.Hooks
	// config has every default filled in.
	config   Config
	store    storage.Store
	objects  *object.Store
	settings *settings.Values
	catalog  *catalog.Catalog
	// patience is remotePatience, except in tests.
	patience time.Duration
	// largeRows lets tests have small row groups copied.
	largeRows int64
	// reporting keeps calls of Notify and Progress apart.
	reporting sync.Mutex
	// configured holds the settings as Config gave them.
	configured settings.Values
	activity   activity
	secrets    secret.Redactor
	busy       atomic.Bool
}

// NewSession checks a configuration and starts a session. It writes nothing.
func NewSession(config Config) (*Session, error) {
	return newSession(config, func(local storage.Store) storage.Store { return local })
}

// newSession lets tests put a failing store around the real one.
func newSession(given Config, wrap func(storage.Store) storage.Store) (*Session, error) {
	s := &Session{settings: &settings.Values{}, patience: remotePatience}
	if err := s.configure(given, wrap); err != nil {
		return nil, s.publish(context.Background(), fault.From(err).WithKind(fault.Usage), "")
	}
	return s, nil
}

func (s *Session) configure(given Config, wrap func(storage.Store) storage.Store) error {
	config, err := given.withDefaults()
	if err != nil {
		return err
	}
	warehouse, err := storage.Resolve(config.Warehouse)
	if err != nil {
		return err
	}
	s.config = config
	s.handle = engine.Hide[engine.Session](privileged{s})
	allowUnsafeCommits := func() bool { return settings.AllowUnsafeCommits.Get(s.settings) }
	s.objects = &object.Store{AllowUnsafeCommits: allowUnsafeCommits}
	s.store = storage.Router{Local: wrap(&storage.Local{Now: given.Now, AllowUnsafeCommits: allowUnsafeCommits}), Remote: s.objects}
	s.catalog = catalog.New(s.store, storage.Respell(warehouse, config.Warehouse), s.settings, config.Now)
	for _, key := range slices.Sorted(maps.Keys(config.Settings)) {
		s.secrets.LearnSetting(key, config.Settings[key])
		if err := s.set(key, config.Settings[key]); err != nil {
			return err
		}
	}
	s.configured = *s.settings
	return nil
}

// execute runs one statement. Read its result before running the next.
func (s *Session) execute(ctx context.Context, statement ast.Statement) (result table.Rows, err error) {
	defer func() {
		if s.activity.note(statement, err); err != nil {
			result, err = table.Rows{}, fault.Locate(err, statement.Position())
		}
	}()
	defer s.reportTraffic(s.objects.Traffic(), &result)
	defer fault.Recover(&err)
	if err := s.checkStatement(statement); err != nil {
		return table.Rows{}, err
	}
	planned, tables, err := s.plan(ctx, statement)
	if err != nil {
		return table.Rows{}, err
	}
	if err := s.confirm(ctx, statement, planned, tables); err != nil {
		return table.Rows{}, err
	}
	if s.config.DryRun && statement.Effect() != ast.Reads && !previewsItself(planned) {
		planned = &plan.Explain{Plan: planned}
	}
	if result, err = s.runAnywhere(ctx, statement, planned, tables); result.Batches != nil {
		result.Batches = locatingErrors(result.Batches, statement.Position())
	}
	if err == nil {
		s.countFilters(ctx, planned)
	}
	return result, err
}

// plan also returns the tables that it opened.
func (s *Session) plan(ctx context.Context, statement ast.Statement) (plan.Plan, spark.Tables, error) {
	listed, finish := s.startTask(Progress{Task: "Listing files"})
	defer finish()
	tables := spark.Tables{}
	planned, err := planner.Plan(ctx, planner.Session{
		Catalog: s.catalog, Store: s.store, Settings: s.settings, Now: s.config.Now(), DryRun: s.config.DryRun,
		Notify: func(notice fault.Notice) { s.notify(notice) }, Listed: listed,
		Opened: func(name ast.TableName, asOf *ast.AsOf, tag string, target plan.Target) {
			tables[spark.Use{Name: name.String(), AsOf: asOf}] = spark.Table{Target: target, Tag: tag}
		},
	}, statement)
	return planned, tables, err
}

func locatingErrors(batches table.Batches, position fault.Position) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for batch, err := range batches {
			if !yield(batch, fault.Locate(err, position)) {
				return
			}
		}
	}
}

func (s *Session) set(key, value string) error {
	notices, err := s.settings.Set(key, value)
	s.notify(notices...)
	return err
}

// TimeZone returns the zone in which timestamps should be shown: UTC, unless a setting says otherwise.
func (s *Session) TimeZone() *time.Location { return settings.TimeZone.Get(s.settings) }
