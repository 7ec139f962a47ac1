package history

import (
	"regexp"
	"time"
	"unicode/utf8"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	excerptChars = 400
	nameChars    = 200
	// revision rises when stored records must be masked again.
	revision = 2
)

// fitToStore masks a record's texts, and then clips them so that the number of records bounds the file.
// Half a credential no longer looks like one, hence the order.
func fitToStore(r hooks.Record) hooks.Record {
	const read = 2000 // of any text, so that masking costs little whatever comes
	// What is kept is chosen first. Masking shortens a text, and must not bring in its start, whose label may be gone.
	before := text.ClipStart(r.Before, read)
	start := text.Offset(before, utf8.RuneCountInString(before)-excerptChars)
	parts := text.MaskParts(before[:start], before[start:], text.Clip(r.After, read))
	if start > 0 {
		parts[1] = "…" + parts[1]
	}
	r.Before, r.After = text.ClipStart(parts[1], excerptChars), text.Clip(parts[2], excerptChars)
	for _, field := range []*string{&r.Reason.En, &r.Reason.Zh} {
		*field = text.Clip(text.Mask(text.Clip(*field, read)), excerptChars)
	}
	for _, field := range []*string{&r.Title, &r.Phrase, &r.Summary} {
		*field = text.Clip(text.Mask(text.Clip(*field, read)), nameChars)
	}
	for _, field := range []*string{&r.ID, &r.Session, &r.Parent, &r.Model, &r.Provider, &r.ModelName, &r.Rule} {
		*field = text.Clip(*field, nameChars)
	}
	return r
}

// quotedArguments matches the reasons in which the first release quoted a call. The groups hold all else.
var quotedArguments = []*regexp.Regexp{
	regexp.MustCompile(`(?s)^(\S+ (?:failed|found nothing new) \d+ times in a row), last with .*`),
	regexp.MustCompile(`(?s)^(\S+ 连续(?:失败 \d+ 次| \d+ 次一无所获))，最后一次的参数是 .*`),
	regexp.MustCompile(`(?s)^(The same \d+ calls went round \d+ times with no new result, ending with \S+) .*`),
	regexp.MustCompile(`(?s)^(同样的 \d+ 个调用循环了 \d+ 轮，没有新结果，最后一个是 \S+) .*`),
	regexp.MustCompile(`(?s)^(\S+) .*( (?:failed the same way|was polled|gave the same result) \d+ times[^"]*)$`),
	regexp.MustCompile(`(?s)^(\S+) .*( (?:连续 \d+ 次以同样的方式失败|被轮询了 \d+ 次|已 \d+ 次返回相同的结果)[^"]*)$`),
}

func withoutArguments(reason string) string {
	for _, pattern := range quotedArguments {
		if pattern.MatchString(reason) {
			return pattern.ReplaceAllString(reason, "$1$2")
		}
	}
	return reason
}

// upgrade takes over what an earlier release wrote.
func (c *Contents) upgrade(from int) {
	c.Revision = revision
	c.trim()
	endings := 0
	for i, r := range c.History {
		if (r.Kind == rule.Note || r.Kind == rule.Refusal) && r.Rung == "" && r.Turn == 0 {
			r.Reason = text.New(withoutArguments(r.Reason.En), withoutArguments(r.Reason.Zh))
		}
		// The first release did not mark where it clipped, and the mark tells Mask that a label may be gone.
		if from == 0 && utf8.RuneCountInString(r.Before) == excerptChars {
			r.Before = "…" + r.Before
		}
		c.History[i] = fitToStore(r)
		if r.Outcome == hooks.OutcomeGaveUp && r.Time.After(c.Since) {
			endings++
		}
	}
	if _, counted := c.Counts[Ended]; !counted && endings > 0 {
		c.Counts[Ended] = endings
	}
	for id, cuts := range c.Sessions {
		cuts.Summary = text.Mask(cuts.Summary)
		c.Sessions[id] = cuts
	}
	if len(c.Quarters) == 0 {
		c.spreadDays()
	}
}

// spreadDays fills Quarters from Days. A cut goes to its own time if its record is left, and else to its day's noon.
func (c *Contents) spreadDays() {
	placed := map[string]map[hooks.Outcome]int{}
	for _, r := range c.History {
		if isInterception(r) {
			addCount(c.Quarters, quarterOf(r.Time), r.Outcome, 1)
			addCount(placed, r.Time.Format(time.DateOnly), r.Outcome, 1)
		}
	}
	for day, outcomes := range c.Days {
		midnight, err := time.ParseInLocation(time.DateOnly, day, time.Local)
		for outcome, count := range outcomes {
			if left := count - placed[day][outcome]; left > 0 && err == nil {
				addCount(c.Quarters, quarterOf(midnight.Add(12*time.Hour)), outcome, left)
			}
		}
	}
}
