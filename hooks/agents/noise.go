package agents

import (
	"slices"
	"strings"
)

// This is a scanner rather than a regular expression because scan passes it every result in every log.

var (
	timeUnits = []string{"ns", "us", "µs", "μs", "ms", "s", "m", "h", "sec", "secs", "min", "mins",
		"millisecond", "milliseconds", "second", "seconds", "minute", "minutes", "毫秒", "秒", "分钟", "分"}
	// What stands before the time that a run took. A latency or an ETA has no such label.
	durationLabels = []string{"in", "after", "took", "time", "real", "user", "sys", "耗时", "用时"}
	// What stands before a value that is new at each run, with its separators left out.
	freshLabels = []string{"pid", "ppid", "process", "processid", "node", "timestamp", "duration", "durationms", "elapsed", "elapsedms",
		"requestid", "reqid", "traceid", "spanid", "correlationid", "jobid", "cfray", "请求id", "请求编号", "追踪id"}
)

// withoutNoise drops from a line what differs at every run: times of day, how long the run took, and the ids
// of processes and requests. A date, a measurement and any other id stay.
func withoutNoise(line string) (quiet string, changed bool) {
	var kept []byte
	done := 0
	for i := 0; i < len(line); i++ {
		if !isDigit(line[i]) {
			continue
		}
		start, end := i, endOfValue(line, i)
		for start > done && inWord(line[start-1]) {
			start--
		}
		// The "2s" of "1m 2s" must leave no trace of its own, and nor must padding.
		between := strings.TrimRight(line[done:start], " ")
		continues := changed && between == ""
		if noiseEnd := endOfNoise(line, start, end, continues); noiseEnd > 0 {
			if !continues {
				kept = append(append(kept, between...), 0)
			}
			end, done, changed = noiseEnd, noiseEnd, true
		}
		i = end - 1
	}
	if !changed {
		return line, false
	}
	return string(append(kept, line[done:]...)), true
}

func inWord(b byte) bool { return isDigit(b) || isLetter(b) || b == '-' || b == '_' }

// endOfValue returns where the name, number, time or id ends that goes on at i.
func endOfValue(line string, i int) int {
	for ; i < len(line); i++ {
		joins := (line[i] == '.' || line[i] == ':' || line[i] == ',') && i+1 < len(line) && isDigit(line[i+1])
		if !joins && !inWord(line[i]) {
			break
		}
	}
	return i
}

// endOfNoise returns where the noise that is line[start:end] ends, with its unit, or 0 if that is no noise.
func endOfNoise(line string, start, end int, continues bool) int {
	value, before, after := line[start:end], line[:start], line[end:]
	if isTimeOfDay(value) && !hasLabel(before, []string{"eta", "remaining", "剩余"}) {
		return end
	}
	unitEnd := endOfDuration(line, start, end)
	switch {
	case unitEnd > 0 && (continues || strings.HasSuffix(before, "(") || strings.HasSuffix(before, "\t") || hasLabel(before, durationLabels)):
		return unitEnd
	case hasLabel(before, freshLabels), strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]: "): // sshd[12]:
		return max(end, unitEnd)
	}
	return 0
}

// isTimeOfDay knows 9:05:01 and 2026-03-01T09:05:01.120Z.
func isTimeOfDay(value string) bool {
	colon := strings.IndexByte(value, ':')
	if colon < 1 || strings.Count(value, ":") != 2 || len(value) < colon+len(":00:00") || value[colon+3] != ':' {
		return false
	}
	return skipDigits(value, colon+4) == colon+6 && (colon <= 2 || value[colon-3] == 'T')
}

// endOfDuration returns where "0.7s", "1m2.5s" or "15 毫秒" ends, or 0. A rate such as "12 ns/op" is a measurement.
func endOfDuration(line string, start, end int) int {
	if !isDigit(line[start]) {
		return 0
	}
	for !isDigit(line[end-1]) {
		end--
	}
	rest := strings.TrimPrefix(line[end:], " ")
	for _, unit := range timeUnits {
		if rest == "" || rest[0] != unit[0] {
			continue
		}
		if after, ok := strings.CutPrefix(rest, unit); ok && (after == "" || !isLetter(after[0]) && after[0] != '/') {
			return len(line) - len(after)
		}
	}
	return 0
}

// hasLabel reports whether before ends in one of the labels, whatever its letter case and separators.
func hasLabel(before string, labels []string) bool {
	const separators = " \t:=\"'#_-"
	before = strings.TrimSuffix(strings.TrimRight(before, separators), "：")
	if before == "" {
		return false
	}
	last := before[len(before)-1] | 0x20
	return slices.ContainsFunc(labels, func(label string) bool {
		if label[len(label)-1]|0x20 != last {
			return false
		}
		at := len(before)
		for i := len(label) - 1; i >= 0; i-- {
			for at > 0 && strings.IndexByte(separators, before[at-1]) >= 0 {
				at--
			}
			if at--; at < 0 || before[at]|0x20 != label[i]|0x20 {
				return false
			}
		}
		return at == 0 || !isLetter(before[at-1])
	})
}

func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
