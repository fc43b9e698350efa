package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/serve/demo"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// withCompletions tells cobra's completion scripts the values of flags. Pressing Tab never opens
// the store, which a window may hold, and contacts no one.
func withCompletions(command *cobra.Command) *cobra.Command {
	register := func(flag *pflag.Flag) {
		_ = command.RegisterFlagCompletionFunc(flag.Name, completerOf(command, flag)) // It fails only for a flag that is in both sets.
	}
	command.Flags().VisitAll(register)
	command.PersistentFlags().VisitAll(register)
	if command.CommandPath() == "a2adesk serve team" {
		command.ValidArgsFunction = demosOrFiles(builtInTeams)
	} else if command.ValidArgsFunction == nil && !takesFiles(command) {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}

	for _, child := range command.Commands() {
		withCompletions(child)
	}

	return command
}

func takesFiles(command *cobra.Command) bool {
	return slices.ContainsFunc([]string{"FILE", "CARD", "REF", "OLD", "COMMAND"}, func(word string) bool { return strings.Contains(command.Use, word) })
}

func completerOf(command *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	switch flag.Name {
	case "output":
		return func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return strings.Fields("text json " + command.Annotations[moreFormats]), cobra.ShellCompDirectiveNoFileComp
		}
	case "transport":
		return listOf(func() []string { return []string{"jsonrpc", "rest", "grpc", "websocket", "site"} })
	case "only":
		return listOf(func() []string { return asStrings(check.Groups) })
	case "ignore":
		return listOf(ruleIDs)
	case "a2a-version":
		return oneOf("1.0", "0.3", "0.1")
	case "fail-on":
		return oneOf(finding.Error, finding.Warning, finding.Info)
	case "status", "state":
		return oneOf(protocol.States...)
	case "flow":
		return oneOf("code", "device", "client-credentials")
	case "member":
		return demosOrFiles(demoAgentNames)
	case "file":
		if command.Flags().Lookup("member") != nil {
			return demosOrFiles(builtInTeams)
		}
	}

	if kind, _ := pflag.UnquoteUsage(flag); kind == "file" || flag.Name == "agent-card" {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}

	return cobra.NoFileCompletions
}

func oneOf[T ~string](values ...T) cobra.CompletionFunc {
	return cobra.FixedCompletions(asStrings(values), cobra.ShellCompDirectiveNoFileComp)
}

// listOf completes the last of the values that commas separate.
func listOf(values func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndex(typed, ",")+1]
		for _, value := range values() {
			if strings.HasPrefix(before+value, typed) && !slices.Contains(strings.Split(before, ","), value) {
				offers = append(offers, before+value)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// demosOrFiles offers demo:NAME once that is being typed, since a shell offers files only if there is nothing else.
func demosOrFiles(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		for _, name := range names() {
			if typed != "" && strings.HasPrefix(team.DemoPrefix+name, typed) {
				offers = append(offers, team.DemoPrefix+name)
			}
		}
		return offers, cobra.ShellCompDirectiveDefault
	}
}

func builtInTeams() []string { return team.BuiltIn }

func demoAgentNames() (names []string) {
	for _, agent := range demo.Agents() {
		names = append(names, agent.Path)
	}
	return names
}

func ruleIDs() (ids []string) {
	for _, group := range check.Groups {
		for _, rule := range check.Rules(group) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

func asStrings[T ~string](values []T) (texts []string) {
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}
