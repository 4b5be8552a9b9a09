package completion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/help"
	"github.com/lakesql/lakesql/internal/settings"
)

// A setting's key and value are raw text rather than tokens.
var settingPattern = regexp.MustCompile(`^\s+([\w.-]*)(?:\s*=\s*([\w-]*))?$`)

// setting completes the key or the value of SET and RESET, and reports whether the cursor is in one.
func (p *proposal) setting() bool {
	verb := p.word(0)
	if !isOneOf(verb, "SET", "RESET") {
		return false
	}
	rest := p.text[verb.Offset+len(verb.Text) : p.cursor]
	parts := settingPattern.FindStringSubmatch(rest)
	if parts == nil {
		return false
	}
	choices := settings.Keys()
	if p.typed, p.qualifier = parts[1], nil; strings.Contains(rest, "=") {
		p.typed, choices = parts[2], settings.Choices(parts[1])
	} else if verb.Is("SET") {
		p.offerKeywords(grammar.Expect(verb.Text, p.typed).Keywords, " ")
	}
	p.start = p.cursor - len(p.typed)
	for _, choice := range choices {
		p.offerText(choice, "")
	}
	return true
}

// property completes a key or a value in a list of properties, and reports whether the cursor is in one.
func (p *proposal) property() bool {
	bracket := p.openBracket()
	if bracket < 0 {
		return false
	}
	lead := bracket - 1
	if tokenOf(p.before, lead).Is("EXISTS") {
		lead -= 2
	}
	showing := p.word(0).Is("SHOW") && p.word(1).Is("TBLPROPERTIES")
	if !showing && !isOneOf(tokenOf(p.before, lead), "TBLPROPERTIES", "DBPROPERTIES", "PROPERTIES") {
		return false
	}
	p.joinQualifier()
	switch {
	case isOneOf(p.back(1), "=", "=="):
		key := ""
		for n := 2; !isOneOf(p.back(n), "(", ","); n++ {
			key = decode(p.back(n)) + key
		}
		p.offerStrings(p.names.PropertyValues(key), "")
	case isOneOf(p.back(1), "(", ","):
		p.propertyKeys(showing || tokenOf(p.before, lead-1).Is("UNSET"))
	}
	return true
}

// propertyKeys offers those that the table has, and unless only they are wanted, those that its format knows.
func (p *proposal) propertyKeys(onlySet bool) {
	format, suffix, known := "", " = ", []string(nil)
	if onlySet {
		suffix = ""
	}
	if name, ok := p.nearestTable(); ok {
		found := p.namesIn(name)
		if format, known = found.Format, slices.Clone(found.Properties); onlySet {
			p.offerStrings(known, suffix)
			return
		}
	}
	for i, token := range p.before {
		if token.Is("USING") {
			format = strings.ToLower(tokenOf(p.before, i+1).Text)
		}
	}
	for _, property := range help.Properties() {
		if strings.Contains(strings.ToLower(property.Format), format) {
			known = append(known, property.Key)
		}
	}
	slices.Sort(known)
	for _, key := range known {
		p.offerQuoted(key, !strings.HasSuffix(key, "."), suffix)
	}
}
