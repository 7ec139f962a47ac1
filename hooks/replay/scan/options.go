package scan

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

const usage = `Usage: dsh-repeat-guard scan [PATH...] [options]

Replays dsh's session logs through the guard's rules and shows where they spun.
A PATH is a log or a folder of logs. The default is $DSH_HOME/sessions. Logs are only read.

  --since WHEN      only what happened since a date (2026-01-31), a time (2026-01-31T18:00)
                    or a while ago (12h, 7d, 2w)
  --set KEY=VALUE   override one of your settings; may be repeated
  --json            print one JSON object in place of the report
  --html FILE       also write the report as one self-contained page
  -h, --help        show this help
`

type options struct {
	paths, overrides []string
	since            time.Time
	json             bool
	html             string
}

func parseOptions(args []string, now time.Time) (o options, err error) {
	flags := pflag.NewFlagSet("scan", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	since := flags.String("since", "", "")
	flags.StringArrayVar(&o.overrides, "set", nil, "")
	flags.BoolVar(&o.json, "json", false, "")
	flags.StringVar(&o.html, "html", "", "")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.paths = flags.Args()
	switch {
	case flags.Changed("html") && (o.html == "" || strings.HasPrefix(o.html, "-")):
		return o, errors.New("--html needs the name of the page to write")
	case isLogName(o.html):
		return o, fmt.Errorf("--html %s would overwrite a log: name the page to write, such as report.html", o.html)
	case flags.Changed("since"):
		o.since, err = parseSince(*since, now)
	}
	return o, err
}

// parseSince takes only dates that start with the year: 01/02/2026 means different days to different people.
func parseSince(text string, now time.Time) (time.Time, error) {
	when := strings.ToUpper(strings.TrimSpace(text))
	for suffix, unit := range map[string]time.Duration{"H": time.Hour, "D": 24 * time.Hour, "W": 7 * 24 * time.Hour} {
		if digits, ok := strings.CutSuffix(when, suffix); ok {
			if n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 13); err == nil {
				return now.Add(-time.Duration(n) * unit), nil
			}
		}
	}
	when = strings.NewReplacer("/", "-", " ", "T", "年", "-", "月", "-", "日", "").Replace(when)
	for _, layout := range []string{"2006-1-2", "2006.1.2", "20060102", "2006-1-2T15:04", "2006-1-2T15:04:05", time.RFC3339} {
		if since, err := time.ParseInLocation(layout, when, now.Location()); err == nil && since.Year() > 1 && since.Year() < 9999 {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %.40q: write a date as 2026-01-31, a time as 2026-01-31T18:00, or a while ago as 12h, 7d or 2w", text)
}
