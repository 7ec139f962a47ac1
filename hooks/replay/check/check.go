// Package check runs the text rules over a file, without dsh.
package check

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/internal/codepoints"
	"dsh-repeat-guard/hooks/replay/internal/command"
	"dsh-repeat-guard/hooks/rule"
)

const usage = `Show where Repeat Guard would cut a text, and why.

Usage:
  dsh-repeat-guard check [OPTIONS] [FILE]

With no FILE, or with -, it reads standard input. It uses your settings and changes nothing.

Options:
  --jsonl          read {"id","text"} lines, and print {"id","cut","at","keep","rule"} for each
  --answer         judge the text as a visible answer, not as reasoning
  --chunk N        feed N characters at a time (default 4); the verdict is the same for any N
  --set KEY=VALUE  override a setting, as in --set sensitivity=eager; may be repeated
  -h, --help       show this help

Input is UTF-8, or UTF-16 with a byte-order mark. A text, or one line of --jsonl, may be up to 64 MiB.
The exit code is 0 whether or not there is a cut, 1 if the input cannot be read, and 2 on bad usage.
`

type options struct {
	file          string // "" for standard input
	jsonl, answer bool
	chunk         int
	overrides     []string
}

// Run is the check command. It returns 0 if it ran, 1 if it could not read or write, and 2 on bad usage.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := command.Command{Name: "check", Usage: usage, Stdout: stdout, Stderr: stderr}
	o, err := parseOptions(args)
	settings, exitCode := c.Settings(o.overrides, err)
	if settings == nil {
		return exitCode
	}
	if file, ok := stdin.(*os.File); ok && o.file == "" && term.IsTerminal(int(file.Fd())) {
		c.Say("reading standard input; end it with Ctrl-D, or on Windows with Ctrl-Z and Enter")
	}
	if err := run(o, newJudge(settings, o), stdin, stdout); err != nil {
		c.Say(err.Error())
		return 1
	}
	return 0
}

func parseOptions(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("check", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.jsonl, "jsonl", false, "")
	flags.BoolVar(&o.answer, "answer", false, "")
	flags.IntVar(&o.chunk, "chunk", 4, "")
	flags.StringArrayVar(&o.overrides, "set", nil, "")
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err
	case o.chunk < 1:
		return o, fmt.Errorf("--chunk must be at least 1, not %d", o.chunk)
	case flags.NArg() > 1:
		return o, fmt.Errorf("give one file, not %d; to judge many texts, use --jsonl", flags.NArg())
	case flags.NArg() == 1 && flags.Arg(0) != "-":
		// Errors name the full path: under `dsh plugin exec` the working folder is not the user's.
		o.file, err = filepath.Abs(flags.Arg(0))
		return o, err
	}
	return o, nil
}

func run(o options, judge judge, input io.Reader, stdout io.Writer) error {
	name := "standard input"
	if o.file != "" {
		file, err := os.Open(o.file)
		if err != nil {
			return err
		}
		defer file.Close()
		input, name = file, o.file
	}
	check := checkText
	if o.jsonl {
		check = checkLines
	}
	if err := check(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), judge, stdout); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// judge returns the verdict on one whole text, or nil.
type judge func(text string) *rule.Finding

func newJudge(settings *hooks.Settings, o options) judge {
	if o.answer && !settings.GuardAnswers {
		return func(string) *rule.Finding { return nil }
	}
	rules := reasoning.Compile(settings.ReasoningConfig())
	block := reasoning.Block{Where: rule.Reasoning}
	if o.answer {
		block.Where = rule.Answer
	}
	return func(text string) (verdict *rule.Finding) {
		for detector := rules.Detector(block); text != "" && verdict == nil; {
			end := codepoints.ByteOffset(text, o.chunk)
			verdict, text = detector.Feed(text[:end]), text[end:]
		}
		return verdict
	}
}
