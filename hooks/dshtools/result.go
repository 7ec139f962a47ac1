package dshtools

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// digestResult hashes a result without the parts that differ at every run.
func digestResult(result string, failed bool) uint64 {
	digest := xxhash.New()
	if failed {
		_, _ = digest.WriteString("failed\x00")
	}
	result = withoutSpillPath(strings.TrimSpace(result))
	kept := 0
	for i := 0; i < len(result); i++ {
		if !isDigit(result[i]) {
			continue
		}
		end, volatile := volatileNumber(result, i, i == kept)
		if volatile {
			// "59s" and "1m 2s" must leave the same trace, and so must numbers padded to a column.
			if between := strings.TrimRight(result[kept:i], " "); between != "" {
				_, _ = digest.WriteString(between)
				_, _ = digest.WriteString("\x00")
			}
			kept = end
		}
		i = end - 1
	}
	_, _ = digest.WriteString(result[kept:])
	return digest.Sum64()
}

// withoutSpillPath drops the name of the fresh file in which dsh stores each oversized result.
func withoutSpillPath(result string) string {
	for _, marker := range []string{"; full output: ", " result stored at: "} {
		if before, after, found := strings.Cut(result, marker); found {
			_, after, _ = strings.Cut(after, "\n")
			result = before + after
		}
	}
	return result
}

var nothingFound = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(error: )?(` +
		`(found )?(no|0) (\w+ )?(match|result|file|hit|item|record|row|entr|data|session|document)|` +
		`nothing (was )?found|not found|未找到|没有找到|找不到|无结果|没有结果|无匹配|没有匹配)`)
})

// emptiness reports a result with nothing in it, and one that says that nothing was found.
func emptiness(result string) (blank, nothing bool) {
	const longestApology = 300
	if len(result) > longestApology {
		return false, false
	}
	text := strings.TrimSpace(result)
	if status := strings.LastIndexByte(text, '\n') + 1; strings.HasPrefix(text[status:], "[") &&
		strings.Contains(text[status:], "exit code") {
		text = strings.TrimSpace(text[:status])
	}
	blank = slices.Contains([]string{"", "(no output)", "{}", "null", `""`}, text)
	return blank, text == "[]" || !blank && nothingFound().MatchString(text)
}
