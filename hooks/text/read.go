package text

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is what a reader from Decode fails with. GBK read as UTF-8 would give phrases that never hit.
var ErrEncoding = encoding.ErrInvalidUTF8

// Decode reads UTF-8, or whatever a byte-order mark names.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
}

// ErrLineTooLong is returned as soon as a line passes the limit. The next line can still be read.
var ErrLineTooLong = errors.New("line too long")

// Lines reads lines of bounded length. bufio.Scanner cannot read on after a long one, and searches
// all of a growing line again after each read.
type Lines struct {
	in       *bufio.Reader
	limit    int
	long     []byte
	skipping bool
	// Number is that of the latest line, from 1.
	Number int
}

// NewLines reads lines of at most limit bytes.
func NewLines(r io.Reader, limit int) *Lines {
	return &Lines{in: bufio.NewReaderSize(r, 64<<10), limit: limit}
}

// Next returns a line with its line end, valid until the next call. Only the last line may lack one.
func (l *Lines) Next() ([]byte, error) {
	l.Number++
	l.long = l.long[:0]
	for {
		line, err := l.in.ReadSlice('\n')
		partial := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case err != nil && !partial && !errors.Is(err, io.EOF):
			return nil, err
		case l.skipping:
			l.skipping = partial
			continue
		case len(l.long)+len(line) > l.limit:
			l.skipping = partial
			return nil, ErrLineTooLong
		case partial || len(l.long) > 0:
			l.long = append(l.long, line...)
			line = l.long
		}
		if len(line) == 0 {
			return nil, io.EOF
		}
		if !partial {
			return line, nil
		}
	}
}
