package sessionlog

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"dsh-repeat-guard/hooks/text"
)

const (
	// A reply of 256,000 tokens takes about 6 MB.
	maxLineBytes = 32 << 20
	// dsh's frames ask for at most 2 MB.
	maxWindowBytes = 32 << 20
	// Logs expand about tenfold. Loops expand far more, but are too short to use up maxLineBytes.
	maxExpansion = 1000

	zstdMagic = "\x28\xb5\x2f\xfd"
)

// lines splits a plain or compressed log into lines. Its decoder and buffers serve one file after another.
type lines struct {
	*text.Lines
	zstd          *zstd.Decoder
	file, decoded *bufio.Reader
	// stored and expanded count the bytes read before and after decompression.
	stored   counter
	expanded int64
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.bytes += int64(n)
	return n, err
}

func (l *lines) reset(log io.Reader) (err error) {
	if l.zstd == nil {
		// With no concurrency, every whole block of a frame that is still being written is delivered.
		if l.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindowBytes)); err != nil {
			return err
		}
		l.file, l.decoded = bufio.NewReaderSize(&l.stored, 32<<10), bufio.NewReaderSize(l.zstd, 64<<10)
	}
	l.stored, l.expanded, l.Lines = counter{Reader: log}, 0, text.NewLines(l.decoded, maxLineBytes)
	l.file.Reset(&l.stored)
	if magic, _ := l.file.Peek(len(zstdMagic)); string(magic) != zstdMagic {
		// A bad byte spoils only its line, and a live log may end inside a character.
		l.decoded.Reset(text.DecodeAnyBytes(l.file))
		return nil
	}
	l.decoded.Reset(l.zstd)
	return l.zstd.Reset(l.file)
}

// next returns the next line that is not blank, valid until the next call. The last may be unfinished.
func (l *lines) next() (line []byte, finished bool, err error) {
	for {
		line, err = l.Next()
		l.expanded += int64(len(line))
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // a live log may end anywhere
			return nil, false, io.EOF
		case errors.Is(err, text.ErrLineTooLong):
			return nil, false, text.New("line %d is longer than the limit of %d MiB", "第 %d 行超过了 %d MiB 的上限", l.Number, maxLineBytes>>20)
		case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
			return nil, false, text.New("a zstd frame needs more than the limit of %d MiB", "有一个 zstd 帧所需的内存超过了 %d MiB 的上限", maxWindowBytes>>20)
		case err != nil:
			return nil, false, l.damaged(text.Cause(err))
		case l.expanded > max(maxLineBytes, maxExpansion*l.stored.bytes):
			return nil, false, text.New("its zstd frames expand more than the limit of %d times", "zstd 帧解压后的大小超过了 %d 倍的上限", maxExpansion)
		}
		if content := bytes.TrimSpace(line); len(content) > 0 {
			return content, line[len(line)-1] == '\n', nil
		}
	}
}

func (l *lines) damaged(cause text.Text) error {
	return text.New("damaged at line %d: %s", "第 %d 行已损坏：%s", l.Number, cause)
}
