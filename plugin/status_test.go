package plugin

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/agents"
)

func TestTheStatusAndTheCommandTellWhatIsInForce(t *testing.T) {
	const flash = `{"id":"deepseek-flash","name":"DeepSeek-V4.1-Flash"}`
	const on = `"method":"session/command","params":{"session":"s","input":"on"}`
	for _, c := range []struct {
		agent               *agents.Profile
		request, want, lack string
	}{
		{agents.Dsh, `"method":"status","params":{"models":[` + flash + `]}`, `"state":"guarding"`, "byState"},
		{agents.Dsh, `"method":"status","params":{"models":[{"id":"glm"}]}`, `"state":"off"`, "byState"},
		{agents.Dsh, `"method":"status","params":{"models":[{"id":"glm"},` + flash + `]}`, `"off":{"en":"glm"`, `"state":"off"`},
		{agents.Dsh, `"method":"status","params":{"session":"new","defaultModel":` + flash + `}`, `"state":"guarding"`, "byState"},
		{agents.Dsh, on, "Settings → Repeat Guard", "`"},
		{agents.Pi, on, "settings.json", "Settings →"},
	} {
		home, out := t.TempDir(), new(bytes.Buffer)
		_ = os.MkdirAll(filepath.Dir(store.Path(home)), 0o700)
		if err := os.WriteFile(store.Path(home), []byte(`{"mode":"off","models":[{"match":"DeepSeek-V4.1-Flash","mode":"guard"}]}`), 0o600); err != nil {
			t.Fatal(err)
		}
		Serve(t.Context(), manifest(t), c.agent, home, strings.NewReader(hello(t)+`{"jsonrpc":"2.0","id":1,`+c.request+"}\n"), out)
		if got := out.String(); !strings.Contains(got, c.want) || strings.Contains(got, c.lack) {
			t.Errorf("%s on %s: got %s", c.request, c.agent.ID, got)
		}
	}
}
