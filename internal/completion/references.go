package completion

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// reference is a table that a statement names.
type reference struct {
	name ast.TableName
	// alias is the last part of the name, unless the statement gives another.
	alias  string
	offset int
}

// references finds the tables on both sides of the cursor. It goes by the words
// that they follow, because an unfinished statement cannot be parsed.
func (p *place) references() (found []reference) {
	list := slices.Concat(p.before, []scan.Token{{Kind: scan.Symbol}}, p.after)
	// inFrom has an entry for each open bracket: whether a comma in it separates tables.
	inFrom := []bool{false}
	for i, token := range list {
		depth := len(inFrom) - 1
		switch {
		case token.Is("("):
			inFrom = append(inFrom, false)
		case token.Is(")") && depth > 0:
			inFrom = inFrom[:depth]
		case isOneOf(token, "FROM", "SELECT", "WHERE", "BY", "HAVING", "WINDOW", "VALUES"):
			inFrom[depth] = token.Is("FROM")
		}
		if leadsToTable(list, i, p.word(0)) || token.Is(",") && inFrom[depth] {
			if named, ok := readReference(list[i+1:]); ok {
				found = append(found, named)
			}
		}
	}
	return found
}

func leadsToTable(list []scan.Token, i int, verb scan.Token) bool {
	token, next := list[i], tokenOf(list, i+1)
	if token == verb {
		return !next.Is("TABLE") && isOneOf(verb, "OPTIMIZE", "COMPACT", "REWRITE_DATA_FILES", "REORG", "RESTORE", "UPDATE")
	}
	return !isOneOf(next, "TABLE", "IF") && (isOneOf(token, "FROM", "JOIN", "INTO", "OVERWRITE", "TABLE") && !verb.Is("SHOW") && !tokenOf(list, i-1).Is("CREATE") ||
		token.Is("USING") && verb.Is("MERGE") || token.Is("TBLPROPERTIES") && verb.Is("SHOW"))
}

// readReference reads a table's name and alias from the start of a list.
func readReference(list []scan.Token) (found reference, ok bool) {
	first, next := tokenOf(list, 0), 1
	switch found.offset = first.Offset; {
	case first.Kind == scan.String:
		found.name.Path = decode(first)
	case isName(first):
		parts := []string{first.Text}
		for ; tokenOf(list, next).Is(".") && isName(tokenOf(list, next+1)); next += 2 {
			parts = append(parts, list[next+1].Text)
		}
		var err error
		if found.name, err = grammar.ParseTableName(strings.Join(parts, ".")); err != nil {
			return found, false
		}
	default:
		return found, false
	}
	if parts := found.name.Parts; len(parts) > 0 {
		found.alias = parts[len(parts)-1]
	}
	if tokenOf(list, next).Is("FOR") {
		next++
	}
	if tokenOf(list, next).Is("@") {
		next += 2 // @v1
	} else if tokenOf(list, next+1).Is("AS") && tokenOf(list, next+2).Is("OF") {
		next += 4 // VERSION AS OF 1
	}
	alias := tokenOf(list, next)
	if alias.Is("AS") && isName(tokenOf(list, next+1)) {
		found.alias = decode(list[next+1])
	} else if isName(alias) && !slices.Contains(grammar.Keywords(), strings.ToUpper(alias.Text)) {
		found.alias = decode(alias)
	}
	return found, true
}

// nearestTable returns the last table that is named before the cursor.
func (p *place) nearestTable() (name ast.TableName, ok bool) {
	for _, named := range p.references() {
		if named.offset < p.start {
			name, ok = named.name, true
		}
	}
	return name, ok
}

// queryNames lists the names that WITH has defined.
func (p *place) queryNames() (names []string) {
	for i, token := range p.before {
		if isName(token) && isOneOf(tokenOf(p.before, i-1), "WITH", "RECURSIVE", ",") && tokenOf(p.before, i+1).Is("AS") && tokenOf(p.before, i+2).Is("(") {
			names = append(names, decode(token))
		}
	}
	return names
}

// definedColumns lists the columns in the first brackets of a CREATE TABLE, once those are closed.
func (p *place) definedColumns() (names []string) {
	depth := 0
	for i, token := range p.before {
		switch {
		case isOneOf(token, "(", "<"):
			depth++
		case isOneOf(token, ")", ">"):
			if depth--; depth == 0 {
				return names
			}
		case depth == 1 && isName(token) && isOneOf(p.before[i-1], "(", ","):
			names = append(names, decode(token))
		}
	}
	return nil
}
