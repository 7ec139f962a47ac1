package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks/text"
)

const versionKey = "version"

// parse returns the valid, tidied content of a settings file. Unknown keys are kept, so that a save loses nothing.
// With an error it returns the values that are still good.
func parse(content []byte) (schema.Values, error) {
	plain, err := disk.Decode(content)
	if err != nil || len(bytes.TrimSpace(plain)) == 0 {
		return schema.Values{}, err
	}
	var stored schema.Values
	stored, err = decodeObject(plain, versionKey)
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage))); ok {
		err = syntaxProblem(plain, syntax)
	}
	err = cmp.Or(checkVersion(stored[versionKey]), err)
	if errors.Is(err, disk.ErrNewer) {
		return schema.Values{}, err
	}
	delete(stored, versionKey)
	if err = cmp.Or(err, stored.Unusable().AsError()); err != nil {
		stored.DropFaulty()
	}
	return stored, err
}

// decodeObject spells the keys of settings properly, and ownKey too. It reads as far as it can.
// json.Unmarshal would let the last of two equal keys win without a word.
func decodeObject(object []byte, ownKey string) (decoded map[string]any, problem error) {
	decoded = map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return decoded, text.New(`It must hold one JSON object, such as {"threshold": 2}.`, `它的内容须为一个 JSON 对象，例如 {"threshold": 2}。`)
	}
	for decoder.More() {
		token, _ := decoder.Token()
		name, isKey := token.(string)
		var raw json.RawMessage
		if !isKey || decoder.Decode(&raw) != nil {
			break
		}
		key, _ := schema.Find(name)
		if strings.EqualFold(strings.TrimSpace(name), ownKey) {
			key = ownKey
		}
		value, err := decodeValue(raw, key == schema.ModelsKey && ownKey == versionKey)
		if earlier, twice := decoded[key]; twice && !reflect.DeepEqual(earlier, value) {
			err = text.New("The key %q appears twice; keep one.", "键 %q 出现了两次，请只保留一个。", text.Clip(key, 40))
		}
		decoded[key], problem = value, cmp.Or(problem, err)
	}
	return decoded, problem
}

// decodeValue takes valid JSON.
func decodeValue(raw []byte, isModels bool) (value any, problem error) {
	if json.Unmarshal(raw, &value) != nil {
		return nil, text.New("A number in it is out of range.", "其中有数字超出范围。")
	}
	var entries []json.RawMessage
	if isModels && json.Unmarshal(raw, &entries) == nil {
		for i, entry := range entries {
			if entry[0] == '{' {
				object, err := decodeObject(entry, schema.MatchKey)
				value.([]any)[i], problem = object, cmp.Or(problem, err)
			}
		}
	}
	return value, problem
}

// checkVersion accepts a file with no version, which is how people write one.
func checkVersion(version any) error {
	number, _ := version.(float64)
	if quoted, ok := version.(string); ok {
		number, _ = strconv.ParseFloat(quoted, 64)
	}
	switch {
	case number > disk.Version:
		return disk.ErrNewer
	case number < 1 && version != nil:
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
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	afterEntry := says("after object key:value pair") || says("after array element")

	cause := text.New("unexpected %q", "不应出现 %q", found)
	switch {
	case says("unexpected end"):
		cause = text.New("it ends too early", "内容不完整")
	case says("max depth"):
		cause = text.New("it is nested too deeply", "嵌套过深")
	case says("escape"):
		cause = text.New(`write a backslash as \\`, `反斜杠须写成 \\`)
	case says("in string literal"):
		cause = text.New(`close the quotes, or write a line break as \n and a tab as \t`, `请补上右引号，或把换行写成 \n、制表符写成 \t`)
	case found == '/' || found == '#':
		cause = text.New("JSON allows no comments", "JSON 不允许注释")
	case (found == '}' || found == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		cause = text.New("remove the comma after the last entry", "请删去最后一项后面的逗号")
	case strings.ContainsRune("'“”‘’，：、", found):
		cause = text.New("use plain double quotes, commas and colons, not %q", "请使用半角的双引号、逗号和冒号，而不是 %q", found)
	case afterEntry && strings.ContainsRune(`"{[`, found):
		cause = text.New("a comma is missing before this", "此处之前缺少逗号")
	case !afterEntry && says("after object key"):
		cause = text.New("a colon is missing after the key", "键后面缺少冒号")
	}
	return text.New("It is not valid JSON at line %d, column %d: %s.", "第 %d 行第 %d 列不是有效的 JSON：%s。", line, column, cause)
}
