package rule

import "dsh-repeat-guard/hooks/text"

// The rules about a block of text.
var (
	Phrase = add(Rule{
		ID: "phrase", Action: Cut, Confidence: Low,
		Name:    text.New("Fillers", "空话"),
		Meaning: text.New("a listed phrase, then more thought", "说了列表里的短句，却继续思考"),
		Explain: func(f Finding) text.Text {
			if f.Times == 1 {
				return text.New("The model said the filler “%s” once, then kept thinking instead of acting.", "模型说了一次“%s”，却没有行动，而是继续思考。", f.Sample)
			}
			return text.New("Fillers such as “%s” appeared %d times with no long line between them.", "“%s”之类的空话出现了 %d 次，其间没有成段的思考。", f.Sample, f.Times)
		},
	})
	Singing = add(Rule{
		ID: "singing", Switch: "detectSinging", Action: Cut, Confidence: High,
		Name:    text.New("Singing", "唱歌式复读"),
		Meaning: text.New("filler lines, over and over", "空话翻来覆去"),
		Help:    text.New("A few short lines, reshuffled over and over.", "少数几个短句颠来倒去地反复出现。"),
		Explain: quoting("A few short sentences kept coming back: “%s” appeared %d times.", "几个短句反复出现，其中“%s”出现了 %d 次。"),
	})
	Cycle = add(Rule{
		ID: "cycle", Switch: "detectCycles", Action: Cut, Confidence: High,
		Name:    text.New("Verbatim cycles", "逐字循环"),
		Meaning: text.New("a passage, word for word", "同一段话一字不差地重复"),
		Help:    text.New("The same passage again and again, word for word.", "同一段话一字不差地反复出现。"),
		Explain: quoting("The passage “%s” appeared %d times, word for word.", "“%s”这段话一字不差地出现了 %d 次。"),
	})
	Flood = add(Rule{
		ID: "flood", Switch: "detectFloods", Action: Cut, Confidence: High,
		Name:    text.New("Floods", "字符刷屏"),
		Meaning: text.New("one character or word", "同一个字符或词不停地输出"),
		Help: text.New("One symbol, digit, tag or emoji without end, or a few words shuffled.",
			"同一个符号、数字、标签或表情不停地输出，或少数几个词打乱后反复输出。"),
		Explain: func(f Finding) text.Text {
			switch {
			case f.Times == 0: // shuffled, so there is no unit to count
				return text.New("The same few words or characters, as in “%s”, went on and on.", "“%s”里的几个字词被打乱后反复输出。", f.Sample)
			case f.Sample == " ":
				return text.New("White space appeared %d times in a row.", "空白字符连续出现了 %d 次。", f.Times)
			}
			return text.New("“%s” appeared %d times in a row.", "“%s”连续出现了 %d 次。", f.Sample, f.Times)
		},
	})
	NearRepeat = add(Rule{
		ID: "near-repeat", Switch: "detectNearRepeats", Action: Cut, Confidence: Medium,
		Name:    text.New("Near repeats", "近似重复"),
		Meaning: text.New("a passage, with small changes", "同一段话稍作改动后重复"),
		Help:    text.New("The same passage with a word changed or the order shuffled.", "同一段话只换个别词或调换顺序后反复出现。"),
		Explain: quoting("The same text kept coming back with small changes: “%s” appeared %d times.", "相同的内容稍作改动后反复出现，其中“%s”出现了 %d 次。"),
	})
	Counter = add(Rule{
		ID: "counter", Switch: "detectCounters", Action: Cut, Confidence: Medium,
		Name:    text.New("Counters", "计数循环"),
		Meaning: text.New("only the numbers change", "只有数字在变"),
		Help:    text.New("One template with a running number, over and over.", "同一个句式只有数字在变，不停地重复。"),
		Explain: quoting("“%s” appeared %d times with only its numbers changed.", "“%s”出现了 %d 次，每次只有数字不同。"),
	})
	Rewording = add(Rule{
		ID: "rewording", Switch: "detectRewording", Action: Cut, Confidence: Medium,
		Name:    text.New("Rewording", "换说法重复"),
		Meaning: text.New("the same thing in other words", "同一个意思换着说法重复"),
		Help: text.New("One intention reworded without end, or one more angle after another in nearly the same words.",
			"同一个意思不停地换着说法重复，或用几乎相同的措辞一再“换个角度”。"),
		Explain: func(f Finding) text.Text {
			return text.New("The model kept saying much the same in other words, as in “%s”.", "模型不停地换着说法讲差不多的内容，例如“%s”。", f.Sample)
		},
	})
	Gibberish = add(Rule{
		ID: "gibberish", Switch: "detectGibberish", Action: Cut, Confidence: Medium,
		Name:    text.New("Gibberish", "乱码"),
		Meaning: text.New("words or signs that make no sense", "毫无意义的词语或符号"),
		Help:    text.New("Word salad, tokens of many scripts, or a mush of punctuation.", "词语胡乱堆砌、多种文字混杂，或一团杂乱的标点。"),
		Explain: func(f Finding) text.Text {
			return text.New("The text fell apart into gibberish, as in “%s”.", "输出变成了乱码，例如“%s”。", f.Sample)
		},
		Advise: always("Your output fell apart into meaningless text and was stopped. Go on from your last sound thought, in plain, short sentences, and take the next concrete step.",
			"你的输出变成了无意义的文字，已被打断。请从最后一个清楚的想法接着做，用简短明白的句子，并执行下一个具体步骤。"),
	})
	Length = add(Rule{
		ID: "length", Action: Cut, Confidence: Low,
		Name:    text.New("Long thoughts", "思考过长"),
		Meaning: text.New("past maxReasoningChars", "超过 maxReasoningChars"),
		Explain: func(f Finding) text.Text {
			return text.New("The model thought for %d characters without acting.", "模型已思考 %d 个字符，仍未行动。", f.At)
		},
		Advise: always("You have thought long enough, and all of it is kept. Decide now: take the best option that you have found, do not reopen it, and make the tool call or give the answer.",
			"你已经思考得够久了，已有的思考全部保留。现在请做出决定：选定目前最好的方案，不要再推翻，直接调用工具或给出回答。"),
	})
)

// quoting is for an entry whose words take the sample and the times.
func quoting(english, chinese string) func(Finding) text.Text {
	return func(f Finding) text.Text { return text.New(english, chinese, f.Sample, f.Times) }
}
