package check

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/replay/internal/codepoints"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	excerptLines = 5
	excerptWidth = 100
)

// checkText judges all of the input as one block, and explains the verdict to a person.
func checkText(input io.Reader, judge judge, stdout io.Writer) error {
	content, err := io.ReadAll(io.LimitReader(input, maxBytes+1))
	if err != nil {
		return err
	}
	if len(content) > maxBytes {
		return errTooLong
	}
	number := 0
	for line := range bytes.Lines(content) {
		if number++; !isText(line) {
			return onLine(number, errNotText)
		}
	}
	// A model writes LF. An editor's line ends must not move the cut.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	_, err = io.WriteString(stdout, describe(text, judge(text)))
	return err
}

func describe(words string, v *rule.Finding) string {
	total := utf8.RuneCountInString(words)
	if v == nil {
		return fmt.Sprintf("No cut in %d characters.\n", total)
	}
	read := words[:codepoints.ByteOffset(words, v.At)]
	keep := codepoints.ByteOffset(read, v.Keep)
	_, lastSize := utf8.DecodeLastRuneInString(read)
	reason := v.Reason().En

	var out strings.Builder
	fmt.Fprintf(&out, "Cut by the %s rule on line %d, after %d of %d characters.\n%s\n",
		v.Rule.ID, lineOf(read, len(read)-lastSize), v.At, total, text.Plain(reason))
	fmt.Fprintf(&out, "\nKept: the first %d characters, which end with\n", v.Keep)
	for _, line := range lastLines(read[:keep]) {
		fmt.Fprintf(&out, "  | %s\n", line)
	}
	if dropped := firstLines(words[keep:]); len(dropped) > 0 {
		fmt.Fprintf(&out, "\nDropped: the rest, from line %d\n", lineOf(words, keep))
		for _, line := range dropped {
			fmt.Fprintf(&out, "  x %s\n", line)
		}
	}
	return out.String()
}

func lineOf(words string, offset int) int { return 1 + strings.Count(words[:offset], "\n") }

// firstLines returns the start of the first few lines that are not blank, safe to print.
func firstLines(words string) (lines []string) {
	for line := range strings.Lines(words) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(lines) == excerptLines {
			return append(lines, "…")
		}
		if end := codepoints.ByteOffset(line, excerptWidth); end < len(line) {
			line = line[:end] + "…"
		}
		lines = append(lines, text.Plain(line))
	}
	return lines
}

// lastLines is the same for the end of the last few.
func lastLines(words string) (lines []string) {
	for words = strings.TrimSpace(words); words != "" && len(lines) < excerptLines; {
		start := strings.LastIndexByte(words, '\n') + 1
		line := strings.TrimSpace(words[start:])
		if extra := utf8.RuneCountInString(line) - excerptWidth; extra > 0 {
			line = "…" + line[codepoints.ByteOffset(line, extra):]
		}
		lines = append([]string{text.Plain(line)}, lines...)
		words = strings.TrimSpace(words[:start])
	}
	return lines
}
