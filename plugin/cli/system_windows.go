package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes is needed by the classic console, which otherwise prints colour codes as text.
func enableEscapes(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// systemLocale is the display language, since Windows sets no LANG.
func systemLocale() string {
	if languages, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME); len(languages) > 0 {
		return languages[0]
	}
	return ""
}
