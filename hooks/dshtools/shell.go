package dshtools

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"mvdan.cc/sh/v3/syntax"

	"dsh-repeat-guard/hooks/toolcalls"
)

// longestCommand bounds the work spent on a command line. Anything longer is a script.
const longestCommand = 4096

// strength orders what the parts of a command line may do. The line does what its strongest part does.
var strength = []toolcalls.Effect{toolcalls.Idles, toolcalls.Prepares, toolcalls.Reads, toolcalls.Acts, toolcalls.Rewrites}

// command is what a bash or PowerShell command line does.
type command struct {
	effect            toolcalls.Effect
	guessed, searches bool
	// canonical is the line without its comments, its spacing and the remarks that it prints.
	canonical string
	// subject is what it reads: the files and names that it mentions.
	subject []string
	echoes  []uint64

	powerShell bool
	// computed: its words come from variables, so they do not say what it reads.
	computed bool
}

// Simple PowerShell is close enough to bash for one parser, once these are respelled.
var powerShellAsBash = strings.NewReplacer(`\`, "/", "$null", "/dev/null", "$env:", "$", "\r\n", "\n")

// readCommand need not understand every line: one that it is unsure of may act, which only makes the rules quieter.
func readCommand(line string, powerShell bool) command {
	line = strings.TrimSpace(line)
	unknown := command{effect: toolcalls.Acts, canonical: line}
	if len(line) > longestCommand {
		return unknown
	}
	if powerShell {
		if onlyPrints(line) {
			return command{effect: toolcalls.Idles, canonical: line}
		}
		line = powerShellAsBash.Replace(strings.TrimPrefix(line, "& "))
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return unknown
	}
	c := command{effect: toolcalls.Idles, powerShell: powerShell}
	syntax.Walk(file, c.visit)
	if c.effect != toolcalls.Idles {
		for _, statement := range file.Stmts {
			c.dropRemarks(statement)
		}
	}
	var canonical strings.Builder
	if syntax.NewPrinter(syntax.Minify(true)).Print(&canonical, file) != nil {
		return unknown
	}
	c.canonical = canonical.String()
	if c.computed {
		c.subject = []string{c.canonical}
	}
	c.guessed = c.guessed && c.effect == toolcalls.Reads
	return c
}

func (c *command) does(effect toolcalls.Effect) {
	if slices.Index(strength, effect) > slices.Index(strength, c.effect) {
		c.effect = effect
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
	case *syntax.ArithmExp, *syntax.TestClause:
		c.does(toolcalls.Reads)
		c.computed = true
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
	c.does(toolcalls.Acts)
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && redirect.Op == syntax.RdrOut && len(call.Args) > 0 {
		if program := programOf(call.Args[0].Lit()); program == "cat" || prints(program) {
			c.does(toolcalls.Rewrites)
		}
	}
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
			c.echoes = append(c.echoes, xxhash.Sum64String(strings.TrimSpace(line)))
		}
		cmd.Args = cmd.Args[:1]
	}
}

var formatVerb = pattern(`%[sdi]`)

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
