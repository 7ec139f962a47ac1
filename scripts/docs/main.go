// Command docs rewrites the generated tables in docs/ from the code. Run it in the checkout's root.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

var region = regexp.MustCompile(`(?s)<!-- generated: (\S+) -->.*?<!-- end -->`)

func main() {
	pages, _ := filepath.Glob("docs/*.md")
	if len(pages) == 0 {
		log.Fatal("no docs/*.md here: run this in the checkout's root")
	}
	for _, path := range pages {
		page, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, []byte(filled(string(page))), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// filled returns a page with each marked region written anew.
func filled(page string) string {
	return region.ReplaceAllStringFunc(page, func(old string) string {
		name := region.FindStringSubmatch(old)[1]
		if tables[name] == nil {
			log.Fatalf("no table is named %s", name)
		}
		return fmt.Sprintf("<!-- generated: %s -->\n\n%s\n<!-- end -->", name, tables[name]())
	})
}
