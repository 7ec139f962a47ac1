package toolcalls

import (
	"encoding/base64"
	"encoding/binary"
)

// How many of the latest are saved: every call of the longest cycle with its results, and a long read.
const savedCalls, savedResults, savedLines = longestCycle, 5 * longestCycle, 512

func withLatest(list []key, k key, most int) []key { return append(list[max(0, len(list)+1-most):], k) }

// Saved returns a few kilobytes of digests and counters, from which Restore makes a tracker that judges alike.
func (t *Tracker) Saved() string {
	if t.calls == 0 {
		return ""
	}
	c := codec{data: make([]byte, 0, 4096)}
	t.code(&c)
	return base64.StdEncoding.EncodeToString(c.data)
}

// Restore returns the tracker that was saved, or a new one if the text is empty or damaged.
func Restore(saved string) (t Tracker) {
	data, err := base64.StdEncoding.DecodeString(saved)
	c := codec{data: data, reading: true}
	if t.code(&c); err != nil || c.damaged {
		return Tracker{}
	}
	for _, k := range t.latestResults {
		t.results.add(k)
	}
	for _, k := range t.latestLines {
		t.lines.add(k)
	}
	return t
}

// code lists what is saved, once for both directions.
func (t *Tracker) code(c *codec) {
	code(c, &t.calls, &t.advances, &t.lastChange, &t.lastAction, &t.lastEdit, &t.spared)
	for _, s := range []*streak{&t.failures, &t.fruitless, &t.rereads, &t.idles, &t.onSubject} {
		code(c, &s.steps, &s.latest)
	}
	code(c, &t.subject)
	for i := range longestCycle {
		code(c, &t.cycles.recent[i])
		code(c, &t.cycles.matches[i])
	}
	for _, list := range []*[]key{&t.latestCalls, &t.latestResults, &t.latestLines} {
		count := uint16(len(*list))
		if code(c, &count); c.reading {
			*list = make([]key, count)
		}
		for i := range *list {
			code(c, &(*list)[i])
		}
	}
	for _, call := range t.latestCalls {
		r, _ := t.runs.get(call)
		code(c, &r.leastFigures)
		code(c, &r.result)
		code(c, &r.ending)
		code(c, &r.times, &r.timesSinceAdvance, &r.spared, &r.number, &r.step, &r.advances)
		if code(c, &r.ended, (*int64)(&r.timeout)); c.reading {
			t.runs.put(call, r, rememberedCalls)
		}
	}
}

// codec writes numbers to data, or reads them from it.
type codec struct {
	data             []byte
	reading, damaged bool
}

func code[N int | int64 | uint16 | key | ending](c *codec, numbers ...*N) {
	for _, number := range numbers {
		if !c.reading {
			c.data = binary.AppendUvarint(c.data, uint64(*number))
		} else if value, size := binary.Uvarint(c.data); size > 0 {
			*number, c.data = N(value), c.data[size:]
		} else {
			c.damaged = true
		}
	}
}
