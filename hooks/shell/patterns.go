package shell

import (
	"strconv"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/text"
)

var (
	awkActs  = text.Regexp(`print[^;}]*[>|]|system|getline`)
	curlActs = text.Regexp(`(^| )(-[a-zA-Z]*[XdFTOoKc]|--(request|data|json|form|upload|output|remote|config))`)

	printsLiteral = text.Regexp(`^(\s*(print|console\.log|puts|say|return|\[Console\]::(Out\.)?Write(Line)?)?[\s(]*` +
		`(("[^"$]*"|'[^']*'|\d+)[\s,]*)+[\s);]*)+$`)
	sleeps = text.Regexp(`sleep[ (]+(-m\w* +)?(?:-s\w* +)?(\d*\.?\d+|\$)([mh]\b)?`)
)

// OnlyPrints reports a program, in any common language, that prints literals and does nothing else.
func OnlyPrints(code string) bool {
	return len(code) <= longestCommand && printsLiteral().MatchString(code)
}

// Waits reads text, not syntax, since a wait may stand in any language. It returns the longest stated pause.
func Waits(code string) (waits bool, pause time.Duration) {
	lower := strings.ReplaceAll(strings.ToLower(code[:min(len(code), longestCommand)]), "timeout /t", "sleep")
	if strings.Contains(lower, "sleep") {
		for _, match := range sleeps().FindAllStringSubmatch(lower, -1) {
			unit := map[string]time.Duration{"": time.Second, "m": time.Minute, "h": time.Hour}[match[3]]
			if match[1] != "" {
				unit = time.Millisecond
			}
			amount, _ := strconv.ParseFloat(match[2], 64)
			pause = max(pause, time.Duration(min(amount, 1e6)*float64(unit)), 1)
		}
	}
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r <= ' ' || r == ';' || r == '&' || r == '|' }) {
		waits = waits || word == "wait" || word == "wait-job" || word == "wait-process" ||
			(word == "watch" || word == "--watch") && strings.Contains(lower, "gh ")
	}
	return waits || pause > 0 || strings.Contains(lower, "settimeout("), pause
}
