// Command dsh-repeat-guard is the engine of Repeat Guard, a plugin for DeepSeek Harness.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"dsh-repeat-guard/configform/store"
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
	if len(args) > 0 {
		return cli.Run(manifest.Version.String(), args, stdin, stdout, stderr)
	}
	serve(manifest, stdin, stdout, stderr)
	return 0
}

func serve(manifest plugin.Manifest, stdin io.Reader, stdout, stderr io.Writer) {
	if cli.IsTerminal(stdin) {
		fmt.Fprintln(stderr, "This is Repeat Guard's engine, waiting for JSON-RPC from dsh. For help, press Ctrl-C and run: dsh-repeat-guard --help")
	} else {
		// Ctrl-C reaches dsh too, which then closes stdin; and a closed stdout must not end
		// the engine before the history is flushed.
		signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	plugin.Serve(ctx, manifest, store.Home(), stdin, stdout)
}
