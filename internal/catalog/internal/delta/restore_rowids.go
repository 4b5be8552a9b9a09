package delta

import (
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/units"
)

// restoreRowIDs gives each row the id that it had in the past version. A file
// that both versions share may have been numbered anew while tracking was off.
func (r *restoration) restoreRowIDs() error {
	present, past := r.present.logged, r.past.logged
	if !property.AssignsRowIDs(present.Protocol, past.Metadata) {
		return nil
	}
	for _, add := range r.actions.Adds {
		if add.BaseRowID == nil && stats.Rows(add.Stats) < 0 {
			return fault.New("DELTA_ROW_ID_ASSIGNMENT_WITHOUT_STATS", "the table now gives each row an id, but version %d does not count the rows of %s", past.Version, add.Path).
				WithNext("restore a version that has statistics, or bring back the rows alone with INSERT OVERWRITE … SELECT … VERSION AS OF")
		}
	}
	if !property.TracksRows(past.Protocol, past.Metadata) {
		if property.TracksRows(present.Protocol, present.Metadata) {
			r.Notices = append(r.Notices, fault.Warningf("version %d did not track rows, so restoring it turns row tracking off, and row ids may change", past.Version))
		}
		return nil
	}
	if renumbered := numberedOtherwise(past.Files, present.Files); len(renumbered) > 0 {
		r.actions.Adds = append(r.actions.Adds, renumbered...)
		r.tags = map[string]string{preservedTag: "false"}
		r.Changes = append(r.Changes, "the row ids of "+units.Count(len(renumbered), "file")+" return to how they were")
	}
	return r.restoreHighWaterMark()
}

// numberedOtherwise returns adds that repeat the files which others hold under different row ids.
func numberedOtherwise(files, others []*action.Add) (adds []*action.Add) {
	shared := make(map[action.Key]*action.Add, len(others))
	for _, add := range others {
		shared[add.Key()] = add
	}
	for _, add := range files {
		other := shared[add.Key()]
		if other == nil || !hasRowIDs(add) || hasRowIDs(other) && *originOf(other) == *originOf(add) {
			continue
		}
		again := *add
		again.DataChange = false
		adds = append(adds, &again)
	}
	return adds
}

// restoreHighWaterMark covers the restored ids. The mark falls only if row
// tracking is dropped and then added again.
func (r *restoration) restoreHighWaterMark() error {
	present, err := highWaterMark(r.present.logged.Head)
	if err != nil {
		return err
	}
	past, err := highWaterMark(r.past.logged.Head)
	if err == nil && past > present {
		r.actions.Domains = append(r.actions.Domains, r.past.logged.Domains[rowTrackingDomain])
	}
	return err
}
