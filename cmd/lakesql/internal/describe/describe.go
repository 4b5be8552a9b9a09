// Package describe turns one account of the command line into its help, its man
// page, its table in the manual, and completions for shells.
package describe

import (
	"fmt"
	"regexp"
	"strings"
)

// Program is what is said about lakesql. Its prose is Markdown, with code spans and links only.
type Program struct {
	Version, Date, Summary string
	// Usage pairs the arguments of each way to run it with what they do.
	Usage []Item
	// Behaviour is in lines that fit a terminal.
	Behaviour string
	Flags     []Flag
	Examples  []string
	ExitCodes []Item
	// Sections appear in the man page only.
	Sections []Section
}

// Item is a term and its meaning.
type Item struct{ Term, Text string }

// Section is a titled list.
type Section struct {
	Title, Intro string
	Items        []Item
}

// Flag is one flag. A switch has no Placeholder.
type Flag struct {
	Name, Short, Placeholder string
	// Usage is a plain phrase, in lines that fit beside the flag.
	Usage string
	Notes
}

// Notes is what a flag's definition does not tell.
type Notes struct {
	// More follows Usage where there is room.
	More string
	// Path and Choices say what completes the flag's value.
	Path    Path
	Choices []string
	Repeats bool
}

// Path is a kind of path.
type Path int

// The kinds of path that a flag may take.
const (
	NoPath Path = iota
	File
	Directory
)

func (f Flag) spellings() []string {
	if f.Short == "" {
		return []string{"--" + f.Name}
	}
	return []string{"-" + f.Short, "--" + f.Name}
}

func (f Flag) synopsis() string {
	return strings.TrimSpace(strings.Join(f.spellings(), ", ") + " " + f.Placeholder)
}

func (f Flag) phrase() string { return strings.ReplaceAll(f.Usage, "\n", " ") }

// codeInPhrase finds the flags, variables and addresses of a plain phrase.
var codeInPhrase = regexp.MustCompile(`--[a-z-]+|\$\{?\w+\}?|\w+://[\w:]+|\w+=\w+`)

func (f Flag) prose() string {
	phrase := codeInPhrase.ReplaceAllString(f.phrase(), "`$0`")
	return strings.TrimSpace(strings.ToUpper(phrase[:1]) + phrase[1:] + ". " + f.More)
}

// Help is the text of --help.
func (p Program) Help() string {
	var text strings.Builder
	fmt.Fprintf(&text, "lakesql: %s\n\nUsage:\n", p.Summary)
	for _, usage := range p.Usage {
		fmt.Fprintf(&text, "  lakesql %-30s%s\n", usage.Term, usage.Text)
	}
	fmt.Fprintf(&text, "\n%s\n\nFlags:\n", p.Behaviour)
	const indent = 33
	for _, flag := range p.Flags {
		margin := "  "
		if flag.Short == "" {
			margin += "    "
		}
		fmt.Fprintf(&text, "%-*s%s\n", indent, margin+flag.synopsis(), strings.ReplaceAll(flag.Usage, "\n", "\n"+strings.Repeat(" ", indent)))
	}
	fmt.Fprintf(&text, "\nExamples:\n  %s\n\nExit codes:\n", strings.Join(p.Examples, "\n  "))
	for _, code := range p.ExitCodes {
		fmt.Fprintf(&text, "  %-5s%s\n", code.Term, code.Text)
	}
	return text.String()
}

// FlagTable is the manual's table of flags, with its header.
func (p Program) FlagTable() [][]string {
	rows := [][]string{{"Flag", "Effect"}}
	for _, flag := range p.Flags {
		rows = append(rows, []string{"`" + strings.ReplaceAll(flag.synopsis(), ", ", "`, `") + "`", flag.prose()})
	}
	return rows
}
