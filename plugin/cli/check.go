package cli

import (
	"bufio"
	"io"
	"os"

	"github.com/spf13/pflag"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// maxTextBytes limits a text, and one line of JSONL.
const maxTextBytes = 64 << 20

var errTooLong = text.New("longer than the limit of %d MiB", "超过了 %d MiB 的上限", maxTextBytes>>20)

var checkHelp = text.New(`Show where Repeat Guard would cut a text, and why.

Usage:
  dsh-repeat-guard check [OPTIONS] [FILE]

With no FILE, or with -, it reads standard input. It uses your settings and changes nothing.

Options:
  --jsonl          read {"id","text"} lines, and print {"id","cut","at","keep","rule"} for each;
                   a line may add "where" (reasoning, answer or arguments) and "context",
                   which is what the user asked
  --answer         judge the text as a visible answer, not as reasoning
  --model NAME     use the settings for this model
  --chunk N        feed N characters at a time; the verdict is the same for any N
  --set KEY=VALUE  override a setting, as in --set sensitivity=eager; may be repeated
  --lang en|zh     the language; the default is your locale's
  -h, --help       show this help

Input is UTF-8, or UTF-16 with a byte-order mark. A text, or one line of --jsonl, may be up to 64 MiB.
The exit code is 0 whether or not there is a cut, 1 if the input cannot be read, and 2 on bad usage.
`, `查看复读打断会在哪里打断一段文本，以及原因。

用法：
  dsh-repeat-guard check [选项] [FILE]

不写 FILE 或写成 - 时，读取标准输入。它使用你的设置，不会改动任何东西。

选项：
  --jsonl          逐行读取 {"id","text"}，每行输出 {"id","cut","at","keep","rule"}；
                   每行还可以带上 "where"（reasoning、answer 或 arguments）
                   和 "context"（用户提出的要求）
  --answer         把文本当作回答来判断，而不是思考
  --model NAME     使用这个模型的设置
  --chunk N        每次送入 N 个字符；无论 N 是多少，结论都一样
  --set KEY=VALUE  临时覆盖一项设置，例如 --set sensitivity=eager，可以多次使用
  --lang en|zh     语言，默认跟随系统
  -h, --help       显示本帮助

输入须为 UTF-8，或带字节序标记（BOM）的 UTF-16。一段文本或 --jsonl 的一行最大 64 MiB。
无论是否打断，退出码都是 0；无法读取输入时为 1，用法有误时为 2。
`)

func (c command) check(args []string) int {
	flags := pflag.NewFlagSet("check", pflag.ContinueOnError)
	rows, answer := flags.Bool("jsonl", false, ""), flags.Bool("answer", false, "")
	model, chunk := flags.String("model", "", ""), flags.Int("chunk", 64<<10, "")
	settings, exitCode := c.start(flags, args, checkHelp, func() error {
		switch {
		case *chunk < 1:
			return text.New("--chunk must be at least 1, not %d", "--chunk 至少为 1，不能是 %d", *chunk)
		case flags.NArg() > 1:
			return text.New("give one file, not %d; to judge many texts, use --jsonl", "只能给出一个文件，而不是 %d 个；要判断多段文本，请用 --jsonl", flags.NArg())
		}
		return nil
	})
	if settings == nil {
		return exitCode
	}
	k := checker{command: c, judge: hooks.NewJudge(settings(*model)), where: rule.Reasoning, chunk: *chunk}
	if *answer {
		k.where = rule.Answer
	}
	check := k.checkText
	if *rows {
		check = k.checkRows
	}
	if err := c.withInput(flags.Arg(0), check); err != nil {
		c.say(text.Cause(err))
		return exitUnreadable
	}
	return exitOK
}

// withInput gives use the file's text, or that of standard input, and names it in any error.
func (c command) withInput(path string, use func(io.Reader) error) error {
	input, name := c.stdin, any(text.New("standard input", "标准输入"))
	if path != "" && path != "-" {
		name = absolute(path)
		file, err := os.Open(path)
		if err != nil {
			return aboutFile(name, err)
		}
		defer file.Close()
		input = file
	} else if IsTerminal(input) {
		c.say(text.New("reading standard input; end it with Ctrl-D, or on Windows with Ctrl-Z and Enter",
			"正在读取标准输入；按 Ctrl-D 结束，Windows 上按 Ctrl-Z 再回车"))
	}
	if err := use(text.Decode(bufio.NewReaderSize(input, pieceBytes))); err != nil {
		return aboutFile(name, err)
	}
	return nil
}

func onLine(number int, err error) error {
	return text.New("line %d: %s", "第 %d 行：%s", number, text.Cause(err))
}

type checker struct {
	command
	judge *hooks.Judge
	where rule.Where
	chunk int
}

// feeder returns a function that takes the next part of one text, and returns the finding once there is one.
func (k checker) feeder(where rule.Where, context string) func(part string) *rule.Finding {
	block := k.judge.FirstBlock(where, context)
	return func(part string) (finding *rule.Finding) {
		for part != "" && finding == nil {
			end := len(part)
			if end > k.chunk {
				end = text.Offset(part, k.chunk)
			}
			finding, part = block.Feed(part[:end]), part[end:]
		}
		return finding
	}
}
