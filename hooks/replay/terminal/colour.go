package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Width returns the columns of the terminal that w writes to, or 0 if it is no terminal.
func Width(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			return columns
		}
	}
	return 0
}

// TakesColour reports whether w is a terminal that shows colour, for a user who wants it.
func TakesColour(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}
