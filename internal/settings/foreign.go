package settings

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// foreignPrefixes start the keys of the engines whose scripts people paste.
var foreignPrefixes = []string{"spark.", "fs.", "hive.", "mapreduce.", "mapred.", "parquet.", "livy."}

// fixedBehaviour lists, in lower case, Spark settings that change results
// rather than speed, each with the only value that lakesql behaves as.
var fixedBehaviour = map[string]string{
	"spark.sql.ansi.enabled":                             "true",
	"spark.sql.ansi.doublequotedidentifiers":             "false",
	"spark.sql.casesensitive":                            "false",
	"spark.sql.storeassignmentpolicy":                    "ansi",
	"spark.sql.timestamptype":                            "timestamp_ltz",
	"spark.sql.parser.escapedstringliterals":             "false",
	"spark.sql.variable.substitute":                      "true",
	"spark.sql.groupbyordinal":                           "true",
	"spark.sql.orderbyordinal":                           "true",
	"spark.sql.files.ignoremissingfiles":                 "false",
	"spark.sql.files.ignorecorruptfiles":                 "false",
	deltaPrefix + "schema.automerge.enabled":             "false",
	deltaPrefix + "vacuum.retentionwindowignore.enabled": "false",
}

// divertingKeys are, in lower case, the Spark settings that keep a write from the
// table's current version, each with what Spark then does.
var divertingKeys = map[string]string{
	"spark.wap.branch":               "write to a branch",
	"spark.wap.id":                   "stage writes without publishing them",
	deltaPrefix + "write.txnappid":   "skip a write that was made before",
	deltaPrefix + "write.txnversion": "skip a write that was made before",
}

// foreignSetting answers a SET of a key that is not ours. It never echoes the
// value, which may be a secret.
func foreignSetting(key, text string) ([]fault.Notice, error) {
	if err := checkForeignKey(key); err != nil {
		return nil, err
	}
	if only, ok := fixedBehaviour[strings.ToLower(key)]; ok && !strings.EqualFold(strings.TrimSpace(text), only) {
		return nil, fault.New("UNSUPPORTED_CONF_VALUE", "%s changes what statements mean, and lakesql only behaves as %s", key, only).
			WithNext("remove the setting, and check that the script does not rely on it")
	}
	if effect, ok := divertingKeys[strings.ToLower(key)]; ok {
		return nil, fault.New("UNSUPPORTED_CONF_VALUE", "%s makes Spark %s, and lakesql would change the table regardless", key, effect).
			WithNext("run the writes that rely on it in Spark")
	}
	if closest, ok := fault.Closest(key, Keys()); ok {
		return []fault.Notice{fault.Warningf("%s does nothing here; did you mean %s?", key, closest)}, nil
	}
	return []fault.Notice{fault.Noticef("%s is a Spark setting and does nothing here", key)}, nil
}

func checkForeignKey(key string) error {
	lower := strings.ToLower(key)
	if slices.ContainsFunc(foreignPrefixes, func(prefix string) bool { return strings.HasPrefix(lower, prefix) }) {
		return nil
	}
	unknown := fault.New("SQL_CONF_NOT_FOUND", "there is no setting %s", key)
	if strings.HasPrefix(lower, "delta.") {
		return unknown.WithNext("delta.* keys are table properties: use ALTER TABLE … SET TBLPROPERTIES")
	}
	return unknown.WithNext("SET -v lists the settings").Suggest(key, Keys())
}
