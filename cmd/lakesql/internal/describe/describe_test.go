package describe

import (
	"strings"
	"testing"
)

func TestTextStaysTextInEachLanguage(t *testing.T) {
	flags := []Flag{{Name: "odd", Placeholder: "X", Usage: "a lake's [${x}]: \\n", Notes: Notes{More: "See [é](page.md)."}}}
	for _, c := range []struct{ got, want string }{
		{zsh(flags), `--odd=[a lake'\''s \[\${x}\]\: \n]:X: '`},
		{fish(flags), `-d 'a lake\'s [${x}]: \\n' -x`},
		{powerShell(flags), `'--odd' = 'a lake''s [${x}]: \n'`},
		{Program{Flags: flags}.Man(), "\\fB\\-\\-odd X\\fR\nA lake\\(aqs [\\fB${x}\\fR]: \\en. See \\[u00E9].\n"},
		{paragraph(".quit leaves"), "\\&.quit leaves\n"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("no %s in\n%s", c.want, c.got)
		}
	}
}
