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

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/replay/check"
	"dsh-repeat-guard/hooks/replay/scan"
	"dsh-repeat-guard/plugin"

	"golang.org/x/term"
)

//go:embed manifest.json
var manifestJSON []byte

const usage = `Repeat Guard cuts reasoning loops and spinning tool calls in DeepSeek Harness (dsh).

Usage:
  dsh-repeat-guard check [FILE]    show where a text would be cut, and why
  dsh-repeat-guard scan [PATH...]  show where past dsh sessions spun
  dsh-repeat-guard schema          print the JSON Schema of the settings
  dsh-repeat-guard --version       print the version
  dsh-repeat-guard                 serve JSON-RPC on stdin and stdout, as dsh does

check and scan each take --help.
`

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	manifest, err := plugin.ParseManifest(manifestJSON)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	if len(args) == 0 {
		serve(manifest, stdin, stdout, stderr)
		return 0
	}
	switch args[0] {
	case "check":
		return check.Run(args[1:], stdin, stdout, stderr)
	case "scan":
		return scan.Run(args[1:], stdin, stdout, stderr)
	case "schema":
		fmt.Fprintf(stdout, "%s\n", schema.JSON())
	case "--version", "-v", "version":
		fmt.Fprintln(stdout, manifest.Version)
	case "--help", "-h", "help":
		fmt.Fprint(stdout, usage)
	default:
		fmt.Fprintf(stderr, "dsh-repeat-guard: unknown command %q\n\n%s", args[0], usage)
		return 2
	}
	return 0
}

func serve(manifest plugin.Manifest, stdin io.Reader, stdout, stderr io.Writer) {
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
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
