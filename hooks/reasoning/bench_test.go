package reasoning

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// mixedText is healthy reasoning of exactly size characters: prose with some code and arithmetic.
func mixedText(s script, size int) string {
	w := newWriter(s, 1)
	text := until(size, func(i int) string {
		return w.prose(2000) + fenced(goCode(w, 1)) + fmt.Sprintf("%d * 17 = %d\n\n", i, i*17)
	})
	return string([]rune(text)[:size])
}

func inPieces(text string, size func() int) []string {
	var pieces []string
	start, left := 0, size()
	for i := range text {
		if left == 0 {
			pieces, start, left = append(pieces, text[start:i]), i, size()
		}
		left--
	}
	return append(pieces, text[start:])
}

// BenchmarkFeed runs every rule on 4-character chunks. One operation is one whole stream.
func BenchmarkFeed(b *testing.B) {
	rules := Compile(defaults())
	for _, s := range scripts[:2] {
		for _, size := range []int{1e4, 1e5, 1e6, 1e7} {
			b.Run(fmt.Sprintf("%s/%d", s.name, size), func(b *testing.B) {
				chunks := inPieces(mixedText(s, size), func() int { return 4 })
				b.ReportAllocs()
				for b.Loop() {
					d := rules.reasoningBlock()
					for _, chunk := range chunks {
						if v := d.Feed(chunk); v != nil {
							b.Fatalf("cut healthy text: %+v", v)
						}
					}
				}
				b.ReportMetric(float64(size)*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mchars/s")
			})
		}
	}
}

// BenchmarkStreamMemory reports the live heap of each of many open streams.
func BenchmarkStreamMemory(b *testing.B) {
	rules := Compile(defaults())
	for _, s := range scripts[:2] {
		for _, size := range []int{1e2, 1e3, 1e4, 1e5, 1e6} {
			b.Run(fmt.Sprintf("%s/%d", s.name, size), func(b *testing.B) {
				text := mixedText(s, size)
				for b.Loop() {
					open := make([]*Detector, min(200, 2e7/size))
					before := liveHeap()
					for i := range open {
						open[i] = rules.reasoningBlock()
						open[i].Feed(text)
					}
					b.ReportMetric((liveHeap()-before)/float64(len(open))/1024, "KiB/stream")
					runtime.KeepAlive(open)
				}
			})
		}
	}
}

func TestChunksOfALongStreamAllocateNothing(t *testing.T) {
	const rounds, chunksPerRound = 20, 2000
	d := Compile(defaults()).reasoningBlock()
	d.Feed(newWriter(scripts[0], 2).prose(100000))
	chunks := inPieces(mixedText(scripts[1], 4*chunksPerRound*(rounds+1)), func() int { return 4 })
	// The average is rounded down, so a stray allocation by the runtime does not count.
	allocations := testing.AllocsPerRun(rounds, func() {
		for _, chunk := range chunks[:chunksPerRound] {
			d.Feed(chunk)
		}
		chunks = chunks[chunksPerRound:]
	})
	if allocations != 0 || d.Feed("") != nil {
		t.Errorf("%v allocations a round, verdict %+v", allocations, d.Feed(""))
	}
}

// BenchmarkLoops reads a million characters of old blocks.
func BenchmarkLoops(b *testing.B) {
	rules := Compile(defaults())
	for name, text := range map[string]string{
		"healthy": mixedText(scripts[0], 1e6),
		"song":    repeating("Let me go.\n\nLet me run.\n\n")(nil, 1e6),
		"cycle":   cycleOf(300)(newWriter(scripts[0], 1), 1e6),
		"flood":   strings.Repeat("!", 1e6),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rules.Loops(Block{}, text)
			}
		})
	}
}

// BenchmarkLoopsOfAHistory reads 200 blocks of 9,500 characters, each a thought and then a loop.
func BenchmarkLoopsOfAHistory(b *testing.B) {
	rules, w := Compile(defaults()), newWriter(scripts[0], 1)
	blocks := []string{w.prose(500) + repeating("Let me go.\n\nLet me run.\n\n")(w, 9000), w.prose(500) + repeating(w.sentence())(w, 9000)}
	for b.Loop() {
		for i := range 200 {
			if rules.Loops(Block{}, blocks[i%2]) == nil {
				b.Fatal("no loop was found")
			}
		}
	}
}

// BenchmarkContext adds one message of 20,000 characters to a session that holds millions, and reports what that keeps.
func BenchmarkContext(b *testing.B) {
	for _, s := range scripts[:2] {
		b.Run(s.name, func(b *testing.B) {
			history, message := mixedText(s, 1e6), mixedText(s, 2e4)
			before, context := liveHeap(), &Context{}
			context.AddRequest(history)
			context.AddSource(history)
			size := liveHeap() - before
			for b.Loop() {
				context.AddSource(message)
			}
			b.ReportMetric(size/1024, "KiB/session")
			runtime.KeepAlive(history)
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
