package spark

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/connect"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const affectedRows = "num_affected_rows"

// Outcome is what a job that writes has done.
type Outcome struct {
	// Version is that of the job's last commit or, if it made none, the table's before it.
	Version int64
	// returned is the row that Spark answered with.
	returned map[string]string
	// commits are those since the job began that are of its kind, newest first.
	commits []table.Commit
	inserts bool
}

// Write runs a job that changes its table. An error says what became of the table.
func (j *Job) Write(ctx context.Context, cluster Cluster) (Outcome, error) {
	session, err := j.open(ctx, cluster)
	if err != nil {
		return Outcome{}, j.notSent(err)
	}
	defer session.Close()
	outcome, err := j.before(ctx, cluster, session)
	if err != nil {
		return Outcome{}, j.notSent(asRead(ctx, err))
	}
	rows, failure := textRows(session.Command(ctx, j.SQL, cluster.Progress))
	if fault.ClassOf(failure) == table.OutcomeUnknown {
		return Outcome{}, fault.From(failure).WithState("the outcome is unknown: Spark may have committed to %s, or may yet", j.target.Name).
			WithNext("see on the cluster that the job has ended, then look in DESCRIBE HISTORY %s before running it again", j.target.Name)
	}
	// What became of the table must be told even after an interruption.
	commits, err := commitsSince(context.WithoutCancel(ctx), j.target.Table.Table, outcome.Version)
	outcome.commits = j.own(commits)
	switch {
	case failure != nil && err == nil && len(outcome.commits) == 0:
		return Outcome{}, fault.From(failure).WithState("nothing was committed; a later VACUUM clears any files that Spark left")
	case failure != nil:
		return Outcome{}, fault.From(failure).WithState("%s may have commits of this statement: see its history after version %d", j.target.Name, outcome.Version)
	case err != nil:
		return Outcome{}, fault.From(err).WithState("Spark finished the statement, so do not run it again")
	case len(rows) == 1 && j.count == "":
		outcome.returned = rows[0]
		if len(commits) == 0 && (outcome.Returned(affectedRows) > 0 || outcome.Returned("rewritten_data_files_count") > 0) {
			return Outcome{}, fault.New(table.OutcomeUnknown, "Spark says that it changed %s, but the table has no new version", j.target.Name).
				WithNext("check that the server's catalog is the one that is used here")
		}
	}
	if len(outcome.commits) > 0 {
		outcome.Version = outcome.commits[0].Version
	}
	return outcome, nil
}

func (j *Job) notSent(err error) error {
	return fault.From(err).WithState("the statement was not sent, and %s is unchanged", j.target.Name)
}

// before notes what cannot be learned afterwards.
func (j *Job) before(ctx context.Context, cluster Cluster, session *connect.Session) (Outcome, error) {
	outcome := Outcome{Version: j.target.Snapshot.Version, inserts: slices.Contains(j.operations, "WRITE")}
	if j.count != "" {
		rows, err := textRows(session.Query(ctx, j.count, cluster.Progress))
		if err != nil {
			return outcome, err
		}
		if len(rows) == 1 {
			outcome.returned = rows[0]
		}
	}
	latest, err := j.target.Table.Table.History(ctx, 1)
	if len(latest) > 0 {
		outcome.Version = latest[0].Version
	}
	return outcome, err
}

func commitsSince(ctx context.Context, source table.Table, version int64) ([]table.Commit, error) {
	for limit := 4; ; limit *= 8 {
		commits, err := source.History(ctx, limit)
		if known := slices.IndexFunc(commits, func(commit table.Commit) bool { return commit.Version == version }); known >= 0 {
			return commits[:known], err
		}
		if err != nil || len(commits) < limit {
			return commits, err
		}
	}
}

// own leaves out the commits that are surely another writer's.
func (j *Job) own(commits []table.Commit) []table.Commit {
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit table.Commit) bool { return !slices.Contains(j.operations, commit.Operation) })
	bySpark := func(commit table.Commit) bool { return strings.Contains(strings.ToLower(commit.Engine), "spark") }
	if slices.ContainsFunc(commits, bySpark) {
		return slices.DeleteFunc(commits, func(commit table.Commit) bool { return !bySpark(commit) })
	}
	return commits
}

// number returns the first of the counts that is there, or table.Unknown.
func number(counts map[string]string, names ...string) int64 {
	for _, name := range names {
		if n, err := strconv.ParseInt(counts[name], 10, 64); err == nil && n >= 0 {
			return n
		}
	}
	return table.Unknown
}

// Returned is a count in Spark's own result, or table.Unknown.
func (o Outcome) Returned(column string) int64 { return number(o.returned, column) }

// Rows returns a column of the result of DML, or table.Unknown. What Spark did not
// return is read from the commit, if there is no doubt which that is.
func (o Outcome) Rows(column string) int64 {
	switch returned := o.Returned(column); {
	case returned != table.Unknown:
		return returned
	case len(o.commits) == 0:
		return 0
	case len(o.commits) > 1:
		return table.Unknown
	}
	const merged = "spark.merge-into.num-target-rows-"
	commit := o.commits[0]
	metrics, counts := commit.Metrics, map[string]int64{}
	switch {
	case commit.Operation == "DELETE":
		counts["deleted"] = number(metrics, "numDeletedRows")
	case commit.Operation == "WRITE":
		counts["inserted"] = number(metrics, "numOutputRows")
		if copied := number(metrics, "numCopiedRows"); copied > 0 {
			counts["inserted"] -= copied
		}
	case metrics[merged+"inserted"] != "":
		for _, kind := range []string{"inserted", "updated", "deleted"} {
			counts[kind] = number(metrics, merged+kind)
		}
	case commit.Operation == "append", o.inserts:
		counts["inserted"] = max(0, number(metrics, "added-records"))
	default:
		return table.Unknown
	}
	var total int64
	for kind, count := range counts {
		if column != affectedRows && column != "num_"+kind+"_rows" {
			continue
		}
		if count < 0 {
			return table.Unknown
		}
		total += count
	}
	return total
}

// Rewritten returns what the job's commits removed and added.
func (o Outcome) Rewritten() (removed, added catalog.Tally) {
	for _, commit := range o.commits {
		metric := func(names ...string) int64 { return max(0, number(commit.Metrics, names...)) }
		removed.Files += metric("numRemovedFiles", "deleted-data-files")
		removed.Bytes += metric("numRemovedBytes", "removed-files-size")
		added.Files += metric("numAddedFiles", "added-data-files")
		added.Bytes += metric("numAddedBytes", "added-files-size")
	}
	return removed, added
}
