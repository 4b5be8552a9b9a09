package executor

import (
	"math"
	"testing"
	"time"
)

func TestArgumentsReachSparkAsLiterals(t *testing.T) {
	l := newRemoteLake(t, "", nil)
	affected, err := l.session.Exec(t.Context(), "DELETE FROM s.t WHERE p = ? OR id = -? AND ? > ? AND ? < now()",
		"it's ${x}", -1, math.NaN(), 0.5, time.Unix(0, 0))
	if l.must(err); affected != 1 {
		t.Errorf("%d rows were deleted, want 1", affected)
	}
	l.expectSent("DELETE FROM `delta`.`file:/s.db/t` AS `t` WHERE (`p` = 'it\\'s $\\{x}') OR " +
		"((`id` = (-(-1))) AND (CAST('NaN' AS double) > 5E-01) AND (TIMESTAMP '1970-01-01 00:00:00Z' < now()))")
}
