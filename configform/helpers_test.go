package configform

import (
	"testing"

	"dsh-repeat-guard/configform/history"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
)

// newPage starts with the given settings file, or with none for "". env is pairs of a variable and its value.
func newPage(t testing.TB, settings string, env ...string) *Page {
	home := kit.NewHome(t)
	for i := 0; i < len(env); i += 2 {
		t.Setenv(env[i], env[i+1])
	}
	if settings != "" {
		kit.Write(t, store.Path(home), settings)
	}
	ignore := func(string) {}
	ledger := history.Open(home, ignore)
	t.Cleanup(ledger.Close)
	return NewPage(home, store.Open(home, ignore), ledger)
}

// ask calls a method with params as the page would send them.
func ask[Params, Result any](t testing.TB, method func(Params) (Result, error), params string) Result {
	t.Helper()
	reply, err := method(kit.Parse[Params](t, params))
	kit.Check(t, err)
	return reply
}

func settingsFile(t *testing.T, p *Page) string { return kit.Read(t, store.Path(p.home)) }

func addRecords(p *Page, records ...hooks.Record) {
	for _, r := range records {
		p.ledger.Add(r)
	}
}
