package check

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxBytes limits a text, and one line of JSONL.
const maxBytes = 64 << 20

var (
	errTooLong = fmt.Errorf("longer than the limit of %d MiB", maxBytes>>20)
	errNotText = errors.New("not UTF-8 text; unpack the file if it is compressed, or save it as UTF-8")
)

// isText also rejects NUL, which valid UTF-8 may hold but only binary files and unmarked UTF-16 do.
func isText(line []byte) bool { return utf8.Valid(line) && bytes.IndexByte(line, 0) < 0 }

func onLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }
