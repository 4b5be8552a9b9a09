package grammar

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Keywords returns the words that the grammar knows, sorted and in upper case.
// Nearly all of them may also be used as names.
func Keywords() []string { return slices.Clone(keywords()) }

// IsReserved reports whether a column of this name needs backticks, although it is a plain word.
func IsReserved(word string) bool {
	word = strings.ToUpper(word)
	return slices.Contains(reservedWords, word) || slices.Contains(valueWords, word) || word == "CASE" || word == "NOT"
}

// untaggedKeywords are those that only code reads, operators, values and types aside.
const untaggedKeywords = `EXPLAIN RESET CASE WHEN THEN ELSE END CAST TRY_CAST EXTRACT FILTER INTERVAL TO UNKNOWN
	ESCAPE ANY SOME BOTH LEADING TRAILING PLACING COMMENT WITHOUT YEAR MONTH WEEK DAY HOUR MINUTE SECOND DEFAULT GENERATED ALWAYS IDENTITY START INCREMENT
	ASC DESC NULLS FIRST LAST OVER ROWS RANGE UNBOUNDED PRECEDING FOLLOWING CURRENT ROW IGNORE RESPECT ROLLUP CUBE GROUPING SETS`

var keywords = sync.OnceValue(func() []string {
	words := slices.Concat(strings.Fields(untaggedKeywords), operatorWords, valueWords, slices.Collect(maps.Keys(typeKinds)))
	literal := regexp.MustCompile(`"([A-Z_]+)"`)
	for _, form := range forms {
		if form.rule != nil {
			for _, match := range literal.FindAllStringSubmatch(form.rule.ebnf(), -1) {
				words = append(words, match[1])
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
})

// reservedWords do not start an expression, unless what follows shows them to be a column.
var reservedWords = []string{"SELECT", "FROM", "WHERE", "HAVING", "AS", "AND", "OR", "WHEN", "THEN", "ELSE", "DISTINCT", "UNION", "JOIN"}

// clauseWords are not an alias without AS.
var clauseWords = slices.Concat(reservedWords, strings.Fields(`GROUP ORDER LIMIT OFFSET EXCEPT INTERSECT MINUS INNER LEFT RIGHT FULL
	CROSS NATURAL SEMI ANTI ON USING LATERAL WINDOW OVER PIVOT UNPIVOT TABLESAMPLE CLUSTER DISTRIBUTE SORT QUALIFY FOR WITH COLLATE INTO`))
