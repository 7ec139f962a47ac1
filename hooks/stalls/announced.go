package stalls

import (
	"strings"

	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/text"
)

// An announcement has one of three shapes, each in a reply's last sentence: it ends in a colon, it sets to work
// ("Let me open it."), or it opens with a promise of work ("I'll open it."). Work is a verb from a list of
// those that can be undone, so that any other verb goes unquestioned. That holds before a colon too, wherever
// we can tell which word is the verb.

// closingChars are read from the end of the reply.
const closingChars = 400

const (
	// The verbs lack a final e, so that they also take -ing.
	englishWork = `(?:re-?|double.)?(?:open|read|check|look|see|inspect|examin|review|search|grep|find|locat|list|scan|explor|investigat|dig|div|trac|debug|` +
		`verify|confirm|validat|test|run|runn|execut|try|build|compil|install|start|begin|launch|fix|patch|edit|updat|modify|chang|writ|creat|add|append|insert|` +
		`replac|renam|mov|copy|apply|implement|refactor|adjust|correct|commit|fetch|download|query|compar|analy[sz]|generat|sav|load|view|print|pars|simplify|` +
		`import|configur|switch|convert|extract|captur|reproduc|tackl|grab|get (?:the|an?)|set|us|make (?:sure|an?|th\w+ (?:\w+ )?(?:change|edit|fix)e?s?)|do (?:that|it|this|so|the same)|(?:take|have) a (?:\w+ )?look|proceed|continu|figur|understand|identify|gather|improv|` +
		`handl|call|show|calculat|produc|mark|count|work|integrat|enabl|increas|reduc|split|finish|complet|include|put|ensur|wrap|defin|translat|organi[sz]|structur|go back|go through|wir|declar|pull(?: up)? the)`
	englishAdverbs = `(?:(?:now|first|next|then|just|also|still|\w+ly|go(?: ahead)?(?: and)?) )*`
	englishIntent  = `\b(?:let me|let['’]s|i['’]ll|i will|(?:going|about) to) `
	englishOpening = `(?:^\W*(?:(?:ok(?:ay)?|good|great|right|actually|so|now|next|first)\W+)*|\bso |^i .*, and |[—–] ?)`

	chineseWork = `(?:看|查|[读讀]|打[开開]|搜|找|定位|列出|分析|[确確][认認]|[验驗][证證]|核[对對实實]|[测測试試]|[运運执執]行|跑|[编編][译譯辑輯]|[构構]建|安[装裝]|重?[启啟]|` +
		`修|改|更新|[写寫]|[创創新]建|建立|加|[补補]|替[换換]|重[构構命]|[调調][整用]|[实實][现現]|生成|提交|下[载載]|[获獲]取|[对對]比|[处處]理|配置|[动動]手|[简簡优優]化|[设設]置|了解|完善|[换換]|整合|使用)`
	chineseOpening = `(?:^[^\pL]*|(?:好的?|[对對了]|明白)[，,]|所以)(?:(?:那[么麼]?|接下[来來]|下面|下一步|[现現]在|首先)[，,]?)?`
)

var (
	sentenceEnd = text.Regexp(`[.!?]["”)*]* +|[。！？\n]`)
	listItem    = text.Regexp(`^\s*(?:[-*+•|#]|\d+[.)、])[^*]`)
	// One word and a colon is a label, or a drive.
	leadsOn = text.Regexp(`(?:\S \S.*|[^\x00-\x7f].*\S)[:：]$`)

	// What follows these is the verb.
	intends     = text.NewWording(englishIntent, `^\W*(?:now |next,? )?\w{3,}ing\b`, `我`)
	intendsWork = text.NewWording(englishIntent+englishAdverbs+englishWork+`(?:e|ing)?\b`, `^\W*(?:now |next,? )?`+englishWork+`ing\b`, `我.*`+chineseWork)

	setsToWork = text.NewWording(
		`(?:^\W*|[.,;:—–-] ?|\b(?:so|now|next|first|then|and|but) )let me `+englishAdverbs+englishWork+`(?:e|ing)?\b`,
		`^\W*(?:now |next,? )`+englishWork+`ing (?:the|a|it)\b[^,]{0,60}$`,
		`^\W*(?:i['’]m |i am )?`+englishWork+`ing\b[^,]{0,60}(?: now\.?|\.\.\.|…)$`,
		`(?:(?:^|[^\p{Han}]|[在先那好以来來面后後])[让讓]我|我[们們]?(?:先|[继繼][续續]|(?:需要|得|要)先))[^，。；]{0,48}?`+chineseWork,
		`^[先再][^，。；]{0,6}`+chineseWork+`(?:一下|看)`,
		`^正在`+chineseWork+`[^，。；]*(?:…|\.\.\.)$`,
	)
	promisesWork = text.NewWording(
		englishOpening+`(?:let['’]s|i['’]ll|i will|i(?:['’]m| am) (?:now )?(?:going|about) to) `+englishAdverbs+englishWork+`(?:e|ing)?\b`,
		`\b(?:(?:now|next|first),? i (?:also )?need to|i (?:now|first) need to) `+englishWork+`e?\b`,
		`^i need to `+englishWork+`e?\b[^,]* (?:first|next|now)\.?$`,
		chineseOpening+`(?:我[们們]?(?:[再来來去]|[现現]在|[这這]就|[马馬]上|立[即刻]|[将將]|接下[来來]|接[着著]|[开開]始|[会會]先)|[马馬]上|[这這]就)[^，。；]{0,48}?`+chineseWork,
		`(?:^|了[，,])(?:接下[来來]|下面|下一步|[现現]在|首先)[，,]?(?:我|[来來]|[开開]始|先)[^，。；]{0,48}?`+chineseWork,
		`^(?:(?:ahora|primero|agora|maintenant),? )?(?:voy a|déjame|vou|je vais(?: maintenant| d['’]abord)?|laissez?-moi) `+
			`(?:abr|ouvr|le[er]|lire|ver|vérif|voir|regard|revis|compro|busc|cherch|exami|anal|pro[bv]|test|corr[ei]g|arregl|modif|edit|actualiz|cr[eéi][ae]r|escr|écri|a[jñ][oa]|ejecut|execut|lanc)`,
		`^(?:lass(?:en sie)? mich|(?:jetzt|nun|als nächstes) werde ich|ich werde (?:jetzt|nun)) .*(?:öffn|les|prüf|schau|seh|such|test|beheb|änder|anpass|erstell|schreib|ausführ)en\.?$`,
		`^(?:сейчас|теперь) я (?:откро|прочита|провер|посмотр|поищ|найд|исправл|измен|созда|напиш|добавл|запущ)`,
		`^(?:次に|まず|これから|では|今から).*(?:確認|修正|実行|編集|作成|更新|検索|調査|開き|読み|見てみ|調べ)(?:し|してみ)?ます。?$`,
		`(?:확인|수정|실행|작성|검색)(?:해 ?보|하)겠습니다`,
	)

	// notNow puts the work later or in doubt.
	notNow = text.NewWording(`\b(?:once|when(?:ever)?|until|unless|if|after(?:wards)?|as soon as|upon|pending|later|tomorrow|tonight|shortly|soon|periodically|`+
		`next (?:time|round|turn|week|session)|forward|from now on|future|in \w+ (?:minutes?|hours?)|follow-up|separate|(?:get|check) back|`+
		`(?:not|n['’]t|never|would|will|to) let me|cuando|si|quand|dès|wenn|sobald|nach)\b|когда|если|после|たら|次第|면 `,
		`如果|若|一旦|的[话話]|(?:^|[，我先再])等|[^然最][后後][再，,我就]|[之稍以][后後]|下次|下一?[轮輪]|明天|到[时時]|建[议議]`)
	// notWork, from the intention on, shows it to be talk, advice or a report.
	notWork = text.NewWording(`\b(?:move on|no (?:more|further)|nothing|(?:make|get) (?:this|it|one thing) (?:clear|straight))\b`,
		`即可|就[可能行好]|[^否能]可以|^[^，]*已|不[会會再]|[总總][结結]|[来來]看[，,]|看法|`+chineseWork+`[^，。；]{0,3}(?:[过過]|了(?:[^解]|$))`)
	// preamble is a verb that only leads to the one which says what the work is.
	preamble = text.NewWording(`\b(?:(?:start|begin) by|try to) `)
	// harmless holds such words, or a "you", and means nothing of the kind.
	harmless = text.NewWording(`\b(?:check|see|verify|test|confirm|out)\b[^.,]{0,30}? (?:if|when)\b|\bfor you\b|\byou(?:['’]re| are) right\b|[帮幫为為给給替][你您]|[你您][说說][得的][对對]`)
)

// Announces reports a reply that ends by saying what is about to be done, if that can be undone and needs no word from the user.
func Announces(answer string, request intent.Request) bool {
	answer = strings.ReplaceAll(answer, "\r\n", "\n")
	closing := strings.Trim(text.ClipStart(reasoning.Prose(answer), closingChars), " \n*_")
	paragraph, last := closing[strings.LastIndex(closing, "\n\n")+1:], preamble.RemoveFrom(lastSentence(closing))
	plain := harmless.RemoveFrom
	if leadsOn().MatchString(last) {
		return (intendsWork.IsIn(last) || !intends.IsIn(last)) && !asksUser.IsIn(last) && !notNow.IsIn(plain(last)) && !cannotBeUndone(answer)
	}
	if request.WantsTalk || request.Times > 0 && strings.Count(answer, last) > 1 || strings.ContainsAny(last, "?？") ||
		strings.HasSuffix(last, `"`) || strings.HasSuffix(last, "”") || listItem().MatchString(closing[strings.LastIndexByte(closing, '\n')+1:]) {
		return false
	}
	at := setsToWork.Find(last)
	if at == nil {
		// A promise is also how a model asks for leave, so nothing near it may turn to the user.
		if at = promisesWork.Find(last); at == nil || asksUser.IsIn(closing) || addressesUser.IsIn(plain(paragraph)) {
			return false
		}
	}
	return !asksUser.IsIn(paragraph) && !addressesUser.IsIn(plain(last)) &&
		!notNow.IsIn(plain(last)) && !notWork.IsIn(last[at[0]:]) && !cannotBeUndone(answer)
}

func lastSentence(s string) string {
	last := s
	for _, end := range sentenceEnd().FindAllStringIndex(s, -1) {
		if end[1] < len(s) {
			last = s[end[1]:]
		}
	}
	return last
}
