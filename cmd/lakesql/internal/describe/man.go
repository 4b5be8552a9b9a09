package describe

import (
	"fmt"
	"regexp"
	"strings"
)

// Man is the page lakesql(1), in the man macros.
func (p Program) Man() string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH LAKESQL 1 %s \"lakesql %s\" \"User Commands\"\n.nh\n.ad l\n", p.Date, p.Version)
	fmt.Fprintf(&page, ".SH NAME\nlakesql \\- %s\n.SH SYNOPSIS\n.nf\n", literal(p.Summary))
	var ways []Item
	for _, usage := range p.Usage {
		fmt.Fprintf(&page, "\\fBlakesql\\fR %s\n", literal(usage.Term))
		ways = append(ways, Item{"lakesql " + usage.Term, usage.Text})
	}
	page.WriteString(".fi\n")
	options := Section{Title: "Options"}
	for _, flag := range p.Flags {
		options.Items = append(options.Items, Item{flag.synopsis(), flag.prose()})
	}
	sections := append([]Section{{Title: "Description", Intro: p.Behaviour, Items: ways}, options}, p.Sections...)
	for _, section := range append(sections, Section{Title: "Exit status", Items: p.ExitCodes}) {
		fmt.Fprintf(&page, ".SH %s\n%s", strings.ToUpper(section.Title), paragraph(section.Intro))
		for _, item := range section.Items {
			fmt.Fprintf(&page, ".TP\n\\fB%s\\fR\n%s", literal(item.Term), paragraph(item.Text))
		}
	}
	page.WriteString(".SH EXAMPLES\n.nf\n")
	for _, example := range p.Examples {
		page.WriteString(literal(example) + "\n")
	}
	page.WriteString(".fi\n.SH SEE ALSO\nThe manual, in the docs directory of the archive or the source.\n")
	return page.String()
}

var (
	link     = regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`)
	codeSpan = regexp.MustCompile("`([^`]+)`")
	// roff would set these as typographer's marks, which no shell takes back.
	plainMarks  = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "^", `\(ha`)
	beyondASCII = regexp.MustCompile(`[^\x00-\x7f]`)
)

func literal(text string) string {
	return beyondASCII.ReplaceAllStringFunc(plainMarks.Replace(text), func(character string) string {
		return fmt.Sprintf(`\[u%04X]`, []rune(character)[0])
	})
}

// paragraph sets Markdown in short lines, none of which can pass for a request.
func paragraph(markdown string) string {
	const width = 76
	var lines []string
	for word := range strings.FieldsSeq(codeSpan.ReplaceAllString(literal(link.ReplaceAllString(markdown, "$1")), `\fB$1\fR`)) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else if word[0] == '.' {
			lines = append(lines, `\&`+word)
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(append(lines, ""), "\n")
}
