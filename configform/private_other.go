//go:build !windows

package configform

// makePrivate has nothing to add to the mode that the file was created with.
func makePrivate(string) {}
