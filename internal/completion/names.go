package completion

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/table"
)

// pathFormats may stand before a path in backticks.
var pathFormats = []string{"delta", "iceberg", "parquet", "csv", "json"}

func (p *proposal) tables() {
	if len(p.qualifier) == 1 && p.quote == "`" && slices.Contains(pathFormats, strings.ToLower(p.qualifier[0])) {
		if slices.Contains(pathFormats[:2], strings.ToLower(p.qualifier[0])) {
			p.paths(tableDirectory)
		} else {
			p.paths(anyFile)
		}
		return
	}
	if len(p.qualifier) == 0 {
		p.offerNames(p.queryNames(), "", " ")
	}
	p.offerNames(p.list("tables", p.qualifier, p.names.Tables), "", " ")
	p.containers(".", "")
	if len(p.qualifier) == 0 && p.quote == "" && p.typed != "" && len(p.candidates) == 0 {
		for _, format := range pathFormats[:2] {
			p.offerText(format+".`", "")
		}
	}
}

// containers offers the schemas in the qualifier, and without one the catalogs as well.
func (p *proposal) containers(ending, suffix string) {
	p.offerNames(p.list("schemas", p.qualifier, p.names.Schemas), ending, suffix)
	if len(p.qualifier) == 0 {
		p.offerNames(p.catalogNames(), ".", "")
	}
}

// operands offers the names that an expression may start with.
func (p *proposal) operands() {
	p.columns()
	if len(p.qualifier) > 0 || p.typed == "" {
		return
	}
	for _, named := range p.references() {
		// A table's own name is seldom wanted, and would get in the way of a column that starts alike.
		if named.alias != "" && len(p.candidates) == 0 {
			p.offerNames([]string{named.alias}, ".", "")
		}
	}
	if slices.ContainsFunc(p.before, func(t scan.Token) bool { return isOneOf(t, "GROUP", "ORDER", "HAVING", "QUALIFY") }) {
		for i, token := range p.before {
			if isName(token) && tokenOf(p.before, i-1).Is("AS") && isOneOf(tokenOf(p.before, i+1), ",", "FROM") {
				p.offerNames([]string{decode(token)}, "", "")
			}
		}
	}
	// As in other shells a column wins, or else `reg` could never become `region`.
	if len(p.candidates) == 0 {
		p.offerKeywords(functions.Names(), "(")
	}
}

// columns offers those of the statement's tables, or what lies in the table or struct that the qualifier names.
func (p *proposal) columns() {
	references, path := p.references(), p.qualifier
	for i, part := range p.qualifier {
		if named := slices.IndexFunc(references, func(r reference) bool { return strings.EqualFold(r.alias, part) }); named >= 0 {
			references, path = references[named:named+1], p.qualifier[i+1:]
			break
		}
	}
	for _, named := range references {
		p.offerNames(fieldsAt(p.namesIn(named.name).Columns, path).Names(), "", "")
	}
}

func fieldsAt(fields table.Schema, path []string) table.Schema {
	for _, part := range path {
		i := slices.IndexFunc(fields, func(field table.Field) bool { return strings.EqualFold(field.Name, part) })
		if i < 0 || fields[i].Type.Kind != table.Struct {
			return nil
		}
		fields = fields[i].Type.Fields
	}
	return fields
}

// otherNames serves where the grammar takes a name, but cannot say of what.
func (p *proposal) otherNames() {
	introducer, creating := p.introducer(), isOneOf(p.word(0), "CREATE", "REPLACE")
	inShow := p.word(0).Is("SHOW") && isOneOf(introducer, "IN", "FROM")
	switch {
	case introducer.Is("FILEFORMAT") || p.follows("FILEFORMAT", "=") || introducer.Is("FORMAT"):
		p.offerKeywords([]string{"CSV", "JSON", "PARQUET"}, " ")
	case creating && introducer.Is("USING") && p.word(1).Is("CATALOG"):
		p.offerText("iceberg", " ")
	case creating && introducer.Is("USING"):
		p.offerNames(pathFormats[:2], "", " ")
	case creating:
		if isOneOf(introducer, "(", ",") {
			p.offerNames(p.definedColumns(), "", "")
		}
	case introducer.Is("CATALOG") || inShow && isOneOf(p.word(1), "SCHEMAS", "DATABASES", "NAMESPACES") && len(p.qualifier) == 0:
		p.offerNames(p.catalogNames(), "", "")
	case isOneOf(introducer, "SCHEMA", "DATABASE", "NAMESPACE", "USE") || inShow:
		p.containers("", "")
	case introducer.Is("AFTER"), isOneOf(introducer, "(", ",", "BY", "SET", "COLUMN", "COLUMNS") && (len(p.qualifier) > 0 || !p.addsColumns()):
		p.columns()
	}
}

func (p *place) addsColumns() bool {
	return p.word(0).Is("ALTER") && slices.ContainsFunc(p.before, func(t scan.Token) bool { return t.Is("ADD") })
}

// tag offers a table's tags, and reports whether one is due.
func (p *proposal) tag() bool {
	inVersion := p.follows("VERSION", "AS", "OF") || p.follows("SYSTEM_VERSION", "AS", "OF")
	inDrop := p.follows("DROP", "TAG") || p.follows("DROP", "TAG", "IF", "EXISTS")
	if !inVersion && !inDrop {
		return false
	}
	if name, ok := p.nearestTable(); ok && (inVersion || p.inString()) {
		p.offerStrings(p.tagNames(name), "")
	} else if ok {
		p.offerNames(p.tagNames(name), "", "")
	}
	if inDrop && p.typed != "" {
		p.offerKeywords(grammar.Expect(p.beginning, p.typed).Keywords, " ")
	}
	return true
}
