package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"dsh-repeat-guard/hooks/text"
)

// IsTerminal reports whether a standard stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// columns returns the width of the terminal that w writes to, or 0 if it is no terminal.
func columns(w io.Writer) (width int) {
	if file, ok := w.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return max(width, 0)
}

// takesColour reports whether w is a terminal that shows colour, for a user who wants it.
func takesColour(w io.Writer) bool {
	return IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(w.(*os.File))
}

// progress keeps one line up to date on a terminal, and wipes it at the end.
func (c command) progress() func(done, total int) {
	if !IsTerminal(c.stderr) {
		return nil
	}
	var line string
	var shown time.Time
	return func(done, total int) {
		if done == total {
			fmt.Fprintf(c.stderr, "\r%s\r", strings.Repeat(" ", runewidth.StringWidth(line)))
		} else if time.Since(shown) >= 100*time.Millisecond {
			line, shown = text.New("Scanning session %d of %d", "正在扫描第 %d 个会话，共 %d 个", done+1, total).In(c.lang), time.Now()
			fmt.Fprint(c.stderr, "\r", line)
		}
	}
}
