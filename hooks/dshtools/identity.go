package dshtools

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	previewLength = 120
	// defaultWait is how long dsh's waiting tools block when given no timeout.
	defaultWait = 30 * time.Second
)

var (
	// Models reword these at every call. The tool does the same thing regardless.
	commentKeys = []string{"description", "justification"}
	timeoutKeys = []string{"timeout", "timeoutMs", "timeout_ms", "timeoutSeconds", "timeout_seconds"}
)

// identity is what can be known of a call before it runs.
type identity struct {
	nature
	tool, call uint64 // digests: of the name, and of the name with the arguments
	timeout    time.Duration
}

func identify(name, arguments string) identity {
	value, timeout := essentialArguments(name, arguments)
	fields, _ := value.(map[string]any)
	digest := xxhash.New()
	_, _ = digest.WriteString(name + "\x00")
	// Encoding sorts the keys, and cannot fail on what was just decoded.
	_ = json.NewEncoder(digest).Encode(value)
	return identity{natureOf(name, fields), xxhash.Sum64String(name), digest.Sum64(), timeout}
}

// essentialArguments decodes arguments and drops whatever does not tell two calls apart.
func essentialArguments(name, arguments string) (value any, timeout time.Duration) {
	timeout = defaultWait
	if json.Unmarshal([]byte(arguments), &value) != nil {
		return strings.TrimSpace(arguments), timeout
	}
	fields, _ := value.(map[string]any)
	if !strings.HasPrefix(name, "team_task_") { // there, the description is the task itself
		for _, key := range commentKeys {
			delete(fields, key)
		}
	}
	for _, key := range timeoutKeys {
		if milliseconds, ok := fields[key].(float64); ok {
			timeout = time.Duration(min(max(milliseconds, 0), 1e9)) * time.Millisecond
		}
		delete(fields, key)
	}
	if command, ok := fields["command"].(string); ok {
		fields["command"] = withoutSpareSpace(command)
	}
	return value, timeout
}

// withoutSpareSpace leaves quoted text and scripts alone, where spacing has meaning.
func withoutSpareSpace(command string) string {
	command = strings.TrimSpace(command)
	if strings.ContainsAny(command, "\n\"'") {
		return command
	}
	return strings.Join(strings.Fields(command), " ")
}

