package reasoning

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A request gets this many times the room that it needs, since models count badly, and never more than the most.
	requestSlack, mostRequested = 2, 4 << 20
	// A request outlasts this many later messages. A few words ("go on") count as a fraction of one.
	requestLife, fewWords, fewWordsShare = 3, 30, 0.25
	// What is asked for stands at either end of a long message, around whatever was pasted.
	requestEnds = 4000
	// unitReach is how many words may stand between a number and what it counts: "600 identical CSV rows".
	unitReach = 4
	// nameReach is how many words from its count the text to repeat may stand.
	nameReach = 30
)

// units holds words that make a number a count of rounds, as 0, or a length, as the characters in one.
// Any English plural counts rounds too, and so does any number in a message that says "repeat".
var units = func() map[string]int {
	units := map[string]int{}
	for size, words := range map[int]string{
		0: "x × time line row 遍 次 行 条 條 个 個 份 组 項 项 句 段 列 期 排 回 件 题 번 회 줄 개 раз раза строк разів mal zeilen fois veces vezes volte keer kez kere razy kali lần مرة बार",
		1: "character characters chars letters digits bytes 字 位 文 자", 8: "word words tokens 词 单 слов wörter mots palabras",
		1 << 10: "kb kib", 1 << 20: "mb mib",
	} {
		for word := range strings.FieldsSeq(words) {
			units[word] = size
		}
	}
	return units
}()

var (
	saysRepeat = pattern(`(?i)\brepeat\b|重复|重複|抄写|抄寫|罚抄|繰り返|반복|повтор|wiederhol|répét|répèt|repit|repet[ei][r ]|ripet`)
	// opensRange matches the words before a number that ends a range, or that follows a times sign.
	opensRange = pattern(`(^| )[x×]$|(\d|one|count|up|[一数]) (to|through|到|至|до|bis|à|hasta)$`)

	numberWords = map[string]int{
		"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15,
		"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
		"one": 1, "一": 1, "二": 2, "两": 2, "兩": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "几": 9, "零": 0,
	}
	multipliers = map[string]int{
		"十": 10, "百": 100, "千": 1e3, "万": 1e4, "萬": 1e4, "hundred": 100, "hundreds": 900, "thousand": 1e3, "thousands": 9e3, "k": 1e3, "million": 1e6,
	}
)

// request is a message that asks for a number of rounds, or for a length.
type request struct {
	rounds, chars int
	age           float32
	words         [32]uint64 // a Bloom filter of those near a count
}

func (r *request) room(round int) int {
	return min(requestSlack*max(r.rounds*round, r.chars), mostRequested)
}

func wordBit(word string) (index int, bit uint64) {
	var hash uint64
	for _, r := range word {
		hash = (hash ^ uint64(r)) * hashPrime
	}
	hash = scatter(hash) >> 32
	return int(hash >> 6 % 32), 1 << (hash % 64)
}

// names reports whether the request holds nearly all the words of a text.
func (r *request) names(text string) bool {
	all, held := 0, 0
	for word := range wordsOf(text) {
		if first, _ := utf8.DecodeRuneInString(word); kindOf(first).isWord() {
			if all++; r.holds(word) {
				held++
			}
		}
	}
	return held*5 >= all*4
}

func (r *request) holds(word string) bool {
	index, bit := wordBit(word)
	return r.words[index]&bit != 0
}

// renewRequests returns the requests that still stand after another message from the user.
func renewRequests(requests []request, message string) []request {
	for i := range requests {
		if requests[i].age += 1; utf8.RuneCountInString(message) <= fewWords {
			requests[i].age -= 1 - fewWordsShare
		}
	}
	requests = slices.DeleteFunc(requests, func(r request) bool { return r.age > requestLife })
	if len(message) > 2*requestEnds {
		message = message[:requestEnds] + "\n" + message[len(message)-requestEnds:]
	}
	if r := readRequest(message); r.rounds > 1 || r.chars > 0 {
		requests = append(requests, r)
	}
	return requests
}

func readRequest(message string) (r request) {
	words, repeats := slices.Collect(wordsOf(message)), saysRepeat().MatchString(message)
	for i := 0; i < len(words); i++ {
		number, size := readNumber(words[i:])
		if size == 0 {
			continue
		}
		switch chars, ok := unitOf(words[i+size:]); {
		case chars > 0:
			r.chars = max(r.chars, number*chars)
		case ok || repeats || opensRange().MatchString(strings.Join(words[max(i-2, 0):i], " ")):
			r.rounds = max(r.rounds, number)
		default:
			number = 0
		}
		if number >= sustainedHits {
			for _, word := range words[max(i-nameReach, 0):min(i+nameReach, len(words))] {
				index, bit := wordBit(word)
				r.words[index] |= bit
			}
		}
		i += size - 1
	}
	return r
}

// readNumber returns the number that opens the words, in digits, English or Chinese, and how many it takes.
func readNumber(words []string) (number, size int) {
	total, last := 0, 0
	for ; size < len(words); size++ {
		word := words[size]
		first, _ := utf8.DecodeRuneInString(word)
		value, isNumber := numberWords[word]
		switch by := multipliers[word]; {
		case isNumber:
			last += value
		case by > total && (size > 0 || word != "k"):
			total, last = min(max(total+last, 1)*by, mostRequested), 0
		case by > 0 && word != "k":
			total, last = total+max(last, 1)*by, 0
		case kindOf(first) == kindDigit && (size == 0 || len(word) == 3 && total == 0):
			for _, digit := range word {
				last = min(last*10+int(digitValue(digit)), mostRequested)
			}
		case size == 0 || !isGroupSeparator(words[size:]):
			return min(total+last, mostRequested), size
		}
	}
	return min(total+last, mostRequested), size
}

// isGroupSeparator reports whether the words go on a number as in "1,000" or "1.000".
func isGroupSeparator(words []string) bool {
	return len(words) > 1 && strings.ContainsAny(words[0], ",._'") && len(words[1]) == 3 && kindOf(rune(words[1][0])) == kindDigit
}

// unitOf looks in the words after a number for what it counts.
func unitOf(words []string) (chars int, ok bool) {
	for i, word := range words[:min(len(words), unitReach)] {
		first, _ := utf8.DecodeRuneInString(word)
		size, isUnit := units[word]
		switch {
		case word == "个" && i+1 < len(words) && units[words[i+1]] > 0:
		case isUnit:
			return size, true
		case kindOf(first) != kindLetter && word != "-" || slices.Contains(notCounted, word):
			return 0, false
		case len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss"):
			return 0, true
		}
	}
	return 0, false
}

// notCounted holds words that show the number before them to be no count of things to write: "port 8080 is…", "300 seconds".
var notCounted = strings.Fields("is was has does this that the a an and or but when in on at for from with it ms seconds minutes errors fails returns")

// wordsOf yields a text's words in lower case, its numbers, and each of its ideographs and signs.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.ToLower(text) + " "
		start, before := 0, kindSpace
		for i, r := range text {
			k := kindOf(r)
			if k != before || k != kindLetter && k != kindDigit {
				if before != kindSpace && !yield(text[start:i]) {
					return
				}
				start = i
			}
			before = k
		}
	}
}
