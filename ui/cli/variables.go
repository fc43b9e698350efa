package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/ui/cli/signin"
)

// The flags that a variable can set. The others add content, or do something that must be asked for each time.
var (
	// generalSettings apply to every command.
	generalSettings = []string{"agent-card", "output", "debug", "workspace", "env"}
	// callSettings do not apply to the window, `serve` or `mcp`. A timeout would end those, and the window would
	// save an interface as the agent's.
	callSettings = []string{
		"timeout", "verbose", "insecure", "svc-param",
		"endpoint", "transport", "a2a-version", "tenant",
		"task-id", "context-id", "metadata", "request-metadata",
		"async", "wait", "poll-interval", "history", "extended", "validate",
	}
)

// rivalFlags has, for a flag, the others that override its variable when they are typed.
var rivalFlags = map[string][]string{
	"async":    {"wait", "stream", "poll", "push"},
	"endpoint": {"agent-card"},
}

// variableOf returns the name of the variable that stands for a flag.
func variableOf(flagName string) string {
	return "A2ACLI_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

// variable returns a variable's value from the environment, or else from the file that --config names.
func (a *app) variable(name string) string { return cmp.Or(os.Getenv(name), a.config[name]) }

// applyVariables sets the flags that were not typed from their variables. Such a flag does not count as Changed.
func (a *app) applyVariables(command *cobra.Command) (err error) {
	if a.configFile != "" {
		a.config, err = readDotenv(a.configFile)
		if err != nil {
			return err
		}
	}

	command.Flags().VisitAll(func(flag *pflag.Flag) {
		err = cmp.Or(err, a.applyVariable(command, flag))
	})

	return err
}

func (a *app) applyVariable(command *cobra.Command, flag *pflag.Flag) error {
	name := variableOf(flag.Name)
	value := a.variable(name)

	isOverridden := flag.Changed || slices.ContainsFunc(rivalFlags[flag.Name], command.Flags().Changed)
	if value == "" || isOverridden || signin.ReadsVariable(flag.Name) {
		return nil
	}

	if !takesVariable(command, flag.Name) {
		a.out.Warn("Warning: " + name + " is ignored by `" + command.CommandPath() + "`.")
		return nil
	}

	if err := flag.Value.Set(value); err != nil {
		return fmt.Errorf("%s is not a valid --%s: %w", name, flag.Name, err)
	}

	return nil
}

func takesVariable(command *cobra.Command, flagName string) bool {
	if slices.Contains(generalSettings, flagName) {
		return true
	}
	if !command.HasParent() || command.Parent().Name() == "serve" || command.Name() == "mcp" {
		return false
	}

	switch {
	case command.Name() == "check" && flagName == "endpoint":
		return false // Its agents are named in arguments and suites, and their calls must not all go to one place.
	case command.Name() == "login" && (flagName == "insecure" || flagName == "svc-param"):
		return false // It would store them, and they would outlast the variable.
	default:
		return slices.Contains(callSettings, flagName)
	}
}

// readDotenv reads a file of NAME=value lines. It expands nothing, so that a $ in a secret stays as it is.
func readDotenv(path string) (map[string]string, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--config cannot be read: %w", err)
	}

	text, err := jsondoc.DecodeText(data)
	if err != nil {
		return nil, fmt.Errorf("--config cannot be read: %w", err)
	}

	values := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}

		name, rest, found := strings.Cut(line, "=")
		value, isClosed := dotenvValue(rest)
		if !found || !isClosed { // The line is not quoted, because it may hold a secret.
			return nil, fmt.Errorf("line %d of %s is not NAME=value", i+1, human.Line(path, 200))
		}

		values[strings.TrimSpace(name)] = value
	}

	return values, nil
}

// dotenvValue takes the quotes and any comment off what follows the equals sign.
func dotenvValue(text string) (value string, isClosed bool) {
	quoted := strings.TrimSpace(text)
	if !strings.HasPrefix(quoted, `"`) && !strings.HasPrefix(quoted, "'") {
		value, _, _ = strings.Cut(text, " #")
		return strings.TrimSpace(value), true
	}

	value, rest, found := strings.Cut(quoted[1:], quoted[:1])
	rest = strings.TrimSpace(rest)

	return value, found && (rest == "" || strings.HasPrefix(rest, "#"))
}
