package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"syscall"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is what a reader from Decode fails with. GBK read as UTF-8 would give phrases that never hit.
var ErrEncoding = encoding.ErrInvalidUTF8

// DecodeAnyBytes reads UTF-8, or whatever a byte-order mark names, and passes bad bytes on.
func DecodeAnyBytes(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is DecodeAnyBytes for input that must be text. All that comes before a bad byte is read.
func Decode(r io.Reader) io.Reader {
	return withoutNUL{transform.NewReader(DecodeAnyBytes(r), encoding.UTF8Validator)}
}

// withoutNUL refuses what valid UTF-8 may hold, but only binary files and unmarked UTF-16 do.
type withoutNUL struct{ io.Reader }

func (r withoutNUL) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if at := bytes.IndexByte(buffer[:n], 0); at >= 0 {
		return at, ErrEncoding
	}
	return n, err
}

// Cause says why a file could not be used, as a clause to follow its name.
func Cause(err error) Text {
	if said, ok := errors.AsType[Text](err); ok {
		return said
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	switch {
	case errors.Is(err, ErrEncoding):
		return New("not UTF-8 text; unpack the file if it is compressed, or save it as UTF-8", "不是 UTF-8 文本；如果是压缩文件请先解压，否则请另存为 UTF-8")
	case errors.Is(err, fs.ErrNotExist):
		return New(err.Error(), "文件或文件夹不存在")
	case errors.Is(err, fs.ErrPermission):
		return New(err.Error(), "没有访问权限")
	case errors.Is(err, syscall.EISDIR):
		return New(err.Error(), "这是文件夹，不是文件")
	}
	return New(err.Error(), err.Error())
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
			l.extend(line)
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

// extend gives a huge line all its room at once: pages that are never written cost nothing, and each regrowth would.
func (l *Lines) extend(part []byte) {
	const huge = 2 << 20
	if need := len(l.long) + len(part); need > max(cap(l.long), huge) {
		l.long = append(make([]byte, 0, l.limit), l.long...)
	}
	l.long = append(l.long, part...)
}
