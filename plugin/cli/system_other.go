//go:build !windows

package cli

import "os"

func enableEscapes(*os.File) bool { return true }

// systemLocale has nothing to add to the environment.
func systemLocale() string { return "" }
