package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type restore struct {
	Pos    lexer.Position
	Table  tableName   `parser:"'RESTORE' 'TABLE'? @@ 'TO'?"`
	To     pastVersion `parser:"@@"`
	DryRun bool        `parser:"( @'DRY' 'RUN' )?"`
}

func (r *restore) statement() (ast.Statement, error) {
	return &ast.Restore{Node: node(r.Pos), Table: r.Table.name, To: *r.To.build(), DryRun: r.DryRun}, nil
}

type repair struct {
	Pos          lexer.Position
	Table        tableName `parser:"'FSCK' 'REPAIR' 'TABLE' @@"`
	MetadataOnly bool      `parser:"( @'METADATA' 'ONLY'"`
	VerifyFiles  bool      `parser:"| @'VERIFY' 'ALL' 'FILES' )?"`
	DryRun       bool      `parser:"( @'DRY' 'RUN' )?"`
}

func (r *repair) statement() (ast.Statement, error) {
	return &ast.Repair{Node: node(r.Pos), Table: r.Table.name, MetadataOnly: r.MetadataOnly, VerifyFiles: r.VerifyFiles, DryRun: r.DryRun}, nil
}

type checksum struct {
	Pos    lexer.Position
	Table  tableName `parser:"'CHECKSUM' 'TABLE' @@"`
	Suffix *atSuffix `parser:"@@?"`
	AsOf   *asOf     `parser:"@@?"`
}

func (c *checksum) statement() (ast.Statement, error) {
	table, err := tableRef(c.Table.name, c.Suffix, c.AsOf)
	return &ast.Checksum{Inspection: inspection(c.Pos), Table: table}, err
}
