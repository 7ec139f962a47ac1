package text

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecodeReadsUpToWhatIsNotText(t *testing.T) {
	for name, c := range map[string]struct {
		saved, want string
		err         error
	}{
		"UTF-8":           {"好\n", "好\n", nil},
		"UTF-8 BOM":       {"\xef\xbb\xbf好\n", "好\n", nil},
		"UTF-16 BOM":      {"\xff\xfe\x7d\x59\n\x00", "好\n", nil},
		"unmarked UTF-16": {"o\x00k\x00", "o", ErrEncoding},
		"UTF-32 BOM":      {"\xff\xfe\x00\x00o\x00\x00\x00", "", ErrEncoding},
		"GBK":             {"ok\n\xba\xc3", "ok\n", ErrEncoding},
		"half a letter":   {"ok\n\xe5\xa5", "ok\n", ErrEncoding},
	} {
		if got, err := io.ReadAll(Decode(iotest.OneByteReader(strings.NewReader(c.saved)))); string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestLinesReadOnAfterOneThatIsTooLong(t *testing.T) {
	const limit = 3 << 20
	longest := strings.Repeat("x", limit-1) + "\n"
	lines := NewLines(strings.NewReader("a\r\n"+longest+"x"+longest+longest[1:limit-1]+longest+"last"), limit)
	for i, want := range []struct {
		line string
		err  error
	}{{"a\r\n", nil}, {longest, nil}, {"", ErrLineTooLong}, {"", ErrLineTooLong}, {"last", nil}, {"", io.EOF}} {
		if got, err := lines.Next(); string(got) != want.line || !errors.Is(err, want.err) || lines.Number != i+1 {
			t.Errorf("line %d: %d bytes, %v", i+1, len(got), err)
		}
	}
}
