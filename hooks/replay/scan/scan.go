// Package scan replays dsh's session logs through the rules and reports where they spun.
package scan

import "io"

// Run is the scan command. It returns the exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int { return 0 }
