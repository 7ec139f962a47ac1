package stalls

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

const (
	thought  = "The port is set in two places.\n"
	dsmlCall = "<｜DSML｜function_calls>\n<｜DSML｜invoke name=\"read\">\n<｜DSML｜parameter name=\"file_path\" string=\"true\">a.go</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>"
	qwenCall = "<tool_call>\n{\"name\": \"read\", \"arguments\": {\"file_path\": \"a.go\"}}\n</tool_call>"
)

var (
	announcements = []string{
		"Let me look at the router.", "The port is wrong. I'll fix it now.", "Found it, so I’m going to patch `main.go`.",
		"Now I need to update the tests.", "Let me check if the server is up.", "Why does it fail? Let me dig in.", "Next, let's run the tests!",
		"**Let me re-run the build.**", "Let me simplify the test", "Running the tests now.", "Checking the logs...", "I will now read your config for you.",
		"Summary so far:\n\n- a\n- b\n\nNow the second file:", "Done with a.\r\n\r\nI'll go ahead and edit b.\r\n",
		"You're right, let me fix it.", "I need to read the config first.", "你说得对，我马上改。", "目录已经看过了，接下来我来修改配置。", "我需要先查看一下配置文件。", "正在读取文件……",
		"让我看看日志。", "找到原因了，我来修改一下配置。", "好的，我现在就帮你运行测试。", "接下來我會檢查設定檔。", "先看一下目录结构。", "让我先停止服务器，然后再运行测试。", "下面修改入口文件：",
		"Ahora voy a revisar el archivo.", "Je vais ouvrir le fichier.", "次に設定ファイルを確認します。", "Сейчас я проверю файл.", "Ich öffne die Datei:",
	}
	textCalls = []string{
		dsmlCall, "Reading it.\n\n" + qwenCall, "Reading it." + qwenCall + "\nThe file should show the port.",
		strings.ReplaceAll(dsmlCall, "｜", "|"), strings.ReplaceAll(dsmlCall, "｜", "｜｜"), strings.ReplaceAll(dsmlCall, "｜", " | "),
		strings.ReplaceAll(dsmlCall, "｜DSML｜", ""), dsmlCall[:90], "好的。\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>\n", "a.go\n</parameter>\n</function>",
		"<function=read>\n<parameter=file_path>\na.go\n</parameter>\n</function>", "<tool_call>read\n<arg_key>path</arg_key><arg_value>a</arg_value>",
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{}<｜tool▁call▁end｜>", `[TOOL_CALLS] [{"name": "read"}]`,
		"<tool_call>\n<function=write>\n" + strings.Repeat("A line.\n```go\nx := 1\n```\n", 4000) + "</function>\n</tool_call>",
	}
	nonAnswers = []string{
		"…", "...", " . ", "(no content)", "[empty response]", "（空）", "</think>\n", "<｜end▁of▁sentence｜>",
		strings.Repeat("OK.\nLet me do it.\n", 8), thought + strings.Repeat("好。执行。开始。", 30), strings.Repeat("Vamos. Ahora sí. ", 20) + "Vam",
		strings.Repeat("好的\n我来写\n", 10),
	}
	answers = []string{
		"Done.", "OK", "None", "42", "[]", "👍", "The port is 80. Let me know if you want it changed.", "Shall I open it?", "I can fix it if you like.",
		"Let me check. The port is 80.", "Send me the log. I'll take a look.", "I'll run the migration once you confirm.", "I'll check back in ten minutes.",
		"The build is running. I'll read its output when it ends.", "I'll leave the tests as they are.", "I'll use tabs from now on.", "Please paste the error here:",
		"Next steps:\n\n1. Review the diff\n2. I'll update the docs", "Run this:\n\n```sh\nmake # now run:\n```", "The sandbox would not let me write there.",
		"It prints \"Let me check the file.\"", "> Let me open it.", "The line ends in `else:`", "Let me be clear: nothing was deleted.", "Running the tests takes a minute.",
		"Testing the parser showed no fault.", "Building the image failed", "I'll see what I can do next round.", "Fixed. Let's hope it holds.",
		"已修复，请重启服务。", "需要我继续修改吗？", "确认之后我再修改。", "如果没问题，我就开始部署。", "我先检查了日志，原因是端口被占用。", "现在可以运行测试了。", "请把报错发给我：",
		"接下来你可以修改配置。", "在我看来，这个改动是安全的。", "把日志发给我，我来看看。", "这个结果让我确认问题不在前端。", "Voy a revisarlo cuando me lo envíes.",
		"It looks like this:\n\n```xml\n" + qwenCall + "\n```", "~~~\n" + dsmlCall, "````md\n```\n" + qwenCall + "\n```\n````", "Qwen wraps calls in <tool_call> tags.",
		"The parser now strips `</tool_call>`", "<config>\n<parameter name=\"a\">1</parameter>", "The log shows <invoke name=\"read\"> twice, which explains it.",
		strings.Repeat("PASS\n", 40), strings.Repeat("OK\n", 30), strings.Repeat("Yes.\n", 20), strings.Repeat("0,0,0\n", 50),
		"Up. Left. Up. Up. Right. Down. Left. Left. Up. Down. Right. Up. Right. Right. Down. Up. Left. Down. Down. Left. Up. Right.",
		"```\n" + strings.Repeat("Let me go.\n", 30) + "```",
	}
)

func judge(reasoning, answer string, facts Facts) *rule.Finding {
	var reply Reply
	reply.Read(rule.Reasoning, reasoning)
	reply.Read(rule.Answer, answer)
	return reply.Judge(facts, nil)
}

func idOf(finding *rule.Finding) string {
	if finding == nil {
		return ""
	}
	return finding.Rule.ID
}

func TestAnswers(t *testing.T) {
	facts := Facts{Request: Hear("Fix the port."), AfterToolResult: true}
	for want, texts := range map[string][]string{"announced": announcements, "text-call": textCalls, "no-answer": nonAnswers, "": answers} {
		for _, answer := range texts {
			got := judge(thought, answer, facts)
			if idOf(got) != want || got != nil && got.Certain == (want == "announced") {
				t.Errorf("%.100q: got %q, want %q", answer, idOf(got), want)
			}
			var reply Reply
			if reply.Read(rule.Answer, answer); got != nil && reply.Judge(facts, rule.Off{got.Rule.Switch: true}) != nil && want != "text-call" {
				t.Errorf("%.100q: found though switched off", answer)
			}
		}
	}
}

func TestHowAStepEnded(t *testing.T) {
	afterResult, atLimit := Facts{AfterToolResult: true}, Facts{AtOutputLimit: true}
	for _, c := range []struct {
		reasoning, answer string
		facts             Facts
		want              string
	}{
		{thought, "", Facts{}, "unfinished"},
		{thought, "\n\u200b", afterResult, "unfinished"},
		{thought, "", atLimit, "output-limit"},
		{thought, "Let me open", atLimit, ""},
		{"", "\n\n", afterResult, "no-answer"},
		{"", "", Facts{}, ""},
		{"", "…", Facts{}, "no-answer"},
		{"", ".", Facts{}, ""},
		{thought + dsmlCall, "", afterResult, "text-call"},
		{thought + qwenCall, "I have read it.", afterResult, "text-call"},
		{thought + "</tool_call>", "", afterResult, "text-call"},
		{qwenCall + "\nNo, I know the port already.", "It is 80.", afterResult, ""},
	} {
		if got := idOf(judge(c.reasoning, c.answer, c.facts)); got != c.want {
			t.Errorf("%q, %q, %+v: got %q, want %q", c.reasoning, c.answer, c.facts, got, c.want)
		}
	}
}

func TestWhatTheUserAskedForIsAnAnswer(t *testing.T) {
	for answer, requests := range map[string][]string{
		"First I'll read the router.":      {"What's your plan?", "How would you go about it?", "Don't touch anything yet.", "Translate: 我先读路由。", "Dame un plan."},
		"我先检查配置文件。":                        {"先别动手，说说你打算怎么做", "给我一个方案", "不要修改任何文件"},
		"Name:":                            {`Reply with exactly "Name:"`},
		qwenCall:                           {"Show me a raw Qwen tool call.", "工具调用的格式是什么？", "Why is <tool_call> in my log?"},
		"…":                                {"Run it and say nothing.", "执行完不用回复"},
		strings.Repeat("Let me go.\n", 20): {"Write the line twenty times.", "把这句抄写二十遍"},
	} {
		for _, request := range requests {
			if got := judge(thought, answer, Facts{Request: Hear(request), AfterToolResult: true}); got != nil {
				t.Errorf("%q after %q: %s", answer, request, idOf(got))
			}
		}
		for _, request := range []string{"Implement the plan, but don't change the tests.", "按这个方案修复登录", `Make it print "hello".`} {
			if judge(thought, answer, Facts{Request: Hear(request), AfterToolResult: true}) == nil {
				t.Errorf("%q was accepted after %q", answer, request)
			}
		}
	}
}

func TestASongKeepsAllThatWasNew(t *testing.T) {
	const said = "端口写错了。好。执行。"
	got := judge("", said+strings.Repeat("好。执行。", 20), Facts{})
	if got == nil || got.Where != rule.Answer || got.Keep != len([]rune(said)) {
		t.Errorf("got %+v", got)
	}
}

func TestAnyChunkingGivesTheSameFinding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	facts := Facts{AfterToolResult: true}
	for _, texts := range [][]string{announcements, textCalls, nonAnswers, answers} {
		for _, answer := range texts {
			answer = strings.Repeat("很长的报告。\n\n", random.IntN(2)*random.IntN(6000)) + answer
			var reply Reply
			for rest, most := []rune(answer), 1<<random.IntN(16); len(rest) > 0; {
				size := min(len(rest), 1+random.IntN(most))
				reply.Read(rule.Answer, string(rest[:size]))
				rest = rest[size:]
			}
			if got, want := reply.Judge(facts, nil), judge("", answer, facts); !reflect.DeepEqual(got, want) || len(reply.answer.kept) > 2*answerWindow {
				t.Errorf("%.60q: got %+v, want %+v, holding %d bytes", answer, got, want, len(reply.answer.kept))
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("按计划 say \"a\" 3 times", thought+dsmlCall, "…好。好。\n```\n让我看看：")
	f.Fuzz(func(t *testing.T, request, reasoning, answer string) {
		if got := judge(reasoning, answer, Facts{Request: Hear(request)}); got != nil && got.Keep > len([]rune(answer)) {
			t.Fatalf("keeps more than there is: %+v", got)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var reply Reply
	for b.Loop() {
		reply.Read(rule.Reasoning, "the ")
	}
}

func BenchmarkHearAndJudge(b *testing.B) {
	request := strings.Repeat("The login page fails after the upgrade. ", 5)
	report := strings.Repeat("- Moved the check into `session.go`, so that an expired token is renewed before use.\n", 20) + "\nAll 41 tests pass."
	for b.Loop() {
		judge(thought, report, Facts{Request: Hear(request)})
	}
}
