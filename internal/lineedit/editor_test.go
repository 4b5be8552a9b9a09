package lineedit

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

// script is a terminal that sends bursts of input, with a pause after each.
type script struct {
	// ahead is there before the prompt is.
	ahead string
	// trickle comes, piece by piece, too slowly to be one burst.
	trickle []string
	bursts  []string
	raw     bool
	shown   strings.Builder
	// waits counts idle waits, of which every other one is a pause.
	waits int
}

func (s *script) read(wait time.Duration) ([]byte, error) {
	if ahead := s.ahead; ahead != "" {
		s.ahead = ""
		return []byte(ahead), nil
	}
	if len(s.trickle) > 0 && wait >= idleWait {
		piece := s.trickle[0]
		s.trickle = s.trickle[1:]
		return []byte(piece), nil
	}
	// A user waits for the prompt, and is never as quick as the gap in a burst.
	if wait < idleWait || s.shown.Len() == 0 {
		return nil, nil
	}
	if s.waits++; s.waits%2 == 1 {
		return nil, nil
	}
	if len(s.bursts) == 0 {
		return nil, io.EOF
	}
	burst := s.bursts[0]
	s.bursts = s.bursts[1:]
	return []byte(burst), nil
}

func (*script) size() (columns, rows int) { return 200, 10 }
func (s *script) enterRaw() error         { s.raw = true; return nil }
func (s *script) leaveRaw()               { s.raw = false }
func (*script) suspend()                  {}
func (*script) resumed() bool             { return false }

var sqlPrompt = Prompt{First: "> ", Next: ". ", IsWhole: func(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), ";") }}

// editorFor takes bursts with | between them. It completes the last word to a fruit.
func editorFor(ahead, bursts string) (*Editor, *script) {
	user := &script{ahead: ahead, bursts: strings.Split(bursts, "|")}
	e := newEditor(Config{Screen: &user.shown, Complete: func(text string, cursor int) Completion {
		found := Completion{Start: strings.LastIndexAny(text[:cursor], " \n") + 1}
		for _, fruit := range []string{"apple", "Apricot", "banana", "evil\x1b[2J"} {
			if strings.HasPrefix(strings.ToLower(fruit), text[found.Start:cursor]) {
				found.Candidates = append(found.Candidates, Candidate{Text: fruit, Suffix: " "})
			}
		}
		return found
	}}, user)
	for _, entry := range []string{"SELECT one;", "VACUUM t;", "SELECT\ntwo;"} {
		e.Remember(entry)
	}
	return e, user
}

func expectEntries(t *testing.T, cases map[string]string) {
	t.Helper()
	for bursts, want := range cases {
		e, user := editorFor("", bursts)
		if got, err := e.Read(t.Context(), sqlPrompt); got != want || err != nil || user.raw || len(user.bursts) > 0 {
			t.Errorf("%q: got %q, %v, want %q; %q is unread", bursts, got, err, want, user.bursts)
		}
	}
}

const left, up, down = "\x1b[D", "\x1b[A", "\x1b[B"

func TestKeysEditTheText(t *testing.T) {
	expectEntries(t, map[string]string{
		"a|\r|b;|\r":                            "a\nb;",
		"ab|" + left + "|\r|;|\r":               "ab\n;",
		"a;|\x1b\r|b;|\r":                       "a;\nb;",
		"ab|\r|c;|" + up + "|X|" + down + "|\r": "abX\nc;",
		"e\u0301👩‍👩‍👧;|" + left + "\x7f|\r":     "e\u0301;",
		"xe\u0301|\x7f|;|\r":                    "x;",
		"b;|\x01|a|\x05|;|\r":                   "ab;;",
		"one two.three|\x1b\x7f|;|\r":           "one two.;",
		"a b c|\x17\x17|;|\x01\x19|\r":          "b ca ;",
		"a; b|\x1bb\x0b|\r":                     "a; ",
		"junk|\x15|a;|\r":                       "a;",
		"ba|\x14|;|\r":                          "ab;",
		"a;|\x15|\x1f|\r":                       "a;",
		"xa;|\x01\x04|\r":                       "a;",
		"a|\x1b[15~\x1bx|;|\r":                  "a;",
	})
}

func TestHistory(t *testing.T) {
	expectEntries(t, map[string]string{
		up + "|\r":                     "SELECT\ntwo;",
		up + up + up + "|\r":           "VACUUM t;",
		"draft|" + up + down + "|;|\r": "draft;",
		"\x12|sel|\r":                  "SELECT\ntwo;",
		"\x12|sel|\x12|\r":             "SELECT one;",
		"\x12|sel|\x12|\x13|\r":        "SELECT\ntwo;",
		"\x12|t;|\x05|;|\r":            "VACUUM t;;",
		"mine;|\x12|vac|\x07|\r":       "mine;",
		"\x12|vac|x|\r|\x05\x15|a;|\r": "a;",
	})
}

func TestTabCompletes(t *testing.T) {
	expectEntries(t, map[string]string{
		"b\t|;|\r":              "banana ;",
		"b;|" + left + "|\t|\r": "banana;",
		"a\t|;|\r":              "ap;",
		"a\t|\t|\t|;|\r":        "Apricot;",
		"a\t|\x1b[Z|\r|;|\r":    "Apricot;",
		"a\t|\t|\x1b|;|\r":      "ap;",
		"z\t|;|\r":              "z;",
	})
}

func TestPastesAreText(t *testing.T) {
	expectEntries(t, map[string]string{
		pasteStart + "b\t;\r\n'é\r\x03\x1b[A';\r" + pasteEnd + "|\r": "b\t;\n'é\n\x03\x1b[A';\n",
		pasteStart + "a;\r|b\t|;\x1b[20|1~|\r":                       "a;\nb\t;",
		"b\t'x\ty';\r\nc;\r\n":                                       "b\t'x\ty';\nc;",
		"b\t1;\r":                                                    "b\t1;",
		"a;\rb;|\r":                                                  "a;\nb;",
	})
}

func TestGivingUp(t *testing.T) {
	for bursts, want := range map[string]error{
		"a;|\x03": ErrDropped, pasteStart + "a;\r|\x03": ErrDropped, "\x04": io.EOF, "a|\r|\x04": io.EOF, "a;": io.EOF, pasteStart + "a;\r": io.EOF,
	} {
		e, user := editorFor("", bursts)
		if _, err := e.Read(t.Context(), sqlPrompt); !errors.Is(err, want) || user.raw {
			t.Errorf("%q: got %v, want %v", bursts, err, want)
		}
	}
}

func TestTypeAhead(t *testing.T) {
	e, _ := editorFor("b\t1;\nc;\n", "")
	if got, err := e.Read(t.Context(), sqlPrompt); got != "b\t1;\nc;" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}

	e, user := editorFor("VACUUM t;\n", " -- seen;|\r")
	e.Hold()
	if got, err := e.Read(t.Context(), sqlPrompt); got != "VACUUM t; -- seen;" || err != nil || !strings.Contains(user.shown.String(), "Not run") {
		t.Errorf("after a failure, got %q, %v", got, err)
	}

	e, user = editorFor("", "\x03")
	user.trickle = []string{"VACUUM t;\r", "VACUUM u;\r"}
	e.Hold()
	if got, err := e.Read(t.Context(), sqlPrompt); got != "VACUUM t;\nVACUUM u;" || !errors.Is(err, ErrDropped) {
		t.Errorf("the slow rest of a failed paste gave %q, %v", got, err)
	}

	if normalLineLimit < 1<<20 {
		e, user = editorFor(strings.Repeat("a", normalLineLimit-1)+";\n", "\x03")
		if _, err := e.Read(t.Context(), sqlPrompt); !errors.Is(err, ErrDropped) || !strings.Contains(user.shown.String(), "may have cut") {
			t.Errorf("a line that the terminal cut gave %v", err)
		}
	}
}

func TestOnlyTypingAnswersAQuestion(t *testing.T) {
	for _, plain := range []bool{false, true} {
		bursts := "yes\nyes\n|no\n"
		if !plain {
			bursts = pasteStart + "yes\r" + pasteEnd + "\r|" + up + "|" + bursts
		}
		e, user := editorFor("yes\n", bursts)
		e.config.Plain = plain
		if got, err := e.Ask(t.Context(), "Sure> "); got != "no" || err != nil || !strings.Contains(user.shown.String(), typedTooSoon) {
			t.Errorf("plain is %v: got %q, %v", plain, got, err)
		}
	}
}

func TestTextNeverSteersTheTerminal(t *testing.T) {
	e, user := editorFor("", "\t|\x1b[Z|"+pasteStart+"\x1b]0;x\a\u009b\u202e\xff;"+pasteEnd+"|\r")
	if _, err := e.Read(t.Context(), sqlPrompt); err != nil {
		t.Fatal(err)
	}
	shown := user.shown.String()
	if slices.ContainsFunc([]string{"\x1b[2J", "\x1b]", "\a", "\u009b", "\u202e", "\xff"}, func(code string) bool { return strings.Contains(shown, code) }) ||
		!strings.Contains(shown, `evil\x1b[2J`) {
		t.Errorf("showed %q", shown)
	}
}

func TestLayout(t *testing.T) {
	for _, c := range []struct {
		text, want  string // | is the cursor
		row, column int
	}{
		{"ab日本|語😀", "> ab日本\r\n語😀", 1, 0},
		{"abcdef日|", "> abcdef\r\n日", 1, 2},
		{"e\u0301|\n\tx", "> e\u0301\r\n.     x", 0, 3},
		{"1\n2\n3\n4\n5|", ". 4\r\n. 5\r\n(line 5 o\r\nf 5)", 1, 3},
	} {
		before, after, _ := strings.Cut(c.text, "|")
		top := 0
		f := view{buffer: buffer{before + after, len(before)}, first: "> ", next: ". "}.fit(10, 4, &top)
		if f.String() != c.want || f.row != c.row || f.column != c.column {
			t.Errorf("%q: got %q with the cursor at %d,%d", c.text, f.String(), f.row, f.column)
		}
	}
}

func TestRedrawingAllowsForANarrowerTerminal(t *testing.T) {
	var shown strings.Builder
	d := display{out: &shown}
	v := view{buffer: buffer{strings.Repeat("a", 25) + "\nb", 27}, first: "> ", next: ". "}
	d.draw(v, 40, 10)
	shown.Reset()
	// The first row's 27 cells now take three rows.
	if d.draw(v, 10, 10); !strings.HasPrefix(shown.String(), "\r\x1b[3A> aaaaaaa\x1b[K\r\n") {
		t.Errorf("got %q", shown.String())
	}
}
