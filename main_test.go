package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"testing"
)

func printed(t *testing.T, args ...string) []byte {
	var stdout bytes.Buffer
	if code := run(args, nil, &stdout, io.Discard); code != 0 {
		t.Fatalf("%s: exit %d", args, code)
	}
	return stdout.Bytes()
}

func TestNameAndVersionAgreeEverywhere(t *testing.T) {
	version := string(printed(t, "--version"))
	for _, file := range []string{"manifest.json", "package.json", "package-lock.json"} {
		var says struct{ Name, Version string }
		data, err := os.ReadFile(file)
		if err != nil || json.Unmarshal(data, &says) != nil || says.Version+"\n" != version || says.Name != "dsh-repeat-guard-go" {
			t.Errorf("%s says %+v (%v), and --version prints %q", file, says, err, version)
		}
	}
}

func TestSchemaIsPrintedAsJSON(t *testing.T) {
	var schema struct {
		Properties struct{ Threshold struct{ Default int } }
	}
	if err := json.Unmarshal(printed(t, "schema"), &schema); err != nil || schema.Properties.Threshold.Default != 1 {
		t.Errorf("%+v, %v", schema, err)
	}
}
