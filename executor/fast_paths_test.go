package executor

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
)

// unskimmed gives the size and time of every file, as a plain listing does.
type unskimmed struct{ storage.Store }

func (u unskimmed) Skim(ctx context.Context, directory string, _ func(string) bool) ([]storage.Entry, error) {
	return u.List(ctx, directory)
}

// A bare count reads the log without statistics, and VACUUM takes sizes from the log.
func TestShortcutsThroughMetadataAgreeWithTheLongWay(t *testing.T) {
	for seed := range uint64(8) {
		l, random := newLake(t), rand.New(rand.NewPCG(seed, 0))
		plain := l.reopen(Config{}, func(store storage.Store) storage.Store { return unskimmed{store} })
		l.run(fmt.Sprintf(`CREATE TABLE t (id INT, p INT) PARTITIONED BY (p) TBLPROPERTIES (delta.enableDeletionVectors = %t,
			delta.checkpoint.writeStatsAsJson = %t, delta.checkpoint.writeStatsAsStruct = %t)`, seed&1 != 0, seed&2 != 0, seed&4 != 0))
		for step := range 12 {
			insert := fmt.Sprintf("INSERT INTO t VALUES (%d, 0), (%d, 0), (%d, 1)", random.IntN(4), random.IntN(4), random.IntN(4))
			changes := []string{insert, insert, fmt.Sprintf("DELETE FROM t WHERE id = %d", random.IntN(4)), "OPTIMIZE t", "CHECKPOINT t"}
			l.run(changes[random.IntN(len(changes))])
			l.expect("SELECT count(*) FROM t", strconv.Itoa(len(l.run("SELECT * FROM t").rows)))
			l.write(fmt.Sprintf("t/p=0/stray-%d.parquet", step), "stray")
		}
		l.run("INSERT INTO t VALUES (0, 0); INSERT INTO t VALUES (1, 0); OPTIMIZE t")
		l.clock.advance(8 * day)
		want := plain.run("VACUUM t DRY RUN").lines()
		if len(want) <= 12 {
			t.Fatalf("with the seed %d, the log has released no file: %q", seed, want)
		}
		l.expect("VACUUM t DRY RUN", want...)
	}
}
