package toolcalls

const (
	ruleNoProgress = "no-progress"
	// Three empty searches are an ordinary way to check that a name is gone.
	noProgressTimes = 4
)

// fruitlessRun counts consecutive calls of one tool that came back with the same unhelpful result.
type fruitlessRun struct {
	calls  int
	varied bool // the latest call's arguments differ from those before it
}

func (r *fruitlessRun) add(now, previous observation) {
	// "No results for x" and "No results for y" are the same result.
	same := now.result == previous.result || now.nothing && previous.nothing
	switch {
	case !mayBeFruitless(now):
		*r = fruitlessRun{}
	case now.tool == previous.tool && same:
		*r = fruitlessRun{calls: r.calls + 1, varied: now.call != previous.call}
	default:
		*r = fruitlessRun{calls: 1}
	}
}

func (r *fruitlessRun) stuck() bool { return r.varied && r.calls >= noProgressTimes }

// mayBeFruitless tells a result that disappoints from one that confirms: silence from mkdir and "ok"
// from an edit are success, however often they come.
func mayBeFruitless(now observation) bool {
	switch {
	case now.waits || now.effect == edits:
		return false
	case now.searches:
		return true // the same hits for another query add nothing
	case now.effect == reads:
		return now.blank || now.nothing
	}
	return now.nothing
}
