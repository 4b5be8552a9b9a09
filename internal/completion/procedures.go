package completion

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
)

// procedure completes a CALL, and reports whether the statement is one.
func (p *proposal) procedure() bool {
	if !p.word(0).Is("CALL") {
		return false
	}
	bracket := p.openBracket()
	if p.follows("CALL") {
		p.procedureNames()
	} else if called := procedure.Find(decode(tokenOf(p.before, bracket-1))); called != nil {
		p.argument(called, p.before[bracket+1:])
	}
	return true
}

func (p *proposal) procedureNames() {
	inNamespace := len(p.qualifier) > 0 && strings.EqualFold(p.qualifier[len(p.qualifier)-1], procedure.Namespace)
	for _, name := range procedure.Names() {
		if inNamespace || len(p.qualifier) == 0 && p.typed != "" {
			p.offerText(name, "(")
		}
		if !inNamespace {
			p.offerText(procedure.Namespace+"."+name, "(")
		}
	}
	if len(p.qualifier) == 0 && len(p.candidates) == 0 {
		p.offerNames(p.catalogNames(), "."+procedure.Namespace+".", "")
	}
}

// argument offers the parameters that have no value yet, or the values of one. given are the tokens since the bracket.
func (p *proposal) argument(called *procedure.Procedure, given []scan.Token) {
	name := ""
	switch {
	case p.follows("=>"):
		name = strings.ToLower(decode(p.back(2)))
	case len(given) == 0 && p.inString():
		name = called.Parameters[0].Name
	case isOneOf(p.back(1), "(", ",") && p.quote == "":
		named := slices.Concat(given, p.after)
		for i, parameter := range called.Parameters {
			positional := i == 0 && tokenOf(given, 0).Kind == scan.String
			if !positional && !slices.ContainsFunc(named, func(t scan.Token) bool { return t.Is(parameter.Name) }) {
				p.offerText(parameter.Name, " => ")
			}
		}
	}
	switch i := slices.Index(called.ParameterNames(), name); {
	case i < 0:
	case name == procedure.Table:
		p.tablesInString()
	case called.Parameters[i].Type.Kind == table.Boolean:
		p.offerKeywords([]string{"FALSE", "TRUE"}, "")
	case p.inString() && (name == "location" || name == "metadata_file"):
		p.paths(anyFile)
	}
}

// tablesInString offers tables as a procedure takes them: a whole dotted name in one string.
func (p *proposal) tablesInString() {
	if strings.Contains(p.typed, "/") {
		p.paths(tableDirectory)
		return
	}
	inner, ok := locate(p.typed, len(p.typed))
	if !ok {
		return
	}
	// The procedure's catalog is the one in which a name is looked for first.
	if p.word(2).Is(".") && p.word(4).Is(".") && (len(inner.qualifier) == 0 || !strings.EqualFold(inner.qualifier[0], decode(p.word(1)))) {
		inner.qualifier = append([]string{decode(p.word(1))}, inner.qualifier...)
	}
	names := &proposal{Completer: p.Completer, place: inner, deadline: p.deadline}
	names.tables()
	p.late = names.late
	for _, candidate := range names.candidates {
		p.offerQuoted(p.typed[:inner.start]+candidate.Text, candidate.Suffix != "", "")
	}
}
