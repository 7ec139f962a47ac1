// Package codepoints turns the rules' offsets into positions in a Go string.
package codepoints

// ByteOffset returns where the nth code point of text starts, or the length of a shorter text.
func ByteOffset(text string, n int) int {
	for offset := range text {
		if n == 0 {
			return offset
		}
		n--
	}
	return len(text)
}
