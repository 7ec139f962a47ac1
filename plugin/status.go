package plugin

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

type statusQuery struct {
	Session string    `json:"session,omitempty"`
	Lang    text.Lang `json:"lang,omitempty"`
}

// guardState is the mode as people are told it.
type guardState string

const (
	stateGuarding  guardState = "guarding"
	stateObserving guardState = "observing"
	stateOff       guardState = "off"
)

type status struct {
	// State is that of the session's model, if a session was named.
	State         guardState  `json:"state"`
	EngineVersion string      `json:"engineVersion"`
	SessionOff    bool        `json:"sessionOff"`
	Warnings      []text.Text `json:"warnings"`
}

func (s *server) status(query statusQuery) (status, error) {
	s.pageLang = cmp.Or(query.Lang, s.pageLang)
	memo := s.guard.Memo(query.Session)
	states := map[string]guardState{hooks.ModeGuard: stateGuarding, hooks.ModeObserve: stateObserving, hooks.ModeOff: stateOff}
	warnings := slices.Concat(s.manifest.dshWarnings(s.host.DshVersion), s.store.Warnings(), migrate.Warnings(s.dshHome, s.host.Profile))
	return status{
		State:         states[s.store.For(memo.Model).Mode],
		EngineVersion: s.manifest.Version.String(),
		SessionOff:    memo.Off,
		Warnings:      append([]text.Text{}, warnings...),
	}, nil
}

// typedCommand is a use of /repeat-guard.
type typedCommand struct {
	Session string `json:"session"`
	Input   string `json:"input"`
}

type commandReply struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

func (s *server) command(c typedCommand) (commandReply, error) {
	word := strings.ToLower(strings.TrimSpace(c.Input))
	lines, failed := []text.Text{text.New("Usage: /repeat-guard [on|off]", "用法：/repeat-guard [on|off]")}, true
	switch word {
	case "on", "off":
		if err := s.guard.Switch(hooks.Switch{Session: c.Session, Off: word == "off"}); err != nil {
			return commandReply{}, err
		}
		fallthrough
	case "", "status":
		now, _ := s.status(statusQuery{Session: c.Session})
		lines = []text.Text{text.New("Repeat Guard: %s", "复读打断：%s", now.name())}
		if failed = word == "on" && now.State != stateGuarding; failed {
			lines = append(lines, s.whyNotGuarding(c.Session))
		}
		versions := strings.TrimSuffix(now.EngineVersion+", dsh "+s.host.DshVersion, ", dsh ")
		lines = slices.Concat(lines, []text.Text{s.page.Story(c.Session)}, now.Warnings, []text.Text{text.New("engine %s", "引擎 %s", versions)})
	}

	// dsh does not tell a command the reader's language. If neither the page nor the session has, both serve.
	var said []string
	for _, line := range lines {
		if lang := cmp.Or(s.pageLang, s.guard.Memo(c.Session).UserLang); lang != "" {
			said = append(said, line.In(lang))
		} else {
			said = append(said, line.En, line.Zh)
		}
	}
	return commandReply{strings.Join(said, "\n"), failed}, nil
}

func (now status) name() text.Text {
	if now.SessionOff {
		return text.New("off for this session", "本会话已关闭")
	}
	return map[guardState]text.Text{
		stateGuarding: text.New("guarding", "守护中"), stateObserving: text.New("observing", "仅观察"), stateOff: text.New("off", "已关闭"),
	}[now.State]
}

func (s *server) whyNotGuarding(session string) text.Text {
	model := s.guard.Memo(session).Model
	mode := s.store.For(model).Mode
	switch overriddenBy := s.store.Overridden()["mode"]; {
	case overriddenBy != "":
		return text.New("`on` cannot take effect: %s sets the mode to %s until dsh is started without it.",
			"`on` 无法生效：环境变量 %s 把模式设成了 %s，需去掉它并重启 dsh。", overriddenBy, mode)
	case mode != s.store.For("").Mode:
		return text.New("`on` cannot take effect: the settings for the model %s set the mode to %s. Change that in Settings → Repeat Guard.",
			"`on` 无法生效：模型 %s 的专属设置把模式设成了 %s。请在“设置 → 复读打断”中修改。", model, mode)
	}
	return text.New("`on` cannot take effect: the mode is %s for all sessions. Change that in Settings → Repeat Guard.",
		"`on` 无法生效：所有会话的模式都是 %s。请在“设置 → 复读打断”中修改。", mode)
}
