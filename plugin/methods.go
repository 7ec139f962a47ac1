package plugin

import (
	"encoding/json"
	"fmt"

	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/hooks"

	"github.com/sourcegraph/jsonrpc2"
)

// host is what the bridge says of itself and of dsh at the handshake.
type host struct {
	Protocol   string                `json:"protocol"`
	DshVersion string                `json:"dshVersion"`
	Profile    string                `json:"profile"`
	Memos      map[string]hooks.Memo `json:"memos"`
}

type registration struct {
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Protocol string   `json:"protocol"`
	Hooks    []string `json:"hooks"`
}

type statusQuery struct {
	Session string `json:"session"`
}

type status struct {
	State         string      `json:"state"`
	EngineVersion string      `json:"engineVersion"`
	SessionOff    bool        `json:"sessionOff"`
	Warnings      []text.Text `json:"warnings"`
}

type batch struct {
	Parts []hooks.Part `json:"parts"`
}

type verdicts struct {
	Cuts []hooks.Cut `json:"cuts,omitempty"`
}

type proposal struct {
	Plan *hooks.Plan `json:"plan,omitempty"`
}

type done struct{}

func (s *server) call(method string, params json.RawMessage) (any, error) {
	if method == "initialize" {
		return decoded(params, s.initialize)
	}
	g := s.guard
	if g == nil {
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: `send "initialize" first`}
	}
	switch method {
	case "status":
		return decoded(params, s.status)
	case "stream/open":
		return decoded(params, g.Open)
	case "stream/text":
		return decoded(params, func(b batch) (verdicts, error) { return verdicts{g.Judge(b.Parts)}, nil })
	case "stream/cut":
		return decoded(params, func(e hooks.Excerpt) (done, error) { g.ConfirmCut(e); return done{}, nil })
	case "stream/stalled":
		return decoded(params, func(st hooks.Stalled) (proposal, error) { return proposal{g.Stall(st)}, nil })
	case "stream/close":
		return decoded(params, func(c hooks.Close) (done, error) { g.Close(c); return done{}, nil })
	case "tool/before":
		return decoded(params, g.BeforeCall)
	case "tool/after":
		return decoded(params, g.AfterCall)
	case "session/boundary":
		return decoded(params, func(b hooks.Boundary) (done, error) { return done{}, g.Reach(b) })
	case "session/switch":
		return decoded(params, func(to hooks.Switch) (done, error) { return done{}, g.Switch(to) })
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.64q", method)}
}

func decoded[P, R any](raw json.RawMessage, method func(P) (R, error)) (any, error) {
	var params P
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, fmt.Errorf("%w: %w", hooks.ErrInvalid, err)
	}
	return method(params)
}

func (s *server) initialize(h host) (*registration, error) {
	if err := s.manifest.checkProtocol(h.Protocol); err != nil {
		return nil, &jsonrpc2.Error{Code: codeProtocolMismatch, Message: err.Error()}
	}
	if s.guard != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "already initialized"}
	}
	s.store = configform.OpenStore(s.dshHome, s.Log)
	s.ledger = configform.OpenLedger(s.dshHome, s.Log)
	s.page = configform.NewPage(s.store, s.ledger)
	s.guard = hooks.New(s.store.Current, s.ledger, s)
	s.guard.Restore(h.Memos)
	h.Memos = nil
	s.host = h

	// Reading the settings now reports a broken file at boot, not at the first request.
	s.store.Current()
	for _, warning := range s.manifest.dshWarnings(h.DshVersion) {
		s.Log("warning: " + warning.En)
	}
	m := s.manifest
	return &registration{Name: m.Name, Version: m.Version.String(), Protocol: m.Protocol.String(), Hooks: m.Hooks}, nil
}

func (s *server) status(query statusQuery) (status, error) {
	states := map[string]string{hooks.ModeGuard: "guarding", hooks.ModeObserve: "observing", hooks.ModeOff: "off"}
	warnings := append([]text.Text{}, s.manifest.dshWarnings(s.host.DshVersion)...)
	return status{
		State:         states[s.store.Current().Mode],
		EngineVersion: s.manifest.Version.String(),
		SessionOff:    s.guard.SwitchedOff(query.Session),
		Warnings:      append(warnings, s.store.Warnings(s.host.Profile)...),
	}, nil
}
