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
		l.readCommits(ctx, files.between(first, last), latest.stampedSince())(yield)
	}
}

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

// readCommits yields commits dated as time travel dates them.
func (l *Log) readCommits(ctx context.Context, files []commitFile, stampedSince int64) iter.Seq2[Commit, error] {
	return parallel.Ahead(ctx, l.ahead(), files, func(ctx context.Context, file commitFile) (Commit, error) {
		commit, err := l.readCommit(ctx, file)
		commit.redate(stampedSince)
		return commit, err
	})
}
