package spark

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
)

// Table is a table as planning found it.
type Table struct {
	plan.Target
	// Catalog is the one that it was named through, or zero for a path.
	Catalog catalog.Root
	// Tag is the tag or branch that chose the version, if one did.
	Tag string
}

func (t Table) isDelta() bool { return t.Table.Format() == "delta" }

// inService reports whether a catalog, and not the table's directory, says what is current.
func (t Table) inService() bool {
	return t.Catalog.Type == "sql" || t.Catalog.Type == "rest" || t.Catalog.Type == "glue"
}

// remoteTable is a table and the name by which the server finds it.
type remoteTable struct {
	Table
	name ast.TableName
	// catalog defines the first part of the name, unless it is nil.
	catalog map[string]string
}

var catalogName = regexp.MustCompile(`^[\w-]+$`)

// hadoopURI spells a location so that it does not depend on the cluster's default file system.
func hadoopURI(location string) string {
	if rest, ok := strings.CutPrefix(location, storage.S3+"://"); ok {
		return "s3a://" + rest
	}
	if storage.IsRemote(location) {
		return location
	}
	return "file:/" + strings.TrimPrefix(location, "/")
}

// add names a table for the server, once.
func (j *Job) add(t Table) (*remoteTable, error) {
	location := t.Table.Location()
	for _, known := range j.tables {
		if known.Table.Table.Location() == location && known.isDelta() == t.isDelta() && (known.Catalog.Name == t.Catalog.Name || !known.inService() && !t.inService()) {
			return known, nil
		}
	}
	added := &remoteTable{Table: t}
	switch {
	case t.isDelta():
		added.name = ast.TableName{Format: "delta", Path: hadoopURI(location)}
	case t.inService():
		// A SQL catalog's rows are kept under its name.
		name := cmp.Or(t.Catalog.Options["catalog-name"], t.Catalog.Name)
		added.name.Parts, added.catalog = append([]string{name}, t.FullName[1:]...), serviceOptions(t.Catalog)
	default:
		added.name.Parts = []string{"lakesql_" + strconv.Itoa(len(j.tables)+1), storage.Base(location)}
		added.catalog = map[string]string{"type": "hadoop", "warehouse": hadoopURI(storage.Parent(location))}
	}
	if err := j.checkName(added); err != nil {
		return nil, err
	}
	j.tables = append(j.tables, added)
	return added, nil
}

// travelSuffix is what Delta would cut off a path as a version or a time.
var travelSuffix = regexp.MustCompile(`@(?:[vV]\d+|\d{17})$`)

func (j *Job) checkName(t *remoteTable) error {
	refuse := func(reason string) error {
		return fault.New(Unsupported, "Spark cannot be told where %s is: %s", t.Name, reason).WithNext(runHere)
	}
	location := t.Table.Table.Location()
	bucket, key := storage.SplitRemote(location)
	switch {
	case t.isDelta() && travelSuffix.MatchString(location):
		return refuse("it would read the end of the path as a version")
	case t.isDelta():
		return nil
	case !t.inService() && bucket != "" && key == "":
		return refuse("it is the whole of a bucket")
	case !catalogName.MatchString(t.name.Parts[0]):
		return refuse("the name of its catalog is not a plain word")
	}
	for _, other := range j.tables {
		if other.catalog != nil && other.name.Parts[0] == t.name.Parts[0] && !maps.Equal(other.catalog, t.catalog) {
			return refuse("its catalog and that of " + other.Name + " would have one name")
		}
	}
	return nil
}

// serviceOptions are a catalog's options in the spelling of Iceberg's Java library.
func serviceOptions(root catalog.Root) map[string]string {
	options := maps.Clone(root.Options)
	delete(options, "catalog-name")
	if root.Type == "sql" {
		options["type"], options["uri"] = "jdbc", "jdbc:sqlite:"+options["uri"]
		options["warehouse"] = hadoopURI(cmp.Or(options["warehouse"], storage.Parent(root.Options["uri"])))
		options["jdbc.init-catalog-tables"] = "false"
	}
	if region, ok := options["glue.region"]; ok {
		options["client.region"] = region
		delete(options, "glue.region")
	}
	return options
}

// write makes a table the job's target, if Spark's commits to it are safe.
func (j *Job) write(t Table, operations ...string) (err error) {
	location, unsafe := t.Table.Location(), ""
	switch {
	case t.isDelta() && strings.HasPrefix(location, storage.S3+"://"):
		unsafe = "Delta on S3"
	case !t.isDelta() && !t.inService() && storage.IsRemote(location):
		unsafe = "Iceberg in an object store without a catalog"
	}
	if unsafe != "" && !settings.RemoteSoleWriter.Get(j.values) {
		return fault.New("REMOTE_UNSAFE_COMMIT", "Spark commits to %s without a conditional write, so it could overwrite another writer's commit to %s", unsafe, t.Name).
			WithKind(fault.Refused).WithNext("if nothing else writes to the table meanwhile, SET %s = true; otherwise %s", settings.RemoteSoleWriter.Key, runHere)
	}
	if t.isDelta() {
		j.settings[settings.Codec.Key] = cmp.Or(j.settings[settings.Codec.Key], t.Snapshot.Layout.Codec, "snappy")
	}
	j.operations = operations
	j.target, err = j.add(t)
	return err
}
