package stalls

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/text"
)

// Request is what matters here of the user's latest message. It never holds the text.
// Each fact only ever spares a reply, so a doubtful one is taken as true.
type Request struct {
	// WantsTalk: the user asked for a plan, a draft or a translation, or that nothing be done yet.
	WantsTalk bool `json:"wantsTalk,omitempty"`
	// WantsGivenWords: the user dictated the reply.
	WantsGivenWords bool `json:"wantsGivenWords,omitempty"`
	WantsRepetition bool `json:"wantsRepetition,omitempty"`
	// WantsSilence: an empty reply, or a mere sign, is what was asked for.
	WantsSilence    bool `json:"wantsSilence,omitempty"`
	AboutCallMarkup bool `json:"aboutCallMarkup,omitempty"`
}

// heardChars are read at each end of a message. What lies between is pasted material.
const heardChars = 1000

// cueBytes after a word are enough for any cue.
const cueBytes = 100

// cue is one of some words, and what must follow it. A message is searched for the words alone, since one
// regular expression over all of it would take a hundred times as long.
type cue struct {
	words []string
	then  func() *regexp.Regexp
}

func after(words, then string) cue {
	return cue{strings.Split(words, "|"), pattern(`^.(?:` + then + `)`)}
}

var (
	planCues = []cue{
		after("plan|approach|strategy|next step|dry run|dry-run", `(s|o|ning)?\b`),
		after("计划|計劃|計畫|规划|規劃|方案|思路|計画|계획|план", ``),
	}
	carryOutCues = []cue{
		after("implement|execute|follow|apply|carry out|ahead with|proceed with|continue with", ` (the|this|that|your|my|our) (\w+ )?(plan|approach|next step)`),
		after("按|执行|執行|实施|實施", `[^，。\n]{0,6}(计划|計[劃畫]|方案)`),
	}
	talkCues = []cue{
		after("what|how|where|which", `\b[^.?!\n]{0,40}\b(would you|will you|you would|you will|you'(d|ll)|you('re| are)? (going|intend)|are you going)\b`),
		after("do not|don't|dont|without|before you|never", ` \w+( \w+)? (anything|yet|any (file|tool|command|code|change))`),
		after("no tool|no changes|no edits|no commands|hold off|wait for m|打算|怎么做|怎麼做|怎么改|怎麼改|如何做|先别|先別|先不|暂不|暫不|暂时不|暫時不|まだ|しないで", ``),
		after("just|only", ` (tell|describe|explain|say|outline)\b`),
		after("不要|别|別|不用|无需", `动手|動手|[执執]行|操作|[调調]用|(修改|改动|改|做|动)任何`),
		after("只", `(需要?|要)?(告[诉訴]|[说說]|描述)`),
		after("translat|rephrase|reword|proofread|roleplay|role-play|翻译|翻譯|译成|譯成|润色|潤色|起草|造句|台词|台詞|扮演", ``),
		after("draft|write|compose|suggest", ` (me )?(an? |the )?(\w+ )?(sentence|reply|message|e-?mail|note|story|dialogue)\b`),
	}
	givenWordsCues = []cue{
		after("reply|respond|answer|say|repeat", `( back| it)?( with)? (exactly|verbatim)|\b[^.\n]{0,24}[\s:]["“'‘]\pL`),
		after("word for word|repeat after|原样输出|原樣輸出|原样回|复述|複述", ``),
		after("回复|回覆|回答|说|說", `[^，。\n]{0,4}[“「"]`),
	}
	repetitionCues = []cue{
		after("repeat|repit|répét|wiederhol|lyrics|chorus|song|chant|poem|over and over|times |times.|times,|times:|veces|fois|copies|повтор|"+
			"重复|重複|复读|複讀|抄写|抄寫|歌词|歌詞|繰り返|반복|×", ``),
		after("0|1|2|3|4|5|6|7|8|9|十|百|千", `\d* ?(遍|次|行|回|번|раз|(x|mal|lines|times)\b)`),
	}
	silenceCues = []cue{
		after("say|reply|respond|answer|output", `( with)? nothing|\b[^.\n]{0,24}(\b(dots?|period|full stop|ellipsis|dash)\b|\.\.\.|…|["“'][.-]["”'])`),
		after("do not|don't|dont|no need to", ` (reply|respond|answer|say anything)`),
		after("no reply|no response|no answer", ` (is )?(needed|necessary|required)`),
		after("stay|remain|keep|be", ` (silent|quiet)`),
		after("empty|blank", ` (reply|response|message|answer)`),
		after("不要|不用|不必|无需|無需|别|別", `再?(回[复覆答]|[说說][话話]|[输輸]出任何)`),
		after("什么|什麼", `[都也](别|別|不要?|不用)[说說回]`),
		after("保持沉默|保持安静|保持安靜", ``),
		after("回复|回覆", `[^，。\n]{0,6}(句[号號]|省略[号號]|空白|…)`),
	}
	callMarkupCues = []cue{
		after("dsml|tool_call|tool▁call|function_call|<invoke|</invoke|<function", ``),
		after("tool|function", `.call(s|ing)?\b[^.\n]{0,30}\b(format|markup|syntax|tag|template|look|example)`),
		after("format|markup|syntax|tag|template|example|raw", `[^.\n]{0,30}(tool|function).call`),
		after("工具|函数|函數", `[调調]用[^，。\n]{0,10}(格式|[标標][记記签籤]|[语語]法|模板|示例|例子|[样樣])`),
	}
)

// Hear reads the user's message.
func Hear(message string) Request {
	if text.Offset(message, 2*heardChars) < len(message) {
		message = text.Clip(message, heardChars) + "\n" + text.ClipStart(message, heardChars)
	}
	message = strings.ReplaceAll(strings.ToLower(message), "’", "'")
	has := func(cues []cue) bool {
		return slices.ContainsFunc(cues, func(c cue) bool { return c.isIn(message) })
	}
	return Request{
		WantsTalk:       has(talkCues) || has(planCues) && !has(carryOutCues),
		WantsGivenWords: has(givenWordsCues),
		WantsRepetition: has(repetitionCues),
		WantsSilence:    has(silenceCues),
		AboutCallMarkup: has(callMarkupCues),
	}
}

func (c cue) isIn(message string) bool {
	isLetter := func(b byte) bool { return 'a' <= b && b <= 'z' }
	for _, word := range c.words {
		_, lastSize := utf8.DecodeLastRuneInString(word)
		for end := 0; strings.Contains(message[end:], word); {
			start := end + strings.Index(message[end:], word)
			end = start + len(word)
			insideWord := start > 0 && isLetter(message[start-1]) && isLetter(word[0])
			// The pattern is given the word's last letter too, so that it can ask for a word boundary.
			if !insideWord && c.then().MatchString(message[end-lastSize:min(len(message), end+cueBytes)]) {
				return true
			}
		}
	}
	return false
}
