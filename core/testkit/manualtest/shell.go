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
	// Calls are the words of each program that it starts, with their quotes.
	Calls [][]string
	// Exit is the code that its comment promises, as in "# exits 1: the card is broken", or else 0.
	Exit int
	// Blocks is set if the shell waits for it, and more commands follow in its block.
	Blocks bool
}

// IsShell reports whether the block holds commands.
func (b Block) IsShell() bool { return slices.Contains([]string{"sh", "bash", "shell"}, b.Language) }

var promisedExit = regexp.MustCompile(`\b[Ee]xits (?:with )?(\d+)`)

// Statements parses a shell block.
func (b Block) Statements(t testing.TB) (all []Statement) {
	t.Helper()
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(b.Value), "")
	if err != nil {
		t.Fatalf("%s: %v", b.Place(), err)
	}

	for i, parsed := range file.Stmts {
		s := Statement{Text: Text{Page: b.Page, Line: b.Line + int(parsed.Pos().Line())}, Blocks: !parsed.Background && i < len(file.Stmts)-1}
		syntax.Walk(parsed, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Comment:
				if found := promisedExit.FindStringSubmatch(node.Text); found != nil {
					s.Exit, _ = strconv.Atoi(found[1]) // They are digits.
				}
			case *syntax.CallExpr:
				if len(node.Args) > 0 {
					s.Calls = append(s.Calls, wordsOf(node))
				}
			}

			return true
		})

		parsed.Background = false
		parsed.Comments = nil
		s.Value = printed(parsed)
		all = append(all, s)
	}

	return all
}

func wordsOf(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		words = append(words, printed(word))
	}
	return words
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // It prints whatever its parser has read.
	return text.String()
}

// IsOurs reports whether a word names the program, in any of its builds.
func IsOurs(word string) bool {
	return slices.Contains([]string{"a2adesk", "a2adesk-headless", "a2adesk.exe"}, path.Base(word))
}
