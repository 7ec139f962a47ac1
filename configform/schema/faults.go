package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"dsh-repeat-guard/hooks/text"
)

// Faults says what is wrong with values, by path: "threshold", "phrases/17" or "models/0/match".
// An index counts from 0 in the tidied list.
type Faults map[string]text.Text

// The fault of a list's entry quotes it, which finds it better than an index does.
var lastIndex, innerIndex = regexp.MustCompile(`/\d+$`), regexp.MustCompile(`/(\d+)/`)

// AsError names the first few faults in one line, or returns nil.
func (f Faults) AsError() error {
	const named = 5
	if len(f) == 0 {
		return nil
	}
	var all text.Text
	for _, path := range slices.Sorted(maps.Keys(f))[:min(named, len(f))] {
		place := innerIndex.ReplaceAllString(lastIndex.ReplaceAllString(path, ""), "[$1].")
		all = all.Then(text.New("%s: %s", "%s：%s", place, f[path]))
	}
	if len(f) > named {
		all = all.Then(text.New("And %d more.", "另有 %d 处。", len(f)-named))
	}
	return all
}

// DropFaulty validates v, removes from it as little as leaves it valid, and returns the faults.
func (v Values) DropFaulty() Faults {
	found := v.Validate()
	found.dropFrom(v, "")
	return found
}

func (f Faults) dropFrom(v Values, prefix string) {
	faulty := func(path string) bool { return f[path] != text.Text{} }
	for key, value := range v {
		list, _ := value.([]any)
		var kept []any
		for i, entry := range list {
			path := fmt.Sprint(prefix, key, "/", i)
			if faulty(path) || faulty(path+"/"+MatchKey) {
				continue
			}
			if object, ok := entry.(map[string]any); ok {
				f.dropFrom(object, path+"/")
			}
			kept = append(kept, entry)
		}
		switch {
		case faulty(prefix + key):
			delete(v, key)
		case len(kept) == len(list):
		// An emptied list would switch its setting off, and a command without one argument is another command.
		case len(kept) == 0, widget(property(root(), key)) == widgetCommand:
			delete(v, key)
		default:
			v[key] = kept
		}
	}
}
