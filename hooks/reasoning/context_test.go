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
			if asked(where, c.request).Feed(wrap(strings.Repeat(c.round, c.rounds*6))) == nil {
				t.Errorf("%s, %s: not cut at six times that", c.request, where)
			}
		}
	}
}

func TestARequestDoesNotLastAndExcusesNoLoopInReasoning(t *testing.T) {
	const request, other = "Print a line 900 times.", "We have 50000 users, so turn to the parser. "
	lines := strings.Repeat("A line for the test goes here.\n", 900)
	if f := asked(rule.Answer, request, other, "继续", "continue").Feed(lines); f != nil {
		t.Errorf("cut: %+v", f)
	}
	if asked(rule.Answer, request, other, other, other, other).Feed(lines) == nil {
		t.Error("the request still stands")
	}
	if asked(rule.Reasoning, request).Feed(strings.Repeat(other, 20)) == nil {
		t.Error("it excuses a cycle in reasoning")
	}
	if asked(rule.Answer, request).Feed("So."+strings.Repeat("\n", 1500)) == nil {
		t.Error("it excuses white space")
	}
}

func TestARequestedListOfWordsIsNoSalad(t *testing.T) {
	words := "Sure. " + strings.Join(newWriter(scripts[0], 1).vocabulary[:1500], " ")
	if asked(rule.Answer).Feed(words) == nil || asked(rule.Answer, "Give me 1500 random words.").Feed(words) != nil {
		t.Error("want a cut without the request, and none with it")
	}
}
