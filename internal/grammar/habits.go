package grammar

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

const undoAdvice = "each statement commits by itself; to undo one, find the version before it with DESCRIBE HISTORY table, then RESTORE table TO VERSION AS OF n"

// habit is SQL that people bring from another engine, or guess, and what to write instead.
type habit struct {
	// phrases hold the wrong token, or end just before it.
	phrases []string
	// opens confines it to the start of a statement.
	opens  bool
	advice string
}

var habits = []habit{
	{phrases: []string{"FROM"}, opens: true, advice: "a query starts with SELECT, as in SELECT * FROM table"},
	{phrases: []string{"UNDO", "REVERT"}, opens: true, advice: undoAdvice},
	{phrases: []string{"UNDROP", "SHOW TABLES DROPPED"}, opens: true, advice: "DROP TABLE … PURGE is for good; after a plain DROP, register the table again with CREATE TABLE name LOCATION 'path'"},
	{phrases: []string{"SHOW HISTORY", "SHOW SNAPSHOTS"}, opens: true, advice: "write DESCRIBE HISTORY table"},
	{phrases: []string{"SHOW HEALTH"}, opens: true, advice: "write DESCRIBE HEALTH table"},
	{phrases: []string{"SHOW DETAIL"}, opens: true, advice: "write DESCRIBE DETAIL table"},
	{phrases: []string{"SHOW STORAGE"}, opens: true, advice: "write DESCRIBE STORAGE table for one table, or SHOW STORAGE IN schema for many"},
	{phrases: []string{"DESCRIBE VERSIONS", "DESC VERSIONS"}, opens: true, advice: "write SHOW VERSIONS table"},
	{phrases: []string{"DESCRIBE TAGS", "DESC TAGS"}, opens: true, advice: "write SHOW TAGS table"},
	{phrases: []string{"SHOW FILES", "DESCRIBE FILES", "DESC FILES"}, opens: true, advice: "write SELECT DISTINCT _metadata.file_path, _metadata.file_size FROM table"},
	{phrases: []string{"SHOW SETTINGS", "SHOW ALL", "SHOW VARIABLES"}, opens: true, advice: "SET -v lists the settings"},
	{phrases: []string{"VACUUM FULL", "VACUUM LITE"}, opens: true, advice: "FULL or LITE comes after the table's name"},
	{phrases: []string{"SELECT TOP"}, advice: "end the query with LIMIT n instead"},
	{phrases: []string{"Z - ORDER"}, advice: "write ZORDER as one word"},
	{phrases: []string{"SET DATA TYPE"}, advice: "write TYPE without SET DATA"},
	{phrases: []string{"COLUMN IF NOT EXISTS", "COLUMNS IF NOT EXISTS"}, advice: "as in Spark, ADD COLUMN has no IF NOT EXISTS; adding a column that exists fails and changes nothing"},
	{phrases: []string{"( DESCRIBE HISTORY", "( DESCRIBE DETAIL", "( DESCRIBE", "( DESC", "( SHOW"}, advice: "DESCRIBE and SHOW cannot be part of a query; write the result to a file with --csv or .once, and select from that"},
}

// habitHint recognises a habit at the wrong token.
func (d *diagnosis) habitHint() string {
	for _, habit := range habits {
		if slices.ContainsFunc(habit.phrases, func(phrase string) bool { return d.stumblesOn(phrase, habit.opens) }) {
			return habit.advice
		}
	}
	// The two words may have passed for aliases, but not for the clause.
	for start := max(d.wrong-1, 0); start <= d.wrong; start++ {
		if _, all := matchedWords(d.tokens[start:], "DRY RUN"); all && d.tokens[start+2].EOF() && d.endsAt(start) {
			return "this statement takes no DRY RUN; put EXPLAIN before it, or run it under --dry-run"
		}
	}
	return ""
}

// endsAt reports whether the tokens before an index are a whole statement.
func (d *diagnosis) endsAt(index int) bool {
	return d.reach(append(slices.Clone(d.tokens[:index]), token{Type: lexer.EOF})) > index
}

// namesColumn spots Spark's DESCRIBE table column.
func (d *diagnosis) namesColumn() bool {
	return is(&d.tokens[0], "DESCRIBE", "DESC") && d.tokens[d.wrong].Type == wordToken && d.tokens[d.wrong+1].EOF() &&
		!is(&d.tokens[1], "HISTORY", "DETAIL", "STORAGE", "HEALTH", "SCHEMA", "DATABASE", "NAMESPACE", "CATALOG")
}

// stumblesOn reports whether a phrase holds the wrong token, or ends just before it.
func (d *diagnosis) stumblesOn(phrase string, opens bool) bool {
	last := d.wrong
	if opens {
		last = 0
	}
	for start := max(d.wrong-len(strings.Fields(phrase)), 0); start <= last; start++ {
		if _, all := matchedWords(d.tokens[start:], phrase); all {
			return true
		}
	}
	return false
}
