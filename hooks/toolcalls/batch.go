package toolcalls

import "dsh-repeat-guard/hooks/rule"

const (
	// Reads that a response has already made are stopped after two more rounds, within these bounds.
	fewestRereads, mostRereads = 8, 24
	// Calls that may act get the room that they have before a refusal at default settings, and must also
	// keep one order: the moves through a maze are few, but do not rotate.
	roomForActions = 50
	rotatingCalls  = 40
)

// Batch follows the calls of one response. The zero value is ready.
type Batch struct {
	calls, distinct int
	times           memory[int]
	orders          set
	latest          [3]uint64
	// How many calls in a row were reads made before, and how many came in an order seen before.
	rereads, rotating int
}

// Add takes the next complete call, and reports a response that keeps making the same ones.
func (b *Batch) Add(config Config, call Call) *rule.Finding {
	if config.Off.Has(rule.CallFlood) || config.exempts(call) {
		return nil
	}
	b.calls++
	times, known := b.times.get(call.Digest)
	b.times.put(call.Digest, times+1, rememberedCalls)
	if !known {
		b.distinct++
	}
	if b.rereads++; !known || call.mayAct() || call.Sleep > 0 {
		b.rereads = 0
	}

	order := call.Digest
	for _, earlier := range b.latest {
		order = pair(order, earlier)
	}
	b.latest = [...]uint64{call.Digest, b.latest[0], b.latest[1]}
	if b.rotating++; b.orders.add(order, rememberedCalls) && call.Effect != Idles {
		b.rotating = 0
	}

	if b.rereads < min(max(2*b.distinct, fewestRereads), mostRereads) && (b.calls < roomForActions || b.rotating < rotatingCalls) {
		return nil
	}
	return &rule.Finding{Rule: rule.CallFlood, Certain: true, Times: b.calls, Tool: call.Tool}
}
