version: "2"

run:
  allow-serial-runners: true
  build-tags: [servers]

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
      # Imports run one way: see docs/architecture.md.
      rules:
        model:
          files: ["**/internal/table/**", "**/internal/storage/**", "**/internal/fault/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/expr, desc: the model sits below expressions }
            - { pkg: github.com/lakesql/lakesql/internal/datafile, desc: the model sits below Parquet }
            - { pkg: github.com/lakesql/lakesql/internal/ast, desc: the model knows no SQL }
            - { pkg: github.com/lakesql/lakesql/internal/catalog, desc: the model sits below the catalog }
        grammar:
          files: ["**/grammar/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/catalog, desc: the grammar knows no tables }
            - { pkg: github.com/lakesql/lakesql/internal/storage, desc: the grammar knows no tables }
        deltalog:
          files: ["**/deltalog/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/ast, desc: the log knows no SQL }
            - { pkg: github.com/lakesql/lakesql/internal/grammar, desc: the log knows no SQL }
            - { pkg: github.com/lakesql/lakesql/internal/catalog, desc: the log sits below the catalog }
        planner:
          files: ["**/planner/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/deltalog, desc: the planner does not ask which format a table has }
            - { pkg: github.com/apache/iceberg-go, desc: the planner does not ask which format a table has }
            - { pkg: github.com/lakesql/lakesql/executor, desc: the planner sits below the executor }
        catalog:
          files: ["**/catalog/*.go", "**/catalog/internal/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/planner, desc: the catalog sits below the planner }
            - { pkg: github.com/lakesql/lakesql/internal/plan, desc: the catalog sits below plans }
            - { pkg: github.com/lakesql/lakesql/executor, desc: the catalog sits below the executor }
        executor:
          files: ["**/executor/**", "!$test"]
          deny:
            - { pkg: github.com/lakesql/lakesql/internal/deltalog, desc: operators do not ask which format a table has }
            - { pkg: github.com/apache/iceberg-go, desc: operators do not ask which format a table has }
            - { pkg: github.com/lakesql/lakesql/internal/shell, desc: the executor sits below the shell }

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
