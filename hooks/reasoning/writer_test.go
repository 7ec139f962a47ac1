package reasoning

import (
	"math/rand/v2"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

// script is enough of a writing system to make up text in it.
type script struct {
	name        string
	letters     []rune
	wordSize    int
	space, stop string
	fillers     []string
	template    string // with one running number
}

func span(first rune, count int) []rune {
	letters := make([]rune, count)
	for i := range letters {
		letters[i] = first + rune(i)
	}
	return letters
}

var scripts = []script{
	{"English", span('a', 26), 7, " ", ".",
		[]string{"Sending it.", "Right.", "Here goes.", "Calling the tool.", "Proceeding.", "Let me emit."},
		"Attempt %d has the same outcome, so on to the next."},
	{"Chinese", span('伀', 1500), 2, "", "。",
		[]string{"发送。", "行。", "马上调用。", "就这样。", "（提交）", "我来生成。"},
		"第 %d 次检查：没有发现问题。"},
	{"Japanese", span('ぁ', 80), 3, "", "。",
		[]string{"よし。", "書きます。", "実行する。", "では。", "送信します。", "今すぐ。"},
		"%d 回目の確認も同じ結果でした。"},
	{"Korean", span('가', 900), 3, " ", ".",
		[]string{"좋아.", "실행하자.", "지금.", "호출한다.", "작성 중.", "가자."},
		"%d번째 시도도 결과가 같다."},
	{"Russian", span('а', 32), 8, " ", ".",
		[]string{"Пишу.", "Хорошо.", "Вызываю инструмент.", "Сейчас.", "Поехали.", "Отправляю."},
		"Попытка %d снова ничего не дала."},
	{"Arabic", span('ا', 20), 6, " ", ".",
		[]string{"حسنا.", "الآن.", "سأكتب.", "هيا.", "أنفذ الأمر.", "أرسل."},
		"المحاولة %d لم تنجح أيضا."},
	{"Hindi", span('क', 36), 6, " ", "।",
		[]string{"ठीक है।", "अब।", "लिखता हूँ।", "चलो।", "भेज रहा हूँ।", "शुरू।"},
		"प्रयास %d का नतीजा भी वही है।"},
}

// writer makes up text that never repeats by accident, from a vocabulary with a few common words.
type writer struct {
	*rand.Rand
	script
	vocabulary []string
}

func newWriter(s script, seed uint64) *writer {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1)), script: s}
	for range 2000 {
		word := make([]rune, 1+w.IntN(s.wordSize)+s.wordSize/4)
		for i := range word {
			word[i] = pick(w, s.letters)
		}
		w.vocabulary = append(w.vocabulary, string(word))
	}
	return w
}

func allWriters(seed uint64) (writers []*writer) {
	for _, s := range scripts {
		writers = append(writers, newWriter(s, seed))
	}
	return writers
}

func pick[T any](w *writer, from []T) T { return from[w.IntN(len(from))] }

func (w *writer) word() string { return w.vocabulary[w.IntN(1+w.IntN(len(w.vocabulary)))] }

func (w *writer) words(n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.word()
	}
	return words
}

func (w *writer) join(words []string) string { return strings.Join(words, w.space) + w.stop + w.space }

func (w *writer) sentence() string { return w.join(w.words(12 + w.IntN(10))) }

// prose returns whole paragraphs of at least size characters.
func (w *writer) prose(size int) string {
	return until(size, func(int) string {
		return strings.TrimSpace(times(1+w.IntN(3), func(int) string { return w.sentence() })) + "\n\n"
	})
}

// name returns an identifier, in Latin letters whatever the script.
func (w *writer) name() string {
	parts := strings.Fields("user item order file node page task cache queue event token route field price owner batch")
	return pick(w, parts) + "_" + pick(w, parts) + pick(w, []string{"", "s", "_id", "_map", "_at"})
}

func times(n int, part func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(part(i))
	}
	return text.String()
}

func until(size int, part func(i int) string) string {
	var text strings.Builder
	for i := 0; size > 0; i++ {
		next := part(i)
		text.WriteString(next)
		size -= length(next)
	}
	return text.String()
}

func length(text string) int { return utf8.RuneCountInString(text) }

// listFree has every rule on but the phrase rule.
func listFree() Config {
	return Config{Sensitivity: "normal"}
}

func defaults() Config {
	config := listFree()
	config.Phrases, config.Threshold = DefaultPhrases(), 1
	return config
}

func (r *Rules) reasoningBlock() *Detector { return r.Detector(Block{Where: rule.Reasoning}) }
func (r *Rules) answerBlock() *Detector    { return r.Detector(Block{Where: rule.Answer}) }
func (r *Rules) sustainedBlock() *Detector {
	return r.Detector(Block{Where: rule.Reasoning, SustainedOnly: true})
}
