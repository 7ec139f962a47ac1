package toolcalls

import "dsh-repeat-guard/hooks/rule"

// mostlyReadPercent of a read's lines must be old for it to count as reading again.
const mostlyReadPercent = 80

// assessment is what a call did for the task.
type assessment struct {
	progress Progress
	// rule is the one under which it is no progress.
	rule *rule.Rule
	// changed: it made a change or showed one, so an old call may now answer differently.
	changed bool
	// mostlyRead: it asked in a new way for what was, all or nearly all, already shown.
	mostlyRead bool
}

func (t *Tracker) assess(now *observation) assessment {
	switch {
	case now.failed:
		return t.assessFailure(now)
	case now.Effect == Idles:
		return assessment{progress: Stale, rule: rule.IdleCall}
	case now.Effect == Prepares && now.NumbersMatter:
		return assessment{progress: Repeated, rule: rule.Repeat}
	case now.Effect == Bookkeeps, now.Effect == Prepares:
		return assessment{progress: Stale, rule: repeatOrPolling(now)}
	case now.Effect == Reads:
		return t.assessRead(now)
	}
	return t.assessAction(now)
}

func repeatOrPolling(now *observation) *rule.Rule {
	if now.Waits {
		return rule.Polling
	}
	return rule.Repeat
}

// isNew records that something gave a result, and reports whether that is the first time.
func (t *Tracker) isNew(what, result uint64) bool {
	t.latestResults = withLatest(t.latestResults, keyOf(what, result), savedResults)
	return t.results.add(keyOf(what, result))
}

// assessFailure compares errors across calls. An old error from a new call rules one more thing out,
// unless the model only counts up.
func (t *Tracker) assessFailure(now *observation) assessment {
	t.failures.add(now.Step)
	newForCall, newText := t.isNew(now.Digest, now.Result.Gist), t.isNew(1, now.Result.Gist)
	newError, newTry := t.isNew(2, now.Result.Error), t.isNew(3, now.Result.Try)
	// An error that has come again with another id is known by its length too, since some ids pass for a count or a name.
	if _, hadID := t.results.get(keyOf(^now.Digest, now.Result.Words)); hadID || now.Result.HasID && !newForCall && now.before.result != now.run.result {
		t.isNew(^now.Digest, now.Result.Words)
		newForCall = false
	}
	// A rejected edit or question did nothing. A failed command may have done half its work.
	runs := now.Effect == Acts || now.Effect == Rewrites
	judged := assessment{progress: Stale, rule: rule.FutileRetry, changed: runs && !now.known}
	newWording := t.isNew(now.Digest+1, now.Result.Wording)
	falls := now.Result.Figures < now.before.leastFigures
	if now.run.leastFigures = now.before.leastFigures; newWording || falls {
		now.run.leastFigures = now.Result.Figures
	}
	switch {
	case !newForCall, now.Effect == Idles:
	case !newWording && !falls && now.Effect != Rewrites: // a count of errors cannot fall for ever, but an id can change
		judged.progress = Repeated
	case newError,
		now.Effect == Rewrites && now.NumbersMatter && !newText: // a new fix, and the build's old error
		judged.progress = Advanced
	case (runs || now.Effect == Reads) && (newTry || now.known):
		judged.progress = Repeated
	}
	return judged
}

func (t *Tracker) assessAction(now *observation) assessment {
	newGist := t.isNew(now.Digest, now.Result.Gist)
	if now.Effect == Edits { // it may say "created" and then "updated", which is no news
		newGist = t.isNew(now.Digest, 0)
	}
	switch {
	case now.Result.Launched && newGist:
		return assessment{progress: Repeated, changed: true}
	case newGist:
		return assessment{progress: Advanced, changed: true}
	case t.lastEdit > now.before.number: // an edit that is made once more, or a check that an edit left as it was
		return assessment{progress: Stale, rule: rule.Oscillation, changed: now.edits()}
	case now.Effect == Edits, now.Result.Launched && !now.Delegates:
		return assessment{progress: Stale, rule: rule.Repeat}
	case now.slow: // a script may wait without our knowing
		return assessment{progress: Waited}
	}
	return assessment{progress: Repeated, rule: repeatOrPolling(now)}
}

// oldLines records what a read showed, and returns how many of its lines earlier reads of its subject had shown.
func (t *Tracker) oldLines(now *observation) (old int) {
	for _, line := range now.Result.Lines {
		if _, seen := t.lines.get(keyOf(now.Subject, line)); seen {
			old++
		}
	}
	for _, line := range now.Result.Lines {
		if k := keyOf(now.Subject, line); t.lines.add(k) {
			t.latestLines = withLatest(t.latestLines, k, savedLines)
		}
	}
	return old
}

func (t *Tracker) assessRead(now *observation) assessment {
	old, lines := t.oldLines(now), len(now.Result.Lines)
	allOld := old > 0 && old == lines
	newGist, newResult := t.isNew(now.Digest, now.Result.Gist), t.isNew(^now.Digest, now.Result.Digest)
	switch {
	case !newResult && now.Guessed: // it may act, or show what is not text
		return assessment{progress: Repeated, rule: repeatOrPolling(now)}
	case !newResult, now.Waits && now.Result.Empty:
		return assessment{progress: Stale, rule: repeatOrPolling(now)}
	case now.known && newGist: // even fewer lines are news, as when a queue drains
		return assessment{progress: Advanced, changed: true}
	case now.Result.Empty, allOld && lines == 1: // one line may say "nothing" in words that we do not know
		return assessment{progress: Repeated, rule: rule.NoProgress}
	case allOld && now.Waits: // another job that ended as the last one did
		return assessment{progress: Repeated, rule: rule.Polling, changed: true}
	case allOld && now.Searches:
		return assessment{progress: Stale, rule: rule.NoProgress}
	case allOld:
		return assessment{progress: Stale, rule: rule.Reread, mostlyRead: true}
	case !newGist: // only a time or an id is new
		return assessment{progress: Repeated, rule: repeatOrPolling(now), changed: true}
	}
	mostlyRead := !now.Searches && !now.Waits && old > 0 && old*100 >= mostlyReadPercent*lines
	// The first reply of a waiting call may tell of a job that finished unseen.
	return assessment{progress: Advanced, changed: now.Waits, mostlyRead: mostlyRead}
}
