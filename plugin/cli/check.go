package cli

import (
	"bufio"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// maxTextBytes limits a text, and one line of JSONL.
const maxTextBytes = 64 << 20

var errTooLong = text.New("longer than the limit of %d MiB", "超过了 %d MiB 的上限", maxTextBytes>>20)

var checkHelp = text.New(`Usage: dsh-repeat-guard check [FILE] [options]

Shows where Repeat Guard would cut a text, and why. With no FILE, or with -, it reads standard input.

  --answer          judge the text as a visible answer, not as reasoning
  --finished        judge it as a whole reply that made no call, which may also have stopped short
  --context TEXT    what the user asked
  --model NAME      use the settings for this model: its id, provider/id, or its shown name
  --chunk N         feed N characters at a time; the verdict is the same for any N
  --jsonl           read {"id","text"} lines, and print {"id","cut","at","keep","rule"} for each;
                    a line may add "where" (reasoning, answer or arguments), "finished" and "context"
%s
Input is UTF-8, or UTF-16 with a byte-order mark. A text, or one line of --jsonl, may be up to 64 MiB.
The exit code is 0 whatever is found, 1 if the input cannot be read, and 2 on bad usage.
`, `用法：dsh-repeat-guard check [FILE] [选项]

查看复读打断会在哪里打断一段文本，以及原因。不写 FILE 或写成 - 时，读取标准输入。

  --answer          把文本当作回答来判断，而不是思考
  --finished        把文本当作一条没有调用工具的完整回复，同时判断它是否半途停下
  --context TEXT    用户提出的要求
  --model NAME      使用这个模型的设置：可以写模型 ID、provider/id 或显示名称
  --chunk N         每次送入 N 个字符；无论 N 是多少，结论都一样
  --jsonl           逐行读取 {"id","text"}，每行输出 {"id","cut","at","keep","rule"}；
                    每行还可以带上 "where"（reasoning、answer 或 arguments）、"finished" 和 "context"
%s
输入须为 UTF-8，或带字节序标记（BOM）的 UTF-16。一段文本或 --jsonl 的一行最大 64 MiB。
无论发现什么，退出码都是 0；无法读取输入时为 1，用法有误时为 2。
`, sharedOptions)

func (c command) check(args []string) int {
	flags := pflag.NewFlagSet("check", pflag.ContinueOnError)
	rows, answer := flags.Bool("jsonl", false, ""), flags.Bool("answer", false, "")
	finished, context := flags.Bool("finished", false, ""), flags.String("context", "", "")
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
	// Which of its names the user gave is not known, so it stands for each.
	named := hooks.Model{ID: *model, Name: *model}
	k := checker{c, settings(named), hooks.NewJudge(settings(named)), hooks.Trial{Agent: c.agent, Where: rule.Reasoning, Request: *context, Finished: *finished}, *chunk}
	if *answer || *finished {
		k.trial.Where = rule.Answer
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
	settings *hooks.Settings
	judge    *hooks.Judge
	trial    hooks.Trial // as the flags give it
	chunk    int
}

// feeder returns a function that takes the next part of one text, and returns the finding once there is one.
// A finished reply is judged whole, at its last part.
func (k checker) feeder(trial hooks.Trial) func(part []byte, isLast bool) *rule.Finding {
	if trial.Finished {
		var whole strings.Builder
		return func(part []byte, isLast bool) *rule.Finding {
			if whole.Write(part); !isLast {
				return nil
			}
			trial.Text = whole.String()
			return hooks.Try(k.settings, trial)
		}
	}
	block := k.judge.FirstBlock(trial.Where, trial.Request)
	return func(part []byte, _ bool) (finding *rule.Finding) {
		for len(part) > 0 && finding == nil {
			piece := part[:wholeCharacters(part, pieceBytes)]
			for rest := string(piece); rest != "" && finding == nil; {
				end := len(rest)
				if end > k.chunk {
					end = text.Offset(rest, k.chunk)
				}
				finding, rest = block.Feed(rest[:end]), rest[end:]
			}
			part = part[len(piece):]
		}
		return finding
	}
}

// wholeCharacters returns the length of the longest start of valid UTF-8 that has at most so many bytes.
func wholeCharacters(data []byte, most int) int {
	for most < len(data) && !utf8.RuneStart(data[most]) {
		most--
	}
	return min(most, len(data))
}
