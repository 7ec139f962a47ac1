package hooks

import "dsh-repeat-guard/hooks/text"

// languageSample is how many characters of a reply or a message decide its language.
const languageSample = 2000

// languageOf is empty for the likes of "ok" and "1", which people write in any language.
// Chinese is full of Latin identifiers, and one character says about as much as a short word.
// More kana than a quotation would bring means Japanese.
func languageOf(words string) text.Lang {
	const fewestLetters = 10
	han, kana, latin := 0, 0, 0
	for _, r := range words[:text.Offset(words, languageSample)] {
		switch {
		case r|0x20 >= 'a' && r|0x20 <= 'z':
			latin++
		case r >= '一' && r <= '鿿':
			han++
		case r >= 'ぁ' && r <= 'ヿ':
			kana++
		}
	}
	switch {
	case han*4 > latin && han > kana*4:
		return text.Chinese
	case latin+kana >= fewestLetters:
		return text.English
	}
	return ""
}
