package reasoning

import (
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// shown stands in prose for code or a quotation.
const shown = "□"

var inlineCode = text.Regexp("`+[^`\n]+`+")

// Prose returns a text with what it only shows, which is fenced code, inline code and block quotations, each replaced by "□".
func Prose(whole string) string {
	var prose strings.Builder
	var f fence
	for line := range strings.Lines(whole) {
		wasOpen := f.open()
		f.readLine(line)
		switch {
		case wasOpen:
		case f.open():
			before, _, _ := strings.Cut(line, f.marks())
			prose.WriteString(before + shown + "\n")
		case strings.HasPrefix(strings.TrimSpace(line), ">"):
			prose.WriteString(shown + "\n")
		default:
			prose.WriteString(inlineCode().ReplaceAllString(line, shown))
		}
	}
	return strings.TrimFunc(prose.String(), isInvisible)
}
