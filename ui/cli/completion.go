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

// fileArguments are the placeholders in a command's usage line that may stand for a file.
var fileArguments = []string{"FILE", "CARD", "REF", "OLD", "COMMAND"}

// registerCompletions sets up shell completion for a command and all its subcommands.
// Completing never opens the store, which a window may hold, and makes no request.
func registerCompletions(command *cobra.Command) {
	register := func(flag *pflag.Flag) {
		// This fails only for a flag that is in both sets, and so is registered already.
		_ = command.RegisterFlagCompletionFunc(flag.Name, flagCompletion(command, flag))
	}
	command.Flags().VisitAll(register)
	command.PersistentFlags().VisitAll(register)

	if command.ValidArgsFunction == nil && !takesFiles(command) {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}

	for _, child := range command.Commands() {
		registerCompletions(child)
	}
}

func takesFiles(command *cobra.Command) bool {
	return slices.ContainsFunc(fileArguments, func(placeholder string) bool {
		return strings.Contains(command.Use, placeholder)
	})
}

func flagCompletion(command *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	switch flag.Name {
	case "output":
		return completeOutputFormat
	case "transport":
		return completeList(transportNames)
	case "only":
		return completeList(checkGroupNames)
	case "ignore":
		return completeList(ruleIDs)
	case "a2a-version":
		return completeOneOf("1.0", "0.3", "0.1")
	case "fail-on":
		return completeOneOf(finding.Error, finding.Warning, finding.Info)
	case "status", "state":
		return completeOneOf(protocol.States...)
	case "flow":
		return completeOneOf("code", "device", "client-credentials")
	case "member":
		return completeDemoOrFile(demoAgentNames)
	case "file":
		isTeamFile := command.Flags().Lookup("member") != nil
		if isTeamFile {
			return completeDemoOrFile(demoTeamNames)
		}
	}

	valueName, _ := pflag.UnquoteUsage(flag)
	if valueName == "file" || flag.Name == "agent-card" {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}

	return cobra.NoFileCompletions
}

func completeOutputFormat(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return outputFormats(command), cobra.ShellCompDirectiveNoFileComp
}

func completeOneOf[T ~string](values ...T) cobra.CompletionFunc {
	return cobra.FixedCompletions(asStrings(values), cobra.ShellCompDirectiveNoFileComp)
}

// completeList completes the last item of a comma-separated list, with the values that are not in it yet.
func completeList(values func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		prefix := typed[:strings.LastIndex(typed, ",")+1]
		listed := strings.Split(prefix, ",")

		var completions []string
		for _, value := range values() {
			if strings.HasPrefix(prefix+value, typed) && !slices.Contains(listed, value) {
				completions = append(completions, prefix+value)
			}
		}

		return completions, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeDemoOrFile offers demo:NAME only once the user has begun to type it,
// because a shell offers files only if there is no other completion.
func completeDemoOrFile(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if typed == "" {
			return nil, cobra.ShellCompDirectiveDefault
		}

		var completions []string
		for _, name := range names() {
			if strings.HasPrefix(team.DemoPrefix+name, typed) {
				completions = append(completions, team.DemoPrefix+name)
			}
		}

		return completions, cobra.ShellCompDirectiveDefault
	}
}

func transportNames() []string {
	return []string{"jsonrpc", "rest", "grpc", "websocket", "site"}
}

func checkGroupNames() []string { return asStrings(check.Groups) }

func demoTeamNames() []string { return team.BuiltInNames }

func demoAgentNames() []string {
	var names []string
	for _, agent := range demo.Agents() {
		names = append(names, agent.Path)
	}

	return names
}

func ruleIDs() []string {
	var ids []string
	for _, group := range check.Groups {
		for _, rule := range check.Rules(group) {
			ids = append(ids, rule.ID)
		}
	}

	return ids
}

func asStrings[T ~string](values []T) []string {
	var texts []string
	for _, value := range values {
		texts = append(texts, string(value))
	}

	return texts
}
