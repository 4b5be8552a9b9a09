package property

import (
	"maps"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Inherited returns the properties that outlive a table's definition, since they
// describe its log or its row ids, or keep a new column from being taken for an old one.
func Inherited(replaced action.Metadata) map[string]string {
	properties := map[string]string{}
	for _, key := range []string{
		maxColumnID, rowTracking, rowIDColumn, rowVersionColumn, inCommitTimestamps, enablementVersion, enablementTimestamp,
		checkpointProtection,
	} {
		if value, ok := replaced.Property(key); ok {
			properties[key] = value
		}
	}
	return properties
}

// WithoutLastColumnID suits metadata to a table without column mapping.
func WithoutLastColumnID(metadata action.Metadata) action.Metadata {
	metadata.Configuration = maps.Clone(metadata.Configuration)
	delete(metadata.Configuration, maxColumnID)
	return metadata
}

// Losses tells what a table gives up when its metadata is replaced.
func Losses(before, after action.Metadata) []fault.Notice {
	var notices []fault.Notice
	// A retention that cannot be read promised nothing.
	was, wasErr := Retention(before)
	now, nowErr := Retention(after)
	const shorter = "%s falls from %s to %s, so older versions may be cleaned up sooner; set it again to keep them"
	if wasErr == nil && nowErr == nil && now.Files < was.Files {
		notices = append(notices, fault.Warningf(shorter, FileRetention, units.Length(was.Files), units.Period(now.Files)))
	}
	if wasErr == nil && nowErr == nil && now.Log < was.Log {
		notices = append(notices, fault.Warningf(shorter, LogRetention, units.Length(was.Log), units.Period(now.Log)))
	}
	if HasChangeFeed(before) && !HasChangeFeed(after) {
		notices = append(notices, fault.Warningf("the change data feed ends here, unless the new definition sets %s", changeDataFeed))
	}
	if table.CheckVacuumEnabled("", before.Configuration) != nil && table.CheckVacuumEnabled("", after.Configuration) == nil {
		notices = append(notices, fault.Warningf("VACUUM is no longer forbidden; set %s to false again to forbid it", table.VacuumEnabled))
	}
	var dropped []string
	for _, key := range Differing(before.Configuration, after.Configuration) {
		_, had := before.Configuration[key]
		if _, has := after.Property(key); had && !has && key != maxColumnID {
			dropped = append(dropped, key)
		}
	}
	if len(dropped) > 0 {
		notices = append(notices, fault.Noticef("the new definition drops these properties: %s", strings.Join(dropped, ", ")))
	}
	return notices
}
