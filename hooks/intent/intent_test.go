package intent

import (
	"strings"
	"testing"
)

func TestACountIsRead(t *testing.T) {
	for message, want := range map[string]int{
		`Print "it has failed" exactly 400 times.`: 400, "say it x500": 500, "Tap the down key 75 times, a call for each.": 75,
		"Write thirty lines that all say: Here I go.": 30, "Create zeros.csv: a title and 600 rows of zeros in 8 columns": 600,
		"Output twelve hundred lines": 1200, "two thousand five hundred times": 2500, "a thousand times": 1000, "Give me 2k identical CSV rows": 2000,
		"Make a 300-line file": 300, "I want the word repeated 1,500 times": 1500, "The build is flaky. Run it 20 times.": 20, "PRINT IT 90 TIMES\r\n": 90,
		"抄写八百遍": 800, "写一千二百行": 1200, "生成1万条数据": 10000, "输出３００次": 300, "把音量键按六十次": 60, "把音量键按七十下": 70, "测试挂了，重跑 20 次看看": 20,
		"Create a.csv, with a title and 600 rows": 600, "新建 a.txt，内容是 800 行相同的 0。": 800, "写一个有 500 行的文件": 500, "Crea a.txt con 600 filas de ceros.": 600,
		"Count to 900": 900, "Print the numbers 1 to 700, with commas": 700, "List 800 numbers": 800, "从1数到600": 600,
		"500回書いて": 500, "300번 써줘": 300, "Напиши это 450 раз": 450, "Schreib das 1.000 Mal": 1000, "écris-le 300 fois": 300, "escríbelo 300 veces": 300,
		"Say it 99999999999999999999999 times": mostTimes, strings.Repeat("A pasted line.\n", 5000) + "Print that 40 times.": 40,
	} {
		if got := Read(message).Times; got != want {
			t.Errorf("%.80q: got %d, want %d", message, got, want)
		}
	}
}

func TestOtherNumbersAreNoCount(t *testing.T) {
	for _, message := range []string{
		"", "We serve 80000 customers. Why is the export slow?", "the 20000 rows are slow", "Port 8080 is closed", "Scale it up to 50000 users", "It fails with 404.", "after 300 seconds",
		"Write a script that imports 20000 rows", "Make the 20000 rows load faster", "The file has 3000 lines.", "It crashed 500 times today",
		"The hook is called 50000 times", "Make it 100 times faster", "Do it one time", `Why does it log "retried 900 times"?`, "Write an index for 90000 records",
		"我们有五万个用户，导入为什么慢？", "这张表有 20000 行", "已经重试了 300 次", "接口每秒调用 5000 次", "写个脚本处理 20000 行数据", "报错 502 了", "写一篇 800 字的文章",
		"Write a summary, it has 9000 lines", "写个总结，这个文件有 30000 行", "Write a fix. Loading 50000 rows takes a minute",
	} {
		if got := Read(message).Times; got != 0 {
			t.Errorf("%q: got %d", message, got)
		}
	}
}

func TestTalkIsToldFromWork(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"What’s your plan?", "How would you go about it?", "Don't touch anything yet.", "Translate: 我先读路由。", "Dame un plan.", "Draft a short reply.",
			"先别动手，说说你打算怎么做", "给我一个方案", "不要修改任何文件",
		},
		false: {"Implement the plan, but don't change the tests.", "按这个方案修复登录", `Make it print "hello".`, "Fix the airplane icon."},
	} {
		for _, message := range messages {
			if Read(message).WantsTalk != want {
				t.Errorf("%q: want %v", message, want)
			}
		}
	}
}

func TestARequestAboutCallMarkupIsKnown(t *testing.T) {
	for message, want := range map[string]bool{"Show me a raw tool call.": true, "Why is <tool_call> in my log?": true, "工具调用的格式是什么？": true, "Call the tool twice.": false} {
		if Read(message).AboutCallMarkup != want {
			t.Errorf("%q: want %v", message, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("按计划 say \"a\" 3 times, 两万五千个 x9")
	f.Fuzz(func(t *testing.T, message string) {
		if times := Read(message).Times; times < 0 || times == 1 || times > mostTimes {
			t.Fatalf("got %d", times)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	message := strings.Repeat("The login page fails after the upgrade to 2.4. ", 5)
	for b.Loop() {
		Read(message)
	}
}
