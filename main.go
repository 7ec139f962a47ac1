// Command dsh-repeat-guard is the engine of Repeat Guard, a plugin for DeepSeek Harness and pi.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/plugin"
	"dsh-repeat-guard/plugin/cli"
	"dsh-repeat-guard/plugin/giveup"
)

//go:embed manifest.json
var manifestJSON []byte

func main() {
	if len(os.Args) > 1 && os.Args[1] == giveup.SupervisorCommand {
		os.Exit(giveup.Supervise(os.Args[2:]))
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	manifest, err := plugin.ParseManifest(manifestJSON)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	agent, args, err := takeAgent(args)
	if err != nil {
		fmt.Fprintln(stderr, "dsh-repeat-guard:", err)
		return 2
	}
	if len(args) > 0 {
		return cli.Run(manifest.Version.String(), agent, args, stdin, stdout, stderr)
	}
	serve(manifest, agent, stdin, stdout, stderr)
	return 0
}

// takeAgent takes --agent out of args. It says whose folder, tools and commands are meant, for the server and for every command.
func takeAgent(args []string) (agent *agents.Profile, rest []string, err error) {
	agent = agents.Dsh
	for i := 0; i < len(args); i++ {
		name, id, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return agent, append(rest, args[i:]...), nil
		case name != "--agent":
			rest = append(rest, args[i])
			continue
		case !joined && i+1 < len(args):
			i++
			id = args[i]
		}
		if agent = agents.Named(strings.ToLower(id)); agent == nil {
			return nil, nil, fmt.Errorf("--agent %.40q: write dsh or pi", id)
		}
	}
	return agent, rest, nil
}

func serve(manifest plugin.Manifest, agent *agents.Profile, stdin io.Reader, stdout, stderr io.Writer) {
	if cli.IsTerminal(stdin) {
		fmt.Fprintln(stderr, "This is Repeat Guard's engine, waiting for JSON-RPC from a coding agent. For help, press Ctrl-C and run: dsh-repeat-guard --help")
	} else {
		// Ctrl-C reaches the agent too, which then closes stdin; and a closed stdout must not end
		// the engine before the history is flushed.
		signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	plugin.Serve(ctx, manifest, agent, store.Home(agent), stdin, stdout)
}
