version: "2"

run:
  allow-serial-runners: true
  build-tags: [servers, installed]

linters:
  default: standard
  disable:
    - govet # `make vet` runs it
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 30
    misspell:
      mode: default
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports run one way: a layer may import only what it lists, by prefix. See docs/architecture.md.
      rules:
        base:
          list-mode: lax
          files: ["${config-path}/internal/{fault,parallel,units,version}/**", "!$test"]
          allow: [
            &fault github.com/lakesql/lakesql/internal/fault,
          ]
          deny: &upwards [{ pkg: github.com/lakesql/lakesql, desc: it is not below this layer }]
        model:
          list-mode: lax
          files: ["${config-path}/internal/{table,batch,storage}/**", "!$test"]
          allow: [
            *fault,
            &parallel github.com/lakesql/lakesql/internal/parallel,
            &units github.com/lakesql/lakesql/internal/units,
            &version github.com/lakesql/lakesql/internal/version,
            &table github.com/lakesql/lakesql/internal/table,
            &batch github.com/lakesql/lakesql/internal/batch,
            &storage github.com/lakesql/lakesql/internal/storage,
          ]
          deny: *upwards
        formats:
          list-mode: lax
          files: ["${config-path}/internal/{datafile,delta,deltalog}/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *batch, *storage,
            &datafile github.com/lakesql/lakesql/internal/datafile,
            &delta github.com/lakesql/lakesql/internal/delta,
          ]
          deny: *upwards
        syntax:
          list-mode: lax
          files: ["${config-path}/internal/{ast,procedure,grammar,sqltext,secret,settings}/**", "!$test"]
          allow: [
            *fault, *units, *table,
            &ast github.com/lakesql/lakesql/internal/ast,
            &procedure github.com/lakesql/lakesql/internal/procedure,
            &grammar github.com/lakesql/lakesql/internal/grammar,
            &sqltext github.com/lakesql/lakesql/internal/sqltext,
            &secret github.com/lakesql/lakesql/internal/secret,
            &settings github.com/lakesql/lakesql/internal/settings,
          ]
          deny: *upwards
        expressions:
          list-mode: lax
          files: ["${config-path}/internal/{expr,aggregate,bind,functions,newrows,filesource,upkeep}/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *batch, *storage, *datafile, *ast, *grammar,
            &expr github.com/lakesql/lakesql/internal/expr,
            &aggregate github.com/lakesql/lakesql/internal/aggregate,
            &bind github.com/lakesql/lakesql/internal/bind,
            &functions github.com/lakesql/lakesql/internal/functions,
            &newrows github.com/lakesql/lakesql/internal/newrows,
            &filesource github.com/lakesql/lakesql/internal/filesource,
            &upkeep github.com/lakesql/lakesql/internal/upkeep,
          ]
          deny: *upwards
        catalog:
          list-mode: lax
          files: ["${config-path}/internal/catalog/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *batch, *storage, *datafile, *delta, *ast, *secret, *settings,
            &catalog github.com/lakesql/lakesql/internal/catalog,
          ]
          deny: *upwards
        planner:
          list-mode: lax
          files: ["${config-path}/internal/{plan,planner}/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *batch, *storage, *ast, *procedure, *grammar, *sqltext, *secret, *settings, *expr, *aggregate, *bind, *functions, *newrows, *filesource, *upkeep, *catalog,
            &plan github.com/lakesql/lakesql/internal/plan,
          ]
          deny: *upwards
        engine:
          list-mode: lax
          files: ["${config-path}/internal/engine/**", "!$test"]
          allow: [*ast, *table]
          deny: *upwards
        presentation:
          list-mode: lax
          files: ["${config-path}/internal/{render,report,metrics,journal,fleet,schedule,help,highlight,lineedit,completion}/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *ast, *procedure, *grammar, *sqltext, *secret, *settings, *functions, *filesource, *upkeep,
            &engine github.com/lakesql/lakesql/internal/engine,
            &render github.com/lakesql/lakesql/internal/render,
            &report github.com/lakesql/lakesql/internal/report,
            &metrics github.com/lakesql/lakesql/internal/metrics,
            &journal github.com/lakesql/lakesql/internal/journal,
            &fleet github.com/lakesql/lakesql/internal/fleet,
            &schedule github.com/lakesql/lakesql/internal/schedule,
            &help github.com/lakesql/lakesql/internal/help,
            &highlight github.com/lakesql/lakesql/internal/highlight,
            &lineedit github.com/lakesql/lakesql/internal/lineedit,
            &completion github.com/lakesql/lakesql/internal/completion,
          ]
          deny: *upwards
        executor:
          list-mode: lax
          files: ["${config-path}/executor/**", "!$test"]
          allow: [
            *fault, *parallel, *units, *version, *table, *batch, *storage, *datafile, *ast, *procedure, *grammar, *sqltext, *secret, *settings, *expr, *aggregate, *bind, *functions, *newrows, *filesource, *upkeep, *catalog, *plan, *engine, *render,
            &executor github.com/lakesql/lakesql/executor,
          ]
          deny: *upwards
        shell:
          list-mode: lax
          files: ["${config-path}/internal/shell/**", "!$test"]
          allow: [*fault, *parallel, *units, *version, *table, *ast, *procedure, *grammar, *sqltext, *secret, *settings, *engine, *executor, *render, *report, *metrics, *journal, *fleet, *schedule, *help, *highlight, *lineedit, *completion]
          deny: *upwards
        iceberg:
          files: ["$all", "!${config-path}/internal/catalog/**", "!$test"]
          deny: [{ pkg: github.com/apache/iceberg-go, desc: only the catalog asks which format a table has }]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/lakesql/lakesql]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
