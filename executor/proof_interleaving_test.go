package executor

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// Statements on newAgedTable that delete files, and that come to need files which those would delete.
var (
	deleters = map[string][]string{
		"delta":   {"VACUUM t RETAIN 0 HOURS"},
		"iceberg": {"VACUUM t RETAIN 0 HOURS", "EXPIRE t RETAIN 0 HOURS"},
	}
	needers = []string{
		"ALTER TABLE t CREATE TAG kept AS OF VERSION $expired",
		"RESTORE TABLE t TO VERSION AS OF $expired",
		"UPDATE t SET v = 'n' WHERE id = 4",
		"OPTIMIZE t",
	}
)

// interleave runs rival to its end at one storage call after another of sql, and has each outcome judged.
func interleave(t *testing.T, l *lake, kind tableKind, sql, rival string, judge func(own, rivals error) error) {
	revert := l.save()
	for nth, fired := 1+len(sql+rival)%kind.stride(), true; fired; nth += kind.stride() {
		session, store := l.underControl()
		session.run(disableCheckSQL)
		var rivals error
		store.Inject(storagetest.Rule{Nth: nth, Before: func() {
			l.clock.advance(time.Second)
			_, rivals = l.try(t.Context(), rival)
		}})
		_, own := session.try(t.Context(), sql)
		if fired = store.Fired() > 0; fired {
			if wrong := judge(own, rivals); wrong != nil {
				t.Fatalf("%s gave %v\n%s, at its call %d, gave %v\n%v", sql, own, rival, nth, rivals, wrong)
			}
		}
		session.session.Close()
		revert()
	}
}

func TestHoweverADeletionAndAChangeOverlapNoNeededFileGoes(t *testing.T) {
	for _, kind := range widened(plainTable, icebergV3) {
		for i, needer := range needers {
			for j, deleter := range deleters[kind.format] {
				if i > 1 && (j > 0 || !kind.iceberg()) && !*everyKind {
					continue
				}
				t.Run(kind.name+"/"+deleter+" and "+needer, func(t *testing.T) {
					t.Parallel()
					l := newAgedTable(t, kind)
					l.run(disableCheckSQL)
					needer, revert := l.spelledFor(kind, needer), l.save()
					visible := func() string { return l.contents("t") + l.taggedContents("t") }
					before := visible()
					l.run(needer)
					after := visible()
					revert()
					judge := func(deleting, needing error) error {
						want := after
						if needing != nil {
							want = before
						}
						if got := visible(); got != want {
							return fmt.Errorf("the table holds\n%s\nwant\n%s", got, want)
						}
						if slices.Contains([]string{fault.ClassOf(deleting), fault.ClassOf(needing)}, "INTERNAL_ERROR") {
							return errors.New("an internal error")
						}
						if _, err := l.try(t.Context(), deleter); err != nil || visible() != want {
							return fmt.Errorf("deleting again gave %w, and left\n%s", err, visible())
						}
						return nil
					}
					interleave(t, l, kind, deleter, needer, judge)
					interleave(t, l, kind, needer, deleter, func(needing, deleting error) error { return judge(deleting, needing) })
				})
			}
		}
	}
}
