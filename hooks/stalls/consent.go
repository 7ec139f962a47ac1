package stalls

import (
	"strings"

	"dsh-repeat-guard/hooks/shell"
	"dsh-repeat-guard/hooks/text"
)

// A model may take the guard's question for the user's yes. So a reply that waits on the user is not questioned, and
// nor is one that leads to something that cannot be undone. These words only ever spare a reply, so they are broad.
var (
	addressesUser = text.NewWording(`[?？]|\byou\b|[你您](?:[^的]|$)`)
	asksUser      = text.NewWording(
		`\b(?:please|let me know|(?:tell|send|give|ping|show) me|paste|the word|(?:if|once|when|after|unless|would|do|can|could) you|(?:shall|should|may) i|want me|`+
			`your (?:call|choice|turn|answer|reply|ok|okay|say|signal|move)|approval|confirmation|consent|go-ahead|sign.?off|an? (?:yes|go|nod)|green light|awaiting|waiting (?:for|on) your?|`+
			`por favor|avísame|dime|confirma|s['’]il (?:vous|te)|dis-moi|dites|accord|bitte|bescheid)\b`,
		`(?:^\W*|[.!:;,\n] *|just )(?:enter|type|choose|pick|select|provide|reply|answer|say|confirm|approve)[ ,]`,
		`пожалуйста|подтверд|ください|주세요|[请請][^求]|告[诉訴]我|[发發][给給]我|[吗嗎]|要不要|是否需要|如果?(?:[你您]|需)|等[你您待]|一[声聲]|一句[话話]|`+
			`同意|批准|[许許]可|[点點][个個]?[头頭]|回[复覆个個]一?[个個]?[“"「]|[你您][^，。]{0,4}[确確][认認]|^[输輸]入|^[选選][择擇]`,
	)

	irreversible = text.NewWording(
		`\b(?:delet|remov|eras|wip[ei]|purg|prun|drop|truncat|destro|discard|overwrit|clean(?:up|ing)?\b|clear(?:ing)?\b|reset|revert|roll.?back|rebas|uninstall|revok|`+
			`(?:p|task)?kill|terminat|shut|tear|reboot|push|deploy|publish|releas|merg|migrat|prod(?:uction)?\b|rm(?:dir)?\b|del\b|send|pay(?:ment|ing)?\b|refund|`+
			`borr[aoe]|elimin(?:ar|ando|o\b)|apag|supprim|effac|lösch|entfern|despleg|déploy|publi(?:er|car)|force|terraform|formatting|empty(?:ing)? (?:the|it))`,
		`удал|削除|消去|デプロイ|プッシュ|삭제|배포|[删刪]|移除|清[理空除了]|[干幹关關停清]掉|覆[盖蓋]|重置|回[滚滾]|卸[载載]|[杀殺]|[终終]止|[销銷][毁毀]|[丢丟][弃棄]|格式化|`+
			`推送|[强強]推|部署|[发發][布佈送版]|上[线線]|生[产產]|合[并併]|[迁遷]移|付款|[转轉][账帳]`,
	)
	// refersBack leaves it to earlier sentences to say what the work is.
	refersBack = text.NewWording(`\b(?:(?:do|doing|run|running|execut\w+|apply\w*|handl\w+) (?:that|it|this|so|them|the (?:command|script))|proceed\w*|go\w* ahead|take care)\b`,
		`[执執]行|[处處]理|[动動]手|操作`)

	// No list could hold every command that destroys something, so one that is shown must be known to be harmless.
	shownCommand  = text.Regexp("(?i)(?:\\b(?:run|execut)|[运運执執]行|跑)[^`.。\n]{0,30}`([^`\n]+)`[^\n]*$")
	buildsOrTests = text.Regexp(`(?:\b|py|vi|_)test|build|lint|check\b|\b(?:vet|tsc)\b`)
)

// cannotBeUndone reads the reply as it was written, since the telling word may stand in code: "Let me run `git push`."
func cannotBeUndone(answer string) bool {
	closing := strings.Trim(text.ClipStart(answer, closingChars), " \n*_")
	if shown := shownCommand().FindStringSubmatch(closing); shown != nil && !isHarmless(shown[1]) {
		return true
	}
	last := lastSentence(closing)
	return holdsIrreversible(last) || refersBack.IsIn(last) && holdsIrreversible(closing)
}

func isHarmless(command string) bool {
	return shell.OnlyReads(command) || buildsOrTests().MatchString(command) && !holdsIrreversible(command)
}

func holdsIrreversible(s string) bool { return irreversible.IsIn(s) }
