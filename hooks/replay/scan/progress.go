package scan

import (
	"fmt"
	"io"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/replay/terminal"
)

// progress keeps one line up to date on a terminal, and writes nothing anywhere else.
type progress struct {
	out   io.Writer
	shown time.Time
	width int
}

func newProgress(stderr io.Writer) *progress {
	if terminal.Width(stderr) == 0 {
		return &progress{out: io.Discard}
	}
	return &progress{out: stderr}
}

func (p *progress) show(done, all int) {
	if time.Since(p.shown) >= 100*time.Millisecond {
		p.shown = time.Now()
		p.width, _ = fmt.Fprintf(p.out, "\rScanning session %d of %d", done+1, all)
	}
}

func (p *progress) clear() { fmt.Fprintf(p.out, "\r%s\r", strings.Repeat(" ", p.width)) }
