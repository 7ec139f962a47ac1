package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// parseSince takes only dates that start with the year: 01/02/2026 means different days to different people.
func parseSince(given string, now time.Time) (time.Time, error) {
	when := strings.ToUpper(strings.TrimSpace(given))
	for suffix, unit := range map[string]time.Duration{"H": time.Hour, "D": 24 * time.Hour, "W": 7 * 24 * time.Hour} {
		if digits, ok := strings.CutSuffix(when, suffix); ok {
			if n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 13); err == nil {
				return now.Add(-time.Duration(n) * unit), nil
			}
		}
	}
	when = strings.NewReplacer("/", "-", " ", "T", "年", "-", "月", "-", "日", "").Replace(when)
	for _, layout := range []string{"2006-1-2", "2006.1.2", "20060102", "2006-1-2T15:04", "2006-1-2T15:04:05", time.RFC3339} {
		if since, err := time.ParseInLocation(layout, when, now.Location()); err == nil && since.Year() > 1 && since.Year() < 9999 {
			return since, nil
		}
	}
	return time.Time{}, text.New("--since %.40q: write a date as 2026-01-31, a time as 2026-01-31T18:00, or a while ago as 12h, 7d or 2w",
		"--since %.40q：日期请写成 2026-01-31，时间写成 2026-01-31T18:00，多久以前写成 12h、7d 或 2w", given)
}

// failOn is the set of kinds that fail a scan. It may also hold the outcome of a turn that the guard ended.
type failOn map[string]bool

// parseFailOn takes kinds, and confidences, which stand for every kind that is at least so sure.
func parseFailOn(names []string) (failOn, error) {
	sureness := []rule.Confidence{rule.High, rule.Medium, rule.Low, "any"}
	set := failOn{}
	for _, given := range names {
		name := strings.ToLower(strings.TrimSpace(given))
		least, known := slices.Index(sureness, rule.Confidence(name)), []string{string(hooks.OutcomeGaveUp)}
		for _, kind := range report.Kinds() {
			known = append(known, kind.ID)
			set[kind.ID] = set[kind.ID] || slices.Index(sureness, kind.Confidence) <= least
		}
		if least < 0 && !slices.Contains(known, name) {
			slices.Sort(known)
			return nil, text.New("--fail-on %.40q: write high, medium, any, or one of %s", "--fail-on %.40q：请写 high、medium、any，或者以下之一：%s",
				given, strings.Join(known, ", "))
		}
		set[name] = true
	}
	return set, nil
}

// hits names what the report holds of the set, with counts.
func (set failOn) hits(r *report.Report) (hits []string) {
	add := func(name string, n int) {
		if set[name] && n > 0 {
			hits = append(hits, name+" ("+strconv.Itoa(n)+")")
		}
	}
	for _, kind := range r.Kinds {
		add(kind.Kind, kind.Findings-kind.NotNeeded)
	}
	add(string(hooks.OutcomeGaveUp), r.Guard.GaveUp)
	return hits
}
