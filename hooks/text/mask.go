package text

import (
	"slices"
	"strings"
	"unicode"
)

const masked = "***"

// span is a part of a text, in bytes. The zero span is none.
type span struct{ start, end int }

// Mask withholds each line that names a credential and the line after it, since the value may stand anywhere
// in them. Elsewhere it hides what looks like a generated key. Masking twice changes nothing.
func Mask(s string) string { return hide(s, span{0, len(s)}, secretsIn(s)) }

// MaskAround masks the two sides of a cut point as one text, since a line or a key may lie across it.
func MaskAround(before, after string) (string, string) {
	parts := MaskParts(before, after)
	return parts[0], parts[1]
}

// MaskParts is MaskAround for any number of parts.
func MaskParts(parts ...string) (safe []string) {
	whole, at := strings.Join(parts, ""), 0
	secrets := secretsIn(whole)
	for _, part := range parts {
		// Each is masked alone too, since joining them may have hidden the end or the start of a word.
		safe = append(safe, Mask(hide(whole, span{at, at + len(part)}, secrets)))
		at += len(part)
	}
	return safe
}

// hide returns one part of s, with a mask for each secret that reaches into it.
func hide(s string, part span, secrets []span) string {
	var out strings.Builder
	at := part.start
	for _, secret := range secrets {
		if start, end := max(secret.start, part.start), min(secret.end, part.end); start < end {
			out.WriteString(s[at:start] + masked)
			at = end
		}
	}
	return out.String() + s[at:part.end]
}

func secretsIn(s string) (secrets []span) {
	at, valueMayFollow, inPrivateKey := 0, false, false
	for line := range strings.Lines(s) {
		whole := span{at, at + len(strings.TrimRight(line, "\r\n"))}
		at += len(line)
		trimmed := strings.TrimSpace(line)
		if !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) || fence().MatchString(trimmed) {
			continue // a blank line, a rule or a fence may stand between a name and its value
		}
		names := credentialName.IsIn(trimmed)
		if names || valueMayFollow || inPrivateKey {
			secrets = append(secrets, whole)
		} else {
			secrets = appendKeys(secrets, s[:whole.end], whole.start)
		}
		// In a table, the name may head a column.
		valueMayFollow = names || valueMayFollow && trimmed[0] == '|' && strings.HasPrefix(strings.TrimLeft(s[at:], " \t"), "|")
		inPrivateKey = (inPrivateKey || names && strings.Contains(line, "-----BEGIN")) && !strings.Contains(line, "-----END")
	}
	return secrets
}

// appendKeys adds the keys that s holds from at on.
func appendKeys(keys []span, s string, at int) []span {
	for at < len(s) {
		word := span{at, wordEnd(s, at)}
		if key := keyAt(s, word); key.end > 0 {
			keys, word = append(keys, key), key
		}
		at = word.end + 1
	}
	return keys
}

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isJoiner(c rune) bool { return c == '_' || c == '-' || c == '+' || c == '/' }

// wordEnd passes over the characters of names and of both kinds of base64.
func wordEnd(s string, at int) int {
	for at < len(s) && (isLower(s[at]) || isUpper(s[at]) || isDigit(s[at]) || isJoiner(rune(s[at]))) {
		at++
	}
	return at
}

var (
	fence    = Regexp("^```[a-z]*$")
	knownKey = Regexp(`(?:^|/)(?:sk-[\w-]*\d[\w-]{3}|sk-[\w-]{3,}\d|sk-[\w-]{16}|[sr]k_(?:live|test)_\w{4}|` +
		`(?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|xapp-|whsec_|gsk_|AIza|eyJ)[\w-]{6}|(?:hf_|npm_|pypi-|xai-|tvly-)[[:alnum:]]{16}|` +
		`(?:AKIA|ASIA)[A-Z\d]{12}|(?:LTAI|AKID)\w{12})`)
	keyPrefixes = []string{"sk-", "k_", "gh", "github_", "glpat-", "xox", "xa", "whsec_", "AI", "eyJ", "hf_", "npm_", "pypi-", "tvly-", "AKI", "ASIA"}
	// Commit ids and SHA-256 sums are far commoner in a coding session than keys of the same shape.
	digest = Regexp(`^(?:[\da-f]{40}|[\da-f]{64})$`)
)

// keyAt finds a word that is a key by its shape alone, with the parts that follow it after dots, as in a JWT.
func keyAt(s string, at span) span {
	word := s[at.start:at.end]
	if len(word) < 8 || !hasRandomPart(word) &&
		(!slices.ContainsFunc(keyPrefixes, func(p string) bool { return strings.Contains(word, p) }) || !knownKey().MatchString(word)) {
		return span{}
	}
	for strings.HasPrefix(s[at.end:], ".") {
		end := wordEnd(s, at.end+1)
		if length := end - at.end - 1; length == 0 || length < 10 && !strings.HasPrefix(word, "eyJ") {
			break
		}
		at.end = end
	}
	return at
}

func hasRandomPart(word string) bool {
	if len(word) < 20 {
		return false
	}
	for part := range strings.FieldsFuncSeq(word, isJoiner) {
		// Base64 has joiners of its own, so in a long word a shorter part of mixed case is enough.
		long := len(part) >= 20 || len(part) >= 13 && len(word) >= 30 && part != strings.ToLower(part) && part != strings.ToUpper(part)
		if long && isRandom(part) && !digest().MatchString(part) {
			return true
		}
	}
	return false
}

// isRandom tells generated letters and digits from a name, which is mostly runs of small letters,
// and from a flood, which has few distinct characters.
func isRandom(s string) bool {
	var seen [128]bool
	var distinct, small, capitals, numbers, inWords, run int
	for i := range len(s) {
		c := s[i]
		if !seen[c] {
			seen[c] = true
			distinct++
		}
		switch {
		case isLower(c):
			small++
			if run++; run == 3 {
				inWords += 3
			} else if run > 3 {
				inWords++
			}
			continue
		case isUpper(c):
			capitals++
		case i == 0 || !isDigit(s[i-1]):
			numbers++
		}
		run = 0
	}
	mixed := small+capitals > 0 && numbers > 0 || small > 0 && capitals > 0
	return distinct >= 8 && mixed && (numbers >= 4 || inWords*5 < len(s)*2)
}
