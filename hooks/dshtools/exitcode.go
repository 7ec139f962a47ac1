package dshtools

import "strings"

// ExitedBadly reads the exit code from a shell's last line. A persistent shell reports it nowhere else,
// and a log holds only what the model saw.
func ExitedBadly(tool, result string) bool {
	if tool != "bash" && tool != "pwsh" {
		return false
	}
	result = strings.TrimSpace(result)
	status := result[strings.LastIndexByte(result, '\n')+1:]
	for _, prefix := range []string{"[exit code: ", "[Command finished with exit code ", "[shell exited: code "} {
		if code, ok := strings.CutPrefix(status, prefix); ok {
			return code != "0]"
		}
	}
	return false
}
