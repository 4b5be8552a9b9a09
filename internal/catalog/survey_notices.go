package catalog

import (
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// notices reports what the survey left alone, and what it could not see.
func (s *survey) notices(logOnly bool, zone *time.Location) []fault.Notice {
	var notices []fault.Notice
	if len(s.missing) > 0 {
		notices = append(notices, fault.Warningf("the latest version needs %s that cannot be found, such as %s",
			units.Count(len(s.missing), "file"), s.missing[0]))
	}
	if len(s.missingTagged) > 0 {
		notices = append(notices, fault.Warningf("tags need %s that cannot be found, such as %s",
			units.Count(len(s.missingTagged), "file"), s.missingTagged[0]))
	}
	if len(s.tagged) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that tags need; SHOW TAGS lists them", s.sample(s.tagged)))
	}
	if len(s.lookalikes) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that the log may know under another path", s.sample(s.lookalikes)))
	}
	if len(s.unexplained) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that may have been removed within the retention period: the log only records removals since %s",
			s.sample(s.unexplained), units.Instant(s.ledger.CompleteSince, zone)))
	}
	if len(s.foreign) > 0 {
		notices = append(notices, fault.Noticef("keeping %s that no table writer makes; SET %s = true to delete such files",
			s.sample(s.foreign), settings.DeleteForeignFiles.Key))
	}
	for _, nested := range s.found.NestedTables {
		notices = append(notices, fault.Noticef("leaving out %s, which is another table", nested))
	}
	if logOnly {
		notices = append(notices, fault.Noticef("LITE sees only files that the log still names; VACUUM FULL also finds those of failed writes and cleaned commits"))
	}
	return notices
}

func (s *survey) sample(items []tree.Item) string {
	var size int64
	for _, item := range items {
		size += item.Size
	}
	first, _ := storage.Relative(s.root, items[0].Location)
	if len(items) > 1 {
		first += ", …"
	}
	return units.Count(len(items), "file") + " (" + units.Bytes(size) + ": " + first + ")"
}

// endedVersions lists the versions that read now, and will not once the expired
// files are gone.
func (s *survey) endedVersions() versionSet {
	var broken versionSet
	for _, location := range s.unseen {
		if _, inside := storage.Relative(s.root, location); inside {
			broken = broken.with(s.ledger.Files[location].NeededBy...)
		}
	}
	return s.ended.without(broken.with(table.Versions{First: table.NotCreated, Last: s.ledger.Oldest - 1}))
}
