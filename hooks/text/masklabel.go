package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// lookAhead is how many bytes after a word can decide whether a credential follows it.
const lookAhead = 300

// label is how surely a word announces a credential.
type label int

const (
	noLabel label = iota
	// A vague label, such as "key", has many other meanings.
	vagueLabel
	// A key is generated, so in prose it stands out from the words around it.
	keyLabel
	// A password can be any word.
	passwordLabel
)

var (
	labelHints = []string{"pass", "pwd", "secret", "token", "key", "auth", "cred", "cookie", "bearer", "sig"}
	nameParts  = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	labelNames = []struct {
		label   label
		pattern *regexp.Regexp // of a name in small letters, with a space after each part
	}{
		{noLabel, regexp.MustCompile(`\b(?:count|limit|budget|usage|len|length|size|file|path|dir|url|id|ids|type|name|field|index|policy|stdin) $`)},
		{passwordLabel, regexp.MustCompile(`(?:pass ?(?:words?|wd|phrase|code)|\bpwd) |\b(?:db|user|admin|root|smtp|mail|redis|mysql|ssh|require) ?pass $`)},
		{keyLabel, regexp.MustCompile(`(?:secret|token|\bcredentials?|\bauthorization|\bcookie|\bbearer|` +
			`(?:api|access|secret|private|app|auth|license|master|signing|encryption|account|subscription) ?key) |\bpass $`)},
		{vagueLabel, regexp.MustCompile(`\b(?:key|auth|sig|signature) $`)},
	}
	chineseLabels = map[string]label{
		"密码": passwordLabel, "密碼": passwordLabel, "口令": passwordLabel,
		"密钥": keyLabel, "秘钥": keyLabel, "私钥": keyLabel, "金鑰": keyLabel, "令牌": keyLabel, "凭证": keyLabel, "凭据": keyLabel,
	}
)

// labelOf reads a name in any style: DB_PASSWORD, apiKey, --auth-token or "API key".
func labelOf(s string, at span) label {
	word := s[at.start:at.end]
	word = word[strings.LastIndexByte(word, '/')+1:]
	lower := strings.ToLower(word)
	if len(word) > 64 || !slices.ContainsFunc(labelHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return noLabel
	}
	if lower == "key" {
		word = s[max(0, at.start-len("subscription ")):at.end]
	} else if strings.HasSuffix(word, "_KEY") {
		return keyLabel
	}
	name := strings.ToLower(strings.Join(nameParts.FindAllString(word, -1), " ")) + " "
	for _, known := range labelNames {
		if known.pattern.MatchString(name) {
			return known.label
		}
	}
	return noLabel
}

func chineseLabel(s string) (found label, length int) {
	const twoCharacters = 6
	if len(s) < twoCharacters || s[0] < 0xE4 {
		return noLabel, 0
	}
	return chineseLabels[s[:twoCharacters]], twoCharacters
}

var (
	// link is what lies between a label and its value: a sign, a verb or only space, then a scheme and an opening quote.
	link = regexp.MustCompile("^(?:\\\\*[\"'`]|\\*\\*)?\\]?" +
		`(?:[:：][ \t]*\r?\n\s*|((?:: ?\w+)? +[:=]?=>? *|[ \t]*(?::=|=>|={1,3}|[:：＝])(?:\*\* )?[ \t]*|[>(])` +
		`|((?: (?:for|of|to) (?:\S+ ){0,2}?\S+)? (?:is|was)(?: now| set to)?:? +| *(?:[就应该已]{0,2}是|(?:[已被]?修?改|设置?|重置)?[为成為]) *[:：]? *)` +
		`|(?: to)?[ \t]*)` +
		`((?i:bearer|basic|token) +)?(?:\*\*)?(\\*["'` + "`]|[“‘「])?")
	closingQuotes = map[string]string{"“": "”", "‘": "’", "「": "」"}
	// placeholder is a value that stands for a credential, or code that fetches one.
	placeholder = regexp.MustCompile(`^(?:\$[{(]|\$[A-Z_]+$|\$[a-z_]+$|%\w+%$|%s$|\{\{|\{\w*\}?$|<[\w -]*>?$|\.\.\.|…|process\.env\b|os\.environ\b|` +
		`(?i:true|false|null|none|nil|undefined|str|string|int|bool|await|new)$)`)
	code = regexp.MustCompile(`^[A-Za-z_.]+[(\[][A-Za-z_.']*$|^[A-Za-z_.]+\.(?i:[a-z_]*(?:password|secret|token|key))$|^~?/[a-z]+(?:/|$)|^[\[{]$`)
	// commonWord is what follows "the password is" in prose about one.
	commonWord = regexp.MustCompile(`^(?i:[a-z]{1,3}|[a-z]+(?:ed|ing|ly|able|ible|tion)|(?:in)?(?:correct|valid|secure)|wrong|right|empty|blank|weak|strong|` +
		`long|short|fine|good|safe|optional|unknown|known|unset|absent|present|hidden|visible|sent|read|kept|shown|given|taken|written|lost|different|` +
		`also|still|just|never|always|already|then|there|here|that|this|what|which|when|where|from|with|will|must|should|only|same|part|plain|plaintext|` +
		`either|neither|less|more|longer|shorter|sensitive|necessary|mandatory|flag|option|argument|something|like|maybe|some|your|their|they|does|` +
		`password|token|secret|bearer|basic)$`)
)

// valueAfter finds the value that a label announces, if it may be a credential.
func valueAfter(s string, word span, kind label) span {
	if kind == noLabel {
		return span{}
	}
	near := s[:min(len(s), word.end+lookAhead)]
	parts := link.FindStringSubmatch(near[word.end:])
	sign, verb, scheme, quote := parts[1], parts[2], parts[3], parts[4]
	start := word.end + len(parts[0])
	switch {
	case sign == "(" && quote == "", // a variable that is passed to a function
		sign == ">" && !strings.Contains(near[start:], "</"), // <password>, but no element
		strings.HasPrefix(near[word.end:], "::"),
		quote != "" && parts[0] == quote && closingQuotes[quote] == "": // the quote closes the label
		return span{}
	}
	isFlag := strings.HasPrefix(s[word.start:], "--") && sign == "" && verb == ""
	assigned := strings.HasSuffix(sign, "=") && !strings.Contains(sign, " ") || sign == ">" || sign != "" && quote+scheme != ""
	if strings.HasSuffix(strings.ToLower(s[word.start:word.end]), "cookie") && sign != "" && quote == "" &&
		strings.Contains(near[start:valueEnd(near, start, "", true)], "=") {
		return span{start, start + indexOrEnd(s[start:], strings.IndexAny(s[start:], "\r\n\"'"))}
	}
	end := valueEnd(near, start, quote, assigned)
	value := s[start:end]
	if value == "" || placeholder.MatchString(value) || quote == "" && (code.MatchString(value) || isFlag && value[0] == '-') {
		return span{}
	}
	plain := quote == "" && commonWord.MatchString(value)
	endsLine := end == len(s) || s[end] == '\n' || s[end] == '\r'
	var secret bool
	switch kind {
	case passwordLabel:
		secret = assigned || quote != "" || (sign != "" || verb != "" || isFlag) && !plain || sign != "" && endsLine && len(value) > 8 ||
			len(value) >= 4 && isUnlikeAWord(value)
	case keyLabel:
		secret = (assigned || !plain && (isFlag || sign != "" && endsLine && len(value) >= 6)) && (len(value) >= 6 || strings.Trim(value, "0123456789") != "") ||
			len(value) >= 6 && isUnlikeAWord(value) || sign != "" && !plain && len(value) >= 12
	default:
		secret = len(value) >= 12 && isUnlikeAWord(value) && !strings.ContainsAny(value, " .:")
	}
	if !secret {
		return span{}
	}
	return span{start, valueEnd(s, start, quote, assigned)}
}

// valueEnd finds the closing quote, or else the end of a word. Chinese prose puts no space after a value.
func valueEnd(s string, start int, quote string, assigned bool) int {
	rest := s[start:]
	if quote != "" {
		if closing, differs := closingQuotes[quote]; differs {
			quote = closing
		}
		for i := 0; i < len(rest); i++ {
			if strings.HasPrefix(rest[i:], quote) || rest[i] == '\n' {
				return start + i
			}
			if rest[i] == '\\' {
				i++
			}
		}
		return len(s)
	}
	rest = rest[:indexOrEnd(rest, strings.IndexFunc(rest, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"`，。；、！？（）“”「」", r) || !assigned && unicode.Is(unicode.Han, r)
	}))]
	rest, _, _ = strings.Cut(rest, "</")
	return start + len(strings.TrimRight(rest, `.,;:?)]}'\`))
}

func indexOrEnd(s string, index int) int {
	if index < 0 {
		return len(s)
	}
	return index
}

func isUnlikeAWord(value string) bool {
	return strings.ContainsAny(strings.TrimRight(value, "!*"), "0123456789!@#$%^&")
}
