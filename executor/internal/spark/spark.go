// Package spark hands a checked plan to a Spark Connect server.
//
// Translating a plan into a Job contacts no one. Running the job opens a session of
// its own, checks that the server has the tables that the plan was made on, and
// only then sends the statement, once.
package spark

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/connect"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
)

// Unsupported is the class of error for what cannot be put to Spark.
const Unsupported = "REMOTE_UNSUPPORTED"

const (
	deltaPrefix = "spark.databricks.delta."
	runHere     = "RESET lakesql.remote to run it here"
)

// sameMeaning are the settings under which Spark reads a statement as lakesql does,
// whatever the cluster's defaults.
var sameMeaning = map[string]string{
	"spark.sql.variable.substitute":              "false",
	"spark.sql.ansi.enabled":                     "true",
	"spark.sql.caseSensitive":                    "false",
	"spark.sql.storeAssignmentPolicy":            "ANSI",
	"spark.sql.timestampType":                    "TIMESTAMP_LTZ",
	"spark.sql.parser.escapedStringLiterals":     "false",
	"spark.sql.groupByOrdinal":                   "true",
	"spark.sql.orderByOrdinal":                   "true",
	"spark.sql.runSQLOnFiles":                    "true",
	"spark.sql.files.ignoreMissingFiles":         "false",
	"spark.sql.files.ignoreCorruptFiles":         "false",
	"spark.sql.execution.arrow.useLargeVarTypes": "false",
	deltaPrefix + "schema.autoMerge.enabled":     "false",
	// Planning has checked that the version's files are there, as a tag may have kept them.
	deltaPrefix + "vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration": "false",
}

// Job is a statement in Spark's words, and what its session needs.
type Job struct {
	// SQL is the statement.
	SQL string

	values   *settings.Values
	settings map[string]string
	tables   []*remoteTable
	// target is nil for a query.
	target *remoteTable
	// operations are the names under which the job's commits appear in the history.
	operations []string
	// count, unless "", counts the rows that the statement is about to change.
	count string
}

// Cluster is what running a job needs of its caller.
type Cluster struct {
	Store storage.Store
	// Progress is told how many of the tasks known so far are done.
	Progress func(done, total int64)
	// Patience is how long a broken connection is retried, and an interrupted job awaited.
	Patience time.Duration
}

func newJob(values *settings.Values) (*Job, error) {
	job := &Job{values: values, settings: maps.Clone(sameMeaning)}
	zone, err := zoneID(settings.TimeZone.Get(values))
	job.settings[settings.TimeZone.Key] = zone
	job.settings[settings.PartitionOverwriteMode.Key] = settings.PartitionOverwriteMode.Get(values)
	if note := settings.UserMetadata.Get(values); note != "" {
		job.settings[settings.UserMetadata.Key] = note
		job.settings["spark.sql.iceberg.snapshot-property.lakesql.user-metadata"] = note
	}
	if codec := strings.Replace(settings.Codec.Get(values), "none", "uncompressed", 1); codec != "" {
		job.settings[settings.Codec.Key], job.settings["spark.sql.iceberg.compression-codec"] = codec, codec
	}
	return job, err
}

func zoneID(zone *time.Location) (string, error) {
	name := zone.String()
	if zone == time.Local {
		return "", fault.New(Unsupported, "the local time zone has no name that Spark could be given").WithNext("name it, as in SET TIME ZONE 'Europe/Paris'")
	}
	if _, err := time.LoadLocation(name); err != nil {
		name = time.Unix(0, 0).In(zone).Format("-07:00:00")
	}
	return name, nil
}

// Explain describes the job, above the plan that it stands for.
func (j *Job) Explain(local plan.Step) plan.Step {
	step := plan.Step{Title: fmt.Sprintf("Run on Spark at %s", settings.Remote.Get(j.values)), Details: []string{"as: " + j.SQL}, Inputs: []plan.Step{local}}
	step.Details = append(step.Details, "Spark makes its own plan; the one below is what would be done here")
	return step
}

// open returns a session that is set up for the job, and that sees its tables.
func (j *Job) open(ctx context.Context, cluster Cluster) (*connect.Session, error) {
	session, err := connect.Open(ctx, connect.Server{
		Address: settings.Remote.Get(j.values), Token: strings.TrimSpace(os.Getenv(connect.TokenVariable)), Patience: cluster.Patience,
	})
	if err != nil {
		return nil, err
	}
	if err := j.prepare(ctx, cluster, session); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

func (j *Job) prepare(ctx context.Context, cluster Cluster, session *connect.Session) error {
	values := maps.Clone(j.settings)
	for _, t := range j.tables {
		if t.catalog == nil {
			continue
		}
		// The server's own definition comes with its own credentials.
		key := "spark.sql.catalog." + t.name.Parts[0]
		if known, err := session.Has(ctx, key); err != nil {
			return err
		} else if known {
			continue
		}
		values[key] = "org.apache.iceberg.spark.SparkCatalog"
		for option, value := range t.catalog {
			values[key+"."+option] = value
		}
	}
	if err := session.Set(ctx, values); err != nil {
		return err
	}
	for _, t := range j.tables {
		if err := t.verify(ctx, cluster.Store, session, t == j.target); err != nil {
			return err
		}
	}
	return nil
}
