// Package giveup runs the user's onGiveUp program.
//
// A headless agent exits, and takes the engine with it, right after giving up. So the engine starts a
// detached copy of itself, the supervisor, which runs the program and holds it to the time limit.
package giveup

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

const (
	timeLimit  = 30 * time.Second
	maxRunning = 16
	// eventVariable carries the event to the supervisor. Unlike a pipe, it needs nobody to stay and write it.
	eventVariable                 = "REPEAT_GUARD_EVENT"
	maxFieldChars, maxFolderChars = 1000, 4096
)

// event is what the program reads. It leaves out the excerpt, since a notification may leave the machine.
type event struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Title   string    `json:"title"`
	Turn    int       `json:"turn"`
	// Parent is the top-level session, if Session is a subagent.
	Parent     string    `json:"parent"`
	Folder     string    `json:"folder"`
	Model      string    `json:"model"`
	Rule       string    `json:"rule"`
	Reason     text.Text `json:"reason"`
	GoalPaused bool      `json:"goalPaused"`
}

func eventOf(r hooks.Ending) []byte {
	safe := func(s string) string { return text.Plain(text.Excerpt(s, maxFieldChars)) }
	encoded, _ := json.Marshal(event{
		Time: time.Now(), Session: r.Session, Title: safe(r.Title), Turn: r.Turn, Parent: r.Parent, Model: r.Model,
		Rule: r.Rule, Reason: text.New(safe(r.Reason.En), safe(r.Reason.Zh)), GoalPaused: r.GoalPaused,
		Folder: text.Clip(r.Folder, maxFolderChars), // as it is, since the program may go there
	})
	return encoded
}

// Runner starts programs without waiting for them.
type Runner struct {
	logPath  string
	log      func(string)
	limit    time.Duration
	running  chan struct{}
	starting sync.WaitGroup
}

// NewRunner reports each failure to log while the engine lives, and keeps the latest in a file in folder.
func NewRunner(folder string, log func(string)) *Runner {
	return &Runner{logPath: filepath.Join(folder, "on-give-up.log"), log: log, limit: timeLimit, running: make(chan struct{}, maxRunning)}
}

// Run returns at once. An empty command does nothing.
func (r *Runner) Run(command []string, ending hooks.Ending) {
	if len(command) == 0 {
		return
	}
	// A program that runs the agent could otherwise start a chain with no end.
	if os.Getenv(eventVariable) != "" {
		r.drop("onGiveUp was not run, since onGiveUp started this agent")
		return
	}
	select {
	case r.running <- struct{}{}:
	default:
		r.drop(fmt.Sprintf("onGiveUp was not run, since it is already running %d times", cap(r.running)))
		return
	}
	r.starting.Add(1)
	go func() {
		defer func() { <-r.running }()
		if !claim(filepath.Join(filepath.Dir(r.logPath), "on-give-up"), ending.ID) {
			r.starting.Done()
			return
		}
		var failure strings.Builder
		supervisor, err := r.start(command, eventOf(ending), &failure)
		if err != nil {
			r.log(report(r.logPath, err))
		}
		r.starting.Done()
		if err == nil && supervisor.Wait() != nil && failure.Len() > 0 {
			r.log(failure.String())
		}
	}()
}

func (r *Runner) drop(why string) { r.starting.Go(func() { r.log(keep(r.logPath, why)) }) }

// Close waits until every program has been handed to its supervisor.
func (r *Runner) Close() { r.starting.Wait() }

func (r *Runner) start(command []string, event []byte, failure *strings.Builder) (*exec.Cmd, error) {
	home, _ := os.UserHomeDir()
	// Looking here reports the commonest mistake even in a run that is about to exit.
	program, err := exec.LookPath(programPath(command[0], home))
	if err != nil {
		return nil, err
	}
	engine, err := os.Executable()
	if err != nil {
		return nil, err
	}
	supervisor := exec.Command(engine, append([]string{SupervisorCommand, r.limit.String(), r.logPath, program}, command[1:]...)...)
	supervisor.Env = append(os.Environ(), eventVariable+"="+string(event))
	if _, err := os.Stat(home); err == nil {
		supervisor.Dir = home
	}
	supervisor.Stdout, supervisor.SysProcAttr = failure, detached()
	return supervisor, supervisor.Start()
}

// programPath reads a relative path, with or without a ~, from the user's home. A bare name is left for PATH.
func programPath(name, home string) string {
	if filepath.IsAbs(name) || filepath.Base(name) == name {
		return name
	}
	return filepath.Join(home, strings.TrimPrefix(filepath.ToSlash(name), "~/"))
}
