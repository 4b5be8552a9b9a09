package fault

import "fmt"

// Notice is something the user should know that does not stop a statement.
type Notice struct {
	// Warning marks a risk, as opposed to plain information.
	Warning bool
	Message string
}

// Noticef returns plain information.
func Noticef(format string, args ...any) Notice {
	return Notice{Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning.
func Warningf(format string, args ...any) Notice {
	return Notice{Warning: true, Message: fmt.Sprintf(format, args...)}
}

func (n Notice) String() string {
	if n.Warning {
		return "warning: " + n.Message
	}
	return "notice: " + n.Message
}
