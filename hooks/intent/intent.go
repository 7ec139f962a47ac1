// Package intent is the one reader of what the user asked. What it finds only ever spares work,
// and a miss costs one request, so it knows a few sure wordings and no more.
package intent

import (
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// Request is what matters to the guard in a user's message. It never holds the text.
type Request struct {
	// Times is how often something is to be written or done, or 0 if the message does not say.
	Times int `json:"times,omitempty"`
	// WantsTalk is set if a plan, a draft, a dictation or a translation was asked for, or that nothing be done yet.
	WantsTalk bool `json:"wantsTalk,omitempty"`
	// AboutCallMarkup is set if a sample of a tool call may be what was asked for.
	AboutCallMarkup bool `json:"aboutCallMarkup,omitempty"`
}

// Read returns what a message asks for.
func Read(message string) Request {
	asked := wording(message)
	wantsPlan := plan.IsIn(carryOutPlan.RemoveFrom(asked))
	return Request{Times: Times(message), WantsTalk: wantsPlan || talk.IsIn(asked), AboutCallMarkup: callMarkup.IsIn(asked)}
}

// readAtEachEnd is in characters. What lies between is pasted material.
const readAtEachEnd = 1000

// wording returns the part of a message that may hold a request, in lower case.
func wording(message string) string {
	if text.Offset(message, 2*readAtEachEnd) < len(message) {
		message = text.Clip(message, readAtEachEnd) + "\n" + text.ClipStart(message, readAtEachEnd)
	}
	return strings.ReplaceAll(strings.ToLower(message), "’", "'")
}

var (
	callMarkup   = text.NewWording(`dsml|(tool|function).?(call|use)|markup|xml|invoke|<function|(工具|函[数數])[调調]用|[标標][记記签籤]`)
	plan         = text.NewWording(`\b(plan(s|o|ning)?|approach|strategy|next steps?|dry.run)\b`, `[计計][划劃畫]|[规規][划劃]|方案|思路|計画|계획|план`)
	carryOutPlan = text.NewWording(
		`\b(implement|execute|follow|apply|carry out|(ahead|proceed|continue) with) (the|this|that|your|my|our) (\w+ )?(plan|approach|next step)`,
		`(按|[执執]行|[实實]施)[^，。\n]{0,6}([计計][划劃畫]|方案)`,
	)
	talk = text.NewWording(
		`\b(what|how|where|which)\b[^.?!\n]{0,40}\b(would you|will you|you would|you will|you'(d|ll)|you('re| are)? (going|intend)|are you going)\b`,
		`\b(do not|don'?t|without|before you|never) \w+( \w+)? (anything|yet|any (file|tool|command|code|change))`,
		`\b(no (tool|changes|edits|commands)|hold off|wait for m|(just|only) (tell|describe|explain|say|outline)\b)`,
		`\b(write|say|print|repeat|reply)\b[^:"“\n]{0,30}[:"“] ?(i will|i'll|let me)\b`, `(写|抄|请说|输出|回复)[^：“「\n]{0,10}[：“「]让?我`,
		`\b(translat|rephrase|reword|proofread|role-?play)`,
		`\b(draft|write|compose|suggest) (me )?(an? |the )?(\w+ )?(sentence|reply|message|e-?mail|note|story|dialogue)\b`,
		`打算|怎[么麼][做改]|如何做|先[别別不]|[暂暫][时時]?不|まだ|しないで|只(需要?|要)?(告[诉訴]|[说說]|描述)`,
		`(不要|[别別]|不用|无需)([动動]手|[执執]行|操作|[调調]用|(修改|改动|改|做|动)任何)`,
		`翻[译譯]|[译譯]成|[润潤]色|起草|造句|台[词詞]|扮演`,
	)
)
