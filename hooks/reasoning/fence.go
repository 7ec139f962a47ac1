package reasoning

import "strings"

// fence follows Markdown code fences.
type fence struct {
	mark rune // '`' or '~' while one is open
	size int
	line fenceLine
}

// fenceLine is what a line has shown of fence marks so far.
type fenceLine struct {
	previous rune
	visible  int
	run      int // length of the current run of one mark
	fences   int // runs of three or more

	// Of the last such run:
	mark       rune
	size       int
	end        int  // visible characters up to its end
	wordsAfter bool // more than a language name follows it
}

func (f *fence) open() bool { return f.mark != 0 }

// read takes a visible character.
func (f *fence) read(r rune) {
	line := &f.line
	line.visible++
	line.wordsAfter = line.wordsAfter || line.previous == ' '
	if r == '`' || r == '~' {
		if r != line.previous {
			line.run = 0
		}
		if line.run++; line.run == 3 {
			line.fences++
		}
		if line.run >= 3 {
			line.mark, line.size, line.end, line.wordsAfter = r, line.run, line.visible, false
		}
	}
	line.previous = r
}

// endLine is laxer than Markdown: models also open a fence after prose, and close one after code.
func (f *fence) endLine() {
	switch line := &f.line; {
	case line.fences != 1:
	case f.open():
		if line.mark == f.mark && line.size >= f.size && line.end == line.visible {
			f.mark, f.size = 0, 0
		}
	case line.end == line.size || line.mark == '`' && !line.wordsAfter:
		f.mark, f.size = line.mark, line.size
	}
	f.line = fenceLine{}
}

// OpenFence returns the marks that would close the code block in which a text ends, or "".
func OpenFence(whole string) string {
	var f fence
	for line := range strings.Lines(whole) {
		f.readLine(line)
	}
	return f.marks()
}

func (f *fence) marks() string { return strings.Repeat(string(f.mark), f.size) }

func (f *fence) readLine(line string) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return
	}
	for _, r := range line {
		if isSpace(r) {
			f.line.previous = ' '
		} else {
			f.read(r)
		}
	}
	f.endLine()
}
