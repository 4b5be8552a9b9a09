package shell

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/engine"
)

// confirm lets a script go ahead: nobody is there to ask.
func (s *Shell) confirm(ctx context.Context, question engine.Confirmation) bool {
	return s.conversation == nil || s.conversation.askUser(ctx, question)
}

// askUser shows a plan on the screen, even under --quiet or \o, and takes only y or yes for an answer.
func (r *repl) askUser(ctx context.Context, question engine.Confirmation) bool {
	r.console.endStatement()
	shown := func(line string) string { return r.screen.hanging(r.console.secrets.Redact(line), len("  - ")) }
	subject := "This statement"
	if r.running.File != "" {
		subject = "The statement at " + r.running.String()
	}
	for _, line := range question.Plan {
		r.screen.print(shown(line) + "\n")
	}
	r.screen.print(r.screen.paint(warningStyle, shown(subject+" "+question.Risk+".")) + "\n")
	defer r.console.pauseClock()()
	answer, err := r.keyboard.ask(ctx, "Go ahead? [y/N] ")
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && ctx.Err() == nil && (answer == "y" || answer == "yes")
}
