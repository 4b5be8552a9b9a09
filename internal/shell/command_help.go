package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/help"
)

const helpIntroduction = `A statement may span lines, and ends with a semicolon. For example:
  SHOW TABLES;
  DESCRIBE HEALTH orders;
  OPTIMIZE orders ZORDER BY (customer_id);
  VACUUM orders DRY RUN;

Tab completes, Ctrl-R searches history, Ctrl-C drops or cancels a statement.
HELP lists the statements, and HELP vacuum explains one.

`

// helpWidth is as wide as prose reads well.
const helpWidth = 100

func prepareHelp(p *preparation, topic string) error {
	text, err := help.Text(topic, min(p.shell.console.out.width(), helpWidth))
	if topic == "" {
		text += "\n" + commandList()
	}
	for _, prefix := range []string{"", ".", `\`} {
		if found, _, _ := findCommand(prefix + topic); err != nil && found.names != nil {
			text, err = found.helpLine(), nil
		}
	}
	p.page(text)
	return err
}

func prepareCommandList(p *preparation, _ string) error {
	p.page(helpIntroduction + commandList())
	return nil
}

func (p *preparation) page(text string) {
	p.later(func(ctx context.Context) error { return p.shell.console.page(ctx, text) })
}

func commandList() string {
	var list strings.Builder
	for _, command := range commands() {
		list.WriteString(command.helpLine())
	}
	return "Commands:\n" + list.String()
}

func (c command) helpLine() string {
	return fmt.Sprintf("  %-32s %s\n", strings.Join(c.names, ", ")+" "+c.argument, c.help)
}
