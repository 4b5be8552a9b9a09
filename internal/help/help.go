// Package help describes every statement, procedure, function, setting and table
// property. The one registry feeds HELP, completion and the SQL reference, whose
// examples the manual's tests run.
package help

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// Topic is what HELP says about one thing.
type Topic struct {
	Name string
	// Aliases are its other spellings, and the words for its parts.
	Aliases []string
	// Group is the heading under which it is listed.
	Group   string
	Summary string
	// Syntax puts [] around what is optional and {} around a choice.
	Syntax string
	// Example runs on the manual's sample warehouse. It may be empty.
	Example string
	// Page is the part of docs/ that explains it.
	Page string
}

// The groups whose topics come from other registries. Each name is a topic too, which lists them.
const (
	procedureGroup = "Procedures"
	functionGroup  = "Functions"
	settingGroup   = "Settings"
	propertyGroup  = "Properties"
)

var listGroups = []string{procedureGroup, functionGroup, settingGroup, propertyGroup}

func all() []Topic {
	return slices.Concat(Statements(), Procedures(), functionTopics(), settingTopics(), propertyTopics())
}

// Names lists, in order, what may follow HELP.
func Names() []string {
	var names []string
	for _, group := range listGroups {
		names = append(names, strings.ToLower(group))
	}
	for _, topic := range all() {
		names = append(append(names, topic.Name), topic.Aliases...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Find returns the topics that some words ask about, in any letter case. Words
// after a topic's name are ignored, so that a whole statement may follow HELP.
func Find(query string) ([]Topic, error) {
	topics, words := all(), strings.Fields(strings.ToLower(strings.Trim(query, "'\"`();")))
	for count := len(words); count > 0; count-- {
		name := strings.TrimPrefix(strings.Join(words[:count], " "), "system.")
		found := matching(topics, func(t Topic) bool { return t.isCalled(name) })
		if count == len(words) {
			found = append(found, matching(topics, func(t Topic) bool { return !t.isCalled(name) && t.opensWith(name) })...)
		}
		if len(found) > 0 && (count == len(words) || !isMisspelt(topics, words[:count+1])) {
			return found, nil
		}
	}
	phrase := strings.Join(words, " ")
	keyword := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(strings.ToUpper(phrase), "")) + `\b`)
	found := matching(topics, func(t Topic) bool {
		return strings.HasSuffix(strings.ToLower(t.Name), "."+phrase) || !slices.Contains(listGroups, t.Group) && keyword.MatchString(t.Syntax)
	})
	if len(found) > 0 && phrase != "" {
		return found, nil
	}
	return nil, fault.New("UNKNOWN_HELP_TOPIC", "there is no help on %s", query).WithKind(fault.Usage).
		WithNext("HELP alone lists the topics").Suggest(phrase, Names())
}

func matching(topics []Topic, wanted func(Topic) bool) []Topic {
	return slices.DeleteFunc(slices.Clone(topics), func(t Topic) bool { return !wanted(t) })
}

// isMisspelt tells DESCRIBE HISTROY from DESCRIBE orders.
func isMisspelt(topics []Topic, words []string) bool {
	opening, last := strings.Join(words[:len(words)-1], " ")+" ", words[len(words)-1]
	var endings []string
	for _, topic := range topics {
		if ending, ok := strings.CutPrefix(strings.ToLower(topic.Name), opening); ok {
			endings = append(endings, ending)
		}
	}
	_, near := fault.Closest(last, endings)
	return near
}

func (t Topic) spellings() []string { return append([]string{t.Name}, t.Aliases...) }

func (t Topic) isCalled(name string) bool {
	return slices.ContainsFunc(t.spellings(), func(spelling string) bool { return strings.EqualFold(spelling, name) })
}

func (t Topic) opensWith(words string) bool {
	return slices.ContainsFunc(t.spellings(), func(spelling string) bool { return strings.HasPrefix(strings.ToLower(spelling), words+" ") })
}
