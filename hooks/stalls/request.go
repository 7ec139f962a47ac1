package stalls

import "dsh-repeat-guard/hooks/text"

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

var (
	asksForPlan = pattern(`(?i)\b(plan(s|o|ning)?|approach|strategy|next steps?|dry.run)\b|` +
		`\b(what|how|where|which)\b[^.?!\n]{0,40}\b(would you|will you|you would|you will|you['’](d|ll)|you('re| are)? (going|intend)|are you going)\b|` +
		`\b(do not|don['’]?t|without|before you|never) \w+( \w+)? (anything|yet|any (files?|tools?|commands?|code|changes?))\b|` +
		`\b(no (tools?|changes|edits|commands)|(just|only) (tell|describe|explain|say|outline)|hold off|wait for (me|my))\b|` +
		`计划|計[划劃畫画]|规划|規劃|方案|思路|打算|(怎么|怎麼|如何)(做|改|处理|處理|着手)|[先暂暫][时時]?(别|別|不要|不用|不)|` +
		`(不要|别|別|不用|无需)(动手|動手|[执執]行|操作|[调調]用|(修改|改动|改|做|动)任何)|只(需要?|要)?(告[诉訴]|[说說]|描述)|план|계획|まだ|しないで`)
	carriesOutPlan = pattern(`(?i)\b(implement|execute|follow|apply|carry out|(go ahead|proceed|continue) with) (the|this|that|your|my|our) (\w+ )?(plan|approach|next steps?)|` +
		`(按照?|[执執]行|实施|實施|照)[^，。\n]{0,6}(计划|計[划劃畫]|方案)`)

	asksForDraft = pattern(`(?i)\b(translate|rephrase|reword|proofread|role.?play|` +
		`(draft|write|compose|suggest) (me )?(an? |the )?(\w+ )?(sentence|reply|message|e-?mail|note|story|dialogue))\b|` +
		`翻[译譯]|[译譯]成|[润潤]色|起草|造句|台[词詞]|扮演`)

	asksForGivenWords = pattern(`(?i)\b((reply|respond|answer|say|output)( back| it)?( with)? (exactly|verbatim)|word for word|repeat after)\b|` +
		`\b(reply|respond|answer|say|repeat)\b[^.\n]{0,24}[\s:]["“'‘]\pL|原[样樣]([输輸]出|回)|[复複]述|(回[复覆答]|[说說])[^，。\n]{0,4}[“「"]`)
	asksForRepetition = pattern(`(?i)\b(repeat\w*|lyrics|chorus|song|chant|poem|mantra|over and over|` +
		`(\d+|ten|dozen|\w+teen|\w+ty|hundred|thousand) (times|veces|fois|mal|lines|copies))\b|\b(x\d+|\d+x)\b|×|` +
		`重[复複]|[复複][读讀]|抄[写寫]|歌[词詞]|繰り返|[\d十百千] ?(遍|次|行|回)|\d ?(раз|번)`)

	asksForSilence = pattern(`(?i)\b((say|reply|respond|answer|output)( with)? nothing|(do not|don['’]?t|no need to) (reply|respond|answer|say anything)|` +
		`no (reply|response|answer) (is )?(needed|necessary|required)|(stay|remain|be|keep) (silent|quiet)|(empty|blank) (reply|response|message|answer)|` +
		`(reply|respond|answer)\b[^.\n]{0,24}(\b(dots?|period|full stop|ellipsis|dash)\b|["“']?(\.\.\.|…)|["“'][.-]["”']))|` +
		`(不要|不用|不必|无需|無需|别|別)(再)?(回[复覆答]|[说說][话話]|[输輸]出任何)|什[么麼][都也](别|別|不要?|不用)[说說回]|保持(沉默|安静)|回[复覆][^，。\n]{0,6}(句[号號]|省略[号號]|空白|…)`)

	mentionsCallMarkup = pattern(`(?i)dsml|tool[_▁]call|function_call|</?(invoke|function[=>])|` +
		`(tool|function).call(s|ing)?\b[^.\n]{0,30}\b(format|markup|syntax|tags?|template|look|example)|` +
		`\b(format|markup|syntax|tags?|template|example|raw)\b[^.\n]{0,30}(tool|function).call|` +
		`(工具|函[数數])[调調]用[^，。\n]{0,10}(格式|[标標][记記签籤]|[语語]法|模板|示例|例子|[样樣])`)
)

// Hear reads the user's message.
func Hear(message string) Request {
	if text.Offset(message, 2*heardChars) < len(message) {
		message = text.Clip(message, heardChars) + "\n" + text.ClipStart(message, heardChars)
	}
	return Request{
		WantsTalk:       asksForPlan().MatchString(carriesOutPlan().ReplaceAllString(message, "")) || asksForDraft().MatchString(message),
		WantsRepetition: asksForRepetition().MatchString(message),
		WantsGivenWords: asksForGivenWords().MatchString(message),
		WantsSilence:    asksForSilence().MatchString(message),
		AboutCallMarkup: mentionsCallMarkup().MatchString(message),
	}
}
