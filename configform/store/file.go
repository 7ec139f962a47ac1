package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/text"

	"github.com/tidwall/gjson"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
)

const (
	MaxBytes   = 1 << 20
	versionKey = "version"
)

func Path(dshHome string) string { return filepath.Join(dshHome, disk.Folder, "settings.json") }

// parseSettings returns the valid, tidied content of a settings file. Unknown keys are kept, so that a save loses nothing.
func parseSettings(content []byte) (schema.Values, error) {
	plain, err := disk.Decode(content)
	if err != nil {
		return nil, err
	}
	stored := schema.Values{}
	if len(bytes.TrimSpace(plain)) == 0 {
		return stored, nil
	}
	var decoded schema.Values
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
		key, _ := schema.Find(name.Str)
		if strings.EqualFold(key, versionKey) {
			key = versionKey
		}
		if earlier, twice := stored[key]; twice && (key == name.Str || !reflect.DeepEqual(earlier, decoded[name.Str])) {
			repeated = text.New("The key %q appears twice; keep one.", "键 %q 出现了两次，请只保留一个。", text.Clip(key, 40))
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
	if err := stored.Validate().AsError(); err != nil {
		return nil, err
	}
	return stored, nil
}

// checkVersion accepts a file with no version, which is how people write one.
func checkVersion(version any) error {
	if version == nil {
		return nil
	}
	switch number := gjson.ParseBytes(disk.Encode(version)).Float(); {
	case number > disk.Version:
		return disk.ErrNewer
	case number < 1:
		return text.New(`version: Use %d, or leave it out.`, `version：请填 %d，或删去这个键。`, disk.Version)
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

func Write(path string, stored schema.Values) error {
	file := maps.Clone(stored)
	file[versionKey] = disk.Version
	content := disk.Encode(file)
	if len(content) > MaxBytes {
		return text.New("It would be larger than the limit of %d MiB.", "它将超过 %d MiB 的大小上限。", MaxBytes>>20)
	}
	return disk.Replace(path, content)
}
