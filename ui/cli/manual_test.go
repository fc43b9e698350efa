package cli

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"a2adesk/core/testkit/manualtest"
	"a2adesk/ui/cli/output"
)

// commandTree has what cobra adds only when a command is run.
func commandTree() *cobra.Command {
	root := newRootCommand(&app{out: output.NewPrinter(io.Discard, io.Discard)})
	root.InitDefaultCompletionCmd()
	for _, command := range withDescendants(root) {
		command.InitDefaultHelpFlag()
		command.Flags().AddFlagSet(command.PersistentFlags())
		command.Flags().AddFlagSet(command.InheritedFlags())
	}
	return root
}

func withDescendants(command *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{command}
	for _, child := range command.Commands() {
		all = append(all, withDescendants(child)...)
	}
	return all
}

func subcommand(parent *cobra.Command, name string) *cobra.Command {
	if i := slices.IndexFunc(parent.Commands(), func(c *cobra.Command) bool { return c.Name() == name }); i >= 0 {
		return parent.Commands()[i]
	}
	return nil
}

var (
	commandName = regexp.MustCompile(`^[a-z][a-z|-]*$`)
	flagName    = regexp.MustCompile(`^\[?(?:--([a-z][a-z0-9-]*)|-([a-zA-Z])\b)`)
)

// resolve returns the commands that some words name, which are several if they have the form "a|b".
func resolve(command *cobra.Command, words []string) (named []*cobra.Command, err error) {
	if len(words) == 0 || !command.HasSubCommands() || !commandName.MatchString(words[0]) {
		return []*cobra.Command{command}, nil
	}

	for name := range strings.SplitSeq(words[0], "|") {
		child := subcommand(command, name)
		if child == nil {
			return nil, fmt.Errorf("%s has no command %s", command.CommandPath(), name)
		}

		more, err := resolve(child, words[1:])
		if err != nil {
			return nil, err
		}

		named = append(named, more...)
	}

	return named, nil
}

// unknownFlag returns the first flag among some words that a command does not take, or "".
func unknownFlag(command *cobra.Command, words []string) string {
	for _, word := range words {
		if word == "--" || word == "|" { // The rest is another program's.
			break
		}

		flags := command.Flags()
		found := flagName.FindStringSubmatch(word)
		if found != nil && flags.Lookup(found[1]) == nil && flags.ShorthandLookup(found[2]) == nil {
			return word
		}
	}
	return ""
}

// flawIn says what is wrong with the words that follow the program's name, or is nil.
func flawIn(root *cobra.Command, words []string) error {
	named, err := resolve(root, words)
	for _, command := range named {
		if flag := unknownFlag(command, words); flag != "" {
			return fmt.Errorf("%s has no flag %s", command.CommandPath(), flag)
		}
	}
	return err
}

// flawInProse takes inline code, or a line of a workflow. Either may leave out the program, or be only a flag.
func flawInProse(root *cobra.Command, code string, inline bool) error {
	words := strings.Fields(code)
	switch program := slices.IndexFunc(words, manualtest.IsA2ADesk); {
	case program >= 0:
		return flawIn(root, words[program+1:])
	case !inline || len(words) == 0:
	case subcommand(root, words[0]) != nil:
		return flawIn(root, words)
	case strings.HasPrefix(words[0], "--") && !slices.ContainsFunc(withDescendants(root), func(c *cobra.Command) bool { return unknownFlag(c, words) == "" }):
		return fmt.Errorf("no command takes %s", code)
	}

	return nil
}

func TestTheManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	root := commandTree()
	report := func(at manualtest.Text, flaw error) {
		if flaw != nil {
			t.Errorf("%s: %v", at.Location(), flaw)
		}
	}

	for _, page := range manualtest.Pages(t) {
		for _, span := range page.CodeSpans {
			report(span, flawInProse(root, span.Value, true))
		}

		for _, block := range page.Blocks {
			if !block.IsShell() {
				for line := range strings.Lines(block.Value) {
					report(block.Text, flawInProse(root, line, false))
				}
				continue
			}

			for _, statement := range block.Statements(t) {
				for _, call := range statement.Calls {
					if manualtest.IsA2ADesk(call[0]) {
						report(statement.Text, flawIn(root, call[1:]))
					}
				}
			}
		}
	}
}

func TestAWrongCommandOrFlagInTheManualIsNoticed(t *testing.T) {
	root := commandTree()
	for _, code := range []string{"a2adesk crad get", "card fetch", "serve card|wsam", "task get ID [--stream]", "send -x", "--no-such-flag N"} {
		if flawInProse(root, code, true) == nil {
			t.Errorf("%q passed", code)
		}
	}
}

func TestEveryCommandIsInTheManual(t *testing.T) {
	root := commandTree()
	var listed []*cobra.Command
	for _, span := range manualtest.Read(t, "docs/cli.md").CodeSpans {
		named, _ := resolve(root, strings.Fields(span.Value)) // Most spans are not commands.
		listed = append(listed, named...)
	}

	for _, command := range withDescendants(root) {
		if !command.HasSubCommands() && !slices.Contains(listed, command) {
			t.Errorf("docs/cli.md lacks %s", command.CommandPath())
		}
	}
}
