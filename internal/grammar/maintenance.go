package grammar

import (
	"math/big"
	"strings"
	"time"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type optimize struct {
	Pos     lexer.Position
	Table   tableName        `parser:"( 'OPTIMIZE' | 'COMPACT' | 'REWRITE_DATA_FILES' ) @@"`
	Clauses []optimizeClause `parser:"@@*"`
}

type optimizeClause struct {
	Pos      lexer.Position
	Where    *expression  `parser:"  'WHERE' @@"`
	ZOrderBy []dottedName `parser:"| 'ZORDER' 'BY' ( '(' @@ ( ',' @@ )* ')' | @@ ( ',' @@ )* )"`
	Full     bool         `parser:"| @'FULL'"`
	VOrder   bool         `parser:"| @'VORDER'"`
	DryRun   bool         `parser:"| @'DRY' 'RUN'"`
}

func (o *optimize) statement() (ast.Statement, error) {
	built := &ast.Optimize{Node: node(o.Pos), Table: o.Table.name}
	seen := clauseSet{}
	for _, clause := range o.Clauses {
		var name string
		switch {
		case clause.Where != nil:
			name, built.Where = "WHERE", clause.Where.tree
		case clause.ZOrderBy != nil:
			name, built.ZOrderBy = "ZORDER BY", names(clause.ZOrderBy)
		case clause.Full:
			name, built.Full = "FULL", true
		case clause.VOrder:
			name, built.VOrder = "VORDER", true
		default:
			name, built.DryRun = "DRY RUN", true
		}
		if err := seen.add(name, clause.Pos); err != nil {
			return nil, err
		}
	}
	return built, nil
}

type reorg struct {
	Pos    lexer.Position
	Table  tableName  `parser:"'REORG' 'TABLE'? @@"`
	Where  expression `parser:"( 'WHERE' @@ )? 'APPLY' '(' 'PURGE' ')'"`
	DryRun bool       `parser:"( @'DRY' 'RUN' )?"`
}

func (r *reorg) statement() (ast.Statement, error) {
	return &ast.Reorg{Node: node(r.Pos), Table: r.Table.name, Where: r.Where.tree, DryRun: r.DryRun}, nil
}

type checkpoint struct {
	Pos    lexer.Position
	Table  tableName `parser:"'CHECKPOINT' 'TABLE'? @@"`
	DryRun bool      `parser:"( @'DRY' 'RUN' )?"`
}

func (c *checkpoint) statement() (ast.Statement, error) {
	return &ast.Checkpoint{Node: node(c.Pos), Table: c.Table.name, DryRun: c.DryRun}, nil
}

type analyze struct {
	Pos    lexer.Position
	Table  tableName `parser:"'ANALYZE' 'TABLE' @@ 'COMPUTE' 'DELTA' 'STATISTICS'"`
	DryRun bool      `parser:"( @'DRY' 'RUN' )?"`
}

func (a *analyze) statement() (ast.Statement, error) {
	return &ast.Analyze{Node: node(a.Pos), Table: a.Table.name, DryRun: a.DryRun}, nil
}

type vacuum struct {
	Pos     lexer.Position
	Table   tableName      `parser:"'VACUUM' @@"`
	Clauses []vacuumClause `parser:"@@*"`
}

type vacuumClause struct {
	Pos    lexer.Position
	Lite   bool       `parser:"  @'LITE'"`
	Full   bool       `parser:"| @'FULL'"`
	Retain *retention `parser:"| 'RETAIN' @@"`
	DryRun bool       `parser:"| @'DRY' 'RUN'"`
}

func (v *vacuum) statement() (ast.Statement, error) {
	built := &ast.Vacuum{Node: node(v.Pos), Table: v.Table.name}
	seen := clauseSet{}
	for _, clause := range v.Clauses {
		var name string
		switch {
		case clause.Retain != nil:
			period, err := clause.Retain.period()
			if err != nil {
				return nil, err
			}
			name, built.Retain = "RETAIN", &period
		case clause.DryRun:
			name, built.DryRun = "DRY RUN", true
		default:
			name, built.Lite, built.Full = "LITE or FULL", clause.Lite, clause.Full
		}
		if err := seen.add(name, clause.Pos); err != nil {
			return nil, err
		}
	}
	return built, nil
}

type maintain struct {
	Pos       lexer.Position
	Table     *tableName `parser:"'MAINTAIN' ( 'TABLE' @@"`
	Container *container `parser:"| @@ )?"`
	DryRun    bool       `parser:"( @'DRY' 'RUN' )?"`
}

func (m *maintain) statement() (ast.Statement, error) {
	built := &ast.Maintain{Node: node(m.Pos), DryRun: m.DryRun}
	if m.Table != nil {
		built.Scope = ast.Scope{Level: ast.TableLevel, Table: m.Table.name}
	} else if m.Container != nil {
		built.Scope = m.Container.scope()
	}
	return built, nil
}

type retention struct {
	Pos    lexer.Position
	Amount string `parser:"@( '-'? Number | Double )"`
	Days   bool   `parser:"( 'HOURS' | 'HOUR' | @( 'DAYS' | 'DAY' ) )"`
}

func (r *retention) optional() (*time.Duration, error) {
	if r == nil {
		return nil, nil
	}
	period, err := r.period()
	return &period, err
}

// period is exact to the nanosecond. Anything finer is rounded away from zero,
// so that it neither shortens the period nor loses its sign.
func (r *retention) period() (time.Duration, error) {
	const longestAmount = 40
	digits, negative := strings.CutPrefix(r.Amount, "-")
	var amount big.Rat
	if len(digits) > longestAmount || !allDigits(strings.Replace(digits, ".", "", 1)) {
		return 0, syntaxError(position(r.Pos), "RETAIN takes a plain number, such as 168 or 0.5")
	}
	amount.SetString(digits)
	unit := time.Hour
	if r.Days {
		unit *= 24
	}
	amount.Mul(&amount, big.NewRat(int64(unit), 1))
	nanoseconds := new(big.Int).Quo(amount.Num(), amount.Denom())
	if !amount.IsInt() {
		nanoseconds.Add(nanoseconds, big.NewInt(1))
	}
	if !nanoseconds.IsInt64() {
		return 0, syntaxError(position(r.Pos), "RETAIN takes at most 292 years").WithNext("to keep every file, do not run VACUUM")
	}
	if negative {
		nanoseconds.Neg(nanoseconds)
	}
	return time.Duration(nanoseconds.Int64()), nil
}
