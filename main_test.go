package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-repeat-guard/configform/store"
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

func TestAgentChoosesWhoseSettingsAreRead(t *testing.T) {
	t.Setenv("DSH_HOME", t.TempDir())
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	settings := store.Path(os.Getenv("PI_CODING_AGENT_DIR"))
	if err := errors.Join(os.Mkdir(filepath.Dir(settings), 0o700), os.WriteFile(settings, []byte("{"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for line, readsPis := range map[string]bool{"check": false, "check --agent dsh": false, "--agent pi check": true, "check --agent=Pi": true} {
		var stderr bytes.Buffer
		code := run(strings.Fields(line), strings.NewReader("Hello."), io.Discard, &stderr)
		if code != 0 || strings.Contains(stderr.String(), settings) != readsPis {
			t.Errorf("%s: exit %d, %s", line, code, &stderr)
		}
	}
	for _, line := range []string{"scan --agent", "--agent other"} {
		var stderr bytes.Buffer
		if code := run(strings.Fields(line), nil, io.Discard, &stderr); code != 2 || !strings.Contains(stderr.String(), "write dsh or pi") {
			t.Errorf("%s: exit %d, %s", line, code, &stderr)
		}
	}
}
