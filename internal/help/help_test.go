package help

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/manual"
)

func TestFind(t *testing.T) {
	for query, want := range map[string]string{
		"vacuum":                       "VACUUM",
		"Vacuum orders RETAIN 0 HOURS": "VACUUM",
		"alter   table":                "ALTER TABLE|CREATE TAG|DROP TAG",
		"alter table add columns":      "ALTER TABLE",
		"describe orders":              "DESCRIBE",
		"desc history":                 "DESCRIBE HISTORY",
		"drop":                         "DROP TAG|DROP TABLE|DROP SCHEMA|DROP CATALOG",
		"zorder":                       "OPTIMIZE",
		"purge":                        "REORG|DROP TABLE",
		"system.expire_snapshots":      "EXPIRE|expire_snapshots",
		"split_part()":                 "split_part",
		"maxfilesize":                  "spark.databricks.delta.optimize.maxFileSize",
		"'delta.appendonly'":           "delta.appendOnly",
		"vacum":                        "did you mean VACUUM?",
		"describe histroy":             "did you mean DESCRIBE HISTORY?",
		"quux":                         "HELP alone lists the topics",
		"()":                           "HELP alone lists the topics",
		"[\xff[[[[":                    "HELP alone lists the topics",
	} {
		topics, err := Find(query)
		var got []string
		for _, topic := range topics {
			got = append(got, topic.Name)
		}
		if err != nil {
			got = append(got, fault.From(err).Next)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %s", query, got, want)
		}
	}
}

func TestStatementsFitAnOrdinaryTerminal(t *testing.T) {
	texts := []string{overview(80), list(functionGroup, 80)}
	for _, topic := range slices.Concat(Statements(), Procedures()) {
		if texts = append(texts, topic.text(80)); topic.Summary == "" || topic.Syntax == "" || topic.Example == "" {
			t.Errorf("%s lacks a summary, its syntax or an example", topic.Name)
		}
	}
	for line := range strings.SplitSeq(strings.Join(texts, ""), "\n") {
		if len(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

// The manual's own tests then run the examples and follow the links.
func TestReferenceIsCurrent(t *testing.T) {
	var index, body strings.Builder
	group := ""
	for _, topic := range slices.Concat(Statements(), Procedures()) {
		separator := ", "
		if topic.Group != group {
			group, separator = topic.Group, fmt.Sprintf("\n- **%s**: ", topic.Group)
			fmt.Fprintf(&body, "\n## %s\n", group)
		}
		anchor := strings.ToLower(strings.ReplaceAll(topic.Name, " ", "-"))
		if strings.Contains(index.String(), "(#"+anchor+")") {
			anchor += "-1"
		}
		fmt.Fprintf(&index, "%s[%s](#%s)", separator, topic.Name, anchor)
		fmt.Fprintf(&body, "\n### %s\n\n%s\n```text\n%s\n```\n\n```sql\n%s\n```\n",
			topic.Name, wrap(topic.Summary+" [Details]("+topic.Page+").", "", 120), topic.Syntax, topic.Example)
	}
	manual.CheckText(t, "sql.md", "statements", index.String()[1:]+"\n"+body.String())
}
