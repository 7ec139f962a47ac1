// Package command holds the opening that check and scan share.
package command

import (
	"errors"
	"fmt"
	"io"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform/store"

	"github.com/spf13/pflag"
)

// Command is one run of a subcommand.
type Command struct {
	Name, Usage    string
	Stdout, Stderr io.Writer
}

// Say writes one line to stderr.
func (c Command) Say(message string) {
	fmt.Fprintf(c.Stderr, "dsh-repeat-guard %s: %s\n", c.Name, text.Plain(message))
}

// Settings takes the outcome of parsing the options, and returns the user's settings with the overrides.
// If it returns nil, it has shown the help or the error, and the command should exit with that code.
func (c Command) Settings(overrides []string, parseErr error) (settings *hooks.Settings, exitCode int) {
	if errors.Is(parseErr, pflag.ErrHelp) {
		fmt.Fprint(c.Stdout, c.Usage)
		return nil, 0
	}
	err := parseErr
	var forModel func(string) *hooks.Settings
	if err == nil {
		forModel, err = store.ForCommand(overrides, c.Say)
	}
	if err != nil {
		c.Say(err.Error())
		fmt.Fprintf(c.Stderr, "For help, run: dsh-repeat-guard %s --help\n", c.Name)
		return nil, 2
	}
	return forModel(""), 0
}
