// Package shell reads what a bash or PowerShell command line does, for any agent.
package shell

import (
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"mvdan.cc/sh/v3/syntax"

	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

// longestCommand bounds the work spent on a command line. Anything longer is a script.
const longestCommand = 4096

// strength orders what the parts of a command line may do. The line does what its strongest part does.
var strength = []toolcalls.Effect{toolcalls.Idles, toolcalls.Prepares, toolcalls.Reads, toolcalls.Acts, toolcalls.Rewrites}

// command is a call while its line is read.
type command struct {
	toolcalls.Call
	// subject is the files and names that it reads or writes.
	subject []string
	// actions counts the parts that may change something.
	actions    int
	powerShell bool
	// computed: its words come from variables, so they do not say what it reads.
	computed bool
}

// Simple PowerShell is close enough to bash for one parser, once these are respelled.
var powerShellAsBash = strings.NewReplacer(`\`, "/", "$null", "/dev/null", "$env:", "$", "\r\n", "\n")

// To make these costs more than to read a line.
var (
	parsers  = sync.Pool{New: func() any { return syntax.NewParser() }}
	printers = sync.Pool{New: func() any { return syntax.NewPrinter(syntax.Minify(true)) }}
)

// Read describes a line. Text is the line without its comments, its spacing and the remarks that it prints.
// A line that it is unsure of may act, which only makes the rules quieter.
func Read(line string, powerShell bool) toolcalls.Call {
	line = strings.TrimSpace(line)
	c := command{Call: toolcalls.Call{Text: line}, powerShell: powerShell}
	if c.Waits, c.Sleep = Waits(line); len(line) > longestCommand {
		return c.Call
	}
	if powerShell {
		if OnlyPrints(line) {
			return toolcalls.Call{Effect: toolcalls.Idles, Text: line}
		}
		line = powerShellAsBash.Replace(strings.TrimPrefix(line, "& "))
	}
	parser, printer := parsers.Get().(*syntax.Parser), printers.Get().(*syntax.Printer)
	defer parsers.Put(parser)
	defer printers.Put(printer)
	file, err := parser.Parse(strings.NewReader(line), "")
	if err != nil {
		return c.Call
	}
	c.Effect = toolcalls.Idles
	syntax.Walk(file, c.visit)
	if c.Effect != toolcalls.Idles {
		for _, statement := range file.Stmts {
			c.dropRemarks(statement)
		}
	}
	var canonical strings.Builder
	if printer.Print(&canonical, file) == nil {
		c.Text = canonical.String()
	}
	if c.computed {
		c.subject = []string{c.Text}
	}
	c.Subject = xxhash.Sum64String(strings.Join(c.subject, "\x00"))
	c.Guessed = c.Guessed && c.Effect == toolcalls.Reads
	c.NumbersMatter = c.NumbersMatter || c.actions > 1
	c.Overwrites = c.Overwrites && c.actions == 1
	return c.Call
}

// OnlyReads reports a line that is known to change nothing.
func OnlyReads(line string) bool { return Read(line, false).Effect == toolcalls.Reads }

func (c *command) does(effect toolcalls.Effect) {
	if slices.Index(strength, effect) > slices.Index(strength, c.Effect) {
		c.Effect = effect
	}
	if effect == toolcalls.Acts || effect == toolcalls.Rewrites {
		c.actions, c.Tests = c.actions+1, false // the exit code may be this part's
	}
}

func (c *command) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		if node.Background {
			c.does(toolcalls.Acts)
		}
		for _, redirect := range node.Redirs {
			c.redirect(node, redirect)
		}
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			c.does(toolcalls.Prepares)
		} else {
			c.run(wordsIn(node))
		}
	case *syntax.DeclClause, *syntax.FuncDecl:
		c.does(toolcalls.Prepares)
	case *syntax.ParamExp:
		if node.Param == nil || !slices.Contains([]string{"?", "$", "RANDOM", "SECONDS", "EPOCHSECONDS"}, node.Param.Value) {
			c.does(toolcalls.Reads)
			c.computed = true
		}
	case *syntax.ArithmExp:
		c.does(toolcalls.Reads)
		c.computed = true
	case *syntax.TestClause:
		c.does(toolcalls.Reads)
		c.computed, c.Tests = true, true
	case *syntax.Word:
		if strings.Contains(node.Lit(), "*") { // a pattern lists files
			c.does(toolcalls.Reads)
		}
	}
	return true
}

func (c *command) redirect(statement *syntax.Stmt, redirect *syntax.Redirect) {
	target, _ := literal(redirect.Word)
	switch redirect.Op {
	case syntax.RdrIn:
		c.does(toolcalls.Reads)
		c.subject = append(c.subject, target)
		return
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		return
	}
	if slices.Contains([]string{"/dev/null", "/dev/stderr", "/dev/stdout"}, target) ||
		redirect.Op == syntax.DplOut && len(target) == 1 {
		return
	}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && redirect.Op == syntax.RdrOut && len(call.Args) > 0 {
		if program := programOf(call.Args[0].Lit()); program == "cat" || prints(program) {
			c.does(toolcalls.Rewrites)
			c.Overwrites, c.subject = true, append(c.subject, target)
			return
		}
	}
	c.does(toolcalls.Acts)
}

// dropRemarks takes the words out of each `echo "try 7"` that stands beside real commands, and notes
// the line that it prints. Otherwise a counter there would make every call and every result new.
func (c *command) dropRemarks(statement *syntax.Stmt) {
	if len(statement.Redirs) > 0 {
		return
	}
	switch cmd := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
			c.dropRemarks(cmd.X)
			c.dropRemarks(cmd.Y)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) < 2 || !prints(programOf(cmd.Args[0].Lit())) {
			return
		}
		for _, word := range cmd.Args {
			if _, whole := literal(word); !whole || strings.Contains(word.Lit(), "*") {
				return
			}
		}
		for line := range strings.SplitSeq(printedBy(wordsIn(cmd)), `\n`) {
			c.Remarks = append(c.Remarks, xxhash.Sum64String(strings.TrimSpace(line)))
		}
		cmd.Args = cmd.Args[:1]
	}
}

var formatVerb = text.Regexp(`%[sdi]`)

func printedBy(words []string) string {
	first, rest := words[1], words[2:]
	if programOf(words[0]) == "printf" {
		return formatVerb().ReplaceAllStringFunc(first, func(string) (value string) {
			if len(rest) > 0 {
				value, rest = rest[0], rest[1:]
			}
			return value
		})
	}
	if first == "-e" || first == "-n" {
		return strings.Join(rest, " ")
	}
	return strings.Join(words[1:], " ")
}

func wordsIn(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i], _ = literal(word)
	}
	return words
}

// literal returns a word without its quotes, and whether that is all of it. A $ stands for each computed part.
func literal(word *syntax.Word) (value string, whole bool) {
	whole = true
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value += part.Value
		case *syntax.SglQuoted:
			value += part.Value
		case *syntax.DblQuoted:
			quoted, plain := literal(&syntax.Word{Parts: part.Parts})
			value, whole = value+quoted, whole && plain
		default:
			value, whole = value+"$", false
		}
	}
	return value, whole
}
