package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func command(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Setenv("DSH_HOME", t.TempDir())
	var out, errs bytes.Buffer
	code = run(args, strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

func TestNameAndVersionAgreeEverywhere(t *testing.T) {
	_, printed, _ := command(t, "--version")
	for _, file := range []string{"manifest.json", "package.json", "package-lock.json"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if version := gjson.GetBytes(data, "version").Str; version+"\n" != printed {
			t.Errorf("%s has version %q, but --version prints %q", file, version, printed)
		}
		if name := gjson.GetBytes(data, "name").Str; name != "dsh-repeat-guard-go" {
			t.Errorf("%s has name %q", file, name)
		}
	}
}

func TestSchemaIsPrintedAsJSON(t *testing.T) {
	code, schema, _ := command(t, "schema")
	if code != 0 || !json.Valid([]byte(schema)) || gjson.Get(schema, "properties.threshold.default").Int() != 1 {
		t.Errorf("exit %d, schema %s", code, schema)
	}
}

func TestUnknownCommandShowsTheUsage(t *testing.T) {
	code, stdout, stderr := command(t, "sing\x1b")
	if code != 2 || stdout != "" || !strings.Contains(stderr, `unknown command "sing\x1b"`) || !strings.Contains(stderr, "Usage:") {
		t.Errorf("exit %d, stdout %q, stderr %q", code, stdout, stderr)
	}
}
