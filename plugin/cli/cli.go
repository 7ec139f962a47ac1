// Package cli is the command line: check, scan and schema, with their flags, exit codes and terminal.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
)

const (
	exitOK = iota
	exitUnreadable
	exitBadUsage
	exitFound // scan --fail-on
)

var usage = text.New(`Repeat Guard cuts reasoning loops and spinning tool calls in %[1]s.

Usage:
  dsh-repeat-guard check [FILE]    show where a text would be cut, and why
  dsh-repeat-guard scan [PATH...]  show where past sessions spun
  dsh-repeat-guard schema          print the JSON Schema of the settings
  dsh-repeat-guard --version       print the version
  dsh-repeat-guard                 serve JSON-RPC on stdin and stdout, for %[1]s

check and scan each take --help, and these:
%[2]s`, `复读打断（Repeat Guard）为 %[1]s 打断思考循环和空转的工具调用。

用法：
  dsh-repeat-guard check [FILE]    查看一段文本会在哪里被打断，以及原因
  dsh-repeat-guard scan [PATH...]  查看过去的会话在哪里空转
  dsh-repeat-guard schema          输出设置的 JSON Schema
  dsh-repeat-guard --version       输出版本号
  dsh-repeat-guard                 在标准输入输出上提供 JSON-RPC 服务，供 %[1]s 使用

check 和 scan 都支持 --help 和以下选项：
%[2]s`)

var sharedOptions = text.New(`  --set KEY=VALUE   override one of your settings, as in --set sensitivity=eager; may be repeated
  --agent NAME      whose settings and sessions are meant, as in --agent pi
  --lang en|zh      the language; the default is your locale's
`, `  --set KEY=VALUE   临时覆盖一项设置，例如 --set sensitivity=eager，可以多次使用
  --agent NAME      使用哪个编程助手的设置和会话，例如 --agent pi
  --lang en|zh      语言，默认跟随系统
`)

// command is one run of the program.
type command struct {
	name           string
	agent          *agents.Profile
	lang           text.Lang
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Run runs the command that args name, and returns its exit code.
func Run(version string, agent *agents.Profile, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := command{name: "dsh-repeat-guard", agent: agent, stdin: stdin, stdout: stdout, stderr: stderr}
	var err error
	if c.lang, args, err = takeLang(args); err != nil {
		return c.badUsage(err)
	}
	if len(args) == 0 {
		args = []string{"help"}
	}
	switch args[0] {
	case "check":
		c.name += " check"
		return c.check(args[1:])
	case "scan":
		c.name += " scan"
		return c.scan(args[1:])
	case "schema":
		fmt.Fprintf(stdout, "%s\n", schema.JSON())
	case "--version", "-v", "version":
		fmt.Fprintln(stdout, version)
	case "--help", "-h", "help":
		fmt.Fprint(stdout, usage.With(agent.ID, sharedOptions).In(c.lang))
	default:
		c.say(text.New("unknown command %q", "未知的命令 %q", args[0]))
		fmt.Fprint(stderr, "\n", usage.With(agent.ID, sharedOptions).In(c.lang))
		return exitBadUsage
	}
	return exitOK
}

// takeLang takes --lang out before anything else is parsed, so that errors in the rest are in that language.
func takeLang(args []string) (lang text.Lang, rest []string, err error) {
	lang = cmp.Or(langOf(userLocale()), text.English)
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return lang, append(rest, args[i:]...), nil
		case name != "--lang":
			rest = append(rest, args[i])
			continue
		case !joined && i+1 < len(args):
			i++
			value = args[i]
		}
		if langOf(value) == "" {
			return lang, nil, text.New("--lang %.40q: write en or zh", "--lang %.40q：请写 en 或 zh", value)
		}
		lang = langOf(value)
	}
	return lang, rest, nil
}

// userLocale returns the user's locale, such as "zh_CN.UTF-8" or "en-US".
func userLocale() string {
	return cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale())
}

// langOf is empty for a language that the product does not speak.
func langOf(locale string) text.Lang {
	name, _, _ := strings.Cut(strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(locale)), "-")
	if lang := text.Lang(name); lang == text.English || lang == text.Chinese {
		return lang
	}
	return ""
}

// say writes one line to stderr.
func (c command) say(message text.Text) {
	fmt.Fprintf(c.stderr, "%s: %s\n", c.name, text.Plain(message.In(c.lang)))
}

func aboutFile(name any, err error) text.Text {
	return text.New("%s: %s", "%s：%s", name, text.Cause(err))
}

func (c command) badUsage(err error) int {
	c.say(usageError(err))
	fmt.Fprintln(c.stderr, text.New("For help, run: %s --help", "查看帮助请运行：%s --help", c.name).In(c.lang))
	return exitBadUsage
}

func usageError(err error) text.Text {
	said := text.Cause(err)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		said.Zh = "没有名为 " + unknown.GetSpecifiedName() + " 的选项"
	} else if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		said.Zh = "--" + bare.GetFlag().Name + " 后面需要一个值"
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		said.Zh = fmt.Sprintf("%q 不能用作 --%s 的值", invalid.GetValue(), invalid.GetFlag().Name)
	}
	return said
}

// start parses the flags, has validate check them, and loads the user's settings with what --set overrides.
// If it returns nil, it has shown the help or the error, and the command should exit with that code.
func (c command) start(flags *pflag.FlagSet, args []string, help text.Text, validate func() error) (settings func(hooks.Model) *hooks.Settings, exitCode int) {
	flags.SetOutput(io.Discard)
	overrides := flags.StringArray("set", nil, "")
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprint(c.stdout, help.In(c.lang))
		return nil, exitOK
	}
	if err == nil {
		err = validate()
	}
	if err == nil {
		settings, err = store.ForCommand(store.Home(c.agent), *overrides, func(warning text.Text) { c.say(warning) })
	}
	if err != nil {
		return nil, c.badUsage(err)
	}
	return settings, exitOK
}

// collectLessOften lets a small heap grow further between collections, and a large one only to the limit.
func collectLessOften(limitBytes int64) (undo func()) {
	percent, limit := debug.SetGCPercent(300), debug.SetMemoryLimit(limitBytes)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}

// absolute lets messages name a full path: under `dsh plugin exec` the working folder is not the user's.
func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}
