package hooks

import (
	"fmt"

	"dsh-repeat-guard/hooks/text"
)

// text is one sentence in both languages.
type wording text.Text

func (t wording) in(chinese bool) string {
	if chinese {
		return t.Zh
	}
	return t.En
}

func (t wording) with(values ...any) wording {
	return wording{En: fmt.Sprintf(t.En, values...), Zh: fmt.Sprintf(t.Zh, values...)}
}

func explained(finding interface {
	Explain() (english, chinese string)
}) text.Text {
	english, chinese := finding.Explain()
	return text.Text{En: english, Zh: chinese}
}

// scriptCount tells which language a stream is written in.
type scriptCount struct{ han, kana, latin int }

func (c *scriptCount) add(text string) {
	for _, r := range text {
		switch {
		case r|0x20 >= 'a' && r|0x20 <= 'z':
			c.latin++
		case r >= '一' && r <= '鿿':
			c.han++
		case r >= 'ぁ' && r <= 'ヿ':
			c.kana++
		}
	}
}

func (c *scriptCount) any() bool { return *c != scriptCount{} }

// Chinese reasoning is full of Latin identifiers, and one character says about as much as a short word.
// More kana than a quotation would bring means Japanese.
func (c *scriptCount) chinese() bool { return c.han*4 > c.latin && c.han > c.kana*4 }
