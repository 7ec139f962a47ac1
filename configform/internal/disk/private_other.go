//go:build !windows

package disk

// makePrivate has nothing to add to the mode that the file was created with.
func makePrivate(string) {}
