package hooks

import "dsh-repeat-guard/hooks/text"

// languageSample is how many characters of a reply or a message decide its language.
const languageSample = 2000

// scriptCount tells which language a text is written in, from its start.
type scriptCount struct{ read, han, kana, latin int }

func (c *scriptCount) add(piece string) {
	for _, r := range piece {
		if c.read == languageSample {
			return
		}
		c.read++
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

// language is empty for the likes of "ok" and "1", which people write in any language.
// Chinese is full of Latin identifiers, and one character says about as much as a short word.
// More kana than a quotation would bring means Japanese.
func (c *scriptCount) language() text.Lang {
	const fewestLetters = 10
	switch {
	case c.han*4 > c.latin && c.han > c.kana*4:
		return text.Chinese
	case c.latin+c.kana >= fewestLetters:
		return text.English
	}
	return ""
}

func languageOf(message string) text.Lang {
	var count scriptCount
	count.add(message)
	return count.language()
}
