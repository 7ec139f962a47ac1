package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
)

// WriteJSON also escapes the 8-bit controls and bidirectional overrides that JSON allows as they are,
// since this too ends up on terminals.
func (r *Report) WriteJSON(w io.Writer) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, char := range string(text) {
		if char >= unicode.MaxASCII && (unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char)) {
			fmt.Fprintf(out, `\u%04x`, char)
		} else {
			_, _ = out.WriteRune(char) // Flush reports any error
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}
