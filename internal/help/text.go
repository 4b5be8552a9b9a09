package help

import (
	"fmt"
	"slices"
	"strings"
)

// Text answers HELP with some words, or with none, in lines that prose keeps to a width.
func Text(query string, width int) (string, error) {
	if query == "" {
		return overview(width), nil
	}
	if i := slices.IndexFunc(listGroups, func(group string) bool { return strings.EqualFold(group, query) }); i >= 0 {
		return list(listGroups[i], width), nil
	}
	topics, err := Find(query)
	var texts []string
	for _, topic := range topics {
		texts = append(texts, topic.text(width))
	}
	return strings.Join(texts, "\n"), err
}

const indent = "  "

func (t Topic) text(width int) string {
	text := t.Name + "\n" + wrap(t.Summary, indent, width) + "\nSyntax:\n" + indented(t.Syntax)
	if t.Example != "" {
		text += "\nExample:\n" + indented(t.Example)
	}
	return text + "\nMore: docs/" + t.Page + "\n"
}

func overview(width int) string {
	var text strings.Builder
	for _, group := range groups {
		var names []string
		for _, topic := range group.topics {
			names = append(names, topic.Name)
		}
		fmt.Fprintf(&text, "%s:\n%s", group.name, wrapItems(strings.SplitAfter(strings.Join(names, ","), ","), indent, width))
	}
	return text.String() + "\n" + wrap("HELP with a name, as in HELP vacuum, gives the syntax and an example. "+
		"HELP procedures, functions, settings or properties lists those.", "", width)
}

func list(group string, width int) string {
	var names []string
	for _, topic := range all() {
		if topic.Group == group && !slices.Contains(names, topic.Name) {
			names = append(names, topic.Name)
		}
	}
	text := indented(strings.Join(names, "\n"))
	if group == functionGroup {
		text = wrapItems(strings.SplitAfter(strings.Join(names, ","), ","), indent, width)
	}
	return group + ":\n" + text + "\nHELP with one of these names describes it.\n"
}

func indented(lines string) string {
	return indent + strings.ReplaceAll(lines, "\n", "\n"+indent) + "\n"
}

func wrap(prose, margin string, width int) string {
	return wrapItems(strings.Fields(prose), margin, width)
}

// wrapItems breaks lines between items only.
func wrapItems(items []string, margin string, width int) string {
	var text strings.Builder
	line := ""
	for _, item := range items {
		if line != "" && len(margin)+len(line)+1+len(item) > width {
			text.WriteString(margin + line + "\n")
			line = ""
		}
		line = strings.TrimLeft(line+" "+item, " ")
	}
	return text.String() + margin + line + "\n"
}
