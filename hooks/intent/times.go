package intent

import (
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/text"
)

const (
	// mostTimes keeps arithmetic on a count far from overflow.
	mostTimes = 1_000_000
	// unitReach is how many words may stand between a number and what it counts: "600 identical CSV rows".
	unitReach = 3
)

var (
	quoted      = text.Regexp("\"[^\"\n]*\"", "“[^”]*”", "「[^」]*」", "`[^`]*`")
	sentenceEnd = text.Regexp(`[.!?;]\s`, `[。！？；\n]`)
	comma       = text.Regexp(`,\s`, `，`)
	// token matches a number in digits, an ideograph or a word.
	token = text.Regexp(`\d{1,3}(?:[,._']\d{3})+\b`, `[\d０-９]+`, `[\p{Han}\p{Hangul}\p{Hiragana}×]`, `[\p{Latin}\p{Cyrillic}]+`)

	// A number of occasions is a count unless the clause reports what happened, or compares.
	occasions = strings.Fields("times x × 遍 次 回 下 번 회 раз раза mal fois veces vezes volte keer")
	reports   = strings.Fields("is are was were has have had ve been got gets ran runs fails 了 过 過 已 被 每 有")
	compares  = strings.Fields("faster slower more less as larger bigger smaller per")

	// A number of things is a count only after an order to write them, in the same sentence.
	things = strings.Fields("lines line rows copies repetitions records entries items words numbers 行 句 条 條 份 个 個 줄 строк zeilen lignes líneas filas linhas")
	orders = strings.Fields("write print output say repeat give generate make create produce fill list type need put append " +
		"写 寫 抄 输 輸 印 生 给 給 复 複 列 建 造 填 需 напиши выведи schreib schreibe erstelle écris crée escribe crea escreva")
	// These turn from what is to be written to what it is about: "Write a script that imports 20000 rows".
	turns = strings.Fields("that which to for why how the my our 的 理 入")

	// The end of a range is a count too: "Count to 1000", "从 1 到 1000".
	rangeStart = text.Regexp(`^(0|1|one|count|up|一|数|數) (to|through|到|至)$`)

	numerals = map[string]int{
		"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15,
		"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
		"一": 1, "二": 2, "两": 2, "兩": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "零": 0,
	}
	multipliers = map[string]int{"十": 10, "百": 100, "千": 1e3, "万": 1e4, "萬": 1e4, "hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6}
)

// Times is the Times of Read, for a caller that reads a whole history and needs no more.
func Times(message string) (times int) {
	for _, sentence := range sentenceEnd().Split(quoted().ReplaceAllString(wording(message), " "), -1) {
		var words []string
		for _, clause := range comma().Split(sentence, -1) {
			start := len(words)
			words = append(words, token().FindAllString(clause, -1)...)
			for i := start; i < len(words); i++ {
				number, size := readNumber(words[i:])
				if after := words[i+size:]; number > 1 && (isCount(words[start:i], after) || isOrdered(words[:i], after, start)) {
					times = max(times, number)
				}
				i += max(size-1, 0)
			}
		}
	}
	return times
}

// isCount takes the words of a clause before and after a number.
func isCount(before, after []string) bool {
	previous := strings.Join(before[max(len(before)-1, 0):], "")
	if holdsAny(after[:min(len(after), 1)], occasions) || previous == "x" || previous == "×" {
		isPast := strings.HasSuffix(previous, "ed") && previous != "repeated" && previous != "printed"
		return !isPast && !holdsAny(before, reports) && !holdsAny(after[:min(len(after), 2)], compares)
	}
	return rangeStart().MatchString(strings.Join(before[max(len(before)-2, 0):], " ")) &&
		!holdsAny(before, reports) && (holdsAny(before, orders) || holdsAny(before, []string{"count", "数", "數"}))
}

// isOrdered takes the words of a sentence before a number, and where the number's own clause starts among them.
func isOrdered(before, after []string, clause int) bool {
	for i, word := range slices.Backward(before) {
		if slices.Contains(orders, word) {
			isAside := i < clause && holdsAny(before[clause:], reports)
			return !isAside && !holdsAny(before[i:], turns) && holdsAny(after[:min(len(after), unitReach)], things)
		}
	}
	return false
}

func holdsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// readNumber returns the number that opens the words, in digits, English or Chinese, and how many words it takes.
func readNumber(words []string) (number, size int) {
	total, last := 0, 0
	for ; size < len(words); size++ {
		value, isNumeral := numerals[words[size]]
		switch by := multipliers[words[size]]; {
		case isNumeral:
			last += value
		case by > total:
			total, last = min(max(total+last, 1)*by, mostTimes), 0
		case by > 0:
			total, last = total+max(last, 1)*by, 0
		case size == 0 && readDigits(words[0]) > 0:
			last = readDigits(words[0])
		default:
			return min(total+last, mostTimes), size
		}
	}
	return min(total+last, mostTimes), size
}

func readDigits(word string) (number int) {
	for _, r := range word {
		if '0' <= r && r <= '9' || '０' <= r && r <= '９' {
			number = min(number*10+int(r&0xF), mostTimes)
		}
	}
	return number
}
