package configform

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/text"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxSettingsBytes = 1 << 20
	versionKey       = "version"
)

func settingsPath(dshHome string) string { return filepath.Join(dshHome, folderName, "settings.json") }

// decodeText honours a byte-order mark, and refuses other encodings: GBK read as UTF-8 gives phrases that never hit.
func decodeText(content []byte) ([]byte, error) {
	plain, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), content)
	if err != nil || bytes.IndexByte(plain, 0) >= 0 {
		return nil, text.New("Its encoding is not UTF-8; save it as UTF-8.", "它的编码不是 UTF-8，请另存为 UTF-8。")
	}
	return plain, nil
}

// parseSettings returns the valid, tidied content of a settings file. Unknown keys are kept, so that a save loses nothing.
func parseSettings(content []byte) (values, error) {
	plain, err := decodeText(content)
	if err != nil {
		return nil, err
	}
	stored := values{}
	if len(bytes.TrimSpace(plain)) == 0 {
		return stored, nil
	}
	var decoded values
	var syntax *json.SyntaxError
	if err := json.Unmarshal(plain, &decoded); errors.As(err, &syntax) {
		return nil, syntaxProblem(plain, syntax)
	} else if !gjson.ParseBytes(plain).IsObject() {
		return nil, text.New(`It must hold one JSON object, such as {"threshold": 2}.`, `它的内容须为一个 JSON 对象，例如 {"threshold": 2}。`)
	} else if err != nil {
		return nil, text.New("A number in it is out of range.", "其中有数字超出范围。")
	}

	// encoding/json would let the last of two equal keys win without a word.
	var repeated error
	for name := range gjson.ParseBytes(plain).Keys() {
		key, _ := findSetting(name.Str)
		if strings.EqualFold(key, versionKey) {
			key = versionKey
		}
		if earlier, twice := stored[key]; twice && (key == name.Str || !reflect.DeepEqual(earlier, decoded[name.Str])) {
			repeated = text.New("The key %q appears twice; keep one.", "键 %q 出现了两次，请只保留一个。", shorten(key, 40))
		}
		stored[key] = decoded[name.Str]
	}
	if err := checkVersion(stored[versionKey]); err != nil {
		return nil, err
	}
	if repeated != nil {
		return nil, repeated
	}
	delete(stored, versionKey)
	if err := stored.validate().asError(); err != nil {
		return nil, err
	}
	return stored, nil
}

// checkVersion accepts a file with no version, which is how people write one.
func checkVersion(version any) error {
	if version == nil {
		return nil
	}
	switch number := gjson.ParseBytes(encode(version)).Float(); {
	case number > formatVersion:
		return errNewerFormat
	case number < 1:
		return text.New(`version: Use %d, or leave it out.`, `version：请填 %d，或删去这个键。`, formatVersion)
	}
	return nil
}

func syntaxProblem(plain []byte, err *json.SyntaxError) error {
	offset := max(0, int(err.Offset)-1)
	before := plain[:offset]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	found, _ := utf8.DecodeRune(plain[offset:])

	cause := text.New("unexpected %q", "不应出现 %q", found)
	switch {
	case strings.Contains(err.Error(), "unexpected end"):
		cause = text.New("it ends too early", "内容不完整")
	case strings.Contains(err.Error(), "max depth"):
		cause = text.New("it is nested too deeply", "嵌套过深")
	case strings.Contains(err.Error(), "escape"):
		cause = text.New(`write a backslash as \\`, `反斜杠须写成 \\`)
	case found == '/' || found == '#':
		cause = text.New("JSON allows no comments", "JSON 不允许注释")
	case (found == '}' || found == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		cause = text.New("remove the comma after the last entry", "请删去最后一项后面的逗号")
	case strings.ContainsRune("'“”‘’，：", found):
		cause = text.New("use plain double quotes, commas and colons, not %q", "请使用半角的双引号、逗号和冒号，而不是 %q", found)
	}
	return text.New("It is not valid JSON at line %d, column %d: %s.", "第 %d 行第 %d 列不是有效的 JSON：%s。", line, column, cause)
}

// unknownKeys names the keys that no setting has, most often typing mistakes.
func (v values) unknownKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(key string) bool {
		return key == "$schema" || defaultValues()[key] != nil
	})
}

// set stores a value only if it differs from the default, so that a better default reaches this user too.
func (v values) set(key string, value any) {
	if reflect.DeepEqual(value, defaultValues()[key]) {
		delete(v, key)
	} else {
		v[key] = value
	}
}

func writeSettings(path string, stored values) error {
	file := maps.Clone(stored)
	file[versionKey] = formatVersion
	content := encode(file)
	if len(content) > maxSettingsBytes {
		return text.New("It would be larger than the limit of %d MiB.", "它将超过 %d MiB 的大小上限。", maxSettingsBytes>>20)
	}
	return replaceFile(path, content)
}
