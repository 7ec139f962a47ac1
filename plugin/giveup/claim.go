package giveup

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// claimLife is far longer than a bridge takes to replace its engine.
const claimLife = 24 * time.Hour

// claim reports whether no engine has yet run the program for this ending. The bridge tells the next engine of an
// ending that a dying one may have heard. If the claim cannot be stored, the program runs: twice is better than never.
func claim(folder, recordID string) bool {
	if recordID == "" {
		return true
	}
	earlier, _ := os.ReadDir(folder)
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > claimLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	_ = os.MkdirAll(folder, 0o700)
	file, err := os.OpenFile(filepath.Join(folder, url.QueryEscape(recordID)+".ran"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		file.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}
