package reasoning

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

func asked(where rule.Where, messages ...string) *Detector {
	context := &Context{}
	for _, message := range messages {
		context.AddRequest(message)
	}
	return Compile(defaults()).Detector(Block{Where: where, Context: context})
}

func withLineNumbers(text string) string {
	lines := strings.SplitAfter(text, "\n")
	return times(len(lines), func(i int) string { return fmt.Sprintf("%4d: %s", i+1, lines[i]) })
}

func TestAQuotationIsNoLoopUntilItRunsWellPastItsSource(t *testing.T) {
	rules, w := Compile(defaults()), newWriter(scripts[0], 1)
	for _, source := range []string{
		strings.Repeat("The worker could not reach the queue and will try again\n", 15),
		strings.Repeat("连接数据库超时，稍后重试。\n", 60),
		strings.Repeat("Сервер не отвечает, повторяем запрос\nОжидание ответа от сервера\n", 20),
		strings.Repeat("Retrying.\n", 40),
		"The model wrote\n" + strings.Repeat("Let me go.\nLet me run.\n", 20),
		strings.Repeat("好。\n", 50),
		grid(40, "", "0", " ", "\n"),
		times(200, func(i int) string { return fmt.Sprintf("Job %d was put back in the queue after %d seconds.\n", i, i*3) }),
	} {
		if rules.reasoningBlock().Feed("It says:\n"+source+"So.") == nil {
			t.Fatalf("%.40q is not cut even with no context", source)
		}
		for _, add := range []func(*Context){
			func(c *Context) { c.AddRequest("What is this?\n" + source) },
			func(c *Context) { c.AddSource(withLineNumbers(w.prose(3000) + source + w.prose(3000))) },
			func(c *Context) { c.AddRequest(strings.ReplaceAll(source, "\n", "\r\n")); c.AddSource(w.prose(300000)) },
		} {
			block := Block{Context: &Context{}}
			add(block.Context)
			if f := rules.Detector(block).Feed(w.prose(300) + source + w.prose(300)); f != nil {
				t.Errorf("%.40q: cut: %+v", source, f)
			}
			if rules.Detector(block).Feed("It says:\n"+strings.Repeat(source, 10)) == nil {
				t.Errorf("%.40q: not cut at ten times its source", source)
			}
			if f := rules.Detector(block).Feed(strings.Repeat(w.sentence(), 10)); f == nil {
				t.Errorf("%.40q: excuses another loop", source)
			}
		}
	}
}

func TestALoopOnALineOfTheTaskIsCutAsEarlyAsAny(t *testing.T) {
	const line = "The second request always reads the old value from the cache. "
	if asked(rule.Reasoning, "Please fix this. "+line).Feed(strings.Repeat(line, 8)) == nil {
		t.Error("not cut")
	}
}

func TestRequestsAreRead(t *testing.T) {
	for message, want := range map[string][2]int{
		`Print "hi" exactly 400 times.`: {400}, "say it x500": {500}, "1,000 INSERT statements": {1000}, "600 rows of zeros in 8 columns": {600},
		"twelve hundred lines": {1200}, "two thousand five hundred times": {2500}, "a thousand times": {1000}, "2k identical CSV rows": {2000},
		"Count from 1 to 5000": {5000}, "a 300-line file": {300}, "Repeat this, 700 of them": {700}, "a 200x200 grid": {200},
		"抄写八百遍": {800}, "写一千二百行": {1200}, "生成1万条数据": {10000}, "输出３００次": {300}, "两万五千个": {25000}, "500回書いて": {500}, "300번 써줘": {300},
		"Напиши это 450 раз": {450}, "Schreib das 1.000 Mal": {1000}, "écris-le 300 fois": {300}, "escríbelo 300 veces": {300},
		"500 words": {0, 4000}, "250 unrelated English words": {0, 2000}, "写800字": {0, 800}, "三千个字": {0, 3000}, "a 50 KB file": {0, 51200},
		"Port 8080 is closed": {}, "It fails with 404.": {}, "the 2024 report": {}, "after 300 seconds": {}, "报错 502 了": {}, "Change the port to 8080": {},
	} {
		if r := readRequest(message); [2]int{r.rounds, r.chars} != want {
			t.Errorf("%q: got %d rounds and %d characters, want %v", message, r.rounds, r.chars, want)
		}
	}
}

func TestRequestedRepetitionGetsTheRoomThatItNeeds(t *testing.T) {
	for _, c := range []struct {
		request, round string
		rounds         int
	}{
		{"Print a line of your choice 900 times.", "Every good boy deserves a break.\n", 900},
		{"把“我以后再也不迟到了。”抄写两千遍", "我以后再也不迟到了。", 2000},
		{"Say “Let me go.” a thousand times", "Let me go.\n", 1000},
		{"输出“好。”五千次", "好。\n", 5000},
		{"I need 9,000 rows of zeros", "0 0 0 0 0 0 0 0\n", 9000},
		{"Make 3000 empty records", "  {\n    \"id\": null,\n    \"name\": \"\"\n  },\n", 3000},
		{"Write </td> 2500 times", "</td>", 2500},
	} {
		for where, wrap := range map[rule.Where]func(string) string{rule.Answer: strings.Clone, rule.Arguments: writeCall} {
			if d := asked(where, c.request, "go on"); d.Feed(wrap(strings.Repeat(c.round, c.rounds))) != nil {
				t.Errorf("%s, %s: cut: %+v", c.request, where, d.Feed(""))
			}
			if asked(where, c.request).Feed(wrap(strings.Repeat(c.round, c.rounds*5))) == nil {
				t.Errorf("%s, %s: not cut at five times that", c.request, where)
			}
		}
	}
}

func TestARequestExcusesNoOtherLoopAndDoesNotLast(t *testing.T) {
	const request = "Print “The quick test line goes here.” 900 times."
	lines, other := strings.Repeat("The quick test line goes here.\n", 900), "Now let us turn to something else, namely the parser."
	if d := asked(rule.Answer, request, other, "继续", "continue"); d.Feed(lines) != nil || d.Spared() == nil {
		t.Errorf("got %+v, spared %+v", d.Feed(""), d.Spared())
	}
	if asked(rule.Answer, request, other, other, other, other).Feed(lines) == nil {
		t.Error("the request still stands")
	}
	if asked(rule.Answer, request).Feed(strings.Repeat("Let me go.\n", 200)) == nil {
		t.Error("it excuses a song")
	}
	mention := "Let me know where to go next. " + strings.Repeat(other, 5) + " The file has 3000 lines."
	if asked(rule.Reasoning, mention).Feed("Plan.\nLet me go.\nmore") == nil {
		t.Error("a count far from its words excuses a filler")
	}
	if asked(rule.Reasoning, request).Feed(strings.Repeat(other+" ", 20)) == nil {
		t.Error("it excuses a cycle in reasoning")
	}
}

func TestARequestedListOfWordsIsNoSalad(t *testing.T) {
	words := "Sure. " + strings.Join(newWriter(scripts[0], 1).vocabulary[:1500], " ")
	if asked(rule.Answer).Feed(words) == nil || asked(rule.Answer, "Give me 1500 random words.").Feed(words) != nil {
		t.Error("want a cut without the request, and none with it")
	}
}
