package help

import (
	"strings"

	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/settings"
)

var procedureProse = map[*procedure.Procedure]struct{ summary, example string }{
	procedure.ExpireSnapshots: {
		"Ends an Iceberg table's old snapshots, and deletes the files that only they need.",
		"CALL system.expire_snapshots('trips', older_than => now() - INTERVAL 7 DAYS);",
	},
	procedure.RegisterTable: {
		"Gives a name to the Iceberg table that a metadata file describes.",
		"CREATE TABLE iceberg.`./elsewhere/rides` (id BIGINT) USING iceberg;\n" +
			"CALL system.register_table('rides',\n  './elsewhere/rides/metadata/v1.metadata.json');",
	},
	procedure.RemoveOrphanFiles: {
		"Deletes the old files in an Iceberg table's directory that its metadata does not reach.",
		"CALL system.remove_orphan_files('trips', dry_run => true);",
	},
	procedure.RewriteDataFiles: {
		"Compacts, sorts or Z-orders the data files of an Iceberg table.",
		"CALL system.rewrite_data_files('trips', 'sort', 'zorder(id, city)');",
	},
	procedure.RewriteManifests: {
		"Regroups an Iceberg table's manifests, so that planning reads fewer.",
		"CALL system.rewrite_manifests('trips');",
	},
	procedure.RewritePositionDeleteFiles: {
		"Compacts an Iceberg table's position delete files, and drops the deletes of files that are gone.",
		"CALL system.rewrite_position_delete_files('trips');",
	},
	procedure.RollbackToSnapshot: {
		"Makes an earlier snapshot of an Iceberg table the current one. DESCRIBE HISTORY lists their ids.",
		"-- needs: a snapshot id from DESCRIBE HISTORY trips\nCALL system.rollback_to_snapshot('trips', 5781947118336215154);",
	},
}

// Procedures describes what CALL runs, in order of name.
func Procedures() []Topic {
	var topics []Topic
	for _, name := range procedure.Names() {
		called := procedure.Find(name)
		var parameters []string
		for _, parameter := range called.Parameters {
			text := parameter.Name + " => " + strings.ToUpper(parameter.Type.String())
			if !parameter.Required {
				text = "[" + text + "]"
			}
			parameters = append(parameters, text)
		}
		topics = append(topics, Topic{
			Name: name, Group: procedureGroup, Page: "procedures.md#" + name,
			Summary: procedureProse[called].summary, Example: procedureProse[called].example,
			Syntax: "CALL [catalog.]" + procedure.Namespace + "." + name + "(\n  " + strings.Join(parameters, ",\n  ") + ")",
		})
	}
	return topics
}

func functionTopics() []Topic {
	var topics []Topic
	for _, function := range functions.All() {
		topics = append(topics, Topic{
			Name: function.Name, Group: functionGroup, Summary: function.Description, Syntax: function.Signature,
			Page: "functions.md#" + function.Kind + "-functions",
		})
	}
	return topics
}

func settingTopics() []Topic {
	var topics []Topic
	for _, setting := range settings.Definitions() {
		topics = append(topics, Topic{
			Name: setting.Key, Group: settingGroup, Summary: withDefault(setting.Doc, setting.Default),
			Syntax: "SET " + setting.Key + " = value", Page: "settings.md",
		})
	}
	return topics
}

func propertyTopics() []Topic {
	var topics []Topic
	for _, property := range Properties() {
		topics = append(topics, Topic{
			Name: property.Key, Group: propertyGroup, Summary: property.Format + ": " + withDefault(property.Doc, property.Default),
			Syntax: "ALTER TABLE table SET TBLPROPERTIES ('" + property.Key + "' = 'value')", Page: "settings.md#table-properties",
		})
	}
	return topics
}

func withDefault(doc, value string) string {
	if value == "" {
		return doc
	}
	return doc + " Default: " + value + "."
}
