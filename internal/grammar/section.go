package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// Section is a stretch of a script: SQL up to a semicolon or a cell marker, or a command to the shell.
type Section struct {
	Text    string
	Command bool
	// Unfinished marks SQL that is cut short by a command, or by the end of the script.
	Unfinished bool

	source *source
	offset int
}

// Sections cuts a script into SQL and commands, and leaves out the blanks between
// them. A command opens with a backslash outside quotes and comments, and runs to
// the end of its line. Where a statement could start, so does one that opens with
// a dot, or with one of the bare words; a semicolon ends the last kind too.
// The sections of one script may not be used concurrently.
func Sections(script []byte, file string, bareWords []string) ([]Section, error) {
	text, err := decode(script, file)
	if err != nil {
		return nil, err
	}
	source := newSource(text, file)
	var sections []Section
	var first, last scan.Token
	endSQL := func(unfinished bool) {
		if first.Kind != scan.End {
			sections = append(sections, Section{Text: text[first.Offset : last.Offset+len(last.Text)], Unfinished: unfinished, source: source, offset: first.Offset})
		}
		first = scan.Token{}
	}
	for scanner, base := scan.New(text), 0; ; {
		next := scanner.Next()
		next.Offset += base
		rest := text[next.Offset:]
		// The value of SET is raw text, and may be a Windows path.
		inValue := first.Is("SET") && next.Offset == last.Offset+len(last.Text)
		switch bare := first.Kind == scan.End && slices.ContainsFunc(bareWords, next.Is); {
		case next.Blank():
		case next.Kind == scan.End:
			endSQL(true)
			return sections, nil
		case bare, next.Is(`\`) && !inValue, first.Kind == scan.End && isDotCommand(rest):
			endSQL(true)
			line := commandLine(rest, bare)
			sections = append(sections, Section{Text: line, Command: true, source: source, offset: next.Offset})
			base = next.Offset + len(line)
			scanner = scan.New(text[base:])
		default:
			if last = next; first.Kind == scan.End {
				first = next
			}
			if endsStatement(next) {
				endSQL(false)
			}
		}
	}
}

func isDotCommand(text string) bool {
	name, dotted := strings.CutPrefix(text, ".")
	letter, _ := utf8.DecodeRuneInString(name)
	return dotted && unicode.IsLetter(letter)
}

func commandLine(text string, bare bool) string {
	line, _, _ := strings.Cut(text, "\n")
	if !bare {
		return line
	}
	line, _, _ = strings.Cut(line, " --")
	if end := strings.IndexByte(line, ';'); end >= 0 {
		return line[:end+1]
	}
	return line
}

// Offset returns where the section starts in the decoded script.
func (s Section) Offset() int { return s.offset }

// Position returns where the section starts.
func (s Section) Position() fault.Position { return s.source.position(s.offset) }

// Parse returns the statements of a section of SQL.
func (s Section) Parse(vars map[string]string) ([]Statement, error) {
	s.source.resolve = s.source.lookUpIn(vars)
	var statements []Statement
	for piece := range split(s.Text) {
		piece.offset += s.offset
		piece.end.Offset += s.offset
		parsed, err := s.source.parsePiece(piece)
		if err != nil {
			return nil, err
		}
		statements = append(statements, parsed...)
	}
	return statements, nil
}

// Sources returns the quoted text that stands where a section of SQL names a file to read.
func (s Section) Sources(vars map[string]string) []string {
	var paths []string
	var before scan.Token
	for next := range (piece{text: s.Text}).tokens() {
		if next.Kind == scan.QuotedName && before.Is(".") || next.Kind == scan.String && (before.Is("FROM") || before.Is("JOIN")) {
			next.Offset += s.offset
			if path, err := scan.Unquote(next, s.source.lookUpIn(vars)); err == nil {
				paths = append(paths, path)
			}
		}
		if !next.Blank() {
			before = next
		}
	}
	return paths
}

// Expand replaces each ${name} in a command's argument by its value, as plain text.
func (s Section) Expand(argument string, vars map[string]string) (string, error) {
	return scan.Expand(argument, s.offset+max(0, strings.LastIndex(s.Text, argument)), s.source.lookUpIn(vars))
}
