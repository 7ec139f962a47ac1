package report

import (
	"fmt"
	"strconv"
	"time"

	"dsh-repeat-guard/hooks/text"
)

// asIs is a text that needs no translation.
func asIs(s string) text.Text { return text.New(s, s) }

func count(n int) text.Text {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return asIs(digits)
}

func countOrDash(n int) text.Text {
	if n == 0 {
		return asIs("-")
	}
	return count(n)
}

// counted takes an English noun in the singular, and a Chinese one with its measure word.
func counted(n int, english, chinese string) text.Text {
	if n != 1 {
		english += "s"
	}
	return text.New("%s "+english, "%s "+chinese, count(n))
}

func list(items []text.Text) text.Text { return text.Join(text.New(", ", "，"), items...) }

func percent(ratio float64) text.Text { return asIs(fmt.Sprintf("%.1f%%", 100*ratio)) }

func date(t time.Time) text.Text {
	if t.IsZero() {
		return text.New("no date", "没有日期")
	}
	return asIs(t.Local().Format("2006-01-02 15:04"))
}

func duration(milliseconds int64) text.Text {
	switch seconds := milliseconds / 1000; {
	case milliseconds == 0:
		return asIs("-")
	case seconds == 0:
		return text.New("<1s", "<1 秒")
	case seconds < 60:
		return text.New("%ds", "%d 秒", seconds)
	case seconds < 3600:
		return text.New("%dm %02ds", "%d 分 %02d 秒", seconds/60, seconds%60)
	default:
		return text.New("%dh %02dm", "%d 小时 %02d 分", seconds/3600, seconds/60%60)
	}
}
