package dshtools

import (
	"slices"
	"strings"
)

// This is a scanner rather than a regular expression because scan passes it every result in every log.

var (
	timeUnits = []string{"ns", "us", "µs", "μs", "ms", "s", "m", "h", "sec", "secs", "min", "mins", "hr", "hrs",
		"millisecond", "milliseconds", "second", "seconds", "minute", "minutes", "hour", "hours"}
	chineseTimeUnits = []string{"毫秒", "秒", "分钟", "小时"}
	volatileLabels   = []string{"pid", "ppid", "process", "processid", "process_id", "duration", "duration_ms",
		"durationms", "elapsed", "elapsed_ms", "elapsedms", "took", "time", "timestamp", "uptime"}
)

// volatileNumber looks at the number that starts at text[start]. It returns where that ends, and whether
// it is a duration, a timestamp or a process id. continues says that such a value ends right before it.
func volatileNumber(text string, start int, continues bool) (end int, volatile bool) {
	whole := skipDigits(text, start)
	if end := timestampEnd(text, start, whole); end > 0 {
		return end, true
	}
	end = skipFraction(text, whole)
	if !continues && start > 0 && isLetter(text[start-1]) {
		return end, false // part of a name or a hash
	}
	if unitEnd := timeUnitEnd(text, end); unitEnd > 0 {
		return unitEnd, true
	}
	return end, isUnixTime(text[start:whole]) || hasVolatileLabel(text[:start], text[end:])
}

// timestampEnd returns the end of a date, a time of day or both, or 0.
func timestampEnd(text string, start, digitsEnd int) int {
	if digitsEnd == len(text) {
		return 0
	}
	switch rest := text[start:]; text[digitsEnd] {
	case '-', '/':
		if !hasShape(rest, "0000-00-00") && !hasShape(rest, "0000/00/00") {
			return 0
		}
		end := start + len("0000-00-00")
		if hasShape(text[end:], "T00:00") {
			return clockEnd(text, end+len("T00"))
		}
		return end
	case ':':
		// After a colon it is a line and a column.
		if digitsEnd-start <= 2 && hasShape(text[digitsEnd:], ":00") && (start == 0 || text[start-1] != ':') {
			return clockEnd(text, digitsEnd)
		}
	}
	return 0
}

func clockEnd(text string, end int) int {
	for hasShape(text[end:], ":00") {
		end += len(":00")
	}
	if hasShape(text[end:], ",000") {
		return end + len(",000")
	}
	return skipFraction(text, end)
}

func timeUnitEnd(text string, start int) int {
	if start < len(text) && text[start] == ' ' {
		start++
	}
	end := start
	if strings.HasPrefix(text[end:], "µ") || strings.HasPrefix(text[end:], "μ") {
		end += len("µ")
	}
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	if end > start && slices.Contains(timeUnits, text[start:end]) {
		return end
	}
	if start < len(text) && text[start] >= 0x80 {
		for _, unit := range chineseTimeUnits {
			if strings.HasPrefix(text[start:], unit) {
				return start + len(unit)
			}
		}
	}
	return 0
}

// isUnixTime knows seconds, milliseconds, microseconds and nanoseconds from 2020 to 2039.
func isUnixTime(digits string) bool {
	return slices.Contains([]int{10, 13, 16, 19}, len(digits)) && digits >= "16" && digits < "22"
}

// hasVolatileLabel knows `pid 12`, `"elapsed": 12`, `(node:12)`, `sshd[12]:` and `==12==`.
func hasVolatileLabel(before, after string) bool {
	if before == "" || before[len(before)-1] == '\n' {
		return false
	}
	if strings.HasSuffix(before, "(node:") ||
		strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]: ") ||
		strings.HasSuffix(before, "==") && strings.HasPrefix(after, "==") {
		return true
	}
	const window = 24
	before = strings.TrimRight(before[max(0, len(before)-window):], ` :="#`)
	start := len(before)
	for start > 0 && (isLetter(before[start-1]) || before[start-1] == '_') {
		start--
	}
	label := before[start:]
	return slices.ContainsFunc(volatileLabels, func(known string) bool {
		return len(known) == len(label) && strings.EqualFold(known, label)
	})
}

// hasShape reports whether text starts with shape, in which 0 stands for any digit.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || !isDigit(text[i])) {
			return false
		}
	}
	return true
}

func skipFraction(text string, i int) int {
	if hasShape(text[i:], ".0") {
		return skipDigits(text, i+1)
	}
	return i
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
