package text

import (
	"regexp"
	"sync"
)

var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:token|secret|passw(?:or)?d|api[_-]?key)\w*["']?\s*[=:]\s*["']?|\bsk-)[^\s"']+`)
})

// Mask hides whatever looks like a credential.
func Mask(s string) string { return credential().ReplaceAllString(s, "${1}***") }

// MaskAround masks the two sides of a cut point as one text, since a credential may lie across it.
func MaskAround(before, after string) (string, string) {
	whole, masked := Mask(before+after), Mask(before)
	shared := 0
	for shared < min(len(whole), len(masked)) && whole[shared] == masked[shared] {
		shared++
	}
	return whole[:shared], whole[shared:]
}
