package grammar

import (
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// source is the text being parsed.
type source struct {
	text, file string
	// resolve is nil where ${name} has no meaning.
	resolve    scan.Resolver
	parameters parameters
	// last is the place most recently asked for. Places are mostly asked for in
	// order, so counting on from it keeps even one very long line linear.
	last lexer.Position
}

func newSource(text, file string) *source { return &source{text: text, file: file} }

// A participle position has no field for the text of its line, and the rules
// see nothing but tokens. So Filename holds the file, this separator and the line.
const lineSeparator = "\x00"

func (s *source) locate(offset int) lexer.Position {
	if s.last.Line == 0 || offset < s.last.Offset {
		s.startLine(1, 0)
	}
	passed := s.text[s.last.Offset:offset]
	if end := strings.LastIndexByte(passed, '\n'); end >= 0 {
		s.startLine(s.last.Line+strings.Count(passed, "\n"), s.last.Offset+end+1)
	}
	s.last.Column += utf8.RuneCountInString(s.text[s.last.Offset:offset])
	s.last.Offset = offset
	return s.last
}

func (s *source) startLine(line, offset int) {
	text, _, _ := strings.Cut(s.text[offset:], "\n")
	s.last = lexer.Position{Filename: s.file + lineSeparator + text, Offset: offset, Line: line, Column: 1}
}

func (s *source) position(offset int) fault.Position { return position(s.locate(offset)) }

func position(at lexer.Position) fault.Position {
	file, line, _ := strings.Cut(at.Filename, lineSeparator)
	return fault.Position{File: file, Line: at.Line, Column: at.Column, LineText: line}
}

func node(at lexer.Position) ast.Node { return ast.Node{Pos: position(at)} }

func inspection(at lexer.Position) ast.Inspection { return ast.Inspection{Node: node(at)} }
