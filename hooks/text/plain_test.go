package text

import "testing"

func TestPlain(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"ordinary text":   {"好。 OK 👩‍💻", "好。 OK 👩‍💻"},
		"line breaks":     {"a\r\nb\tc\u2028d", "a  b c d"},
		"colour":          {"\x1b[31mred", "\ufffd[31mred"},
		"window title":    {"\x1b]0;x\a", "\ufffd]0;x\ufffd"},
		"8-bit sequence":  {"\u009b2J", "\ufffd2J"},
		"raw 8-bit byte":  {"\x9b2J", "\ufffd2J"},
		"backspace":       {"a\b\x7f", "a\ufffd\ufffd"},
		"bidi characters": {"a\u202eb\u2066c", "a\ufffdb\ufffdc"},
	} {
		if got := Plain(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
