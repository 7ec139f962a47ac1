package plugin

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/configform"
	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
)

type statusQuery struct {
	configform.ModelList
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

type modeWords struct {
	mode  string
	state guardState
	name  text.Text
}

// modes has the most active first.
var modes = []modeWords{
	{hooks.ModeGuard, stateGuarding, text.New("guarding", "守护中")},
	{hooks.ModeObserve, stateObserving, text.New("observing", "仅观察")},
	{hooks.ModeOff, stateOff, text.New("off", "已关闭")},
}

func wordsFor(mode string) modeWords {
	return modes[slices.IndexFunc(modes, func(words modeWords) bool { return words.mode == mode })]
}

type status struct {
	// State is that of the session's model, or with no session the most active that any model has.
	State guardState `json:"state"`
	// ByState names the models in each state, if no session was named and they differ.
	ByState       map[guardState]text.Text `json:"byState,omitempty"`
	EngineVersion string                   `json:"engineVersion"`
	SessionOff    bool                     `json:"sessionOff"`
	Warnings      []text.Text              `json:"warnings"`
}

func (s *server) status(query statusQuery) (status, error) {
	s.pageLang = cmp.Or(query.Lang, s.pageLang)
	memo := s.guard.Memo(query.Session)
	now := status{
		State:         wordsFor(s.store.For(cmp.Or(memo.Model, query.DefaultModel)).Mode).state,
		EngineVersion: s.manifest.Version.String(), SessionOff: memo.Off, Warnings: s.warnings(),
	}
	if query.Session == "" {
		byMode, byState := s.page.ModelsByMode(query.ModelList), map[guardState]text.Text{}
		for _, words := range slices.Backward(modes) {
			if models, ok := byMode[words.mode]; ok {
				now.State, byState[words.state] = words.state, models
			}
		}
		if len(byState) > 1 {
			now.ByState = byState
		}
	}
	return now, nil
}

func (s *server) warnings() []text.Text {
	all := slices.Concat(s.manifest.dshWarnings(s.host.DshVersion), s.store.Warnings(), s.ledger.Warnings())
	if s.agent == agents.Dsh {
		all = append(all, migrate.Warnings(s.home, s.host.Profile)...)
	}
	return append([]text.Text{}, all...)
}

// commandMethod reads the ledger, so like the page's methods it runs beside the loop that serves streams.
const commandMethod = "session/command"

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
	memo, lang, err := s.obey(c.Session, word)
	if err != nil {
		return commandReply{}, err
	}
	lines, failed := []text.Text{text.New("Usage: /repeat-guard [on|off]", "用法：/repeat-guard [on|off]")}, true
	if slices.Contains([]string{"on", "off", "status", ""}, word) {
		mode := s.store.For(memo.Model).Mode
		state := wordsFor(mode).name
		if memo.Off {
			state = text.New("off for this session", "本会话已关闭")
		}
		lines = []text.Text{text.New("Repeat Guard: %s", "复读打断：%s", state)}
		if failed = word == "on" && mode != hooks.ModeGuard; failed {
			lines = append(lines, text.New("It cannot be switched on here.", "无法在这里开启。").Then(s.whyNotGuarding(memo.Model)))
		}
		versions := strings.TrimSuffix(s.manifest.Version.String()+", dsh "+s.host.DshVersion, ", dsh ")
		lines = slices.Concat(lines, []text.Text{s.page.Story(c.Session)}, s.warnings(), []text.Text{text.New("engine %s", "引擎 %s", versions)})
	}

	var said []string
	for _, line := range lines {
		if lang != "" {
			said = append(said, line.In(lang))
		} else {
			said = append(said, line.En, line.Zh)
		}
	}
	// The reply is shown as plain text.
	return commandReply{strings.ReplaceAll(strings.Join(said, "\n"), "`", ""), failed}, nil
}

// obey is the part of a command that touches the guard. The agent does not tell a command the reader's language,
// so lang is the page's or the session's, or empty.
func (s *server) obey(session, word string) (memo hooks.Memo, lang text.Lang, err error) {
	s.handling.Lock()
	defer s.handling.Unlock()
	if word == "on" || word == "off" {
		err = s.guard.Switch(hooks.Switch{Session: session, Off: word == "off"})
	}
	memo = s.guard.Memo(session)
	return memo, cmp.Or(s.pageLang, memo.UserLang), err
}

func (s *server) whyNotGuarding(model hooks.Model) text.Text {
	mode := s.store.For(model).Mode
	if variable := s.store.Overridden()["mode"]; variable != "" {
		return text.New("%s sets the mode to %s until %s is started without it.", "环境变量 %s 把模式设成了 %s，需去掉它并重启 %s。", variable, mode, s.agent.ID)
	}
	why := text.New("The mode is %s for all sessions.", "所有会话的模式都是 %s。", mode)
	if mode != s.store.For(hooks.Model{}).Mode {
		why = text.New("The settings for the model %s set the mode to %s.", "模型 %s 的专属设置把模式设成了 %s。", cmp.Or(model.Name, model.ID), mode)
	}
	if s.agent.SettingsPage {
		return why.Then(text.New("Change that in Settings → Repeat Guard.", "请在“设置 → 复读打断”中修改。"))
	}
	return why.Then(text.New("Change that in %s.", "请在 %s 中修改。", store.Path(s.home)))
}
