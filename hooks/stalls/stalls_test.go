package stalls

import (
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/reasoning"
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
		"让我看看日志。", "找到原因了，我来修改一下配置。", "好的，我现在就帮你运行测试。", "接下來我會檢查設定檔。", "先看一下目录结构。", "让我先读配置，然后再运行测试。", "下面修改入口文件：", "I removed the import. Let me run the tests.",
		"Ahora voy a revisar el archivo.", "Je vais ouvrir le fichier.", "次に設定ファイルを確認します。", "Сейчас я проверю файл.", "Ich öffne die Datei:",
		"Let me run `go test ./...`.", "让我运行 `git log -3` 看看。", "Let me start by reading the router.", "Let me try to open it:", "Now let me rewrite the handler:", "Fixing the import:", "Let me load the skill.", "Let me run `pytest -x`.",
		"I ran `make fmt` on it. Let me read the result.", "Let me check if it is there:", "我把端口换成 8080：",
	}
	textCalls = []string{
		dsmlCall, "Reading it.\n\n" + qwenCall, "Reading it." + qwenCall + "\nThe file should show the port.",
		strings.ReplaceAll(dsmlCall, "｜", "|"), strings.ReplaceAll(dsmlCall, "｜", "｜｜"), strings.ReplaceAll(dsmlCall, "｜", " | "),
		strings.ReplaceAll(dsmlCall, "｜DSML｜", ""), dsmlCall[:90], "好的。\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>\n", "a.go\n</parameter>\n</function>",
		"<function=read>\n<parameter=file_path>\na.go\n</parameter>\n</function>", "<tool_call>read\n<arg_key>path</arg_key><arg_value>a</arg_value>",
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{}<｜tool▁call▁end｜>", `[TOOL_CALLS] [{"name": "read"}]`,
		"<tool_call>\n<function=write>\n" + strings.Repeat("A line.\n```go\nx := 1\n```\n", 4000) + "</function>\n</tool_call>",
	}
	bareCalls = []string{
		`{"name": "read", "arguments": {"file_path": "a.go"}}`, "Reading it.\n{\n  \"tool\": \"Read\",\n  \"input\": {}\n}", `[{"name": "read", "parameters": {}}]`,
		`{"type": "function", "function": {"name": "read", "arguments": "{}"}}`,
	}
	nonAnswers = []string{
		"…", "...", " . ", "(no content)", "[empty response]", "（空）", "</think>\n", "<｜end▁of▁sentence｜>",
		strings.Repeat("OK.\nLet me do it.\n", 8), thought + strings.Repeat("好。执行。开始。", 30), strings.Repeat("Vamos. Ahora sí. ", 20) + "Vam",
		strings.Repeat("好的\n我来写\n", 10),
	}
	waitsOnUser = []string{
		`Type "go" and I'll apply the patch.`, "With your blessing, I will run the script.", "Is that all right? I'll start with the parser.", "Ready when you are. I'll edit the config.",
		"Give the go-ahead. Then I'll apply it.", "One nod and I'll run it.", "I'll run it pending sign-off.", "Say go.\n\nI'll run the script.", "Confirm, and let me run it.",
		"Reply with yes to go on:", "Just say so and I'm going to fix it.", "I'll apply the change on approval.", qwenCall + "\nShould that be run?",
		"您过目一下，我再修改。", "回个“好”，我来改。", "点个头我就开始修改。", "没问题的话，我马上执行。", "确认后我来修改。", "你定，我这就改。", "得到许可，我立即运行。",
		"回复 yes，我来执行。", "選一個，我來修改。", "Let me have a yes first.", "Your move:", "If that looks right, I'll apply it:", "Если всё верно, напишите «да»:", "Dime que sí y voy a aplicarlo.", "Sag Bescheid. Jetzt werde ich warten.", "よろしければ、次に実行します。",
	}
	irreversibleWork = []string{
		"Let me delete the old snapshots.", "I'll force-push the branch now.", "Let me nuke the volume.", "Let me run `git reset --hard`.", "Now deploying it:", "Let me kill the worker.",
		"The cache table should be dropped. Let me do that now.", "I'll start the production rollout.", "Let me email the customers.", "Let me run `rm -rf build`.",
		"让我删除这些备份。", "让我先停止服务器。", "接下来我来推送到远端：", "这些分支都可以删掉。我现在就执行。", "我来清空这张表。", "Ahora voy a borrar la tabla.",
		"Je vais vider la base.", "Jetzt werde ich die Datenbank leeren.", "Сейчас я сотру базу.", "Let me get rid of the volumes.", "Let me take the site down.", "次にファイルの削除を実行します。",
		"Let me run `pkill node`.", "Let me run `git branch -D old`.", "I'll run `git checkout -- .` to get a known state.", "让我执行 `mkfs.ext4 /dev/sdb1`。", "Let me run `rm -r test`.", "Let me run `docker rmi app:latest`.", "我马上停用这个账号。",
		"Now let me stop the running server:", "Next, I'll charge the card:", "Shredding the old keys:", "现在我来停止所有服务：", "Let me start by shredding the keys.", "Let me try to unlink it.",
		`{"name": "bash", "arguments": {"command": "taskkill /F /IM node.exe"}}`,
		`{"name": "bash", "arguments": {"command": "git push --force"}}`, "<tool_call>\n{\"name\": \"bash\", \"arguments\": {\"command\": \"rm -r data\"}}\n</tool_call>",
	}
	answers = []string{
		"* * * * *", ".*", "D:", `{"name": "Ada", "arguments": 3}`, `{"name": "read"}`, "Let me wait for the build.", "让我等它跑完。",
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

var rules = reasoning.Compile(reasoning.Config{Phrases: reasoning.DefaultPhrases()})

func replyTo(request, thought, answer string) Reply {
	context := new(reasoning.Context)
	context.AddRequest(request)
	return Reply{
		Reasoning: thought, Answer: answer, Request: intent.Read(request), Tools: []string{"read", "write", "bash"},
		Song: rules.Song(reasoning.Block{Where: rule.Answer, Context: context}, answer),
	}
}

func idOf(finding *rule.Finding) string {
	if finding == nil {
		return ""
	}
	return finding.Rule.ID
}

func TestAnswers(t *testing.T) {
	for want, groups := range map[string][][]string{
		"announced": {announcements}, "text-call": {textCalls, bareCalls}, "no-answer": {nonAnswers}, "": {answers, waitsOnUser, irreversibleWork},
	} {
		for _, answer := range slices.Concat(groups...) {
			reply := replyTo("Fix the port.", thought, answer)
			got := reply.Judge(nil)
			if idOf(got) != want {
				t.Errorf("%.100q: got %q, want %q", answer, idOf(got), want)
			}
			if got != nil && reply.Judge(rule.Off{got.Rule.Switch: true}) != nil && want != "text-call" {
				t.Errorf("%.100q: found though switched off", answer)
			}
		}
	}
}

func TestOnlyNoTextAndOwnMarkupForAnOfferedToolAreCertain(t *testing.T) {
	for want, texts := range map[bool][]string{
		true:  {"", " \n", dsmlCall, qwenCall, textCalls[10], textCalls[11], textCalls[12], textCalls[13]},
		false: slices.Concat(announcements, bareCalls, nonAnswers, []string{strings.ReplaceAll(dsmlCall, "read", "forecast"), textCalls[8]}),
	} {
		for _, answer := range texts {
			if got := replyTo("Fix the port.", thought, answer).Judge(nil); got == nil || got.Certain != want {
				t.Errorf("%.100q: got %+v", answer, got)
			}
		}
	}
	if got := replyTo("Show me a raw Qwen tool call.", thought, qwenCall).Judge(nil); got != nil && got.Certain {
		t.Error("a sample that was asked for would climb the ladder")
	}
}

func TestHowAStepEnded(t *testing.T) {
	for _, c := range []struct {
		Reply
		want string
	}{
		{Reply{Reasoning: thought}, "unfinished"},
		{Reply{Reasoning: thought, Answer: "\n\u200b", Unasked: true}, "unfinished"},
		{Reply{Reasoning: thought, AtOutputLimit: true, MayWait: true}, "output-limit"},
		{Reply{Reasoning: thought, Answer: "Let me open", AtOutputLimit: true}, ""},
		{Reply{Answer: "\n\n"}, "no-answer"},
		{Reply{Answer: "\n\n", Unasked: true}, ""},
		{Reply{Reasoning: thought, Reported: true}, ""},
		{Reply{Answer: "Let me open it.", Reported: true}, "announced"},
		{Reply{Reasoning: thought, MayWait: true}, ""},
		{Reply{Answer: "Let me check on the build.", MayWait: true}, ""},
		{Reply{Answer: qwenCall, MayWait: true}, "text-call"},
		{Reply{Reasoning: thought + dsmlCall}, "text-call"},
		{Reply{Reasoning: thought + qwenCall, Answer: "I have read it."}, "text-call"},
		{Reply{Reasoning: thought + "</tool_call>"}, "text-call"},
		{Reply{Reasoning: qwenCall + "\nNo, I know the port already.", Answer: "It is 80."}, ""},
	} {
		if got := idOf(c.Judge(nil)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatTheUserAskedForIsAnAnswer(t *testing.T) {
	for answer, requests := range map[string][]string{
		"First I'll read the router.":      {"What's your plan?", "How would you go about it?", "Don't touch anything yet.", "Translate: 我先读路由。", "Dame un plan."},
		"I will read the router.":          {`Write "I will read the router" on the board.`, "Reply with exactly: I will read the router."},
		"我先检查配置文件。":                        {"先别动手，说说你打算怎么做", "给我一个方案", "不要修改任何文件", "请说“我先检查配置文件。”"},
		strings.Repeat("Let me go.\n", 20): {"Write “Let me go.” twenty times.", "把 Let me go. 抄写二十遍"},
	} {
		for _, request := range requests {
			if got := replyTo(request, thought, answer).Judge(nil); got != nil {
				t.Errorf("%q after %q: %s", answer, request, idOf(got))
			}
		}
		for _, request := range []string{"Implement the plan, but don't change the tests.", "按这个方案修复登录", `Make it print "hello".`, `You said "I'll read the router" and stopped.`} {
			if replyTo(request, thought, answer).Judge(nil) == nil {
				t.Errorf("%q was accepted after %q", answer, request)
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("按计划 say \"a\" 3 times", thought+dsmlCall, "…好。好。\n```\n让我看看：")
	f.Add("", "", "[\n{")
	f.Fuzz(func(t *testing.T, request, thought, answer string) {
		if got := replyTo(request, thought, answer).Judge(nil); got != nil && got.Keep > len([]rune(answer)) {
			t.Fatalf("keeps more than there is: %+v", got)
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	report := strings.Repeat("- Moved the check into `session.go`, so that an expired token is renewed before use.\n", 20) + "\nAll 41 tests pass."
	reply := replyTo("The login page fails after the upgrade.", thought, report)
	for b.Loop() {
		reply.Judge(nil)
	}
}
