package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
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

var scanHelp = text.New(`Usage: dsh-repeat-guard scan [PATH...] [options]

Replays dsh's session logs through the guard's rules and shows where they spun.
A PATH is a log, a zip that dsh exported, or a folder of either. The default is $DSH_HOME/sessions.
Logs are only read.

  --since WHEN      only what happened since a date (2026-01-31), a time (2026-01-31T18:00)
                    or a while ago (12h, 7d, 2w)
  --set KEY=VALUE   override one of your settings; may be repeated
  --json            print one JSON object, always in English, in place of the report
  --html FILE       also write the report as one self-contained page
  --fail-on WHAT    exit with 3 on a finding at least this sure (high, medium, any), on one of
                    a kind (cycle,repeat), or on a turn that the guard ended (gave-up)
  --lang en|zh      the language; the default is your locale's
  -h, --help        show this help

Otherwise the exit code is 0 whatever is found, 1 if nothing can be read or written, and 2 on bad usage.
`, `用法：dsh-repeat-guard scan [PATH...] [选项]

用复读打断的规则回放 dsh 的会话日志，找出空转的地方。
PATH 可以是日志、dsh 导出的 zip，或者存放它们的文件夹，默认为 $DSH_HOME/sessions。
日志只会被读取。

  --since WHEN      只看某个日期（2026-01-31）、时间（2026-01-31T18:00）之后，
                    或者最近一段时间（12h、7d、2w）的内容
  --set KEY=VALUE   临时覆盖一项设置，可以多次使用
  --json            不输出报告，改为输出一个 JSON 对象（始终是英文）
  --html FILE       另外把报告写成一个独立的网页
  --fail-on WHAT    发现至少有这么大把握的问题（high、medium、any）、某类问题（cycle,repeat），
                    或者有回合被复读打断结束（gave-up）时，以退出码 3 结束
  --lang en|zh      语言，默认跟随系统
  -h, --help        显示本帮助

其余情况下，无论发现什么，退出码都是 0；无法读写时为 1，用法有误时为 2。
`)

func (c command) scan(args []string) int {
	flags := pflag.NewFlagSet("scan", pflag.ContinueOnError)
	since, asJSON, page := flags.String("since", "", ""), flags.Bool("json", false, ""), flags.String("html", "", "")
	failNames := flags.StringSlice("fail-on", nil, "")
	o := replay.Options{Workers: min(runtime.GOMAXPROCS(0), maxWorkers), Progress: c.progress()}
	var failures failOn
	settings, exitCode := c.start(flags, args, scanHelp, func() (err error) {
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
	o.Settings = settings
	for _, path := range flags.Args() {
		o.Paths = append(o.Paths, absolute(path))
	}
	result := c.scanPaths(o)

	err := c.show(result, *asJSON)
	if *page != "" {
		err = cmp.Or(c.writePage(result, absolute(*page)), err)
	}
	hits := failures.hits(result)
	switch {
	case err != nil:
		c.say(text.Cause(err))
		return exitUnreadable
	case slices.ContainsFunc(o.Paths, isMissing) || result.LogsRead == 0 && len(result.Problems) > 0:
		return exitUnreadable
	case result.LogsRead == 0 && flags.Changed("fail-on"): // a job that looks in the wrong home must not pass
		c.say(text.New("--fail-on: there were no logs to judge", "--fail-on：没有可供检查的日志"))
		return exitUnreadable
	case len(hits) > 0:
		c.say(text.New("--fail-on: found %s", "--fail-on：发现了 %s", strings.Join(hits, ", ")))
		return exitFound
	}
	return exitOK
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

func (c command) scanPaths(o replay.Options) *report.Report {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(softMemoryLimit))
	paths := o.Paths
	if len(paths) == 0 {
		paths = []string{absolute(filepath.Join(store.Home(), "sessions"))}
		if _, err := os.Stat(paths[0]); !errors.Is(err, fs.ErrNotExist) { // that dsh has not run yet is no error
			o.Paths = paths
		}
	}
	result, _ := replay.Scan(context.Background(), o)
	result.Paths = paths
	for _, problem := range result.Problems {
		c.say(aboutFile(problem.File, problem.Cause.Text))
	}
	return result
}

func (c command) show(result *report.Report, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = result.WriteJSON(c.stdout)
	case result.Sessions == 0:
		_, err = io.WriteString(c.stdout, text.New(
			"No dsh session logs were found in %s.\nTo look elsewhere, give a file or a folder, or set DSH_HOME.\n",
			"在 %s 里没有找到 dsh 会话日志。\n要查找别处，请给出文件或文件夹，或者设置 DSH_HOME。\n", text.Plain(result.Scope().In(c.lang))).In(c.lang))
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
