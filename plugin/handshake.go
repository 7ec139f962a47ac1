package plugin

import (
	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"

	"github.com/sourcegraph/jsonrpc2"
)

// greeting is what the bridge says at the handshake. Only dsh has a version range and profiles.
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
	if err := s.manifest.checkProtocol(h.Protocol, s.agent.ID); err != nil {
		return nil, &jsonrpc2.Error{Code: codeProtocolMismatch, Message: err.Error()}
	}
	if s.guard != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "already initialized"}
	}
	if s.agent == agents.Dsh {
		migrate.Import(s.home, s.Log)
	}
	s.store = store.Open(s.home, s.Log)
	s.ledger = history.Open(s.home, s.Log)
	s.page = configform.NewPage(s.home, s.store, s.ledger)
	s.guard = hooks.New(s.agent, s.store.For, s.ledger, s)
	s.guard.Restore(h.Memos)
	h.Memos = nil
	s.host = h

	// Reading the settings now reports a broken file at boot, not at the first request.
	s.store.For(hooks.Model{})
	for _, warning := range s.manifest.dshWarnings(h.DshVersion) {
		s.Log("warning: " + warning.En)
	}
	m := s.manifest
	return &registration{Name: m.Name, Version: m.Version.String(), Protocol: m.Protocol.String(), Hooks: m.Hooks}, nil
}
