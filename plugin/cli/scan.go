package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/replay"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

const (
	// Each worker holds a line of its own, so this bounds memory on a machine with many cores.
	maxWorkers = 4
	// Only huge lines come near this. The collector then works harder, rather than doubling the heap.
	softMemoryLimit = 256 << 20
	defaultWidth    = 100
	leastWidth      = 60
)

var scanHelp = text.New(`Usage: dsh-repeat-guard scan [PATH or ID...] [options]

Replays %[1]s's session logs through the guard's rules and shows where they spun. Logs are only read.
Give logs, exported zips, folders of either, or the ids of sessions. The default is $%[2]s/sessions.

  --since WHEN      only what happened since a date (2026-01-31), a time (2026-01-31T18:00)
                    or a while ago (12h, 7d, 2w)
  --json            print one JSON object, always in English, in place of the report
  --html FILE       also write the report as one self-contained page
  --fail-on WHAT    exit with 3 on a finding at least this sure (high, medium, any), on one of
                    a kind (cycle,repeat), or on a turn that the guard ended (gave-up);
                    exit with 1 if any log could not be read
%[3]s
Otherwise the exit code is 0 whatever is found, 1 if nothing can be read or written, and 2 on bad usage.
`, `用法：dsh-repeat-guard scan [PATH 或 ID...] [选项]

用复读打断的规则回放 %[1]s 的会话日志，找出空转的地方。日志只会被读取。
可以给出日志、导出的 zip、存放它们的文件夹，或者会话 ID，默认为 $%[2]s/sessions。

  --since WHEN      只看某个日期（2026-01-31）、时间（2026-01-31T18:00）之后，
                    或者最近一段时间（12h、7d、2w）的内容
  --json            不输出报告，改为输出一个 JSON 对象（始终是英文）
  --html FILE       另外把报告写成一个独立的网页
  --fail-on WHAT    发现至少有这么大把握的问题（high、medium、any）、某类问题（cycle,repeat），
                    或者有回合被复读打断结束（gave-up）时，以退出码 3 结束；
                    有日志无法读取时，以退出码 1 结束
%[3]s
其余情况下，无论发现什么，退出码都是 0；无法读写时为 1，用法有误时为 2。
`)

func (c command) scan(args []string) int {
	flags := pflag.NewFlagSet("scan", pflag.ContinueOnError)
	since, asJSON, page := flags.String("since", "", ""), flags.Bool("json", false, ""), flags.String("html", "", "")
	failNames := flags.StringSlice("fail-on", nil, "")
	o := replay.Options{Agent: c.agent, Home: store.Home(c.agent), Workers: min(runtime.GOMAXPROCS(0), maxWorkers), Progress: c.progress()}
	var failures failOn
	settings, exitCode := c.start(flags, args, scanHelp.With(c.agent.ID, c.agent.HomeVariable, sharedOptions), func() (err error) {
		switch {
		case flags.Changed("html") && (*page == "" || strings.HasPrefix(*page, "-")):
			return text.New("--html needs the name of the page to write", "--html 后面需要写出网页的文件名")
		case replay.IsLogName(*page):
			return text.New("--html %s would overwrite a log: name the page to write, such as report.html",
				"--html %s 会覆盖日志：请写出网页的文件名，例如 report.html", *page)
		case flags.Changed("fail-on") && len(*failNames) == 0: // as an unset variable leaves it, which must not pass in silence
			*failNames = []string{""}
		}
		if failures, err = parseFailOn(*failNames); err == nil && flags.Changed("since") {
			o.Since, err = parseSince(*since, time.Now())
		}
		return err
	})
	if settings == nil {
		return exitCode
	}
	o.Settings, o.Paths = settings, flags.Args()
	defer collectLessOften(softMemoryLimit)()
	result, _ := replay.Scan(context.Background(), o)
	for _, problem := range result.Problems {
		c.say(aboutFile(problem.File, problem.Cause.Text))
	}

	err := c.show(result, *asJSON)
	if *page != "" {
		err = cmp.Or(c.writePage(result, absolute(*page)), err)
	}
	hits := failures.hits(result)
	switch {
	case err != nil:
		c.say(text.Cause(err))
		return exitUnreadable
	case result.Missing || result.LogsRead == 0 && len(result.Problems) > 0:
		return exitUnreadable
	case result.LogsRead == 0 && flags.Changed("fail-on"): // a job that looks in the wrong home must not pass
		c.say(text.New("--fail-on: there were no logs to judge", "--fail-on：没有可供检查的日志"))
		return exitUnreadable
	case len(hits) > 0:
		c.say(text.New("--fail-on: found %s", "--fail-on：发现了 %s", strings.Join(hits, ", ")))
		return exitFound
	case flags.Changed("fail-on") && slices.ContainsFunc(result.Problems, func(p report.Problem) bool { return mayHide(p, o.Since) }):
		c.say(text.New("--fail-on: not every log could be read", "--fail-on：有日志未能完整读取"))
		return exitUnreadable
	}
	return exitOK
}

// mayHide reports whether what could not be read may hold something since then.
func mayHide(problem report.Problem, since time.Time) bool {
	info, err := os.Stat(problem.File)
	return err != nil || info.IsDir() || !info.ModTime().Before(since)
}

func (c command) show(result *report.Report, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = result.WriteJSON(c.stdout)
	case result.Sessions == 0:
		_, err = io.WriteString(c.stdout, text.New(
			"No %[1]s session logs were found in %[2]s.\nTo look elsewhere, give a file or a folder, or set %[3]s.\n",
			"在 %[2]s 里没有找到 %[1]s 会话日志。\n要查找别处，请给出文件或文件夹，或者设置 %[3]s。\n",
			c.agent.ID, text.Plain(result.Scope().In(c.lang)), c.agent.HomeVariable).In(c.lang))
	default:
		width := max(cmp.Or(columns(c.stdout), defaultWidth), leastWidth)
		_, err = io.WriteString(c.stdout, result.Text(report.Terminal{Lang: c.lang, Width: width, Colour: takesColour(c.stdout)}))
	}
	return err
}

func (c command) writePage(result *report.Report, path string) error {
	if replay.HoldsSessions(path) {
		return text.New("%s is a session log, so the page was not written over it", "%s 是会话日志，因此没有用网页覆盖它", path)
	}
	// The page quotes private reasoning.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		err = errors.Join(result.WriteHTML(file, c.lang), file.Close())
	}
	if err != nil {
		return text.New("could not write the page: %s", "无法写入网页：%s", aboutFile(path, err))
	}
	c.say(text.New("wrote %s", "已写入 %s", path))
	return nil
}
