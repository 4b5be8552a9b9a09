package scan

import (
	"slices"
	"strings"
)

// languages are the words that make a single % a cell marker. Before any other
// word it is the remainder operator.
var languages = []string{
	"python", "py", "pyspark", "scala", "spark", "r", "sparkr", "csharp", "sh", "bash", "md", "run", "fs", "pip", "conda",
}

// cellMarker measures the notebook marker that a line starts with. The size is 0 if there is none.
func cellMarker(text string) (Kind, int) {
	if comment, ok := strings.CutPrefix(text, "--"); ok {
		return exportedMarker(strings.TrimFunc(comment[:lineLength(comment)], isSpace), lineLength(text))
	}
	percents := span(text[:min(len(text), 2)], func(r rune) bool { return r == '%' })
	if percents == 0 {
		return End, 0
	}
	size := percents + span(text[percents:], isWordPart)
	switch name := strings.ToLower(text[percents:size]); {
	case name == "sql":
		return CellBreak, size
	case name == "configure":
		return configure(text, size)
	case name != "" && percents == 2, slices.Contains(languages, name):
		return OtherCell, size
	}
	return End, 0
}

// exportedMarker reads the comments that Databricks writes into an exported
// notebook. A MAGIC cell holds code, which must not pass for a comment, unless it is Markdown.
func exportedMarker(comment string, size int) (Kind, int) {
	if dashes, ok := strings.CutPrefix(comment, "COMMAND"); ok {
		if dashes = strings.TrimFunc(dashes, isSpace); len(dashes) > 2 && strings.Trim(dashes, "-") == "" {
			return CellBreak, size
		}
	}
	if magic, ok := strings.CutPrefix(comment, "MAGIC %"); ok {
		name := strings.TrimPrefix(magic, "%")
		if name = name[:span(name, isWordPart)]; name != "md" && (name == "sql" || slices.Contains(languages, name)) {
			return OtherCell, size
		}
	}
	return End, 0
}

// configure measures %%configure, its optional -f, and the object that follows.
func configure(text string, size int) (Kind, int) {
	start := size + span(text[size:], isSpace)
	if strings.HasPrefix(text[start:], "-f") {
		start += 2 + span(text[start+2:], isSpace)
	}
	if start < len(text) && text[start] != '{' {
		return Configure, size
	}
	depth, inString := 0, false
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString:
			if c == '\\' {
				i++
			}
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return Configure, i + 1
			}
		}
	}
	return Unclosed, len(text)
}
