package toolcalls

import "dsh-repeat-guard/hooks/rule"

const (
	// exploringFailures is how many failing steps in a row may each teach something. The longest run
	// in 22,000 real calls was 7.
	exploringFailures = 8
	// One call may fail in two ways. Past that, what differs is most likely an id that we do not know.
	waysToFail = 2
	// mostlyReadPercent of a read's lines must be old for it to count as reading again.
	mostlyReadPercent = 80
)

// worth is what a call did for the task.
type worth struct {
	progress Progress
	// by is the rule under which it is no progress.
	by *rule.Rule
	// changed: it made a change or showed one, so an old call may now answer differently.
	changed bool
	// mostlyRead: it asked in a new way for what was, all or nearly all, already shown.
	mostlyRead bool
}

func (t *Tracker) weigh(now observation) worth {
	switch {
	case now.failed:
		return t.weighFailure(now)
	case now.Effect == Idles && !now.Waits:
		return worth{progress: Stale, by: rule.IdleCall}
	case now.Effect == Idles, now.Effect == Bookkeeps, now.Effect == Prepares:
		return worth{progress: Stale, by: repeatOrPolling(now.Call)}
	case now.Effect == Reads:
		return t.weighRead(now)
	}
	return t.weighAction(now)
}

func repeatOrPolling(call Call) *rule.Rule {
	if call.Waits {
		return rule.Polling
	}
	return rule.Repeat
}

// isNew records that something gave a result, and reports whether that is the first time.
func (t *Tracker) isNew(what, result uint64) bool {
	return t.results.add(pair(what, result), rememberedResults)
}

// weighFailure compares errors across calls: a new way to meet an old error teaches nothing.
func (t *Tracker) weighFailure(now observation) worth {
	steps := t.failures.add(now.step)
	newError := t.isNew(0, now.Result.Gist)
	// A rejected edit or question did nothing. A failed command may have done half its work.
	changed := (now.Effect == Acts || now.Effect == Rewrites) && !now.known
	if newError && now.Effect != Idles && steps <= exploringFailures && now.run.failures <= waysToFail {
		return worth{progress: Advanced, changed: changed}
	}
	return worth{progress: Stale, by: rule.FutileRetry, changed: changed}
}

func (t *Tracker) weighAction(now observation) worth {
	newGist, newResult := t.isNew(now.Digest, now.Result.Gist), t.isNew(^now.Digest, now.Result.Digest)
	if now.Effect == Edits { // it may say "created" and then "updated", which is no news
		newGist = t.isNew(now.Digest, 0)
	}
	switch {
	case now.Result.Launched && newGist:
		return worth{progress: Repeated, changed: true}
	case newGist:
		return worth{progress: Advanced, changed: true}
	case t.lastEdit > now.before.number && (now.Effect == Edits || now.Effect == Rewrites):
		return worth{progress: Stale, by: rule.Oscillation, changed: true}
	case t.testsOldEdit(now):
		return worth{progress: Stale, by: rule.Oscillation}
	case now.Effect == Edits, now.Result.Launched && !now.Delegates:
		return worth{progress: Stale, by: rule.Repeat}
	case now.slow: // a script may wait without our knowing
		return worth{progress: Waited}
	}
	return worth{progress: Repeated, by: repeatOrPolling(now.Call), changed: newResult && now.Effect != Edits}
}

// testsOldEdit reports the call between an edit and its reversal, once both have been made before.
func (t *Tracker) testsOldEdit(now observation) bool {
	return t.editWasOld && t.lastEdit > now.before.number
}

func (t *Tracker) weighRead(now observation) worth {
	oldLines := 0
	if firstLook := t.isNew(0, now.Subject); !firstLook {
		for _, line := range now.Result.Lines {
			if _, old := t.lines.get(pair(now.Subject, line)); old {
				oldLines++
			}
		}
	}
	for _, line := range now.Result.Lines {
		t.lines.put(pair(now.Subject, line), struct{}{}, rememberedLines)
	}
	allOld := oldLines > 0 && oldLines == len(now.Result.Lines)
	newGist, newResult := t.isNew(now.Digest, now.Result.Gist), t.isNew(^now.Digest, now.Result.Digest)
	// The world has moved if an old question gets another answer.
	changed := now.known && now.before.result != now.Result.Digest

	switch {
	case !newResult && now.Guessed && !now.Searches && !t.testsOldEdit(now): // it may act, or show what is not text
		return worth{progress: Repeated, by: repeatOrPolling(now.Call)}
	case !newResult, now.Waits && now.Result.Empty:
		return worth{progress: Stale, by: repeatOrPolling(now.Call), changed: changed}
	case now.known && newGist: // even fewer lines are news, as when a queue drains
		return worth{progress: Advanced, changed: true}
	case now.Result.Empty:
		return worth{progress: Repeated, by: rule.NoProgress}
	case allOld && now.Waits && !now.known: // another job that ended as the last one did
		return worth{progress: Repeated, by: rule.Polling, changed: true}
	case allOld && now.Searches:
		return worth{progress: Stale, by: rule.NoProgress}
	case allOld:
		return worth{progress: Stale, by: rule.Reread, mostlyRead: true}
	case !newGist: // only a time or an id is new
		return worth{progress: Repeated, by: repeatOrPolling(now.Call), changed: true}
	}
	mostlyRead := !now.Searches && !now.Waits && oldLines > 0 && oldLines*100 >= mostlyReadPercent*len(now.Result.Lines)
	// The first reply of a waiting call may tell of a job that finished unseen.
	return worth{progress: Advanced, changed: now.Waits, mostlyRead: mostlyRead}
}
