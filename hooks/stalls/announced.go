package stalls

import (
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// Most replies that hold such wording are finished. So only the last sentence counts, it must name work
// that takes a tool, and anything near it that turns to the user or to a later time overrules it.

// closingChars are read from the end of the last paragraph.
const closingChars = 400

const (
	// The verbs lack a final e, so that they also take -ing.
	englishWork = `(?:re-?|double.)?(?:open|read|check|look|see|inspect|examin|review|search|grep|find|locat|list|scan|explor|investigat|dig|div|trac|debug|` +
		`verify|confirm|validat|test|run|runn|execut|try|build|compil|install|start|begin|launch|fix|patch|edit|updat|modify|chang|` +
		`writ|creat|add|append|insert|remov|delet|clean|replac|renam|mov|copy|apply|implement|refactor|adjust|correct|revert|restor|` +
		`commit|push|pull|fetch|download|query|call|compar|analy[sz]|generat|sav|load|view|print|pars|simplify|import|configur|deploy|migrat|merg|kill|bump|` +
		`wir|switch|convert|extract|captur|reproduc|proceed|tackl|grab|get|set up|do (?:that|it|this|the)|make (?:th\w+|an?|sure)|take a (?:\w+ )?look|have a look|use the \S+ tool)`
	englishLeadIn  = `(?:^\W*|[.,;:—–-] ?|\b(?:so|now|next|first|then|and|but) )`
	englishAdverbs = `(?:(?:now|first|next|then|just|also|quickly|actually|go(?: ahead)?(?: and)?|try to|continue(?: to| by)?) )*`

	chineseWork = `(?:看|查|[检檢]查|[读讀]|打[开開]|搜|找|定位|列出|分析|[确確][认認]|[验驗][证證]|核[对對实實]|[测測][试試]|[试試]|[运運执執]行|跑|[编編][译譯辑輯写寫]|[构構]建|安[装裝]|[启啟][动動]|重[启啟]|` +
		`修|改|更新|[写寫]|[创創新]建|建立|添加|加上|加入|[补補]|[删刪]|移除|清理|替[换換]|重[构構命]|[调調][整用试試]|[实實][现現]|生成|提交|推送|下[载載]|[获獲]取|[对對]比|[处處]理|排查|部署|配置|[动動]手|[尝嘗][试試]|[简簡]化|停止|[设設]置)`
)

var (
	sentenceEnd = pattern(`[.!?]["”)*]* +|[。！？\n]`)
	listItem    = pattern(`^\s*(?:[-*+•|#]|\d+[.)、])[^*]`)

	intends = pattern(`(?i)` + strings.Join([]string{
		englishLeadIn + `let me \w`,
		englishLeadIn + `(?:let['’]s|i['’]ll|i will|i(?:['’]m| am) (?:now )?(?:going|about) to) ` + englishAdverbs + englishWork + `e?\b`,
		`\b(?:(?:now|next|first),? i (?:also )?need to|i (?:now|first) need to) ` + englishWork + `e?\b`,
		`^i need to ` + englishWork + `e?\b[^,]* (?:first|next|now)\.?$`,
		`^\W*(?:now |next,? )` + englishWork + `ing (?:the|a|it)\b[^,]{0,60}$`,
		`^\W*(?:i['’]m |i am )?` + englishWork + `ing\b[^,]{0,60}(?: now\.?|\.\.\.|…)$`,

		`(?:(?:^|[^\p{Han}]|[在先那好以来來面后後请請])[让讓]我|` +
			`我[们們]?(?:[来來先去再]|[现現]在|[这這]就|[马馬]上|立[即刻]|[将將]|接下[来來]|接[着著]|[继繼][续續]|[开開]始|(?:需要|得|要|[会會])先)|` +
			`(?:接下[来來]|下面|下一步|[现現]在|首先|然[后後])[，,]?(?:我|[来來]|[开開]始|先))[^，。；]{0,48}?` + chineseWork,
		`(?:^|，)(?:[马馬]上|[这這]就)[^，。；]{0,2}` + chineseWork,
		`^[先再][^，。；]{0,6}` + chineseWork + `(?:一下|看)`,
		`^正在` + chineseWork + `[^，。；]*(?:…|\.\.\.)$`,

		`(?:^|, |ahora |primero |agora |maintenant,? )(?:voy a|déjame|vou|je vais(?: maintenant)?|laissez?-moi) \pL+(?:r|re|rl[oa]s?)\b`,
		`^lass(?:en sie)? mich |^(?:jetzt|nun|als nächstes) werde ich |^ich werde (?:jetzt|nun) `,
		`^(?:сейчас|теперь) я \pL+[юу] `,
		`(?:次に|まず|これから|では|今から).*(?:確認|修正|実行|編集|作成|更新|検索|調査|開き|読み|見てみ|調べ)(?:し|してみ)?ます。?$`,
		`(?:확인|수정|실행|작성|검색)(?:해 ?보|하)겠습니다`,
	}, "|"))

	// notNow puts the work in the future or in doubt, wherever it stands in the sentence.
	notNow = pattern(`(?i)\b(?:once|when(?:ever)?|until|unless|if|after(?:wards)?|as soon as|later|tomorrow|tonight|shortly|soon|periodically|` +
		`next (?:time|round|turn|week|session)|(?:going|moving) forward|from now on|in (?:the )?future|in \w+ (?:minutes?|hours?)|follow-up|separate|` +
		`(?:not|n['’]t|never|would|will|to) let me|cuando|si|quand|wenn|sobald)\b|когда|если|` +
		`如果|若|一旦|(?:^|，)等|之[后後]|[^然][后後][再，,我]|稍[后後]|以[后後]|下次|下一?[轮輪]|明天|到[时時]|建[议議]`)
	// notWork, from the intention on, shows it to be talk, advice or a report.
	notWork = pattern(`(?i)\b(?:let me (?:\w+ )?(?:know|be|say|explain|clarify|summari[sz]e|recap|stop|leave|close|conclude|end|apologi[sz]e|emphasi[sz]e|stress|note|think|down)|` +
		`get back|check (?:back|in on)|look forward|call it|move on|no (?:more|further)|nothing|you)\b|` +
		`[你您]|即可|就[可能行好]|[^否能]可以|^[^，]*已|不[会會再]|[总總][结結]|[来來]看[，,]|看法|` + chineseWork + `[^，。；]{0,3}[了过過]`)
	// These hold such words, and mean nothing of the kind.
	harmless = pattern(`(?i)\b(?:check|see|verify|test|confirm|out)\b[^.,]{0,30}? (?:if|when)\b|\bfor you\b|[帮幫为為给給替][你您]|[你您]的`)

	turnsToUser = pattern(`(?i)\b(?:please|let me know|(?:tell|send|give|ping|show) me|paste|say the word|just say|(?:if|once|when|after|unless|would|do|can|could) you|` +
		`your (?:call|choice|turn|answer|reply|go-ahead|approval|confirmation)|(?:shall|should|may) i|want me|waiting|` +
		`por favor|avísame|dime|s['’]il (?:vous|te)|bitte)\b|пожалуйста|ください|주세요|` +
		`[请請][^求]|告[诉訴]我|[发發][给給]我|[吗嗎]|要不要|是否需要|如果?(?:[你您]|需)|等[你您待]|[说說]一[声聲]`)
	asksForInput = pattern(`(?i)^\W*(?:enter|type|choose|pick|select|provide|reply)\b|^[输輸]入|^[选選][择擇]`)
)

// announces reports prose that ends by saying what is about to be done.
func announces(prose string, request Request) bool {
	prose = strings.ReplaceAll(prose, "\r\n", "\n")
	paragraph := text.ClipStart(prose[strings.LastIndex(prose, "\n\n")+1:], closingChars)
	paragraph = strings.Trim(paragraph, " \n*_")
	last := paragraph
	for _, end := range sentenceEnd().FindAllStringIndex(paragraph, -1) {
		if end[1] < len(paragraph) {
			last = paragraph[end[1]:]
		}
	}
	// In any language, a colon promises something that never came, unless the user is to supply it.
	if strings.HasSuffix(last, ":") || strings.HasSuffix(last, "：") {
		return !turnsToUser().MatchString(last) && !asksForInput().MatchString(last)
	}
	if request.WantsTalk || request.WantsRepetition && strings.Count(prose, last) > 1 || strings.ContainsAny(last, "?？") || strings.HasSuffix(last, `"`) || strings.HasSuffix(last, "”") ||
		listItem().MatchString(paragraph[strings.LastIndexByte(paragraph, '\n')+1:]) {
		return false
	}
	at := intends().FindStringIndex(last)
	return at != nil && !turnsToUser().MatchString(paragraph) &&
		!notNow().MatchString(harmless().ReplaceAllString(last, "")) && !notWork().MatchString(harmless().ReplaceAllString(last[at[0]:], ""))
}
