package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestTheDocsHoldEveryTableAsTheCodeHasIt(t *testing.T) {
	missing := maps.Clone(tables)
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, path := range pages {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		page := string(content)
		if filled(page) != page {
			t.Errorf("docs/%s is out of date: run `go run ./scripts/docs`", filepath.Base(path))
		}
		for _, marks := range region.FindAllStringSubmatch(page, -1) {
			delete(missing, marks[1])
		}
	}
	for name := range missing {
		t.Errorf("no page holds the table %s", name)
	}
}
