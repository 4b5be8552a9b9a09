package deltalog

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/parallel"
)

// CommitsAfter streams the commits that follow a version, oldest first. It fails
// if clean-up has taken any of them.
func (l *Log) CommitsAfter(ctx context.Context, version int64) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		files, err := l.listFrom(ctx, version)
		if err != nil {
			yield(Commit{}, err)
			return
		}
		if _, broken := files.firstMissing(version+1, files.latest()); broken {
			yield(Commit{}, conflict("DELTA_CONCURRENT_WRITE", "the log of %s was cleaned up after version %d was read", l.root, version))
			return
		}
		parallel.Ahead(ctx, l.ahead(), files.between(version+1, files.latest()), l.readCommit)(yield)
	}
}
