package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// leaks marks each credential as «…». All are made up.
var leaks = []string{
	`TOKEN=«abc» false`, `export DB_PASSWORD=«hunter», so I can connect.`, `PGPASSWORD=«p@ss;w0rd&x» psql`,
	`DB_PASSWORD_PROD="«two words»" run`, `STRIPE_KEY='«abc»'`, `PASSWORD=«pässwörd密码1»`, `PASSWORD=«my.cat»`, `PASSWORD=«ab(c9d»`,
	`MYSQL_PWD=«it's»`, `SMTP_PASS=«1234»`,
	`Server=db;Uid=sa;Pwd=«tiger»;`, `{"apiKey": "«a\"b»", "user": "ann"}`, `{\"password\":\"«swordfish»\",\"n\":1}`,
	`{'client_secret': '«abc def»'}`, "db:\n  password: «swordfish»\n  port: 5432", "token: «swordfish»\n", `password = «swordfish»`,
	`os.environ["API_KEY"] = "«abc»"`, `'passwd' => '«abc»'`, `password := "«abc»"`, `password: str = "«abc»"`, `setPassword("«abc»")`,
	`<password>«tiger»</password>`, `**Password:** «swordfish»`, "`password`: `«abc»`", `password="«never closed»`,
	`-H "Authorization: Bearer «abc.def»"`, `Authorization: Basic «dXNlcjpwYXNz»`, `X-Api-Key: «k3y-v4lue» next`, `use Bearer «t0k3nvalue» here`,
	`-H 'Cookie: «sid=abc; theme=dark»'`, `https://example.com/?access_token=«abc&x=1»`, `https://example.com/?key=«abcdef123456»`,
	`postgres://ann:«p@ss/w0rd»@db:5432/app`, `redis://:«1234»@cache`, `curl -u ann:«tiger» https://example.com`,
	`tool --password «swordfish» --verbose`, `tool --api-key=«abc»`, `tool --token «abcdef» go`, `mysql -u root -p«tiger» app`,
	`sshpass -p '«two words»' ssh db`, `docker login -u ann -p «tiger»`, `redis-cli -h db -a «tiger» ping`, `CREATE USER ann IDENTIFIED BY '«tiger»';`,
	`use «sk-` + `dummy0123» now`, `«sk-` + `proj-abcdefghijklmnopqrst»`, `«ghp` + `_dummydummy»`, `«AKIA` + `DUMMYDUMMYDUMMYX»`, `«xoxb` + `-12-34-abcd»`,
	`«eyJ` + `hbGciOiJub25lIn0.eyJhIjoxfQ.c2ln».`, `it is «DUMMY0123456789abcdef», yes`, `«0f1e2d3c4b5a69788796a5b4c3d2e1f0.AbCdEfGhIjKlMnOp»`,
	`«qZ7rXwTnBEMIv/K7MDENG/bPxRfiCYDUMMYKEY»`,
	"-----BEGIN RSA PRIVATE" + " KEY-----\n«abcd\nefgh»\n-----END RSA PRIVATE KEY-----\nDone.", "-----BEGIN PRIVATE" + " KEY-----\n«abcd\nef»",
	`The password is «swordfish».`, `the password for the admin user is "«a b»".`, `with password «hunter2» and`, `My API key is «abc123x».`,
	`I set the password to «hunter2».`, "The password:\n«hunter2»\n", `the token was «a1b2c3d4», I think`,
	`数据库密码是«swordfish»，连上去。`, `密码：«123456»然后登录`, `密钥为 «abc123def»。`, `把密码改成“«芝麻开门»”`, `口令«hunter2»`, `密码 = «tiger»`, `token是«a1b2c3d4»吗`,
	"- name: DB_PASSWORD\n  value: \"«swordfish»\"", `define('DB_PASSWORD', '«swordfish»');`, `| password | «swordfish» |`, `| token | «swordfish» |`,
	`«swordfish» is the password`, "name: github-token\nvalue: «swordfish»", "数据库密码如下：\n\n```text\n«swordfish»\n```", `<add key="ApiKey" value="«swordfish»"/>`,
	`…WORD=«swordfish» and`, `…ord": "«swordfish»"}`, `…«89abcdef,» so I can connect`, `…: «hunter2» works`,
}

var harmless = []string{
	`max_tokens: 100`, `maxTokens=4096, token_count=12`, `tokenizer = load("gpt2")`, `"input_tokens": 1234567`, `MAX_TOKENS=9`,
	`It writes 300 tokens a second.`, `We hit the token limit of Qwen3-235B.`, `The token is expired.`, `Unexpected token '}' at line 3`, `a per-token price`,
	`The key is to read the log first.`, `key: value`, `{"key": "name"}`, `sort(key=len)`, `the primary_key column`, `the app keyboard`, `Ask the secretary.`,
	`second pass: check the types`, `tests pass: 12`, `Let me run pwd first.`, `PWD=/home/ann`, `Fix the authorization middleware`, `CookieStore::signed(&[0; 32])`,
	`http://localhost:3000/@vite/client`, `git@example.com:ann/app.git`, `docker run -u 1000:1000 -p 80:80 app`,
	`commit 0f1e2d3c4b5a69788796a5b4c3d2e1f001234567`, `session-3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b`, `Qwen3-235B-A22B-Instruct-2507-FP8`,
	`convertUTF16ToUTF8String`, `TestParseISO8601Duration`, `src/main/java/HTTPServerFactory/XMLHttpRequest.java`, `task-list sk-learn npm_config_registry`,
	strings.Repeat("a1", 40), strings.Repeat("1234567890", 5), `-----BEGIN CERTIFICATE-----`, `…the rest of a sentence`,
	`每秒 300 个 token，超过了 token 上限。`, `令牌桶算法`, `好。好。好。`, ``,
}

var unmark = strings.NewReplacer("«", "", "»", "")

// shows reports whether a masked text holds the start or the end of the marked credential.
func shows(got, marked string) bool {
	secret := []rune(marked[strings.Index(marked, "«")+len("«") : strings.Index(marked, "»")])
	return strings.Contains(got, string(secret[:3])) || strings.Contains(got, string(secret[len(secret)-3:]))
}

func TestMaskHidesCredentials(t *testing.T) {
	for _, marked := range leaks {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if got := Mask(strings.ReplaceAll(unmark.Replace(marked), "\n", lineEnd)); shows(got, marked) {
				t.Errorf("%s: got %q", marked, got)
			}
		}
	}
}

func TestMaskWithholdsTwoLinesAndOnlyTheKeyElsewhere(t *testing.T) {
	for s, want := range map[string]string{
		"First.\r\n- name: DB_PASSWORD\r\n\r\n  value: a\r\nLast.":  "First.\r\n***\r\n\r\n***\r\nLast.",
		"| user | password |\n|--|--|\n| a | b |\n| c | d |\nLast.": "***\n|--|--|\n***\n***\nLast.",
		"It is DUMMY0123456789abcdef, yes.\nLast.":                  "It is ***, yes.\nLast.",
	} {
		if got := Mask(s); got != want {
			t.Errorf("%q: got %q", s, got)
		}
	}
}

func TestMaskLeavesProseAndCode(t *testing.T) {
	for _, s := range harmless {
		if got := Mask(s); got != s {
			t.Errorf("%s: got %q", s, got)
		}
	}
}

func TestMaskFindsGeneratedKeysWithNoLabel(t *testing.T) {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{digits + small[:6], digits + small, digits + capitals, digits + small + capitals, digits + small + capitals + "+/"} {
		missed := 0
		for range 1000 {
			key := make([]byte, 36)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if Mask(string(key)) != masked {
				missed++
			}
		}
		if missed > 50 {
			t.Errorf("missed %d of 1000 keys from %d characters", missed, len(alphabet))
		}
	}
}

func TestMaskAroundAnyCutPoint(t *testing.T) {
	for _, marked := range leaks {
		s := unmark.Replace(marked)
		for cut := range s {
			before, after := MaskAround(s[:cut], s[cut:])
			if shows(before+after, marked) || !utf8.ValidString(before) || !strings.HasPrefix(s, strings.Split(before, "*")[0]) {
				t.Errorf("%s cut at %d: got %q and %q", marked, cut, before, after)
			}
		}
	}
	if before, after := MaskAround("先想", "再想"); before != "先想" || after != "再想" {
		t.Errorf("the cut point moved: %q, %q", before, after)
	}
}

func FuzzMaskAround(f *testing.F) {
	random, all := rand.New(rand.NewPCG(3, 4)), slices.Concat(harmless, leaks)
	pick := func() string { return unmark.Replace(all[random.IntN(len(all))]) }
	for range 300 {
		f.Add(pick()+pick(), pick())
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		b, a := MaskAround(before, after)
		if b2, a2 := MaskAround(b, a); b2 != b || a2 != a {
			t.Errorf("masked again, %q %q became %q %q", b, a, b2, a2)
		}
		if utf8.ValidString(before) && utf8.ValidString(after) && (!utf8.ValidString(b) || !utf8.ValidString(a)) {
			t.Errorf("a character was split: %q %q", b, a)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"English": "The parser reads the header first, so the failure must come from an earlier step. Let me check the log again.\n",
		"Chinese": "解析器先读文件头，所以问题一定出在更早的步骤。我再看一遍日志。\n",
		"labels":  "key=",
	} {
		s := strings.Repeat(unit, 2000/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				Mask(s)
			}
		})
	}
}
