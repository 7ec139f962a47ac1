package plugin

import (
	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"github.com/sourcegraph/jsonrpc2"
)

// host is what the bridge says of itself and of dsh at the handshake.
type host struct {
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

type statusQuery struct {
	Session string `json:"session,omitempty"`
}

// guardState is the mode as people are told it.
type guardState string

const (
	stateGuarding  guardState = "guarding"
	stateObserving guardState = "observing"
	stateOff       guardState = "off"
)

type status struct {
	State         guardState  `json:"state"`
	EngineVersion string      `json:"engineVersion"`
	SessionOff    bool        `json:"sessionOff"`
	Warnings      []text.Text `json:"warnings"`
}

func (s *server) initialize(h host) (*registration, error) {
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
	s.guard = hooks.New(func() *hooks.Settings { return s.store.For("") }, s.ledger, s)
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

func (s *server) status(query statusQuery) (status, error) {
	states := map[string]guardState{hooks.ModeGuard: stateGuarding, hooks.ModeObserve: stateObserving, hooks.ModeOff: stateOff}
	warnings := append([]text.Text{}, s.manifest.dshWarnings(s.host.DshVersion)...)
	return status{
		State:         states[s.store.For("").Mode],
		EngineVersion: s.manifest.Version.String(),
		SessionOff:    s.guard.SwitchedOff(query.Session),
		Warnings:      append(append(warnings, s.store.Warnings()...), migrate.Warnings(s.dshHome, s.host.Profile)...),
	}, nil
}
