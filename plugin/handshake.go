package plugin

import (
	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"

	"github.com/sourcegraph/jsonrpc2"
)

// greeting is what the bridge says of itself and of dsh at the handshake.
type greeting struct {
	Protocol   string                `json:"protocol"`
	DshVersion string                `json:"dshVersion,omitempty"`
	Profile    string                `json:"profile,omitempty"`
	Memos      map[string]hooks.Memo `json:"memos"`
}

type registration struct {
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Protocol string   `json:"protocol"`
	Hooks    []string `json:"hooks"`
}

func (s *server) initialize(h greeting) (*registration, error) {
	if err := s.manifest.checkProtocol(h.Protocol); err != nil {
		return nil, &jsonrpc2.Error{Code: codeProtocolMismatch, Message: err.Error()}
	}
	if s.guard != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "already initialized"}
	}
	migrate.Import(s.dshHome, s.Log)
	s.store = store.Open(s.dshHome, s.Log)
	s.ledger = history.Open(s.dshHome, s.Log)
	s.page = configform.NewPage(s.dshHome, s.store, s.ledger)
	s.guard = hooks.New(s.store.For, s.ledger, s)
	s.guard.Restore(h.Memos)
	h.Memos = nil
	s.host = h

	// Reading the settings now reports a broken file at boot, not at the first request.
	s.store.For("")
	for _, warning := range s.manifest.dshWarnings(h.DshVersion) {
		s.Log("warning: " + warning.En)
	}
	m := s.manifest
	return &registration{Name: m.Name, Version: m.Version.String(), Protocol: m.Protocol.String(), Hooks: m.Hooks}, nil
}
