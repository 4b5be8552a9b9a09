package grammar

import (
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// form is one kind of statement.
type form struct {
	// openings are the words that it may start with. The longest match of all forms wins.
	openings []string
	// rule is nil for a statement of Spark's that lakesql lacks.
	rule *rule
	// lacks are Spark's clauses that the rule does not take, by their first words. " …" after
	// those marks a clause that is still meant when the error lies just past them, and ": " gives it a better name.
	lacks []string
	// endsAtLineBreak lets a statement on a new line end this one without a semicolon.
	endsAtLineBreak bool
}

// forms is the registry of statements. To add one, write a struct with tags and a
// statement method, list it here, and take its opening out of the last entry.
// Keywords, completion and error messages follow from the tags.
//
// EXPLAIN, and SET and RESET of a key, are read before this: see parseStatement.
var forms = []form{
	{openings: []string{"SELECT", "VALUES", "TABLE", "("}, rule: queryRule, lacks: queryLacks},
	{openings: []string{"WITH"}, rule: ruleOf[withStatement](), lacks: slices.Concat(withLacks, insertLacks, queryLacks)},
	{openings: []string{"INSERT"}, rule: ruleOf[insert](), lacks: slices.Concat(insertLacks, queryLacks)},
	{openings: []string{"DELETE"}, rule: ruleOf[deleteRows](), lacks: queryLacks},
	{openings: []string{"TRUNCATE"}, rule: ruleOf[truncate](), lacks: []string{"PARTITION"}},
	{openings: []string{"UPDATE"}, rule: ruleOf[update](), lacks: queryLacks},
	{openings: []string{"MERGE"}, rule: ruleOf[merge](), lacks: queryLacks},
	{openings: []string{"COPY INTO"}, rule: ruleOf[copyInto](), lacks: []string{"FROM ( SELECT: a query in COPY INTO"}},
	{openings: []string{"COPY"}, rule: ruleOf[copyTo](), lacks: queryLacks},
	{openings: []string{"OPTIMIZE", "COMPACT", "REWRITE_DATA_FILES"}, rule: ruleOf[optimize](), endsAtLineBreak: true},
	{openings: []string{"VACUUM"}, rule: ruleOf[vacuum](), lacks: []string{"USING INVENTORY"}, endsAtLineBreak: true},
	{openings: []string{"MAINTAIN"}, rule: ruleOf[maintain](), endsAtLineBreak: true},
	{openings: []string{"CALL"}, rule: ruleOf[callProcedure]()},
	{openings: []string{"EXPIRE", "EXPIRE_SNAPSHOTS"}, rule: ruleOf[expire](), endsAtLineBreak: true},
	{openings: []string{"REWRITE_MANIFESTS"}, rule: ruleOf[rewriteManifests](), endsAtLineBreak: true},
	{openings: []string{"REORG"}, rule: ruleOf[reorg](), lacks: []string{"UPGRADE UNIFORM"}},
	{openings: []string{"CHECKPOINT"}, rule: ruleOf[checkpoint]()},
	{openings: []string{"ANALYZE TABLE"}, rule: ruleOf[analyze](), lacks: []string{"COMPUTE STATISTICS: ANALYZE without DELTA", "PARTITION"}},
	{openings: []string{"RESTORE"}, rule: ruleOf[restore]()},
	{openings: []string{"FSCK REPAIR TABLE"}, rule: ruleOf[repair](), lacks: []string{"VERIFY FILES MODIFIED"}},
	{openings: []string{"CHECKSUM TABLE"}, rule: ruleOf[checksum]()},
	{openings: []string{"CONVERT TO DELTA"}, rule: ruleOf[convertToDelta]()},
	{openings: []string{"CREATE TABLE", "CREATE OR REPLACE TABLE", "REPLACE TABLE"}, rule: ruleOf[createTable](), lacks: slices.Concat(createTableLacks, queryLacks)},
	{openings: []string{"ALTER TABLE"}, rule: ruleOf[alterTable](), lacks: alterTableLacks},
	{openings: []string{"DROP TABLE"}, rule: ruleOf[dropTable]()},
	{openings: []string{"CREATE SCHEMA", "CREATE DATABASE", "CREATE NAMESPACE"}, rule: ruleOf[createSchema](), lacks: createSchemaLacks},
	{openings: []string{"DROP SCHEMA", "DROP DATABASE", "DROP NAMESPACE"}, rule: ruleOf[dropSchema]()},
	{openings: []string{"CREATE CATALOG"}, rule: ruleOf[createCatalog](), lacks: []string{"MANAGED LOCATION", "COMMENT"}},
	{openings: []string{"DROP CATALOG"}, rule: ruleOf[dropCatalog]()},
	{openings: []string{"ALTER CATALOG", "ALTER SCHEMA", "ALTER DATABASE", "ALTER NAMESPACE"}, rule: ruleOf[alterContainer](), lacks: []string{"SET LOCATION", "OWNER TO"}},
	{openings: []string{"SHOW CATALOGS"}, rule: ruleOf[showCatalogs]()},
	{openings: []string{"SHOW STORAGE"}, rule: ruleOf[showStorage]()},
	{openings: []string{"SHOW VERSIONS", "SHOW TAGS"}, rule: ruleOf[showVersions]()},
	{openings: []string{"USE", "SET CATALOG"}, rule: ruleOf[use]()},
	{openings: []string{"SHOW SCHEMAS", "SHOW DATABASES", "SHOW NAMESPACES"}, rule: ruleOf[showSchemas]()},
	{openings: []string{"SHOW TABLES"}, rule: ruleOf[showTables]()},
	{openings: []string{"SHOW FUNCTIONS"}, rule: ruleOf[showFunctions]()},
	{openings: []string{"SHOW TBLPROPERTIES"}, rule: ruleOf[showProperties]()},
	{openings: []string{"SHOW CREATE TABLE", "SHOW COLUMNS", "SHOW PARTITIONS"}, rule: ruleOf[showOfTable](), lacks: []string{"AS SERDE", "PARTITION", "IN: a second IN", "FROM: a second FROM"}},
	{openings: []string{"DESCRIBE", "DESC"}, rule: ruleOf[describe](), lacks: describeLacks},
	{openings: []string{"SET TIME ZONE"}, rule: ruleOf[setTimeZone](), lacks: []string{"INTERVAL"}},
	{openings: []string{
		"ADD", "ALTER VIEW", "ANALYZE TABLES", "BEGIN", "CACHE", "CLEAR CACHE",
		"COMMENT ON", "COMMIT", "CREATE EXTERNAL TABLE", "CREATE FUNCTION",
		"CREATE GLOBAL", "CREATE INDEX", "CREATE MATERIALIZED VIEW", "CREATE OR REPLACE", "CREATE TEMP", "CREATE TEMPORARY",
		"CREATE VIEW", "DECLARE", "DROP FUNCTION", "DROP INDEX", "DROP VIEW", "EXECUTE IMMEDIATE",
		"GENERATE", "GRANT", "INSERT OVERWRITE DIRECTORY", "INSERT OVERWRITE LOCAL DIRECTORY", "LOAD DATA", "MSCK", "REFRESH",
		"REPAIR TABLE", "REVOKE", "ROLLBACK", "SET VAR", "SET VARIABLE",
		"SHOW CURRENT", "SHOW TABLE EXTENDED", "SHOW VIEWS",
		"START TRANSACTION", "UNCACHE",
	}},
}

// syntax is a statement as its tags captured it.
type syntax interface {
	statement() (ast.Statement, error)
}

// rule is a statement's tag grammar. It is compiled when first used, so that a
// script pays only for the statements that it has.
type rule struct {
	parse func(*lexer.PeekingLexer) (syntax, error)
	ebnf  func() string
}

func ruleOf[T any, P interface {
	*T
	syntax
}]() *rule {
	// With no lookahead a rule is bound by its first token, unless its tags look further with (?= …).
	// Nothing is parsed twice, and an error lies at the first token that cannot be right.
	parser := sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(tokenTypes{}), participle.CaseInsensitive("Word"), participle.UseLookahead(0))
	})
	return &rule{
		parse: func(tokens *lexer.PeekingLexer) (syntax, error) {
			parsed, err := parser().ParseFromLexer(tokens, participle.AllowTrailing(true))
			return P(parsed), err
		},
		ebnf: func() string { return parser().String() },
	}
}

// matchedWords counts how many of a phrase's words the tokens start with, and reports whether that is all.
func matchedWords(tokens []token, phrase string) (count int, all bool) {
	for word := range strings.SplitSeq(phrase, " ") {
		if count == len(tokens) || !is(&tokens[count], word) {
			return count, false
		}
		count++
	}
	return count, true
}

// matchForm returns the form with the longest opening that the tokens start with, and
// how many of them fit the opening of any statement that lakesql has.
func matchForm(tokens []token) (found form, foundOpening string, furthest int) {
	for _, candidate := range forms {
		for _, opening := range candidate.openings {
			count, all := matchedWords(tokens, opening)
			if all && len(opening) > len(foundOpening) {
				found, foundOpening = candidate, opening
			}
			if candidate.rule != nil {
				furthest = max(furthest, count)
			}
		}
	}
	return found, foundOpening, furthest
}

func findForm(tokens []token) (form, error) {
	found, opening, furthest := matchForm(tokens)
	switch {
	case opening == "":
		return found, &participle.UnexpectedTokenError{Unexpected: tokens[furthest]}
	case found.rule == nil:
		next := "remove the statement, or run it in Spark"
		if slices.Contains([]string{"BEGIN", "START TRANSACTION", "COMMIT", "ROLLBACK"}, opening) {
			next = undoAdvice
		}
		return found, unsupported(position(tokens[0].Pos), opening+" statements").WithNext("%s", next)
	}
	return found, nil
}

// verbs returns the words that a statement of Spark's may start with.
var verbs = sync.OnceValue(func() []string {
	words := []string{"EXPLAIN", "RESET"}
	for _, form := range forms {
		for _, opening := range form.openings {
			verb, _, _ := strings.Cut(opening, " ")
			words = append(words, verb)
		}
	}
	return words
})

func isVerb(word string) bool { return word != "(" && slices.Contains(verbs(), strings.ToUpper(word)) }

func endsAtLineBreak(verb scan.Token) bool {
	return slices.ContainsFunc(forms, func(f form) bool { return f.endsAtLineBreak && slices.ContainsFunc(f.openings, verb.Is) })
}

// parsePiece returns a piece's statement, if it has one, and those of the marker that ends it.
func (s *source) parsePiece(p piece) ([]Statement, error) {
	var statements []Statement
	if p.text != "" {
		statement, err := s.parseStatement(p)
		if err != nil {
			return nil, err
		}
		statements = append(statements, statement)
	}
	settings, err := s.parseMarker(p.end)
	return append(statements, settings...), err
}

func (s *source) parseStatement(p piece) (Statement, error) {
	switch first := p.first(); {
	case first.Is("EXPLAIN"):
		return s.parseExplain(first, p.after(first))
	case first.Is("RESET"), first.Is("SET") && !slices.ContainsFunc(setKeywords, p.after(first).first().Is):
		return s.parseSetting(first, p.after(first))
	}
	tokens, err := s.tokenize(p)
	if err != nil {
		return nil, err
	}
	parsed, lacks, err := recognize(tokens)
	if err != nil {
		return nil, pointToHelp(tokens, diagnose(err, tokens, lacks, func(probe []token) error {
			_, _, err := recognize(probe)
			return err
		}))
	}
	return parsed.statement()
}

// pointToHelp gives a next step to a syntax error that has none.
func pointToHelp(tokens []token, err error) error {
	failure := fault.From(err)
	if failure.Class != syntaxErrorClass || failure.Next != "" {
		return err
	}
	if _, opening, _ := matchForm(tokens); opening != "" && opening != "(" {
		return failure.WithNext("HELP %s gives the syntax", opening)
	}
	return failure.WithNext("HELP lists the statements")
}

// recognize runs the tokens through the rule that their first words choose.
func recognize(tokens []token) (parsed syntax, lacks []string, err error) {
	form, err := findForm(tokens)
	if err != nil {
		return nil, nil, err
	}
	c := read(tokens)
	if parsed, err = form.rule.parse(c.PeekingLexer); err == nil {
		err = c.expectEnd()
	}
	return parsed, form.lacks, err
}

func (s *source) parseExplain(explain scan.Token, rest piece) (Statement, error) {
	start := inspection(s.locate(explain.Offset))
	switch next := rest.first(); {
	case next.Is("EXPLAIN"):
		return nil, syntaxError(s.position(next.Offset), "EXPLAIN cannot explain another EXPLAIN")
	case slices.ContainsFunc([]string{"EXTENDED", "FORMATTED", "CODEGEN", "COST", "LOGICAL", "ANALYZE"}, next.Is):
		return nil, unsupported(s.position(next.Offset), "EXPLAIN "+strings.ToUpper(next.Text)).
			WithNext("plain EXPLAIN shows the whole plan")
	}
	explained, err := s.parseStatement(rest)
	if err != nil {
		return nil, err
	}
	return &ast.Explain{Inspection: start, Statement: explained}, nil
}
