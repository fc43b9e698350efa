package manualtest

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// Statement is one command or pipeline of a shell block. Its value has no comment and no final &.
type Statement struct {
	Text
	// Calls has the words of each program that it starts, with their quotes.
	Calls [][]string
	// ExitCode is the exit code that its comment gives, as in "# exits 1: the card is broken", or else 0.
	ExitCode int
	// BlocksLaterCommands is set if it runs in the foreground and more commands follow in its block.
	BlocksLaterCommands bool
}

var shellLanguages = []string{"sh", "bash", "shell"}

// IsShell reports whether the block holds shell commands.
func (b Block) IsShell() bool { return slices.Contains(shellLanguages, b.Language) }

// Statements parses a shell block.
func (b Block) Statements(t testing.TB) []Statement {
	t.Helper()

	parser := syntax.NewParser(syntax.KeepComments(true))
	file, err := parser.Parse(strings.NewReader(b.Value), "")
	if err != nil {
		t.Fatalf("%s: %v", b.Location(), err)
	}

	var statements []Statement
	for i, parsed := range file.Stmts {
		isLast := i == len(file.Stmts)-1
		statement := Statement{
			Text:                Text{Page: b.Page, Line: b.Line + int(parsed.Pos().Line())},
			BlocksLaterCommands: !parsed.Background && !isLast,
		}
		syntax.Walk(parsed, statement.visit)

		parsed.Background = false
		parsed.Comments = nil
		statement.Value = printNode(parsed)

		statements = append(statements, statement)
	}

	return statements
}

var exitComment = regexp.MustCompile(`\b[Ee]xits (?:with )?(\d+)`)

// visit is the callback of syntax.Walk that fills in ExitCode and Calls.
func (s *Statement) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Comment:
		if match := exitComment.FindStringSubmatch(node.Text); match != nil {
			s.ExitCode, _ = strconv.Atoi(match[1]) // The pattern matches only digits.
		}
	case *syntax.CallExpr:
		if len(node.Args) > 0 {
			s.Calls = append(s.Calls, wordsOf(node))
		}
	}

	return true
}

func wordsOf(call *syntax.CallExpr) []string {
	var words []string
	for _, word := range call.Args {
		words = append(words, printNode(word))
	}

	return words
}

func printNode(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // It cannot fail on a node that the parser produced.

	return text.String()
}

var binaryNames = []string{"a2adesk", "a2adesk-headless", "a2adesk.exe"}

// IsA2ADesk reports whether a word names the a2adesk binary, in any of its builds.
func IsA2ADesk(word string) bool {
	return slices.Contains(binaryNames, path.Base(word))
}
