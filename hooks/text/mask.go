package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const masked = "***"

// span is where a credential lies in a text, in bytes. The zero span is none.
type span struct{ start, end int }

// Mask hides whatever looks like a credential, by its shape or by the words before it. Masking twice changes nothing.
func Mask(s string) string {
	s, _ = MaskAround(s, "")
	return s
}

// MaskAround masks the two sides of a cut point as one text, since a credential may lie across it.
func MaskAround(before, after string) (string, string) {
	for { // hiding one credential can change how its neighbour reads
		whole, cut := before+after, len(before)
		found := credentials(whole)
		if before != "" && after != "" {
			for _, secret := range credentials(after) { // joining may have hidden the start of a word
				found = append(found, span{cut + secret.start, cut + secret.end})
			}
			slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
		}
		if len(found) == 0 {
			return before, after
		}
		before, after = hide(whole, span{0, cut}, found), hide(whole, span{cut, len(whole)}, found)
	}
}

// hide returns one part of s. The mask of a credential stands in the part where it starts.
func hide(s string, part span, secrets []span) string {
	var out strings.Builder
	at := part.start
	for _, secret := range secrets {
		if secret.start >= at && secret.start < part.end {
			out.WriteString(s[at:secret.start] + masked)
		}
		if secret.start < part.end {
			at = max(at, secret.end)
		}
	}
	out.WriteString(s[min(at, part.end):part.end])
	return out.String()
}

// credentials walks over the words once. Patterns run only where a word calls for one, which keeps it fast.
func credentials(s string) (found []span) {
	at := 0
	if secret := clippedValue(s); isExposed(s, secret) {
		found, at = append(found, secret), secret.end
	}
	for at < len(s) {
		word, secret := span{at, wordEnd(s, at)}, span{}
		if word.end > at {
			secret = cmp.Or(keyAt(s, word), valueAfter(s, word, labelOf(s, word)), passwordAfter(s, word))
		} else if label, length := chineseLabel(s[at:]); label != noLabel {
			word.end += length
			secret = valueAfter(s, word, label)
		}
		if at = max(at+1, word.end); isExposed(s, secret) {
			found, at = append(found, secret), max(at, secret.end)
		}
	}
	return found
}

func isExposed(s string, secret span) bool {
	return strings.Trim(s[secret.start:secret.end], "*") != "" && !strings.HasPrefix(s[secret.start:], masked)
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
	knownKey = regexp.MustCompile(`(?:^|/)(?:sk-[\w-]*\d[\w-]{3}|sk-[\w-]{3,}\d|sk-[\w-]{16}|[sr]k_(?:live|test)_\w{4}|` +
		`(?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|xapp-|whsec_|gsk_|AIza|eyJ)[\w-]{6}|(?:hf_|npm_|pypi-|xai-|tvly-)[[:alnum:]]{16}|` +
		`(?:AKIA|ASIA)[A-Z\d]{12}|(?:LTAI|AKID)\w{12})`)
	keyPrefixes = []string{"sk-", "k_", "gh", "github_", "glpat-", "xox", "xa", "whsec_", "AI", "eyJ", "hf_", "npm_", "pypi-", "tvly-", "AKI", "ASIA"}
	// Commit ids and SHA-256 sums are far commoner in a coding session than keys of the same shape.
	digest = regexp.MustCompile(`^(?:[\da-f]{40}|[\da-f]{64})$`)
)

// keyAt finds a word that is a key by its shape alone, with the parts that follow it after dots, as in a JWT.
func keyAt(s string, at span) span {
	word := s[at.start:at.end]
	if len(word) < 8 || !hasRandomPart(word) &&
		(!slices.ContainsFunc(keyPrefixes, func(p string) bool { return strings.Contains(word, p) }) || !knownKey.MatchString(word)) {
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
		if long && isRandom(part) && !digest.MatchString(part) {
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

var (
	urlPassword  = regexp.MustCompile(`^://[^\s:/@]*:(\d*[^\s/\d][^\s"'<>]*|\d+)@[\w\[]`)
	userPassword = regexp.MustCompile(`^[ =]["']?[^\s:]+:(\d*[^\s\d"'][^\s"']*|\d{6,})`)
	shortFlag    = regexp.MustCompile(`^[^\n|;&]*? -p ?(?:"([^"\n]+)|'([^'\n]+)|([^\s"'-]\S*))`)
	// passwordPlaces holds, by the word that leads to it, a password that has no label.
	passwordPlaces = map[string]*regexp.Regexp{
		"-u": userPassword, "--user": userPassword, "--proxy-user": userPassword,
		"mysql": shortFlag, "mysqldump": shortFlag, "mysqladmin": shortFlag, "mariadb": shortFlag,
		"mongo": shortFlag, "mongosh": shortFlag, "sshpass": shortFlag, "login": shortFlag,
		"redis-cli":  regexp.MustCompile(`^[^\n|;&]*? -a ["']?([^\s"']+)`),
		"IDENTIFIED": regexp.MustCompile(`^(?: WITH \w+)? BY ["']([^"'\n]+)`),
		"identified": regexp.MustCompile(`^(?: with \w+)? by '([^'\n]+)`),
	}
	privateKeyHeader = regexp.MustCompile(`^[A-Z ]* PRIVATE KEY[A-Z ]*-----\s*`)
)

// passwordAfter finds a credential by its place in a URL, a command or a PEM block.
func passwordAfter(s string, at span) span {
	word, rest := s[at.start:at.end], s[at.end:min(len(s), at.end+lookAhead)]
	if strings.HasSuffix(word, "-BEGIN") {
		if header := privateKeyHeader.FindString(rest); header != "" {
			start := at.end + len(header)
			body, _, _ := strings.Cut(s[start:], "-----END")
			return span{start, start + len(strings.TrimRight(body, "\r\n "))}
		}
	}
	place := passwordPlaces[word[strings.LastIndexByte(word, '/')+1:]]
	if strings.HasPrefix(rest, "://") {
		place = urlPassword
	}
	if place == nil {
		return span{}
	}
	groups := place.FindStringSubmatchIndex(rest)
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 && !placeholder.MatchString(rest[groups[i]:groups[i+1]]) {
			return span{at.end + groups[i], at.end + groups[i+1]}
		}
	}
	return span{}
}

var clippedStart = regexp.MustCompile(`^…(?:\w*\\?["']?(?:=\\?["']?|: ?\\?["'])([!#-&(-~]{4,})|(?:\w*: | )?([!#-&(-~]{3,}))`)

// clippedValue finds a value at the start of an excerpt, whose label the clipping may have taken.
func clippedValue(s string) span {
	if !strings.HasPrefix(s, "…") {
		return span{}
	}
	switch groups := clippedStart.FindStringSubmatchIndex(s); {
	case groups == nil:
	case groups[2] >= 0:
		return span{groups[2], groups[3]}
	case isUnlikeAWord(s[groups[4]:groups[5]]):
		return span{groups[4], groups[5]}
	}
	return span{}
}
