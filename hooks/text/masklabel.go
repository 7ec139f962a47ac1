package text

const (
	// asLabel follows a word that labels something, rather than being part of a sentence.
	asLabel = "(?:[\"'`*\\]>\\\\(]|\\s*(?:[:=|：＝]|$))"
	// beforeValue follows a word that stands just before a mix of letters and digits.
	beforeValue = `(?: is| was|\s*[是为])?[\s:="'：]*[\w-]*(?:\d[a-z][\w-]{3}|[a-z]\d[\w-]{3}|[a-z]{5}\d)`
	purpose     = `(?:api|access|auth|private|app|license|master|signing|encryption|account|subscription|refresh|session|bot)[ _-]?`
)

// credentialName finds a line that names a credential. A word with other meanings counts only in some uses.
var credentialName = NewWording(
	`password|passwd|passphrase|passcode|sshpass|credential|bearer|secret(?:[^a]|a[^r]|$)|密码|密碼|口令|密钥|秘钥|私钥|金鑰|凭证|凭据|访问令牌`,
	`(?-i:TOKEN(?:[^SI]|$))|(?:_|--|`+purpose+`)token\b|token(?:`+asLabel+`|\b`+beforeValue+`)|令牌(?:`+asLabel+`|`+beforeValue+`)`,
	`(?-i:_KEY\b)|`+purpose+`key(?:[^bw]|$)|\bkey\b`+beforeValue,
	`(?-i:_PASS\b)|(?:db|user|admin|root|smtp|mail|redis|mysql|ssh|require|--)[_.]?pass\b|\bpass(?:["']?=|["']:|:`+beforeValue+`)`,
	`\wpwd|pwd["']?\s*[:=|：]\s*[^\s/]|authorization`+asLabel+`|auth\b`+beforeValue+`|\bsig(?:nature)?=|cookie["']?\s*[:=][^:]`,
	// A password that is known by its place in a URL or a command.
	`://[^\s:/@]*:(?:\d*[^\s/\d][^\s"'<>]*|\d+)@[\w\[]|-u(?:ser)?[ =]["']?[^\s:]+:(?:\d*[^\s\d"']|\d{6})`,
	`\b(?:mysql|mariadb|mongo|login).* -p|redis-cli.* -a |identified (?:with \w+ )?by ["']`,
	// Clipping may have taken the label.
	`^…(?:\w*(?:[a-z]\d|\\?["']?(?:=|: ?\\?["']))|(?:\w*:)?`+beforeValue+`)`,
)
