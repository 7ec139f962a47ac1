package dshlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// A reply of 256,000 tokens takes about 6 MB.
	maxLineBytes  = 32 << 20
	hugeLineBytes = 2 << 20
	// dsh's frames ask for at most 2 MB.
	maxWindowBytes = 32 << 20
	// Logs expand about tenfold. Loops expand far more, but are too short to use up maxLineBytes.
	maxExpansion = 1000
)

var (
	errLineTooLong  = fmt.Errorf("is longer than the limit of %d MiB", maxLineBytes>>20)
	errFrameTooWide = fmt.Errorf("a zstd frame needs more than the limit of %d MiB", maxWindowBytes>>20)
	errExpands      = fmt.Errorf("its zstd frames expand more than the limit of %d times", maxExpansion)

	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

	// hugeLine lets one reader at a time hold a huge line, so that more readers need no more memory.
	hugeLine sync.Mutex
)

// lines splits a plain or compressed log into lines. Its buffers serve one file after another.
type lines struct {
	file, text *bufio.Reader
	zstd       *zstd.Decoder
	long       []byte
	holdsHuge  bool
	number     int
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

func (l *lines) reset(file io.Reader) error {
	if l.zstd == nil {
		// With no concurrency, every whole block of a frame that is still being written is delivered.
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindowBytes))
		if err != nil {
			return err
		}
		l.zstd, l.file, l.text = decoder, bufio.NewReaderSize(nil, 32<<10), bufio.NewReaderSize(nil, 256<<10)
	}
	l.stored, l.expanded, l.number = counter{Reader: file}, 0, 0
	l.file.Reset(&l.stored)
	if magic, _ := l.file.Peek(len(zstdMagic)); bytes.Equal(magic, zstdMagic) {
		l.text.Reset(l.zstd)
		return l.zstd.Reset(l.file)
	}
	l.text.Reset(transform.NewReader(l.file, unicode.BOMOverride(transform.Nop)))
	return nil
}

// next returns the next line that is not blank, valid until the next call. The last may be unfinished.
func (l *lines) next() (line []byte, finished bool, err error) {
	for len(line) == 0 {
		l.number++
		line, err = l.read()
		l.expanded += int64(len(line))
		line = bytes.TrimSpace(line)
		switch {
		case l.expanded > maxLineBytes && l.expanded > maxExpansion*l.stored.bytes:
			return nil, false, errExpands
		case err == nil:
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // a live log may end anywhere
			if len(line) == 0 {
				return nil, false, io.EOF
			}
			return line, false, nil
		case errors.Is(err, errLineTooLong):
			return nil, false, fmt.Errorf("line %d %w", l.number, err)
		case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
			return nil, false, errFrameTooWide
		default:
			return nil, false, fmt.Errorf("damaged at line %d: %w", l.number, err)
		}
	}
	return line, true, nil
}

func (l *lines) read() ([]byte, error) {
	l.release()
	part, err := l.text.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return part, err
	}
	l.long = append(l.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = l.text.ReadSlice('\n')
		if len(l.long)+len(part) > maxLineBytes {
			return nil, errLineTooLong
		}
		if len(l.long) > hugeLineBytes && !l.holdsHuge {
			hugeLine.Lock()
			l.holdsHuge = true
		}
		l.long = appendDoubling(l.long, part)
	}
	return l.long, err
}

// release ends the use of the latest line.
func (l *lines) release() {
	if l.holdsHuge {
		l.long, l.holdsHuge = nil, false
		hugeLine.Unlock()
	}
}

// appendDoubling leaves far less garbage on the way to a huge buffer than append's small steps do.
func appendDoubling(buffer, more []byte) []byte {
	if need := len(buffer) + len(more); need > cap(buffer) {
		buffer = append(make([]byte, 0, max(need, min(2*need, maxLineBytes))), buffer...)
	}
	return append(buffer, more...)
}
