package reasoning

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

// loopShape makes a loop of at least size characters.
type loopShape struct {
	name   string
	rule   *rule.Rule
	within int // characters from its start to the cut, outside a fence
	make   func(w *writer, size int) string
}

func repeating(unit string) func(*writer, int) string {
	return func(_ *writer, size int) string { return until(size, func(int) string { return unit }) }
}

func cycleOf(period int) func(*writer, int) string {
	return func(w *writer, size int) string { return repeating(w.prose(period))(w, size) }
}

const anotherAngle, longLeadIn = "another angle", "a long lead-in to every thought"

// Every shape must also be caught in a code fence and in an answer, unless it is listed here.
var (
	proseOnly     = map[string]bool{anotherAngle: true, longLeadIn: true}
	reasoningOnly = map[string]bool{anotherAngle: true}
)

var loopShapes = []loopShape{
	{"singing on lines", rule.Singing, 400, func(w *writer, size int) string {
		return until(size, func(int) string { return pick(w, w.fillers) + "\n\n" })
	}},
	{"singing inline", rule.Singing, 400, func(w *writer, size int) string {
		return until(size, func(int) string { return pick(w, w.fillers) + w.space })
	}},
	{"singing in bold with CRLF", rule.Singing, 600, func(w *writer, size int) string {
		return until(size, func(int) string { return "**" + pick(w, w.fillers) + "**\r\n\r\n" })
	}},
	{"singing from a pool of two", rule.Singing, 400, func(w *writer, size int) string {
		return until(size, func(int) string { return pick(w, w.fillers[:2]) + "\n" })
	}},
	{"singing with new sentences", rule.Singing, 1000, func(w *writer, size int) string {
		return until(size, func(i int) string {
			if i%12 == 11 {
				return w.sentence() + "\n"
			}
			return pick(w, w.fillers) + "\n"
		})
	}},
	{"singing between every two sentences", rule.Singing, 12000, func(w *writer, size int) string {
		return until(size, func(int) string {
			return w.sentence() + "\n" + pick(w, w.fillers) + "\n" + pick(w, w.fillers) + "\n"
		})
	}},
	{"one sentence", rule.Cycle, 700, func(w *writer, size int) string { return repeating(w.sentence())(w, size) }},
	{"period 600", rule.Cycle, 2500, cycleOf(600)},
	{"period 3,000", rule.Cycle, 8000, cycleOf(3000)},
	{"period 10,000", rule.Cycle, 23000, cycleOf(10000)},
	{"one letter", rule.Flood, 1500, func(w *writer, size int) string { return strings.Repeat(string(w.letters[0]), size) }},
	{"one symbol", rule.Flood, 1500, repeating("!")},
	{"one digit", rule.Flood, 1500, repeating("0")},
	{"one emoji", rule.Flood, 1500, repeating("🎉")},
	{"a joined emoji", rule.Flood, 1500, repeating("👩\u200d💻 ")},
	{"a few emoji, shuffled", rule.Flood, 7000, func(w *writer, size int) string {
		return until(size, func(int) string { return pick(w, []string{"🎉", "✨", "🚀", "😀"}) })
	}},
	{"a few words between commas", rule.Flood, 3000, func(w *writer, size int) string {
		return until(size, func(int) string {
			return pick(w, []string{"好，", "做，", "写，", "来，", "去，", "开始，", "调用，"})
		})
	}},
	{"one tag", rule.Flood, 2500, repeating("</result>\n")},
	{"white space", rule.Flood, 2000, repeating(" \n")},
	{"a word changed", rule.NearRepeat, 5000, func(w *writer, size int) string {
		passage := w.words(60)
		return until(size, func(int) string {
			passage[w.IntN(len(passage))] = w.word()
			return w.join(passage[:20]) + w.join(passage[20:40]) + w.join(passage[40:]) + "\n\n"
		})
	}},
	{"one slot refilled", rule.NearRepeat, 6000, func(w *writer, size int) string {
		passage := w.words(36)
		return until(size, func(int) string {
			passage[20] = w.word()
			return w.join(passage) + "\n\n"
		})
	}},
	{longLeadIn, rule.NearRepeat, 12000, func(w *writer, size int) string {
		leadIn := strings.Join(w.words(24), w.space) + w.space
		return until(size, func(int) string { return leadIn + w.join(w.words(8)) })
	}},
	{"shuffled sentences", rule.NearRepeat, 10000, func(w *writer, size int) string {
		var pool []string
		for range 15 {
			pool = append(pool, w.sentence())
		}
		return until(size, func(int) string { return pick(w, pool) })
	}},
	{"a running number", rule.Counter, 9000, func(w *writer, size int) string {
		return until(size, func(i int) string { return fmt.Sprintf(w.template+"\n", i+1) })
	}},
	{"a number running down inline", rule.Counter, 9000, func(w *writer, size int) string {
		return until(size, func(i int) string { return fmt.Sprintf(w.template+w.space, 900000-7*i) })
	}},
	{"a step number", rule.Counter, 1500, func(w *writer, size int) string {
		step := w.sentence()
		return until(size, func(i int) string { return fmt.Sprintf("**Step %d:** %s\n\n", i+85, step) })
	}},
	{"a step number as a heading", rule.Counter, 1600, func(w *writer, size int) string {
		step := w.sentence()
		return until(size, func(i int) string { return fmt.Sprintf("### Step %d\n\n%s\n```\nmake\n```\n", i+1, step) })
	}},
	{"a numbered list going round", rule.Counter, 2000, func(w *writer, size int) string {
		items := []string{w.join(w.words(7)), w.join(w.words(7)), w.join(w.words(7))}
		return until(size, func(i int) string { return fmt.Sprintf("%d. %s\n", i+1, items[i%3]) })
	}},
	{"a numbered indent that deepens", rule.Counter, 1500, func(w *writer, size int) string {
		step := w.sentence()
		return until(size, func(i int) string { return fmt.Sprintf("%*s- 第%d步，%s\n", 2*i, "", i+1, step) })
	}},
	{"a template with a formula in it", rule.Counter, 6000, func(w *writer, size int) string {
		rest := w.sentence()
		return until(size, func(i int) string { return fmt.Sprintf("With %d rows there would be %d cells. %s\n", 2*i, 6*i, rest) })
	}},
	{"derived numbers", rule.Counter, 5000, func(_ *writer, size int) string {
		return until(size, func(i int) string {
			return fmt.Sprintf("What about (len + %d) / 2, which for 16 is %d.\n\n", i, (16+i)/2)
		})
	}},
	{"numbers that climb unevenly", rule.Counter, 2500, func(w *writer, size int) string {
		return until(size, func(i int) string { return fmt.Sprint(10*i+w.IntN(9), " ") })
	}},
	{"a few Latin words shuffled", rule.Flood, 2600, func(w *writer, size int) string {
		return until(size, func(int) string { return pick(w, []string{"sure, ", "send it ", "next, ", "fine ", "call, ", "then "}) })
	}},
	{"dozens of words shuffled", rule.Flood, 3000, func(w *writer, size int) string {
		stock := newWriter(scripts[0], w.Uint64()).vocabulary[:50]
		return until(size, func(int) string { return pick(w, stock) + " " })
	}},
	{"one intention reworded", rule.Rewording, 14000, func(w *writer, size int) string {
		if w.script.name == "Japanese" { // made-up kana have no usual neighbours, as real ones do
			w = newWriter(scripts[1], 1)
		}
		stock := w.vocabulary[:60]
		return until(size, func(int) string {
			return w.join(strings.Fields(times(9, func(int) string { return pick(w, stock) + " " })))
		})
	}},
	{anotherAngle, rule.Rewording, 9000, func(w *writer, size int) string {
		opening := strings.Join(w.words(40/w.wordSize+4), w.space) + w.space
		return until(size, func(int) string {
			return opening + w.join(w.words(60/w.wordSize)) + w.join(w.words(60/w.wordSize)) + "\n\n"
		})
	}},
	{"one intention reworded around symbols", rule.Rewording, 14000, func(w *writer, size int) string {
		stock := newWriter(scripts[0], w.Uint64()).vocabulary[:60]
		return until(size, func(int) string {
			return times(9, func(int) string { return pick(w, stock) + pick(w, []string{" ", " + ", " = "}) }) + "so. "
		})
	}},
	{"word salad", rule.Gibberish, 4500, func(w *writer, size int) string {
		words := newWriter(scripts[w.IntN(2)*4], w.Uint64()).vocabulary
		return until(size, func(i int) string { return words[i%len(words)] + " " })
	}},
	{"words run together", rule.Gibberish, 4500, func(w *writer, size int) string {
		return until(size, func(int) string { return string(pick(w, span('a', 26))) })
	}},
	{"tokens of many scripts", rule.Gibberish, 3000, func(w *writer, size int) string {
		writers := allWriters(w.Uint64())
		return until(size, func(int) string { return pick(w, writers).word() + pick(w, []string{"", "", " ", " ", ",", "()"}) })
	}},
	{"a mush of punctuation", rule.Gibberish, 3500, func(w *writer, size int) string {
		return until(size, func(int) string { return string(pick(w, []rune("?!.,:;'()…— \n"))) })
	}},
	{"bare numbers", rule.Counter, 3000, func(_ *writer, size int) string {
		return until(size, func(i int) string { return fmt.Sprintf("%d, ", i) })
	}},
	{"a running number in a paragraph", rule.Counter, 11000, func(w *writer, size int) string {
		rest := w.sentence()
		return until(size, func(i int) string { return fmt.Sprintf(w.template, i) + w.space + rest + "\n\n" })
	}},
	{"numbers with no order", rule.Counter, 11000, func(w *writer, size int) string {
		return until(size, func(int) string { return fmt.Sprintf(w.template+"\n", w.IntN(1e6)) })
	}},
	{"a Chinese ordinal", rule.Counter, 1500, func(_ *writer, size int) string {
		digits := []rune("零一二三四五六七八九")
		return until(size, func(i int) string {
			return fmt.Sprintf("第%c百%c十%c遍核对，结果不变。\n", digits[1+i/100%9], digits[i/10%10], digits[i%10])
		})
	}},
	{"a step number among numbers that alternate", rule.Counter, 1500, func(_ *writer, size int) string {
		return until(size, func(i int) string {
			return fmt.Sprintf("%d. Carry 2 crates of apples over to shed %d and come back.\n", i+1, 40+i%2*30)
		})
	}},
	{"Chinese numerals", rule.Counter, 11000, func(_ *writer, size int) string {
		digits := []rune("零一二三四五六七八九")
		return until(size, func(i int) string {
			return fmt.Sprintf("共%c千%c百%c十%c遍核对，结果不变。\n", digits[1+i/1000%9], digits[i/100%10], digits[i/10%10], digits[i%10])
		})
	}},
}

func eachScript(t *testing.T, name string, test func(t *testing.T, w *writer)) {
	for i, s := range scripts {
		t.Run(name+"/"+s.name, func(t *testing.T) { test(t, newWriter(s, uint64(i+len(name)))) })
	}
}

func TestLoopsAreCaughtAfterAHealthyStart(t *testing.T) {
	rules := Compile(listFree())
	for _, shape := range loopShapes {
		eachScript(t, shape.name, func(t *testing.T, w *writer) {
			for _, size := range []int{200, 40000} {
				start := w.prose(size)
				onset := length(start)
				v := rules.reasoningBlock().Feed(start + shape.make(w, shape.within))
				if v == nil {
					t.Fatalf("not cut within %d characters", shape.within)
				}
				// A short sentence, repeated, is singing too, and small changes may leave a stretch verbatim or pass for other angles.
				if v.Rule != shape.rule && (shape.rule != rule.Cycle || v.Rule != rule.Singing) && (shape.rule != rule.NearRepeat || v.Rule != rule.Cycle && v.Rule != rule.Rewording) {
					t.Errorf("got %+v, want rule %s", v, shape.rule.ID)
				}
				if v.Keep < onset-len("\n\n") {
					t.Errorf("keeps %d of %d healthy characters", v.Keep, onset)
				}
				if v.Times == 1 || v.Sample == "" || length(v.Sample) > sampleSize {
					t.Errorf("does not say what repeated: %+v", v)
				}
			}
		})
	}
}

func TestLoopsAreCaughtInAnUnclosedFence(t *testing.T) {
	rules := Compile(defaults())
	for _, shape := range loopShapes {
		if proseOnly[shape.name] {
			continue
		}
		eachScript(t, shape.name, func(t *testing.T, w *writer) {
			start := w.prose(500) + "```go\nfunc main() {\n"
			v := rules.reasoningBlock().Feed(start + shape.make(w, 8*shape.within))
			if v == nil || v.Keep < length(start)-len("\n\n") {
				t.Errorf("got %+v for a loop that starts at %d", v, length(start))
			}
		})
	}
}

func TestKeepIsWhereTheFirstRepeatBegins(t *testing.T) {
	eachScript(t, "cycle", func(t *testing.T, w *writer) {
		start, passage := w.prose(1000), w.prose(400)
		v := Compile(listFree()).reasoningBlock().Feed(start + strings.Repeat(passage, 5))
		if want := length(start + passage); v == nil || v.Keep != want {
			t.Errorf("got %+v, want to keep %d", v, want)
		}
	})
}
