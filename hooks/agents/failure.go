package agents

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dsh-repeat-guard/hooks/toolcalls"
)

const digits = "0123456789"

// digestFailure compares an error by its words, less those that tell nothing: ids, and the call's own.
func digestFailure(result *toolcalls.Result, call *toolcalls.Call, body string, isVerdict bool) {
	own, try := map[string]bool{}, xxhash.Sum64String(call.Tool)
	for word := range wordsOf(call.Text) {
		if own[word] = true; !strings.ContainsAny(word, digits) {
			try = mix(try, xxhash.Sum64String(word))
		}
	}
	for line := range strings.Lines(body) {
		if slices.Contains(call.Remarks, xxhash.Sum64String(strings.TrimSpace(line))) {
			continue
		}
		var gist, told uint64
		line, _ = withoutNoise(line)
		for word := range wordsOf(line) {
			if !own[word] && looksLikeID(word) {
				result.HasID = true
				continue
			}
			if !isFigure(word) {
				result.Wording += xxhash.Sum64String(word)
			} else if figure, err := strconv.ParseInt(word, 10, 32); err == nil {
				result.Figures += figure
			}
			if gist = mix(gist, xxhash.Sum64String(word)); !own[word] {
				told = mix(told, xxhash.Sum64String(word))
			}
		}
		result.Gist, result.Error = result.Gist+gist, result.Error+told
	}
	result.Words = uint64(len(strings.Fields(body)))
	if call.NumbersMatter || result.HasID { // the id may be the checksum of what was tried
		try = call.Digest
	} else if isVerdict { // the same verdict on another file is news of that file
		try = mix(try, result.Gist)
	}
	result.Try = mix(try, result.Error)
}

// isFigure reports a number, or a byte in hex.
func isFigure(word string) bool {
	return isDigit(word[0]) || len(word) == 2 && strings.Trim(word, digits+"abcdef") == ""
}

// wordsOf yields names and numbers, and each character of other scripts, which have no spaces.
func wordsOf(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := 0
		for i, r := range s {
			if i < end || r < 0x80 && !isDigit(s[i]) && !isLetter(s[i]) {
				continue
			}
			if end = min(i+len(string(r)), len(s)); r < 0x80 {
				end = endOfValue(s, i)
			}
			if !yield(s[i:end]) {
				return
			}
		}
	}
}

// looksLikeID tells a long number or a jumble from a count, a measurement or a name such as part12.
// A longer word stands for a whole result that was too large to send.
func looksLikeID(word string) bool {
	switches := 0 // where digits start or end, and where a capital follows a small letter
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) || word[i-1] >= 'a' && isLetter(word[i]) && word[i] < 'a' {
			switches++
		}
	}
	last := word[strings.LastIndexAny(word, "-_")+1:]
	isHex := strings.Trim(last, digits+"abcdefABCDEF") == "" && len(last)+min(switches, 1) >= 5
	isJumble := switches >= max(4, len(word)/3) && !strings.ContainsAny(word, ".,:")
	return len(word) <= 64 && (isHex || isJumble || skipDigits(word, 0) >= 9)
}
