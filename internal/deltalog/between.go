package deltalog

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/parallel"
)

// CommitsBetween streams the commits from first through last, dated as time
// travel on the latest version dates them. It fails if any is missing.
func (l *Log) CommitsBetween(ctx context.Context, latest *Snapshot, first, last int64) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		files, err := l.listFrom(ctx, first)
		if err != nil {
			yield(Commit{}, err)
			return
		}
		if missing, broken := files.firstMissing(first, last); broken {
			yield(Commit{}, l.missingCommit(missing, last))
			return
		}
		for commit, err := range parallel.Ahead(ctx, l.ahead(), files.between(first, last), l.readCommit) {
			commit.redate(latest.stampedSince())
			if !yield(commit, err) {
				return
			}
		}
	}
}
