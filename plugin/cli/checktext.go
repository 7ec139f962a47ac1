package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	excerptLines = 5
	excerptWidth = 100
	pieceBytes   = 64 << 10
	// A loop is found long before it has run for so many pieces, so its start is still held.
	piecesHeld = 64
)

// position counts what a text has held so far.
type position struct{ chars, lineEnds int }

func (p position) after(s string) position {
	return position{p.chars + utf8.RuneCountInString(s), p.lineEnds + strings.Count(s, "\n")}
}

// checkText judges all of the input as one block, and explains the verdict to a person. It holds only the part around the cut.
func (k checker) checkText(input io.Reader) error {
	limited := &io.LimitedReader{R: input, N: maxTextBytes + 1}
	pieces := bufio.NewScanner(limited)
	pieces.Buffer(make([]byte, pieceBytes), pieceBytes)
	pieces.Split(splitPieces)
	// A model writes LF. An editor's line ends must not move the cut.
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")

	feed := k.feeder(k.trial)
	var finding *rule.Finding
	var held []string
	var heldFrom, read position
	for pieces.Scan() {
		piece := lineEnds.Replace(pieces.Text())
		if finding == nil || read.chars < finding.At+pieceBytes {
			held = append(held, piece)
		}
		if finding == nil {
			if finding = feed([]byte(piece), false); len(held) > piecesHeld && !k.trial.Finished {
				heldFrom, held = heldFrom.after(held[0]), slices.Delete(held, 0, 1)
			}
		}
		read = read.after(piece)
	}
	switch err := pieces.Err(); {
	case errors.Is(err, text.ErrEncoding):
		return onLine(read.lineEnds+1, err)
	case err != nil:
		return err
	case limited.N == 0:
		return errTooLong
	}
	said := text.New("No cut in %d characters.\n", "共 %d 个字符，不会打断。\n", read.chars)
	if k.trial.Finished {
		said, finding = text.New("The reply would stand: no cut and no question.\n", "这条回复会原样保留：不打断，也不询问。\n"), feed(nil, true)
	}
	switch {
	case finding != nil && finding.Rule.Action == rule.Cut:
		said = k.describe(finding, strings.Join(held, ""), heldFrom, read.chars)
	case finding != nil:
		said = text.New("Found by the %[1]s rule, so the turn would go on. The setting %[3]s switches that off.\n%[4]s\n",
			"会被“%[2]s”规则（%[1]s）发现，回合将继续。可以用 %[3]s 设置关闭这条规则。\n%[4]s\n",
			finding.Rule.ID, finding.Rule.Name, finding.Rule.Switch, text.Plain(finding.Reason().In(k.lang)))
	}
	_, err := io.WriteString(k.stdout, said.In(k.lang))
	return err
}

// splitPieces cuts a full buffer before its last character, so that it splits neither a character nor a CRLF.
func splitPieces(data []byte, atEnd bool) (int, []byte, error) {
	if !atEnd {
		if len(data) < pieceBytes {
			return 0, nil, nil
		}
		data = bytes.TrimSuffix(data[:wholeCharacters(data, len(data)-1)], []byte("\r"))
	}
	if len(data) == 0 {
		return 0, nil, nil
	}
	return len(data), data, nil
}

// describe takes the part of the text that was held, and where that starts.
func (k checker) describe(f *rule.Finding, held string, from position, total int) text.Text {
	lineAt := func(chars int) int { return from.after(held[:text.Offset(held, chars-from.chars)]).lineEnds + 1 }
	keep := text.Offset(held, f.Keep-from.chars)
	kept, dropped := text.MaskAround(text.ClipStart(held[:keep], pieceBytes), text.Clip(held[keep:], pieceBytes))

	said := text.New("Cut by the %[1]s rule on line %[3]d, after %[4]d of %[5]d characters.\n%[6]s\n\nKept: the first %[7]d characters, which end with\n%[8]s",
		"会被“%[2]s”规则（%[1]s）打断：第 %[3]d 行，第 %[4]d 个字符处，全文共 %[5]d 个字符。\n%[6]s\n\n保留前 %[7]d 个字符，结尾是\n%[8]s",
		f.Rule.ID, f.Rule.Name, lineAt(f.At-1), f.At, total, text.Plain(f.Reason().In(k.lang)), f.Keep, lastLines(kept))
	if lines := firstLines(dropped); lines != "" {
		blank := len(dropped) - len(strings.TrimLeft(dropped, " \t\n"))
		said = text.New("%s\nDropped: the rest, from line %d\n%s", "%s\n丢弃其余部分，从第 %d 行起\n%s", said, lineAt(f.Keep+blank), lines)
	}
	return said
}

func filledLines(s string) []string {
	return slices.DeleteFunc(strings.Split(s, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func lastLines(s string) (shown string) {
	lines := filledLines(s)
	for _, line := range lines[max(0, len(lines)-excerptLines):] {
		shown += "  | " + text.Plain(text.ClipStart(strings.TrimSpace(line), excerptWidth)) + "\n"
	}
	return shown
}

func firstLines(s string) (shown string) {
	lines := filledLines(s)
	if len(lines) > excerptLines {
		lines = append(lines[:excerptLines], "…")
	}
	for _, line := range lines {
		shown += "  x " + text.Plain(text.Clip(strings.TrimSpace(line), excerptWidth)) + "\n"
	}
	return shown
}
