package toolcalls

import "dsh-repeat-guard/hooks/rule"

const (
	// Reads that a response has already made are stopped after two more rounds, within these bounds.
	fewestRereads, mostRereads = 8, 24
	// Calls that may act get as many as they have before a refusal at default settings, and must also
	// keep one order: the moves through a maze are few, but do not rotate.
	mostActions   = 50
	rotatingCalls = 40
)

// Batch follows the calls of one response. The zero value is ready.
type Batch struct {
	calls, distinct, spared int
	times                   memory[int]
	orders                  set
	latest                  [3]key
	// How many calls in a row were reads made before, and how many came in an order seen before.
	rereads, rotating int
}

// Add takes the next complete call, and reports a response that keeps making the same ones.
func (b *Batch) Add(config Config, call Call) *rule.Finding {
	if config.Off.Has(rule.CallFlood) || config.exempts(call.Tool) {
		return nil
	}
	times, known := b.times.get(key(call.Digest))
	b.times.put(key(call.Digest), times+1, rememberedCalls)
	if config.covers(times, b.spared) {
		b.spared++
		return nil
	}
	b.calls++
	if !known {
		b.distinct++
	}
	if b.rereads++; !known || call.mayAct() || call.Sleep > 0 {
		b.rereads = 0
	}

	order := key(call.Digest)
	for _, earlier := range b.latest {
		order = keyOf(uint64(order), uint64(earlier))
	}
	b.latest = [...]key{key(call.Digest), b.latest[0], b.latest[1]}
	if b.rotating++; b.orders.add(order) && call.Effect != Idles {
		b.rotating = 0
	}

	if b.rereads < min(max(2*b.distinct, fewestRereads), mostRereads) && (b.calls < mostActions || b.rotating < rotatingCalls) {
		return nil
	}
	return &rule.Finding{Rule: rule.CallFlood, Certain: true, Times: b.calls + b.spared, Tool: call.Tool}
}
