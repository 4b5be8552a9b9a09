package ast

// Restore is RESTORE [TABLE] name [TO] VERSION|TIMESTAMP AS OF … [DRY RUN].
type Restore struct {
	Node
	Table  TableName
	To     AsOf
	DryRun bool
}

// Repair is FSCK REPAIR TABLE name [METADATA ONLY | VERIFY ALL FILES] [DRY RUN].
type Repair struct {
	Node
	Table        TableName
	MetadataOnly bool
	VerifyFiles  bool
	DryRun       bool
}

// Checksum is CHECKSUM TABLE name [… AS OF …].
type Checksum struct {
	Inspection
	Table *TableRef
}

// Effect implements Statement.
func (s *Restore) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

// Effect implements Statement.
func (s *Repair) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }
